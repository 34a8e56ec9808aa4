"""`compactaudit hook`, for its help. The program answers a hook before it loads the command line."""

from compactaudit.hooks.serving import serve


def command() -> None:
    """Answer one of Claude Code's hooks. `install` sets this up.

    Reads the event from standard input, and always exits with 0. Failures go to the log that `install --check` names.

    Example: compactaudit hook < event.json
    """
    serve()
