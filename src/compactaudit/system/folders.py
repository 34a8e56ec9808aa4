"""Where compactaudit keeps its own files, and who may read them."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """The folder for indexes, the hooks' state and log, and the digests of written reports."""
    return platformdirs.user_cache_path("compactaudit", appauthor=False)


def data_folder() -> Path:
    """The folder for what cannot be made again: labels, reviews, the archive and the receipts of installs."""
    return platformdirs.user_data_path("compactaudit", appauthor=False)


def private_folder(path: Path) -> None:
    """Create the folder if it is missing, readable by its owner alone."""
    path.mkdir(mode=0o700, parents=True, exist_ok=True)


def private_file(path: Path) -> Path:
    """Create the file and its folder if they are missing, readable by their owner alone."""
    private_folder(path.parent)
    # Closing any descriptor of a file drops the process's POSIX locks on it, so an existing database is not opened.
    if not path.exists():
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    return path
