"""The JSON report, which `docs/report.schema.json` describes."""

from collections.abc import Sequence
from typing import Any

from compactaudit.model import Audit, Family
from compactaudit.render.json import json_document, tally_fields
from compactaudit.text.masking import clean


def render_json(audits: Sequence[Audit]) -> str:
    """One indented document, with each item on a line of its own."""
    return json_document({"audits": [_audit(audit) for audit in audits]})


def _audit(audit: Audit) -> dict[str, Any]:
    session = audit.session
    return {
        "session": {
            "id": session.id,
            "path": clean(session.path.as_posix()),
            "title": session.title,
            "project": session.project,
            "agent": session.agent,
            "line_unit": session.line_unit,
            "compactions": len(session.compactions),
        },
        "compaction": audit.compaction._asdict(),
        "scope": audit.scope,
        "size": audit.size._asdict() if audit.size else None,
        "statements_covered": True,
        "reviewed": audit.reviewed,
        "summary_hidden": audit.summary_hidden,
        "untyped": audit.untyped,
        **tally_fields(audit.tally),
        "known": {family.value: audit.known.only(family).counts() for family in Family},
        "items": audit.items,
        "consequences": [consequence._asdict() for consequence in audit.consequences],
        "looked": [place._asdict() for place in audit.looked],
        "summary": audit.summary,
        "warnings": audit.warnings,
    }
