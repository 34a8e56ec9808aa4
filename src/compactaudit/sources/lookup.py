"""Puts what the compactions of a session lost to git, the notes and the disk."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from compactaudit.conversation.activity import Activity
from compactaudit.model import Options, Place, Progress
from compactaudit.names.matching import Name
from compactaudit.sources.disk import DiskSource
from compactaudit.sources.fates import Outcome, decide
from compactaudit.sources.git.discover import find_repositories
from compactaudit.sources.git.repositories import Repositories
from compactaudit.sources.git.source import GitSource
from compactaudit.sources.git.tracking import Tracking
from compactaudit.sources.interface import Finding, Source
from compactaudit.sources.made import MadeInGit
from compactaudit.sources.notes.gathering import NotePlaces, gather_notes, session_places
from compactaudit.sources.notes.source import NoteSource
from compactaudit.sources.query import Query
from compactaudit.sources.seen import SeenFiles
from compactaudit.text.masking import clean

_NOT_ASKED = Finding(doubt="Only the notes were searched.")


class Lookup(NamedTuple):
    """The outcome of each query, where we looked, and what stood in the way."""

    outcomes: dict[Query, Outcome]
    looked: tuple[Place, ...]
    warnings: tuple[str, ...]


def look_up(
    queries: Sequence[Query],
    transcript: Path,
    activity: Activity,
    options: Options,
    opened: Repositories,
    progress: Progress,
    only_notes: bool = False,
) -> Lookup:
    """Ask git about everything, and the other sources about the rest. With `only_notes`, all else is `unchecked`."""
    names = [query.wanted for query in queries if isinstance(query.wanted, Name)]
    found = find_repositories(activity, names, options.repos, opened, progress)
    repositories = found.repositories
    places = NotePlaces.among(session_places(transcript, activity, repositories, options))
    git = GitSource(found, activity, places.holds_committed, progress)
    in_git = dict.fromkeys(queries, _NOT_ASKED) if only_notes else git.look(queries)

    rest = [query for query in queries if not in_git[query].held]
    files = SeenFiles(activity, Tracking(activity, repositories), [query.wanted for query in rest])
    note_files = {path for path in activity.files if path in activity.instruction_files or places.holds(path)}
    notes = gather_notes(places, repositories, [query.moment for query in queries], opened, progress)
    in_notes = NoteSource(notes.texts, files, note_files).look(rest)
    others: list[Source] = [
        MadeInGit(activity, [each.history for each in repositories], files),
        DiskSource(files, note_files),
    ]
    in_made, on_disk = (dict.fromkeys(rest, _NOT_ASKED) if only_notes else source.look(rest) for source in others)

    outcomes = {query: decide(finding) for query, finding in in_git.items() if finding.held}
    for query in rest:
        outcomes[query] = decide(in_git[query].filled_from(in_made[query]), in_notes[query], on_disk[query])
    looked = [*git.places(), *notes.looked, files.place]
    return Lookup(
        outcomes,
        looked=tuple(place._replace(where=clean(place.where)) for place in looked),
        warnings=tuple(map(clean, [*git.warnings(), *notes.warnings])),
    )
