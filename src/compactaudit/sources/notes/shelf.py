"""Checks a `--notes`."""

import os
from pathlib import Path

from compactaudit.errors import SourceError


def named_notes(folder: Path) -> Path:
    """The place that a `--notes` names."""
    if not os.path.exists(folder):
        raise SourceError(f"--notes {folder} does not exist. Pass a folder of notes.")
    return folder
