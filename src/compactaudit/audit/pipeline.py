"""The pipeline: before and after, items, minus what was kept, then git, the notes and the disk."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from compactaudit.agents.interface import Transcript
from compactaudit.agents.sessions import open_transcript
from compactaudit.audit.consequences import find_consequences
from compactaudit.audit.ranking import demote_echoes, ranked
from compactaudit.audit.selection import check_inputs, masked, moment_of, selected_sides
from compactaudit.audit.subtracting import After, Draft
from compactaudit.conversation.activity import Activity
from compactaudit.conversation.types import BeforeAfter
from compactaudit.model import Audit, Item, Options, Progress, Scope, no_progress
from compactaudit.names.finder import find_names
from compactaudit.sources.fates import Lookup, Verdict
from compactaudit.sources.git import Repositories
from compactaudit.sources.query import Query
from compactaudit.statements.finding import covers_language, find_statements

Extractor = Callable[[BeforeAfter, After, Activity, Scope], Iterable[Draft]]


class _Pending(NamedTuple):
    """An audit whose lost items are still to be looked up. It keeps none of the conversation."""

    audit: Audit
    queries: dict[str, Query]


def extract(sides: BeforeAfter, after: After, activity: Activity, scope: Scope) -> Iterator[Draft]:
    """Every statement and name from before a compaction, with its survival."""
    yield from map(after.statement, find_statements(sides.before, sides.tasks))
    cwds = activity.folders(sides.compaction.line)
    yield from map(after.name, find_names(sides.before, scope, cwds, sorted(activity.branches)))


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
) -> list[Audit]:
    """Audit these compactions of a transcript. Each source is read once for all of them."""
    check_inputs(options)
    pending = [_subtract(masked(sides), transcript, options.scope, extractor) for sides in all_sides]
    queries = [query for each in pending for query in each.queries.values()]
    session = transcript.session
    with nullcontext(repositories) if repositories else Repositories(options.cached) as opened:
        lookup = opened.answer(lambda: Lookup(queries, session.path, transcript.activity, options, opened, progress))
    return [
        replace(
            audit,
            session=session,
            items=ranked(
                _with_fate(item, lookup.verdicts[asked[item.id]]) if item.id in asked else item for item in audit.items
            ),
            looked=lookup.looked,
            warnings=(*transcript.warnings, *audit.warnings, *lookup.warnings),
        )
        for audit, asked in pending
    ]


def _subtract(sides: BeforeAfter, transcript: Transcript, scope: Scope, extractor: Extractor) -> _Pending:
    after, moment = After(sides), moment_of(sides)
    drafts = {draft.item.id: draft for draft in extractor(sides, after, transcript.activity, scope)}
    items = demote_echoes([draft.item for draft in drafts.values()], sides.before)
    queries = {key: Query(wanted, moment) for key, (item, wanted) in drafts.items() if item.survival.lost}
    if not sides.after_known:
        reason = "The transcript does not record what replaced the conversation. Pass --summary."
        items, queries = [replace(item, reason=reason) for item in items], {}
    audit = Audit(
        *(transcript.session, sides.compaction, scope, sides.size, after.summary, tuple(items)),
        warnings=sides.warnings,
        consequences=tuple(find_consequences(sides, items)),
        statements_covered=covers_language(sides.before),
    )
    return _Pending(audit, queries)


def _with_fate(item: Item, verdict: Verdict) -> Item:
    fate, evidence, later, reason = verdict
    return replace(item, fate=fate, evidence=(evidence,) if evidence else (), later=later, reason=reason)
