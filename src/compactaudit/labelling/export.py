"""Writes out what the store holds. No transcript is needed."""

from collections.abc import Sequence
from pathlib import Path

import orjson

from compactaudit.agents.sessions import describe, find_session
from compactaudit.errors import CompactAuditError, TranscriptError
from compactaudit.labelling.store import FORMAT, Record, Store
from compactaudit.render.tables import csv_document

COLUMNS = (
    "id",
    "compaction",
    "label",
    "comment",
    "kind",
    "text",
    "fate",
    "speaker",
    "quote",
    "added",
    "session",
    "compacted_at",
    "compaction_key",
    "changed_at",
)


def stored_records(store: Store, session: str | None) -> list[Record]:
    """Every record, or those of one session, which may have been deleted."""
    records = store.records()
    if session is None:
        return records
    try:
        found = describe(find_session(session))
    except TranscriptError:
        prefix = Path(session).name.lower().removesuffix(".jsonl")
        chosen = [record for record in records if record.subject.session.lower().startswith(prefix)]
        if not chosen:
            raise CompactAuditError(
                f"No transcript or stored label belongs to '{session}'. Leave SESSION out to export every label."
            ) from None
        return chosen
    keys = {compaction.key for compaction in found.compactions}
    return [record for record in records if record.subject.compaction_key in keys or record.subject.session == found.id]


def export_records(records: Sequence[Record], as_json: bool) -> str:
    """The records as a JSON or CSV document."""
    fields = (record._asdict() | record.subject._asdict() for record in records)
    rows = [{column: each[column] for column in COLUMNS} for each in fields]
    if as_json:
        return (
            orjson.dumps(
                {"format": FORMAT, "generator": "compactaudit", "labels": rows}, option=orjson.OPT_INDENT_2
            ).decode()
            + "\n"
        )
    return csv_document(COLUMNS, (list(row.values()) for row in rows))
