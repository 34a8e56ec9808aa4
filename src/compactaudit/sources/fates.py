"""Asks every source about what a compaction lost, and gives each thing the first fate that applies."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from compactaudit.conversation.activity import Activity
from compactaudit.model import Evidence, Fate, Options, Place, Progress
from compactaudit.names.matching import Name, Reach
from compactaudit.sources.disk import Disk
from compactaudit.sources.git.changes import Unread
from compactaudit.sources.git.discover import Discovery, Repository
from compactaudit.sources.git.history import as_datetime
from compactaudit.sources.git.repositories import Repositories
from compactaudit.sources.git.search import GitSearch
from compactaudit.sources.made import MadeCommits
from compactaudit.sources.notes.places import nested_places, own_places, project_places, with_imports
from compactaudit.sources.notes.search import NoteSearch
from compactaudit.sources.notes.shelf import Shelf
from compactaudit.sources.query import Finding, Query
from compactaudit.text.masking import clean
from compactaudit.text.paths import absolute

_REBASED = "It is in a commit authored before the compaction and rewritten after, so it may not have been there yet."
_NO_TIME = "The transcript does not say when the compaction happened."


class Verdict(NamedTuple):
    """Where a lost thing could be had."""

    fate: Fate
    evidence: Evidence | None = None
    later: Evidence | None = None
    reason: str | None = None


class Lookup:
    """The verdict on each query, where we looked, and what stood in the way."""

    def __init__(
        self,
        queries: Sequence[Query],
        transcript: Path,
        activity: Activity,
        options: Options,
        opened: Repositories,
        progress: Progress,
    ) -> None:
        self._activity = activity
        found = Discovery(activity, [each for each, _ in queries if isinstance(each, Name)], opened, progress)
        found.use(options.repos) if options.repos else found.search()
        repositories = found.repositories
        self._doubt = found.doubt or next(filter(None, map(self._gap, repositories)), None)
        self._shelf = shelf = Shelf(with_imports(self._places(transcript, repositories, options)), opened, progress)

        self._note_files = {
            path for path in activity.files if path in activity.instruction_files or shelf.holds_path(path)
        }
        in_git = self._search_git(queries, repositories, progress)
        rest = list({query.wanted: None for query in queries if not in_git[query].held})
        times = sorted({moment.time.timestamp() for _, moment in queries if moment.time})
        self._disk = Disk(activity, rest)
        self._made = MadeCommits(activity, [each.history for each in repositories], self._disk, rest)
        self._notes = NoteSearch(shelf.notes(repositories, times), rest, self._disk)
        self.verdicts = {query: self._verdict(query, in_git[query]) for query in queries}

        disk = Place("disk", "the transcript", f"{len(activity.files):,} file(s) read or changed")
        places = [*map(_place, repositories), *shelf.looked, disk]
        self.looked = tuple(Place(source, clean(where), detail) for source, where, detail in places)
        warnings = [*filter(None, [self._doubt]), *_warnings(repositories), *shelf.warnings]
        self.warnings = tuple(map(clean, warnings))

    def _gap(self, repository: Repository) -> str | None:
        """Why a repository's silence proves nothing."""
        history, started = repository.history, self._activity.started
        if history.cut_off_at is not None and (not started or history.cut_off_at >= started.timestamp()):
            return "The repository is shallow or damaged, and lacks the session's period. Pass a full clone as --repo."
        if history.is_mostly_missing:
            return "The repository lacks many of its objects, as a partial clone does. Pass a full clone as --repo."
        return None

    def _places(self, transcript: Path, repositories: Sequence[Repository], options: Options) -> Iterator[Path]:
        yield from options.notes
        roots = [each.checkout.root for each in repositories if each.checkout.root]
        cwds = list(self._activity.cwds)
        yield from project_places(
            [*roots, *(Path(cwd) for cwd in cwds if options.own_notes and Path(cwd).is_absolute())]
        )
        yield from nested_places(self._activity.files, [absolute(str(root), "") for root in roots])
        if options.own_notes:
            yield from own_places(transcript, [*cwds[:1], *(str(each.checkout.main_root) for each in repositories)])
            yield from (Path(path) for path in sorted(self._activity.instruction_files) if Path(path).is_absolute())

    def _search_git(
        self, queries: Sequence[Query], repositories: Sequence[Repository], progress: Progress
    ) -> dict[Query, Finding]:
        findings = {query: Finding(doubt=None if query.moment.time else _NO_TIME) for query in queries}
        for repository in repositories:
            waiting = [query for query, finding in findings.items() if query.moment.time and not finding.held]
            search = GitSearch(repository, self._activity, partial(self._shelf.is_note_in, repository.checkout))
            for query, new in zip(waiting, search.look(waiting, progress), strict=True):
                old = findings[query]
                findings[query] = Finding(*(getattr(new, name) or getattr(old, name) for name in Finding.__slots__))
        return findings

    def _verdict(self, query: Query, git: Finding) -> Verdict:
        if held := git.held or self._made.find(query):
            return Verdict(Fate.GIT, held)
        wanted, moment = query
        on_disk = self._disk.find(wanted, moment.line, Reach.NEAR, lambda path: path not in self._note_files)
        if git.rewritten and on_disk:
            return Verdict(Fate.GIT, git.rewritten._replace(line=on_disk.line))
        notes = self._notes.find(query)
        later = min(filter(None, [git.later, notes.later]), key=lambda each: each.time or as_datetime(0), default=None)
        if held := notes.held or self._disk.find(
            wanted, moment.reloaded_by, Reach.NOTES, self._note_files.__contains__
        ):
            return Verdict(Fate.NOTES, held._replace(source="notes"), later)
        if git.in_old_note and git.in_old_note.excerpt == git.in_old_note.path:
            return Verdict(Fate.NOTES, git.in_old_note._replace(source="notes"))
        if git.in_old_note:
            return Verdict(Fate.GIT, git.in_old_note)
        if doubt := self._doubt or git.doubt or notes.doubt or (git.rewritten and _REBASED):
            return Verdict(Fate.UNCHECKED, on_disk, later, clean(doubt))
        return Verdict(Fate.DISK if on_disk else Fate.NOWHERE, on_disk, later)


def _place(repository: Repository) -> Place:
    n_commits = repository.history.index.fact("commits", 0)
    return Place(
        "git", str(repository.checkout.main_root), f"{n_commits:,} commit(s), on every branch and in the reflog"
    )


def _warnings(repositories: Sequence[Repository]) -> Iterator[str]:
    for checkout, history, _, _ in repositories:
        missing, oversized = history.unread[Unread.MISSING], history.unread[Unread.OVERSIZED]
        if missing or oversized:
            counts = [f"{missing:,} unreadable"] * bool(missing) + [f"{oversized:,} oversized"] * bool(oversized)
            yield f"Skipped {' and '.join(counts)} git object(s) in {checkout.main_root}."
        if history.cut_off_at is not None:
            since = as_datetime(history.cut_off_at).date()
            yield f"{checkout.main_root} is shallow or lacks a commit: what was deleted before {since} cannot be seen."
