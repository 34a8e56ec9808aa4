"""Turns audits into a report. Each format's libraries are imported only when that format is asked for."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from compactaudit.errors import CompactAuditError
from compactaudit.model import Audit, Fate

if TYPE_CHECKING:
    from rich.console import RenderableType


class Format(StrEnum):
    """The forms that a report can take. Each is a module of this package with a function `render_<format>`."""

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


def render(
    audits: Sequence[Audit], format: Format, show: Iterable[Fate] = (), command: str | None = ""
) -> "str | RenderableType":
    """The report: a Rich renderable for text, and a finished document for every other format.

    `show` names fates whose items text and Markdown list in full; the other formats always hold every item.
    `command` holds the arguments to repeat in the commands that the text report suggests; `None` suggests none.
    """
    renderer = getattr(import_module(f"{__name__}.{format.value}"), f"render_{format.value}")
    arguments = {Format.TEXT: (show, command), Format.MARKDOWN: (show,)}.get(format, ())
    report: str | RenderableType = renderer(audits, *arguments)
    return report
