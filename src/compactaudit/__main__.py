"""The `compactaudit` program, and `python -m compactaudit`."""

import sys


def run() -> None:
    """Load the command line and run it. Ctrl-C ends either quietly."""
    try:
        from compactaudit.cli import main

        main()
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    run()
