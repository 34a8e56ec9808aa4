"""`python -m compactaudit`."""

from compactaudit.cli import main

if __name__ == "__main__":
    main()
