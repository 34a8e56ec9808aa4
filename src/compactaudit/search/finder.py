"""A search from start to end: the sessions, the cache, the ranking and the hits."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from compactaudit.agents.sessions import size_of
from compactaudit.errors import CompactAuditError, TranscriptError
from compactaudit.model import Progress, Speaker, no_progress
from compactaudit.search.cache import forget_deleted, with_index
from compactaudit.search.excerpts import Excerpt, best_excerpt, opening
from compactaudit.search.index import Index, Place, Stored
from compactaudit.search.prose import Origin
from compactaudit.search.query import Query, look_up
from compactaudit.search.ranking import rank
from compactaudit.search.scope import Files, named_files, project_files
from compactaudit.search.updating import UNREAD, update
from compactaudit.text.masking import clean

DEFAULT_LIMIT = 5
MAX_QUERY_CHARACTERS = 20_000

_PASSAGE_CHARACTERS = 400
_CONTEXT_CHARACTERS = 200
_STUB_BYTES = 64 << 10
"""Agents leave small files that hold no message. They are not worth a warning."""


class Hit(NamedTuple):
    """One message that answers a query."""

    path: Path
    origin: Origin
    passage: Excerpt
    reply: Excerpt | None = None
    """For the assistant's words, the start of the user's next message."""
    n_between: int = 0
    """How many more messages the assistant wrote before that."""
    answers: Excerpt | None = None
    """For a short message of the user's, what the assistant had just said."""


class Results(NamedTuple):
    """What a search found."""

    query: Query
    hits: list[Hit]
    n_sessions: int
    warnings: list[str]


def search(
    text: str,
    paths: Sequence[Path] = (),
    *,
    all_projects: bool = False,
    limit: int = DEFAULT_LIMIT,
    progress: Progress = no_progress,
) -> Results:
    """The best messages in the sessions under `paths`, or else in this project's or all projects' sessions."""
    forget_deleted()
    if len(text) > MAX_QUERY_CHARACTERS:
        raise CompactAuditError(f"The query is over {MAX_QUERY_CHARACTERS:,} characters. Give a few words.")
    if not (text := " ".join(clean(text).split())):
        raise CompactAuditError("The query is empty. Give a few words, a question or a name.")
    if paths and all_projects:
        raise CompactAuditError("Pass paths or --all-projects, not both.")
    files = named_files(paths) if paths else project_files(None if all_projects else Path.cwd(), progress)
    cache_warnings: list[str] = []
    results = with_index(lambda index: _search(index, text, files, limit, progress), cache_warnings.append)
    return results._replace(warnings=[*cache_warnings, *files.warnings, *results.warnings])


def _search(index: Index, text: str, files: Files, limit: int, progress: Progress) -> Results:
    update(index, files.paths, progress)
    with index.searching(files.paths):
        refused = index.refused()
        n_sessions = index.n_sessions()
        if not n_sessions and (named := [each for each in refused if each.path in files.named]):
            raise TranscriptError(named[0].complaint)
        warnings = [
            each.complaint
            for each in refused
            if each.path in files.named or each.stamp == UNREAD or size_of(each.path) > _STUB_BYTES
        ]
        query = look_up(index, text)
        hits = [_hit(index, stored, query) for stored in rank(index, query)[:limit]]
    return Results(query, hits, n_sessions, warnings)


def _hit(index: Index, stored: Stored, query: Query) -> Hit:
    file, position = stored.place
    path, origin = index.source(file)
    hit = Hit(path, origin, best_excerpt(stored.message, query, _PASSAGE_CHARACTERS))
    if stored.message.speaker is Speaker.ASSISTANT:
        if reply := index.next_from_user(stored.place):
            n_between = reply.place.position - position - 1
            return hit._replace(reply=opening(reply.message, _CONTEXT_CHARACTERS), n_between=n_between)
    elif position and hit.passage.is_whole:
        before = index.at(Place(file, position - 1)).message
        if before.speaker is Speaker.ASSISTANT:
            return hit._replace(answers=best_excerpt(before, query, _CONTEXT_CHARACTERS))
    return hit
