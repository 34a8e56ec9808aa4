"""The first half of an audit: a compaction's items, minus what it kept. No source is read."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from compactaudit.agents.interface import Transcript
from compactaudit.audit.consequences import find_consequences
from compactaudit.audit.ranking import demote_echoes
from compactaudit.audit.selection import masked, moment_of
from compactaudit.audit.subtracting import After, Draft
from compactaudit.conversation.activity import Activity
from compactaudit.conversation.types import BeforeAfter
from compactaudit.model import Audit, Scope
from compactaudit.names.finder import find_names
from compactaudit.sources.query import Query
from compactaudit.statements.finding import LISTED_LENGTH, find_carried, find_statements, find_untyped, merged

Extractor = Callable[[BeforeAfter, After, Activity, Scope], Iterable[Draft]]


class Subtracted(NamedTuple):
    """An audit whose lost items are still to be looked up. It keeps none of the conversation."""

    audit: Audit
    queries: dict[str, Query]


def extract(
    sides: BeforeAfter, after: After, activity: Activity, scope: Scope, n_characters: int = LISTED_LENGTH
) -> Iterator[Draft]:
    """Every statement and name from before a compaction, with its survival."""
    yield from extract_statements(sides, after, n_characters)
    cwds = activity.folders(sides.compaction.line)
    yield from map(after.name, find_names(sides.before, scope, cwds, sorted(activity.branches), earlier=sides.earlier))


def extract_without_passages(sides: BeforeAfter, after: After, activity: Activity, scope: Scope) -> Iterator[Draft]:
    """The same without the assistant's candidates, for a report that shows none."""
    return extract(sides, after, activity, scope, n_characters=0)


def extract_statements(sides: BeforeAfter, after: After, n_characters: int) -> Iterator[Draft]:
    """Every statement from before a compaction, with up to `n_characters` of candidates."""
    own = find_statements(sides.before, sides.tasks, after.passages, n_characters)
    yield from map(after.statement, merged([*find_carried(sides), *own]))
    yield from map(after.recorded, sides.recorded)


def subtract(sides: BeforeAfter, transcript: Transcript, scope: Scope, extractor: Extractor) -> Subtracted:
    """Find the items of one compaction, and what became of each in the context after it."""
    sides = masked(sides)
    after, moment = After(sides), moment_of(sides)
    drafts = {draft.item.id: draft for draft in extractor(sides, after, transcript.activity, scope)}
    items = demote_echoes([draft.item for draft in drafts.values()], sides.before)
    queries = {key: Query(wanted, moment) for key, (item, wanted) in drafts.items() if item.survival.lost}
    if sides.summary_hidden:
        reason = "The summary is encrypted, so it may hold this."
        items = [replace(item, may_be_kept=True, reason=reason) if item.survival.lost else item for item in items]
    if not sides.after_known:
        reason = "The transcript does not record what replaced the conversation. Pass --summary."
        items, queries = [replace(item, may_be_kept=item.survival.lost, reason=reason) for item in items], {}
    audit = Audit(
        session=transcript.session,
        compaction=sides.compaction,
        scope=scope,
        size=sides.size,
        summary=after.summary,
        items=tuple(items),
        untyped=tuple(find_untyped(sides, after.passages)),
        warnings=sides.warnings,
        consequences=tuple(find_consequences(sides, items)),
        summary_hidden=sides.summary_hidden,
    )
    return Subtracted(audit, queries)
