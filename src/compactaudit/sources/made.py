"""What the transcript shows git to have held, and the repository no longer has: commits, stashes and branches."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from compactaudit.conversation.activity import Activity, MadeCommit
from compactaudit.model import Evidence
from compactaudit.names.matching import Name, Reach
from compactaudit.sources.git.history import History
from compactaudit.sources.interface import NOT_HELD, Finding
from compactaudit.sources.notes.places import is_note_path
from compactaudit.sources.prose import Prose, is_prose
from compactaudit.sources.query import Query, Wanted
from compactaudit.sources.scan import Scan
from compactaudit.sources.seen import SeenFiles
from compactaudit.sources.working_trees import Snapshot
from compactaudit.statements.matching import Sentence
from compactaudit.text.haystack import Haystack
from compactaudit.text.masking import clean
from compactaudit.text.times import parse_time


class _Committed(NamedTuple):
    """A file in a commit, or with no path its message."""

    made: MadeCommit
    path: str | None


@dataclass
class MadeInGit:
    """Of the commits, only those that no repository has: git itself answers for the others."""

    activity: Activity
    histories: Sequence[History]
    files: SeenFiles

    def look(self, queries: Sequence[Query]) -> dict[Query, Finding]:
        """What had been put into git by each moment."""
        messages = Scan[MadeCommit](query.wanted for query in queries)
        for made in self._messages:
            messages.add(made, made.message.encode())
        prose = Prose[_Committed](self._read)
        findings = {}
        for moment, group in groupby(queries, key=lambda query: query.moment):
            prose.set_to(self._prose_by(moment.line))
            for query in group:
                wanted, line = query.wanted, moment.line
                held = self._in_message(wanted, line, messages.candidates(wanted)) or self._as_ref(wanted, line)
                if not held and not isinstance(wanted, Name):
                    held = self._in_prose(wanted, prose)
                finding = Finding(held) if held else self._in_file(wanted, line)
                findings[query] = prose.doubted(finding, wanted, lambda each: each.path or f"commit {each.made.hash}")
        return findings

    def _prose_by(self, line: int) -> Iterator[_Committed]:
        """The messages and documents of the commits made by a line, the newest first."""
        for made in reversed(self._messages):
            if made.line < line:
                yield _Committed(made, None)
                paths = self.files.replayed.commits[made].files
                yield from (_Committed(made, path) for path in paths if is_prose(path) and not is_note_path(path))

    def _read(self, committed: _Committed) -> Haystack | None:
        made, path = committed
        return (
            self.files.text(path, self.files.replayed.commits[made].files[path], True) if path else self._messages[made]
        )

    def _in_prose(self, sentence: Sentence, prose: Prose[_Committed]) -> Evidence | None:
        for committed in prose.candidates(sentence):
            if match := sentence.find(text := prose.texts[committed], Reach.NEAR):
                return _evidence(committed, text.excerpt(match))
        return None

    @cached_property
    def _messages(self) -> dict[MadeCommit, Haystack]:
        missing = [made for made in self.activity.commits if not any(each.has(made.hash) for each in self.histories)]
        return {made: Haystack(made.message) for made in missing}

    @cached_property
    def _snapshots(self) -> dict[str, list[Snapshot]]:
        """The commits and stashes that took each file, in order."""
        replayed = self.files.replayed
        snapshots = [*(replayed.commits[made] for made in self._messages), *replayed.stashes]
        of_path: dict[str, list[Snapshot]] = {}
        for snapshot in sorted(snapshots, key=_line_of):
            for path in snapshot.files:
                if not is_note_path(path):
                    of_path.setdefault(path, []).append(snapshot)
        return of_path

    def _in_message(self, wanted: Wanted, line: int, candidates: list[MadeCommit]) -> Evidence | None:
        for made in candidates:
            if made.line < line and (match := wanted.find(message := self._messages[made], Reach.NEAR)):
                return _evidence(_Committed(made, None), message.excerpt(match))
        return None

    def _in_file(self, wanted: Wanted, line: int) -> Finding:
        finding = NOT_HELD
        for path, sightings in self.files.sightings(wanted, line) if self._snapshots else ():
            for snapshot in self._first_after_each(path, sightings, line):
                if (finding := self._in_snapshot(wanted, line, path, snapshot).filled_from(finding)).held:
                    return finding
        return finding

    def _in_snapshot(self, wanted: Wanted, line: int, path: str, snapshot: Snapshot) -> Finding:
        step, finding = snapshot.step, NOT_HELD
        for version in filter(None, [snapshot.files[path], snapshot.staged.get(path)]):
            excerpt = self.files.excerpt(wanted, path, version, Reach.NEAR)
            if excerpt and line < snapshot.doubted_at:
                commit = step.commit.hash if step.commit else None
                time = parse_time(step.timestamp)
                return Finding(Evidence("transcript", excerpt, clean(path), commit, step.line, time))
            if excerpt or self.files.excerpt(wanted, path, version, Reach.NEAR, is_sure=False):
                finding = Finding(doubt=f"It may have been in {clean(path)} when that was committed or stashed.")
        return finding

    def _first_after_each(self, path: str, sightings: list[int], line: int) -> Iterator[Snapshot]:
        """For each sighting, the file's snapshots since then that git still had at a line, up to a commit of it."""
        snapshots = self._snapshots.get(path, [])
        position, end = 0, bisect_left(snapshots, line, key=_line_of)
        for at in sorted(sightings) if end else ():
            if position and snapshots[position - 1].files[path].event.line >= at:
                continue
            position = bisect_left(snapshots, at, position, key=_line_of)
            while position < end:
                snapshot, position = snapshots[position], position + 1
                if snapshot.dropped_at > line:
                    yield snapshot
                if snapshot.step.commit and snapshot.files[path].event.line >= at:
                    break

    def _as_ref(self, wanted: Wanted, line: int) -> Evidence | None:
        for spelling in wanted.spellings if isinstance(wanted, Name) else ():
            if (made := self.activity.refs_made.get(spelling, line)) < line:
                return Evidence("transcript", clean(f"Made the branch or tag {spelling}"), line=made)
            if (first := self.activity.branches.get(spelling, line)) < line:
                return Evidence("transcript", clean(f"On branch {spelling}"), line=first)
        return None


def _evidence(committed: _Committed, excerpt: str) -> Evidence:
    made, path = committed
    return Evidence("transcript", excerpt, path and clean(path), made.hash, made.line, parse_time(made.timestamp))


def _line_of(snapshot: Snapshot) -> int:
    return snapshot.step.line
