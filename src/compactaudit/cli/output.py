"""Saves a report to the file that the user named, and never over somebody's work."""

import codecs
import csv
import hashlib
import io
import os
from contextlib import suppress
from pathlib import Path

import orjson

from compactaudit.errors import CompactAuditError
from compactaudit.system.files import write_whole
from compactaudit.system.folders import cache_folder, private_folder
from compactaudit.text.marks import is_data_report

_USUAL_MODE = 0o666
_LARGEST_REPORT = 1 << 28
_TYPED_COLUMNS = ("label", "comment")


def save_report(path: Path, report: bytes, force: bool) -> None:
    """Write a report whole. Without `force`, a file is replaced only if nothing in it would be lost."""
    if not force and path.exists() and (objection := _objection(path, report)):
        raise CompactAuditError(f"{path} {objection}, so it was left as it is. Name another file, or pass --force.")
    write_whole(path, report, _USUAL_MODE)
    # Without the digest, the next run only refuses more.
    with suppress(OSError):
        record = _digest_file(path)
        private_folder(record.parent)
        write_whole(record, hashlib.sha256(report).digest())


def _digest_file(path: Path) -> Path:
    """Where the digest of what we last wrote to a path is kept."""
    return cache_folder() / "written" / hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:32]


def _objection(path: Path, report: bytes) -> str | None:
    """Why an existing file may not be replaced."""
    if path.stat().st_size > _LARGEST_REPORT:
        return "is not a report of ours"
    old = path.read_bytes()
    if not old or old == report:
        return None
    record = _digest_file(path)
    written = record.read_bytes() if record.is_file() else None
    if written == hashlib.sha256(old).digest():
        # An export may be the only copy of its labels. Those in an untouched report came from the store.
        is_lost = _is_export(old) and _labelled(old) - _labelled(report)
        return "holds labels that the new file would not" if is_lost else None
    # Nothing shows whether prose was edited, so only its digest can vouch for it.
    if not is_data_report(old):
        return "has changed since we wrote it" if written else "is not a report that we wrote here"
    typed = _typed_cells(old)
    if typed - _typed_cells(report):
        return "holds labels or comments that are not stored (see `compactaudit label --import`)"
    if _columns(old) - _columns(report) and _columns(report):
        return "has columns that the new file would not"
    is_imported_sheet = typed and _columns(old)
    return "has changed since we wrote it" if written and not is_imported_sheet else None


def _columns(document: bytes) -> set[bytes]:
    """The header of a sheet of items. Other documents have none."""
    header = document.removeprefix(codecs.BOM_UTF8).partition(b"\n")[0].strip()
    return set(header.split(b",")) if header.startswith(b"id,") else set()


def _is_export(document: bytes) -> bool:
    return any("compaction_key" in row for row in _rows(document)[:1])


def _rows(document: bytes) -> list[dict[str, object]]:
    """The items of a CSV or JSON document. A damaged one is a single row that no other document has."""
    text = document.decode("utf-8-sig", errors="replace")
    try:
        if text.startswith("id,"):
            return list(csv.DictReader(io.StringIO(text, newline=""), restkey="comment"))
        if text.startswith("{"):
            whole = orjson.loads(text)
            return [*whole.get("labels", ()), *(item for audit in whole.get("audits", ()) for item in audit["items"])]
    except (csv.Error, ValueError, TypeError, KeyError):
        return [{"comment": text}]
    return []


def _labelled(document: bytes) -> set[tuple[object, object]]:
    return {(row.get("compaction_key"), row.get("id")) for row in _rows(document)}


def _typed_cells(document: bytes) -> set[tuple[str, str, str]]:
    """Each label and comment with its item's id."""
    return {
        (str(row.get("id")), column, str(row[column]).strip().casefold())
        for row in _rows(document)
        for column in _TYPED_COLUMNS
        if row.get(column)
    }
