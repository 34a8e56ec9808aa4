"""The CSV report: one row for each item. `compactaudit label --import` reads its labels and comments back."""

from collections.abc import Iterator, Sequence

from compactaudit.model import Audit, Item, Tally
from compactaudit.render.facts import closest_passage
from compactaudit.render.phrases import Wording, cited, cited_later, kind_of, spoken_line
from compactaudit.render.tables import csv_document
from compactaudit.report import series
from compactaudit.report.costs import TITLES, incidents, redone_total, work_redone
from compactaudit.text.masking import clean

COLUMNS = (
    *("id", "compaction", "label", "comment", "family", "kind", "text", "fate", "gone_for_good", "survival"),
    *("kept_by", "speaker", "lines", "quote", "answers", "closest", "missing", "superseded_by", "evidence", "later"),
    *("reason", "history", "consequences", "work_redone", "session", "basis", "speaker_line", "reply", "restored"),
    *("agent", "line_unit", "request", "untyped", "cleared_results"),
)

_GONE_WORDS = {(1, 1): "yes", (0, 1): "maybe", (0, 0): "no"}
_MOST_REDONE = 100
"""A spreadsheet's cell holds 32,767 characters."""

_Cells = dict[str, object]


def render_csv(audits: Sequence[Audit]) -> str:
    """Every item of every audit, most important first within each."""
    histories = series.histories(audits)
    rows = (cells for audit in audits for cells in _rows(audit, histories))
    return csv_document(COLUMNS, ([cells.get(column) for column in COLUMNS] for cells in rows))


def _rows(audit: Audit, histories: dict[str, str]) -> Iterator[_Cells]:
    unit = audit.session.line_unit
    followed: dict[str | None, list[str]] = {}
    for each, _ in incidents(audit):
        followed.setdefault(each.item, []).append(f"{TITLES[each.kind]} at {unit} {each.line_after}: {each.text}")
    shared: _Cells = {
        "compaction": audit.compaction.number,
        "session": clean(audit.session.id),
        "agent": audit.session.agent,
        "line_unit": unit,
    }
    for number, item in enumerate(audit.items):
        course = {"history": histories.get(item.id), "consequences": " | ".join(followed.get(item.id, ()))}
        yield shared | _item_cells(item, audit) | course | ({} if number else _compaction_cells(audit))


def _item_cells(item: Item, audit: Audit) -> _Cells:
    wording = Wording.of(audit)
    later = item.later
    return {
        "id": item.id,
        "label": item.label,
        "comment": item.comment,
        "family": item.family,
        "kind": kind_of(item),
        "text": item.text,
        "fate": item.fate,
        "gone_for_good": _GONE_WORDS[Tally.of([item]).gone_for_good] if item.is_known else None,
        "survival": wording.survival(item),
        "kept_by": item.kept_by,
        "speaker": item.speaker,
        "speaker_line": spoken_line(item),
        # A spreadsheet would read `88,91` or `88 91` as one number.
        "lines": " | ".join(map(str, item.lines)),
        "quote": item.quote,
        "answers": item.answers,
        "reply": item.reply and item.reply.text,
        "closest": closest_passage(item),
        "missing": ", ".join(item.missing),
        "superseded_by": item.superseded_by,
        "evidence": " | ".join(cited(each, wording.unit) for each in item.evidence),
        "later": later and cited_later(later, audit.compaction, wording.unit),
        "reason": item.reason,
        "basis": item.basis,
        "restored": "yes" if item.restored else None,
    }


def _compaction_cells(audit: Audit) -> _Cells:
    """What belongs to no item, and so stands on the compaction's first row."""
    unit = audit.session.line_unit
    redone = (
        f"{TITLES[each.kind]} at {unit} {each.line_after} (and {each.line_before}, {each.tokens} tokens): {each.text}"
        for each in work_redone(audit)[:_MOST_REDONE]
    )
    return {
        "work_redone": " | ".join([redone_total(audit), *redone]),
        "request": audit.compaction.request,
        "untyped": " | ".join(audit.untyped),
        "cleared_results": audit.size and audit.size.cleared_results,
    }
