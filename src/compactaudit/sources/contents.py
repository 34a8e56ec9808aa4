"""Works out the text of a version of a file, from the reads and edits that led to it."""

from functools import lru_cache
from typing import NamedTuple

from compactaudit.conversation.activity import Action, Activity, FileEvent
from compactaudit.sources.working_trees import Version

_CACHED_BYTES = 4 << 20


class Contents(NamedTuple):
    """The pieces of a file that the transcript shows."""

    sure: tuple[bytes, ...] = ()
    unsure: tuple[bytes, ...] = ()
    """These are there only if some command ran, or only if it did not."""
    exists: bool | None = False
    """`None` when that depends on such a command."""


class ContentsReader:
    """Starts from the nearest version that it has already worked out."""

    def __init__(self, activity: Activity) -> None:
        self._activity = activity
        self._known: dict[Version, Contents] = {}
        self._n_bytes = 0
        self._text_of = lru_cache(maxsize=256)(activity.text_of)

    def of(self, version: Version) -> Contents:
        """What a version held."""
        if version not in self._known:
            contents = self._replay(version, follows_unsure_copies=True)
            if self._n_bytes > _CACHED_BYTES:
                self._known, self._n_bytes = {}, 0
            self._known[version] = contents
            self._n_bytes += sum(map(len, contents.sure + contents.unsure))
        return self._known[version]

    def _replay(self, version: Version | None, follows_unsure_copies: bool) -> Contents:
        steps = []
        contents = Contents()
        while version and version not in self._known:
            event = version.event
            if event.certain and event.action is Action.COPY:
                version, contents = version.origin, Contents(exists=True)
            else:
                steps.append(version)
                version = None if event.replaces_all else version.previous
        contents = self._known[version] if version else contents
        for step in reversed(steps):
            if step.origin and follows_unsure_copies:
                done = self._replay(step.origin, follows_unsure_copies=False)
            else:
                done = self._apply(step.event, contents)
            contents = done if step.event.certain else _either(contents, done)
        return contents

    def _apply(self, event: FileEvent, before: Contents) -> Contents:
        if event.action is Action.DELETE:
            return Contents()
        text, old = self._text_of(event), self._activity.data(event.old)
        if event.action in (Action.READ, Action.WRITE, Action.COPY):
            return Contents((text,), exists=True)
        if not old:
            return Contents((*before.sure, text), before.unsure, exists=True)
        count = -1 if event.action is Action.EDIT_ALL else 1
        if any(old in piece for piece in before.sure):
            sure, unsure = (tuple([piece.replace(old, text, count) for piece in pieces]) for pieces in before[:2])
            return Contents(sure, unsure, exists=True)
        # The replaced text was seen only in part, or has been reformatted since.
        gone = {line for line in map(bytes.strip, old.split(b"\n")) if line.strip(b"(){}[];,")}
        return Contents((*_without(before.sure, gone), text), _without(before.unsure, gone), exists=True)


def _without(pieces: tuple[bytes, ...], gone: set[bytes]) -> tuple[bytes, ...]:
    kept = (
        b"\n".join([line for line in piece.split(b"\n") if line.strip() not in gone])
        if any(map(piece.__contains__, gone))
        else piece
        for piece in pieces
    )
    return tuple(filter(None, kept))


def _either(first: Contents, second: Contents) -> Contents:
    """What is known of a file that is one of two."""
    common = set(first.sure) & set(second.sure)
    pieces = dict.fromkeys(first.sure + first.unsure + second.sure + second.unsure)
    return Contents(
        sure=tuple([piece for piece in first.sure if piece in common]),
        unsure=tuple([piece for piece in pieces if piece not in common]),
        exists=first.exists if first.exists == second.exists else None,
    )
