"""Turns audits into a report. Each format's libraries are imported only when that format is asked for."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from compactaudit.model import Audit, Fate
from compactaudit.render.formats import Format

if TYPE_CHECKING:
    from rich.console import RenderableType


def render(
    audits: Sequence[Audit], format: Format, show: Iterable[Fate] = (), command: str | None = "", verbose: bool = False
) -> "str | RenderableType":
    """The report: a Rich renderable for text, and a finished document for every other format.

    `show` names fates whose items text and Markdown list in full; the other formats always hold every item.
    `command` holds the arguments to repeat in the commands that the text report suggests; `None` suggests none.
    `verbose` lets the text report run past one screen.
    """
    match format:
        case Format.TEXT:
            from compactaudit.report.text import render_text

            return render_text(audits, show, command, verbose)
        case Format.MARKDOWN:
            from compactaudit.report.markdown import render_markdown

            return render_markdown(audits, show)
        case Format.JSON:
            from compactaudit.report.json import render_json

            return render_json(audits)
        case Format.CSV:
            from compactaudit.report.csv import render_csv

            return render_csv(audits)
        case Format.HTML:
            from compactaudit.report.html import render_html

            return render_html(audits)
