"""Brings stored labels, comments and added items into audits."""

from collections.abc import Iterable
from dataclasses import replace

from compactaudit.errors import CompactAuditError
from compactaudit.labelling.store import Record, Store, StoreError
from compactaudit.model import Audit, Item, Options


def apply_labels(audits: Iterable[Audit], options: Options | None = None) -> list[Audit]:
    """The audits with the user's labels and comments on their items, and with the items that the user added.

    Pass the `options` that the audits were made with, so that added items are looked for in the same places.
    No file is created. A store that cannot be read becomes a warning, since the audit is still right without it.
    """
    audits = list(audits)
    try:
        with Store() as store:
            return [_apply(audit, store.records([audit.compaction.key]), options) for audit in audits]
    except StoreError as error:
        return [replace(audit, warnings=(*audit.warnings, f"Your labels are left out. {error}")) for audit in audits]


def trace_item(text: str, audit: Audit, options: Options | None) -> Item | None:
    """The item for any name or sentence said before an audit's compaction, with its real fate."""
    from compactaudit.audit.trace import trace_text

    # A stand-in summary can be audited against a transcript that has no compaction to number.
    which = audit.compaction.number if audit.session.compactions else "last"
    options = replace(options or Options(), compaction=which, scope=audit.scope)
    return next((item for traced in trace_text(text, audit.session.path, options) for item in traced.items), None)


def _apply(audit: Audit, records: list[Record], options: Options | None) -> Audit:
    if not records:
        return audit
    items = {item.id: item for item in audit.items}
    warnings = list(audit.warnings)
    for record in records:
        item = items.get(record.subject.id)
        if item is None and record.added:
            try:
                item = trace_item(record.added, audit, options)
                problem = "it is not in the conversation before this compaction."
            except CompactAuditError as error:
                problem = str(error)
            if item is None:
                warnings.append(f"The added item '{record.added}' is left out: {problem}")
            elif item.id in items:
                # The extractor now finds the same thing under another id, and one thing is one item.
                item = items[item.id] if items[item.id].label is None else None
        if item:
            items[item.id] = replace(item, label=record.label or item.label, comment=record.comment or item.comment)
    return replace(audit, items=tuple(items.values()), warnings=tuple(warnings))
