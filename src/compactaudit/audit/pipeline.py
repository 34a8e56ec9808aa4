"""The pipeline: before and after, items, minus what was kept, then git, the notes and the disk."""

from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from compactaudit.agents.interface import Transcript
from compactaudit.agents.sessions import open_transcript
from compactaudit.audit.items import Extractor, extract, subtract
from compactaudit.audit.ranking import ranked
from compactaudit.audit.selection import check_inputs, selected_sides
from compactaudit.conversation.types import BeforeAfter
from compactaudit.model import Audit, Fate, Item, Options, Progress, no_progress
from compactaudit.sources.fates import Outcome
from compactaudit.sources.git import Repositories
from compactaudit.sources.lookup import look_up


def audit_file(
    path: Path,
    options: Options,
    progress: Progress = no_progress,
    repositories: Repositories | None = None,
    extractor: Extractor = extract,
) -> list[Audit]:
    """Audit the compactions that `options` selects. No labels are applied."""
    transcript = open_transcript(path, progress)
    all_sides = selected_sides(transcript, options)
    return audit_sides(all_sides, transcript, options, progress, repositories, extractor)


def audit_sides(
    all_sides: Iterable[BeforeAfter],
    transcript: Transcript,
    options: Options,
    progress: Progress = no_progress,
    repositories: Repositories | None = None,
    extractor: Extractor = extract,
    only_notes: bool = False,
) -> list[Audit]:
    """Audit these compactions of a transcript. Each source is read once for all of them."""
    check_inputs(options)
    pending = [subtract(sides, transcript, options.scope, extractor) for sides in all_sides]
    queries = [query for each in pending for query in each.queries.values()]
    session = transcript.session
    with nullcontext(repositories) if repositories else Repositories(options.cached) as opened:
        lookup = opened.with_rebuild(
            lambda: look_up(queries, session.path, transcript.activity, options, opened, progress, only_notes)
        )
    return [
        replace(
            audit,
            session=session,
            items=ranked(
                _with_fate(item, lookup.outcomes[asked[item.id]]) if item.id in asked else item for item in audit.items
            ),
            looked=lookup.looked,
            warnings=(*transcript.warnings, *audit.warnings, *lookup.warnings),
        )
        for audit, asked in pending
    ]


def _with_fate(item: Item, outcome: Outcome) -> Item:
    fate, evidence, later, reason = outcome
    if item.may_be_kept and fate in (Fate.UNCHECKED, Fate.DISK, Fate.NOWHERE):
        fate, reason = Fate.UNCHECKED, item.reason
    return replace(item, fate=fate, evidence=(evidence,) if evidence else (), later=later, reason=reason)
