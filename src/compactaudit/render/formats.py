"""The forms that a report can take."""

from enum import StrEnum
from pathlib import Path

from compactaudit.errors import CompactAuditError


class Format(StrEnum):
    """What `--format` names."""

    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"
    CSV = "csv"
    HTML = "html"


_FORMAT_OF_ENDING = {
    "": Format.TEXT,
    ".txt": Format.TEXT,
    ".json": Format.JSON,
    ".md": Format.MARKDOWN,
    ".markdown": Format.MARKDOWN,
    ".csv": Format.CSV,
    ".html": Format.HTML,
    ".htm": Format.HTML,
}


def pick_format(format: Format | None, output: Path | None) -> Format:
    """The format that was asked for, else the one that the output file's ending names, else text."""
    if format is not None or output is None:
        return format or Format.TEXT
    if (named := _FORMAT_OF_ENDING.get(output.suffix.lower())) is None:
        raise CompactAuditError(
            f"No report format ends in '{output.suffix}'. Use .txt, .json, .md, .csv or .html, or pass --format."
        )
    return named
