"""One query on its way through its candidates: which is worth opening next, and what has been found."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from compactaudit.model import Evidence
from compactaudit.names.matching import Name
from compactaudit.sources.excerpts import Hit
from compactaudit.sources.git.history import as_datetime
from compactaudit.sources.git.index import Doc
from compactaudit.sources.interface import NOT_HELD, Finding
from compactaudit.sources.query import Wanted
from compactaudit.text.masking import clean

_MOST_OPENED_FOR_A_NAME = 5000
_MOST_OPENED_FOR_A_STATEMENT = 6
_MOST_OPENED_LATER = 3
_TRIES_FOR_AN_EXACT_SPELLING = 4


@dataclass(slots=True)
class Inquiry:
    """Call `next_doc` and `take` in turn, until there is no next one."""

    wanted: Wanted
    time: float
    is_note: Callable[[str], bool]
    near: set[int]
    finding: Finding = NOT_HELD
    candidates: Iterator[Doc] = field(default_factory=lambda: iter(()))
    _n_opened: int = 0
    _n_opened_later: int = 0
    _stop_at: int = _MOST_OPENED_FOR_A_NAME
    _opened: set[tuple[bytes | str, str | None, bool, bool]] = field(default_factory=set)

    def next_doc(self) -> Doc | None:
        """The next candidate that could add to the finding."""
        is_name = isinstance(self.wanted, Name)
        if self._n_opened >= min(self._stop_at, _MOST_OPENED_FOR_A_NAME if is_name else _MOST_OPENED_FOR_A_STATEMENT):
            if is_name and not self.finding.held:
                self.finding = self.finding._replace(doubt="Git has too many near misses for it to check them all.")
            return None
        for doc in self.candidates:
            is_later = min(doc.time, doc.authored) > self.time
            key = (doc.blob or doc.commit, doc.path, doc.time <= self.time, doc.id in self.near)
            if key not in self._opened and self._could_add(doc, is_later):
                self._opened.add(key)
                self._n_opened += not is_later
                self._n_opened_later += is_later
                return doc
        return None

    def _could_add(self, doc: Doc, is_later: bool) -> bool:
        finding = self.finding
        if is_later and (finding.later or self._n_opened_later == _MOST_OPENED_LATER):
            return False
        if doc.time > self.time:
            return not (finding.held or finding.rewritten)
        return not (finding.in_committed_note and doc.path and self.is_note(doc.path))

    def take(self, doc: Doc, hit: Hit) -> None:
        """Note that a candidate holds it."""
        wanted = self.wanted
        # A path or a qualified name is seldom written out in code, so no better match is waited for.
        is_final = hit.exact or not isinstance(wanted, Name) or bool(wanted.owner or wanted.full)
        if is_final or not self.finding.held:
            self.record(doc, hit.excerpt)
        if self.finding.held and self.finding.held.commit == doc.commit:
            self._stop_at = 0 if is_final else min(self._stop_at, self._n_opened + _TRIES_FOR_AN_EXACT_SPELLING)

    def record(self, doc: Doc, excerpt: str) -> None:
        """File a commit that holds it under what its time and its path make it."""
        is_note = bool(doc.path and self.is_note(doc.path))
        evidence = Evidence("git", excerpt, doc.path and clean(doc.path), doc.commit, time=as_datetime(doc.time))
        if doc.time <= self.time and is_note:
            # A note's own path is held by the notes.
            source = "notes" if excerpt == evidence.path else "git"
            self.finding = self.finding._replace(in_committed_note=evidence._replace(source=source))
        elif doc.time <= self.time:
            self.finding = self.finding._replace(held=evidence)
        elif doc.authored <= self.time:
            rewritten = evidence._replace(time=as_datetime(doc.authored), rewritten=True)
            self.finding = self.finding._replace(rewritten=rewritten)
        else:
            self.finding = self.finding._replace(later=evidence._replace(source="notes" if is_note else "git"))
