"""Searches what the transcript shows to have been in each file."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache
from itertools import islice

from compactaudit.conversation.activity import Action, Activity
from compactaudit.model import Evidence, Place
from compactaudit.names.matching import Name, Reach
from compactaudit.sources.contents import ContentsReader
from compactaudit.sources.copies import is_copy
from compactaudit.sources.excerpts import find_in
from compactaudit.sources.git.tracking import Tracking
from compactaudit.sources.interface import NOT_HELD, Finding
from compactaudit.sources.prose import Prose, is_prose
from compactaudit.sources.query import Wanted
from compactaudit.sources.scan import Scan
from compactaudit.sources.working_trees import Replayed, Version, replay
from compactaudit.text.haystack import Haystack
from compactaudit.text.masking import clean
from compactaudit.text.words import composed, fold

_STORED_OUTPUT = re.compile(r"/tool-results/|/tasks/\w+\.output$")
_MOST_FILES_FOR_A_STATEMENT = 4
_MOST_OPEN = 400


class SeenFiles:
    """The files of one session. Only what is in `wanted` may be asked for."""

    def __init__(self, activity: Activity, tracking: Tracking, wanted: Sequence[Wanted]) -> None:
        self._activity, self._tracking, self._wanted = activity, tracking, wanted
        self._contents = ContentsReader(activity)
        self.text = lru_cache(maxsize=_MOST_OPEN)(self._text)
        self.sightings = cache(self._sightings)
        self._prose = Prose[tuple[str, Version]](lambda key: self.text(*key, True))
        self._prose_line = -1
        self._excerpts: dict[tuple[Wanted, Version, Reach, bool], str | None] = {}

    @property
    def place(self) -> Place:
        """What a report says was searched."""
        return Place("disk", "the transcript", f"{len(self._activity.files):,} file(s) read or changed")

    @cached_property
    def replayed(self) -> Replayed:
        """Every version of every file, and the commits and stashes that took them."""
        return replay(self._activity, self._tracking)

    @cached_property
    def _scan(self) -> Scan[tuple[str, int]]:
        scan = Scan[tuple[str, int]](self._wanted)
        for path, events in self._activity.files.items():
            if not _STORED_OUTPUT.search(path):
                scan.add((path, events[0].line), path.encode())
                for event in events:
                    if event.text[1]:
                        scan.add((path, event.line), self._activity.data(event.text))
        return scan

    def _sightings(self, wanted: Wanted, line: int) -> list[tuple[str, list[int]]]:
        """The files that may have held it by a line, each with the lines that suggest so."""
        seen: dict[str, list[int]] = {}
        waiting = [(path, at) for path, at in self._scan.candidates(wanted) if at <= line]
        followed = set()
        for path, at in waiting:
            seen.setdefault(path, []).append(at)
            for copy in self.replayed.copies_of(path, at) if path in self.replayed.copies else ():
                if copy.line <= line and copy not in followed:
                    followed.add(copy)
                    waiting.append((copy.destination, copy.line))
        return list(islice(seen.items(), None if isinstance(wanted, Name) else _MOST_FILES_FOR_A_STATEMENT))

    def find(self, wanted: Wanted, line: int, reach: Reach, among: Callable[[str], bool]) -> Finding:
        """A file, of those that `among` accepts, which held it at a line or may have."""
        finding = NOT_HELD
        for path, seen_at in self._candidates(wanted, line).items():
            if not among(path) or not (version := self.version_at(path, line)):
                continue
            if excerpt := self.excerpt(wanted, path, version, reach):
                return Finding(Evidence("disk", excerpt, clean(path), line=seen_at))
            if not finding.doubt and self.excerpt(wanted, path, version, reach, is_sure=False):
                doubt = f"Whether {clean(path)} held it depends on a command whose effect is not shown."
                finding = Finding(doubt=doubt)
        if finding.doubt or isinstance(wanted, Name):
            # Gathering the prose takes time.
            return finding
        return self._written_prose(line).doubted(finding, wanted, lambda key: key[0] if among(key[0]) else None)

    def _candidates(self, wanted: Wanted, line: int) -> dict[str, int]:
        """The files to open, the likeliest first, each with the last line that points at it."""
        last_seen = ((path, max(lines)) for path, lines in self.sightings(wanted, line))
        sighted = {path: at for path, at in last_seen if self._may_remain(wanted, path, at, line)}
        if not isinstance(wanted, Name):
            written = self._written_prose(line).candidates(wanted)
            return sighted | {path: version.event.line for path, version in written if path not in sighted}
        return {path: at for path, at in sighted.items() if path.endswith(f"/{wanted.core}")} | sighted

    def _may_remain(self, wanted: Wanted, path: str, seen_at: int, line: int) -> bool:
        """Whether it is in a file's name, or the file has not been replaced since it was seen there."""
        version = self.version_at(path, line)
        if version and version.since <= seen_at:
            return True
        return isinstance(wanted, Name) and any(anchor in fold(composed(path.encode())) for anchor in wanted.anchors)

    def _written_prose(self, line: int) -> Prose[tuple[str, Version]]:
        """The documents and plans that the session had written by a line, as they stood then."""
        if line != self._prose_line:
            written = [(path, self.version_at(path, line)) for path, first in self._first_changes if first <= line]
            standing = [(path, version) for path, version in written if version]
            self._prose.set_to(sorted(standing, key=lambda each: -each[1].event.line))
            self._prose_line = line
        return self._prose

    @cached_property
    def _first_changes(self) -> list[tuple[str, int]]:
        """Each document that the session changed, with the line at which it first did."""
        documents = [path for path in self._activity.files if is_prose(path) and not _STORED_OUTPUT.search(path)]
        changes = {path: [event.line for event in self._activity.files[path] if event.is_change] for path in documents}
        return [(path, lines[0]) for path, lines in changes.items() if lines]

    def version_at(self, path: str, line: int) -> Version | None:
        """A file as it stood at a line."""
        versions = self.replayed.versions[path]
        n_versions = bisect_right(versions, line, key=lambda version: version.event.line)
        return versions[n_versions - 1] if n_versions else None

    def excerpt(self, wanted: Wanted, path: str, version: Version, reach: Reach, is_sure: bool = True) -> str | None:
        """The words that hold it, in a file's path or in the text that it surely had, or else only may have had."""
        if version.is_certain and not is_sure:
            return None
        key = (wanted, version, reach, is_sure)
        if key not in self._excerpts:
            text = self._prose.texts.get((path, version)) if is_sure else None
            text = text or self.text(path, version, is_sure)
            self._excerpts[key] = _excerpt_in(wanted, path, text, reach) if text else None
        return self._excerpts[key]

    def shows_written_after(self, wanted: Wanted, path: str, line: int) -> bool:
        """Whether the transcript shows that a file got it only after a line."""

        def has(stored: tuple[int, int]) -> bool:
            return bool(wanted.find(Haystack.of_bytes(self._activity.data(stored)), Reach.NOTES))

        for event in self._activity.files.get(path, ()):
            if event.line > line and has(event.old):
                return False
            if event.line > line and ((found := has(event.text)) or event.action is Action.READ):
                return event.is_change or not found
        return False

    def _text(self, path: str, version: Version, is_sure: bool) -> Haystack | None:
        """`None` if the file was gone or is no evidence."""
        sure, unsure, exists = self._contents.of(version)
        if not (exists if is_sure else unsure or exists is None):
            return None
        data = b"\n".join(sure if is_sure else unsure)
        return None if is_copy(path, data, self._activity.files.__contains__) else Haystack.of_bytes(data)


def _excerpt_in(wanted: Wanted, path: str, text: Haystack, reach: Reach) -> str | None:
    may_be_the_path = isinstance(wanted, Name) and not wanted.is_plain
    hit = (may_be_the_path and find_in(wanted, Haystack(path), None, reach)) or find_in(wanted, text, path, reach)
    return hit.excerpt if hit else None
