"""The HTML report: one file that loads nothing from outside."""

from collections.abc import Sequence

import orjson
from markupsafe import Markup

from compactaudit import model
from compactaudit.model import LABELLABLE, Audit, Fate, Item
from compactaudit.render import breakdown, facts, flow, losses, outline, phrases, verdict
from compactaudit.render.facts import Fact
from compactaudit.render.html import environment
from compactaudit.render.phrases import Wording
from compactaudit.report import costs, series
from compactaudit.report.highlight import mark_summary


def render_html(audits: Sequence[Audit]) -> str:
    """The page. Its totals, its tables and its list of items all cover the same audits."""
    return (
        environment()
        .get_template("report.html.j2")
        .render(
            audits=audits,
            tally=breakdown.total(audits),
            wording=Wording.of(*audits),
            items_json=_items_json(audits),
            mark_summary=mark_summary,
            breakdown=breakdown,
            costs=costs,
            facts=facts,
            flow=flow,
            losses=losses,
            model=model,
            outline=outline,
            phrases=phrases,
            series=series,
            verdict=verdict,
        )
    )


def _items_json(audits: Sequence[Audit]) -> Markup:
    """Every item, for the page's script to list. It cannot end the script element that it stands in."""
    histories = series.histories(audits)
    records = [_record(item, audit, histories.get(item.id)) for audit in audits for item in audit.items]
    table = {"columns": list(records[0]) if records else [], "rows": [list(each.values()) for each in records]}
    return Markup(orjson.dumps(table).decode().replace("<", "\\u003c"))


def _record(item: Item, audit: Audit, history: str | None) -> dict[str, object]:
    wording = Wording.of(audit)
    known = [Fact("fate", phrases.verdict(item, wording)), *facts.facts(item, audit.compaction, wording.unit)]
    if history:
        known.append(Fact("history", history))
    return {
        "id": item.id,
        "compaction": audit.compaction.number,
        "text": item.text,
        "answers": item.answers and phrases.quoted(item.answers),
        "family": item.family,
        "kind": phrases.kind_of(item),
        "countedAs": item.kind if item.is_known else None,
        "known": item.is_known,
        "saidBy": phrases.said_by(item, wording.unit),
        "line": phrases.spoken_line(item) or min(item.lines, default=0),
        "fate": item.fate,
        "fateWords": "brought back" if item.restored else phrases.FATE_WORDS[item.fate],
        "keptBy": item.kept_by if item.fate is Fate.KEPT else None,
        "label": item.label or ("unlabelled" if item.fate in LABELLABLE else ""),
        "weight": round(float(item.weight), 3),
        "facts": [tuple(fact) for fact in known],
    }
