"""The HTML report: one file that loads nothing from outside."""

from collections.abc import Sequence
from functools import partial

import orjson
from markupsafe import Markup

from compactaudit import model
from compactaudit.model import LABELLABLE, Audit, Item
from compactaudit.render import outline, phrases
from compactaudit.render.html import environment
from compactaudit.report import costs, flow, series
from compactaudit.report.highlight import mark_summary

_COLUMNS = ("id", "text", "family", "kind", "speaker", "line", "fate", "kept_by", "label", "facts")


def render_html(audits: Sequence[Audit]) -> str:
    """The page. It shows one compaction at a time, under a chart of all of them."""
    template = environment().get_template("report.html.j2")
    helpers = {"costs": costs, "flow": flow, "model": model, "outline": outline, "phrases": phrases, "series": series}
    followed = series.Series.of(audits) if audits[1:] else None
    table_data = partial(_table_data, followed.histories() if followed else {})
    return template.render(
        helpers, audits=audits, followed=followed, mark_summary=mark_summary, table_data=table_data, data=_data
    )


def _table_data(histories: dict[tuple[int, str], str], audit: Audit) -> Markup:
    """Every item, for the page's script to build the table from."""

    def facts(item: Item) -> list[tuple[str, ...]]:
        history = histories.get((audit.compaction.number, item.id))
        known = [("fate", phrases.verdict(item)), *map(tuple, phrases.facts(item, audit.compaction))]
        return [*known, ("history", history)] if history else known

    rows = [
        (
            *(item.id, item.text, item.family, item.kind, item.speaker, min(item.lines, default=None)),
            *(item.fate, item.kept_by, item.label or ("unlabelled" if item.fate in LABELLABLE else "")),
            facts(item),
        )
        for item in audit.items
    ]
    return _data({"columns": _COLUMNS, "rows": rows})


def _data(value: object) -> Markup:
    """JSON that cannot end the script element that it stands in."""
    return Markup(orjson.dumps(value, option=orjson.OPT_NON_STR_KEYS).decode().replace("<", "\\u003c"))
