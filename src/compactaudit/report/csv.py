"""The CSV report: one row for each item. `compactaudit label --import` reads its labels and comments back."""

from collections.abc import Iterator, Sequence

from compactaudit.model import Audit
from compactaudit.report.costs import TITLES, incidents
from compactaudit.report.phrases import cited, written_later
from compactaudit.report.tables import csv_document
from compactaudit.safety import clean

COLUMNS = (
    *("id", "compaction", "label", "comment", "family", "kind", "text", "fate", "survival", "kept_by", "speaker"),
    *("lines", "quote", "answers", "closest", "missing", "superseded_by", "evidence", "later", "reason"),
    *("consequences", "session"),
)


def render_csv(audits: Sequence[Audit]) -> str:
    """Every item of every audit, most important first within each."""
    return csv_document(COLUMNS, (row for audit in audits for row in _rows(audit)))


def _rows(audit: Audit) -> Iterator[list[object]]:
    followed: dict[str | None, list[str]] = {}
    for each, _ in incidents(audit):
        followed.setdefault(each.item, []).append(f"{TITLES[each.kind]} at line {each.line_after}: {each.text}")
    session = clean(audit.session.id)
    for item in audit.items:
        yield [
            *(item.id, audit.compaction.number, item.label, item.comment, item.family, item.kind, item.text),
            *(item.fate, item.survival, item.kept_by, item.speaker),
            # A spreadsheet would read `88,91` or `88 91` as one number.
            " | ".join(map(str, item.lines)),
            *(item.quote, item.answers, item.closest, ", ".join(item.missing), item.superseded_by),
            " | ".join(map(cited, item.evidence)),
            item.later and f"{written_later(item.later, audit.compaction)}: {cited(item.later)}",
            item.reason,
            " | ".join(followed.get(item.id, ())),
            session,
        ]
