"""Reads labels from the CSV report after it has been through a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from compactaudit.errors import CompactAuditError
from compactaudit.labelling.assignments import Assignment
from compactaudit.text.masking import clean
from compactaudit.text.plain import one_line

_SEPARATORS = ",;\t"
_READ_COLUMNS = ("id", "label", "comment", "compaction", "session")
_WHOLE_NUMBER = re.compile(r"0*([1-9][0-9]{0,8})(?:[.,]0*)?")


def read_assignments(path: Path) -> list[Assignment]:
    """The rows that have a label or a comment. Rows are numbered as a spreadsheet numbers them."""
    try:
        # The other columns are never read, so a byte that is not UTF-8 matters only in a comment.
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise CompactAuditError(f"Cannot read {path}: {error.strerror}.") from error
    header, rows = _table(text, path)
    for name in _READ_COLUMNS:
        if header.count(name) > 1:
            raise _refusal(path.name, f"it has two columns named '{name}' (rename or delete one)")
    assignments = []
    for number, cells in rows:
        origin = f"{path.name} row {number}"
        if any(cells[len(header) :]):
            raise _refusal(origin, "it has more cells than the header (put quotes around a comment with a separator)")
        row = dict(zip(header, cells, strict=False))
        item_id, label, comment, compaction, session = (row.get(name, "") for name in _READ_COLUMNS)
        if (label or comment) and not _is_header(cells):
            assignments.append(Assignment(origin, item_id, label, comment, _number(compaction, origin), session))
    return assignments


def _table(text: str, path: Path) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    """The header and the rows below it. The separator is the one that gives a header."""
    for separator in _SEPARATORS:
        with suppress(CompactAuditError):
            for number, cells in _rows(text, separator, path, strict=False):
                if _is_header(cells):
                    below = (row for row in _rows(text, separator, path, strict=True) if row[0] > number)
                    return [cell.lower() for cell in cells], below
    raise _refusal(
        path.name,
        "no row has the column names 'id' and 'label' "
        "(start from `compactaudit audit --output FILE.csv`, and save it as 'CSV UTF-8')",
    )


def _rows(text: str, separator: str, path: Path, strict: bool) -> Iterator[tuple[int, list[str]]]:
    number = 0
    try:
        for number, cells in enumerate(
            csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict), 1
        ):
            yield number, [cell.strip() for cell in cells]
    except csv.Error as error:
        raise _refusal(f"{path.name} row {number + 1}", f"it is not valid CSV, {error} (check its quotes)") from error


def _is_header(cells: list[str]) -> bool:
    return {"id", "label"} <= {cell.lower() for cell in cells}


def _number(cell: str, origin: str) -> int | None:
    if match := _WHOLE_NUMBER.fullmatch(cell):
        return int(match[1])
    if cell:
        raise _refusal(origin, f"the compaction must be a number from 1, not '{one_line(clean(cell), 40)}'")
    return None


def _refusal(origin: str, problem: str) -> CompactAuditError:
    return CompactAuditError(f"{origin}: {problem}. Nothing was changed.")
