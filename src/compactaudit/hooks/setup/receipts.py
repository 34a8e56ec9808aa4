"""What each install found and chose, so that `uninstall` can undo exactly that. One JSON file holds them all."""

import json
from pathlib import Path
from typing import NamedTuple

from compactaudit.errors import CompactAuditError
from compactaudit.system.files import write_whole
from compactaudit.system.folders import data_folder, private_file

FORMAT = 1


class Receipt(NamedTuple):
    """One install."""

    python: str
    """The interpreter that its hooks run."""
    archive: bool
    empty_parts: dict[str, str]
    """The parts of the settings that were there but empty, as they were written."""
    made_folders: list[str]


def read_receipts() -> dict[str, Receipt]:
    """The receipts, by the path of their settings file. Damaged ones are done without."""
    try:
        stored = json.loads(_file().read_bytes())
        if stored["format"] > FORMAT:
            raise CompactAuditError(f"{_file()} was written by a newer compactaudit. Upgrade, and try again.")
        return {path: Receipt(**fields) for path, fields in stored["installs"].items()}
    except (FileNotFoundError, ValueError, TypeError, KeyError, AttributeError):
        return {}


def write_receipts(receipts: dict[str, Receipt]) -> None:
    """Store the receipts. With none, there is no file."""
    if not receipts:
        _file().unlink(missing_ok=True)
        return
    installs = {path: receipt._asdict() for path, receipt in receipts.items()}
    write_whole(private_file(_file()), json.dumps({"format": FORMAT, "installs": installs}, indent=2).encode())


def _file() -> Path:
    return data_folder() / "installs.json"
