"""The `compactaudit` program, and `python -m compactaudit`."""

import sys


def run() -> None:
    """Load the command line and run it. Ctrl-C ends either quietly."""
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
