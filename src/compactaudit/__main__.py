"""The `compactaudit` program, and `python -m compactaudit`."""

import atexit
import gc
import sys


def run() -> None:
    """Answer a hook, or load the command line and run it. Ctrl-C ends each quietly."""
    # An audit makes many small objects and almost no cycles, so frequent collection only costs time.
    gc.set_threshold(200_000, 20, 100)
    # Nor is there any gain in going through them all once more on the way out.
    atexit.register(gc.freeze)
    arguments = sys.argv[1:]
    if arguments[:1] == ["hook"] and arguments[1:] not in (["-h"], ["--help"]):
        # A hook runs on every prompt, and the command line is slow to load and exits with 2 on a bad argument.
        from compactaudit.hooks.serving import serve

        serve()
        return
    try:
        from compactaudit.cli import main

        main()
    except (KeyboardInterrupt, RuntimeError) as error:
        # Python 3.11 wraps an interrupt that arrives while a class is being made.
        if isinstance(error, RuntimeError) and not isinstance(error.__cause__, KeyboardInterrupt):
            raise
        sys.exit(130)


if __name__ == "__main__":
    run()
