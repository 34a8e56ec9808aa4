"""The CSV report: one row for each item. `compactaudit label --import` reads its labels and comments back."""

from collections.abc import Iterator, Sequence

from compactaudit.model import Audit, Tally
from compactaudit.render.phrases import cited, written_later
from compactaudit.render.tables import csv_document
from compactaudit.report.costs import TITLES, incidents, redone_total, work_redone
from compactaudit.report.series import Series
from compactaudit.text.masking import clean

COLUMNS = (
    *("id", "compaction", "label", "comment", "family", "kind", "text", "fate", "gone_for_good", "survival"),
    *("kept_by", "speaker", "lines", "quote", "answers", "closest", "missing", "superseded_by", "evidence", "later"),
    *("reason", "history", "consequences", "work_redone", "session"),
)

_GONE_WORDS = {(1, 1): "yes", (0, 1): "maybe", (0, 0): "no"}
_MOST_REDONE = 100
"""A spreadsheet's cell holds 32,767 characters."""


def render_csv(audits: Sequence[Audit]) -> str:
    """Every item of every audit, most important first within each."""
    histories = Series.of(audits).histories() if audits[1:] else {}
    return csv_document(COLUMNS, (row for audit in audits for row in _rows(audit, histories)))


def _work_redone(audit: Audit) -> str:
    listed = (
        f"{TITLES[each.kind]} at line {each.line_after} (and {each.line_before}, {each.tokens} tokens): {each.text}"
        for each in work_redone(audit)[:_MOST_REDONE]
    )
    return " | ".join([redone_total(audit), *listed])


def _rows(audit: Audit, histories: dict[tuple[int, str], str]) -> Iterator[list[object]]:
    followed: dict[str | None, list[str]] = {}
    for each, _ in incidents(audit):
        followed.setdefault(each.item, []).append(f"{TITLES[each.kind]} at line {each.line_after}: {each.text}")
    session = clean(audit.session.id)
    for number, item in enumerate(audit.items):
        yield [
            *(item.id, audit.compaction.number, item.label, item.comment, item.family, item.kind, item.text),
            *(item.fate, _GONE_WORDS[Tally.of([item]).gone_for_good], item.survival, item.kept_by, item.speaker),
            # A spreadsheet would read `88,91` or `88 91` as one number.
            " | ".join(map(str, item.lines)),
            *(item.quote, item.answers, item.closest, ", ".join(item.missing), item.superseded_by),
            " | ".join(map(cited, item.evidence)),
            item.later and f"{written_later(item.later, audit.compaction)}: {cited(item.later)}",
            item.reason,
            histories.get((audit.compaction.number, item.id)),
            " | ".join(followed.get(item.id, ())),
            # Work done again belongs to no item, so it stands on the compaction's first row.
            None if number else _work_redone(audit),
            session,
        ]
