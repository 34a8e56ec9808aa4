"""What the transcript shows to have been in each file, worked out by replaying its reads and edits."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice

from compactaudit.conversation.activity import Action, Activity, FileEvent
from compactaudit.model import Evidence, Place
from compactaudit.names.matching import Name, Reach
from compactaudit.sources.copies import is_copy
from compactaudit.sources.query import Wanted
from compactaudit.sources.scan import Scan
from compactaudit.text.haystack import Haystack
from compactaudit.text.masking import clean

_STORED_OUTPUT = re.compile(r"/tool-results/|/tasks/\w+\.output$")
_STARTS_AFRESH = (Action.READ, Action.WRITE, Action.DELETE)
_MOST_FILES_FOR_A_STATEMENT = 4


class SeenFiles:
    """The files of one session. Only what is in `wanted` may be asked for."""

    def __init__(self, activity: Activity, wanted: Sequence[Wanted]) -> None:
        self._activity, self._wanted = activity, wanted
        self._contents = lru_cache(maxsize=256)(self._replay)

    @property
    def place(self) -> Place:
        """What a report says was searched."""
        return Place("disk", "the transcript", f"{len(self._activity.files):,} file(s) read or changed")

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

    def sightings(self, wanted: Wanted, line: int) -> Iterator[tuple[str, list[int]]]:
        """The files that may have held it by a line, each with the lines that suggest so."""
        seen: dict[str, list[int]] = {}
        for path, at in self._scan.candidates(wanted):
            if at <= line:
                seen.setdefault(path, []).append(at)
        return islice(seen.items(), None if isinstance(wanted, Name) else _MOST_FILES_FOR_A_STATEMENT)

    def find(self, wanted: Wanted, line: int, reach: Reach, among: Callable[[str], bool]) -> Evidence | None:
        """A file, of those that `among` accepts, which held it at a line."""
        for path, lines in self.sightings(wanted, line):
            if among(path) and (excerpt := self.excerpt(wanted, path, line, reach)):
                return Evidence("disk", excerpt, clean(path), line=max(lines))
        return None

    def excerpt(self, wanted: Wanted, path: str, line: int, reach: Reach) -> str | None:
        """The words that hold it, in a file as it stood at a line or in the file's path."""
        events = self._activity.files[path]
        contents = self._contents(path, bisect_right(events, line, key=lambda event: event.line))
        if contents is None:
            return None
        names_the_file = isinstance(wanted, Name) and not wanted.is_plain
        for haystack in [Haystack(path), contents] if names_the_file else [contents]:
            if match := wanted.find(haystack, reach):
                return haystack.excerpt(match)
        return None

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

    def _replay(self, path: str, n_events: int) -> Haystack | None:
        """All that is known of a file after some of its events, or `None` if it was gone or is no evidence."""
        events = self._activity.files[path][:n_events]
        if not events or events[-1].action is Action.DELETE:
            return None
        start = next((n for n in reversed(range(n_events)) if events[n].action in _STARTS_AFRESH), 0)
        pieces: list[bytes] = []
        for event in events[start:]:
            self._apply(event, pieces)
        data = b"\n".join(pieces)
        return None if is_copy(path, data, self._activity.files.__contains__) else Haystack.of_bytes(data)

    def _apply(self, event: FileEvent, pieces: list[bytes]) -> None:
        text, old = self._activity.text_of(event), self._activity.data(event.old)
        if old and any(old in piece for piece in pieces):
            pieces[:] = [piece.replace(old, text, -1 if event.action is Action.EDIT_ALL else 1) for piece in pieces]
            return
        if old:
            # The replaced text was seen only in part, or has been reformatted since.
            gone = {line.strip() for line in old.split(b"\n")}
            pieces[:] = [b"\n".join([x for x in piece.split(b"\n") if x.strip() not in gone]) for piece in pieces]
        pieces.append(text)
