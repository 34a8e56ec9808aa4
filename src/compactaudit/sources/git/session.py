"""The part of a history that belongs to a session: where loose matches count, and the prose that it committed."""

from collections.abc import Callable, Iterator
from datetime import datetime

from compactaudit.conversation.activity import Activity
from compactaudit.sources.git.discover import Repository
from compactaudit.sources.git.index import Doc
from compactaudit.sources.prose import MOST_TEXTS, is_prose
from compactaudit.sources.query import Moment

_MOST_BY_OTHERS = 40
"""Texts committed while the session ran that it is not seen to have written. A subagent's are among them."""


class SessionHistory:
    """Is moved forward from each compaction to the next."""

    def __init__(self, repository: Repository, activity: Activity, is_note: Callable[[str], bool]) -> None:
        self._repository, self._index = repository, repository.history.index
        self._activity, self._is_note = activity, is_note
        self.near: set[int] = set()
        """The changes to the files touched, and those made while the session ran."""
        self._line = -1
        self._touched: set[int] = set()
        self._changed: set[str] = set()
        self._docs: dict[int, Doc] = {}
        self._paths_of: dict[str, set[str | None]] = {}
        """What each commit of those docs changed."""
        self._prose: set[int] = set()
        """Those that are messages and prose files."""
        self._made: set[int] = set()
        """Those of the commits made between the session's start and the moment."""

    def move_to(self, moment: Moment, time: datetime) -> None:
        """Take in what happened up to a moment. The result is the same whichever earlier ones were visited."""
        files = self._activity.files
        events = self._activity.events_between(self._line, moment.line)
        touched = {self._repository.relative(path) for path, event in events if event is files[path][0]}
        self._changed.update(self._repository.relative(path) or "" for path, event in events if event.is_change)
        self._touched |= self._index.changing(filter(None, touched))
        self._made = self._index.made_between((self._activity.started or time).timestamp(), time.timestamp())
        for doc in self._index.docs(self._made.difference(self._docs)):
            self._docs[doc.id] = doc
            self._paths_of.setdefault(doc.commit, set()).add(doc.path)
            if doc.path is None or self._is_prose(doc):
                self._prose.add(doc.id)
        self.near, self._line = self._touched | self._made, moment.line

    def prose(self) -> Iterator[Doc]:
        """The prose that was committed by now: the session's own, the newest first, and then some of the rest."""
        shown = {made.hash[:7] for made in self._activity.commits if made.line < self._line}
        own: list[Doc] = []
        others: dict[str, Doc] = {}
        during = map(self._docs.__getitem__, self._prose & self._made)
        for doc in sorted(during, key=lambda doc: (doc.authored, doc.time, doc.commit, doc.path or ""), reverse=True):
            if doc.commit[:7] in shown or not self._changed.isdisjoint(self._paths_of[doc.commit]):
                own.append(doc)
            elif len(others) < _MOST_BY_OTHERS:
                others.setdefault(doc.path or doc.commit, doc)
            if len(own) == MOST_TEXTS:
                break
        yield from own
        yield from others.values()

    def _is_prose(self, doc: Doc) -> bool:
        return bool(doc.blob and doc.path and is_prose(doc.path) and not self._is_note(doc.path))
