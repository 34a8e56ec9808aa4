"""Which version of each note under git stood at a given time."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import inf
from typing import Self

from compactaudit.sources.git.index import Doc

_MOST_BRANCHES = 3


@dataclass(eq=False)
class Versions:
    """Every committed version of some notes, on any branch."""

    first: dict[tuple[str, bytes], Doc] = field(default_factory=dict)
    """The first commit of each text of each path."""
    _of_path: dict[str, list[Doc]] = field(default_factory=dict)
    _replaced_at: dict[int, float] = field(default_factory=dict)

    @classmethod
    def of(cls, docs: Iterable[Doc]) -> Self:
        """`docs` come oldest first."""
        versions = cls()
        standing: dict[tuple[str, bytes], list[Doc]] = {}
        for doc in docs:
            path = doc.path or ""
            for old in doc.olds.split():
                versions._replaced_at.update((each.id, doc.time) for each in standing.pop((path, old), ()))
            if doc.blob:
                versions.first.setdefault((path, doc.blob), doc)
                versions._of_path.setdefault(path, []).append(doc)
                standing.setdefault((path, doc.blob), []).append(doc)
        return versions

    def __len__(self) -> int:
        return len(self._of_path)

    def stood(self, doc: Doc, time: float) -> bool:
        """Whether a version had been committed, and not yet replaced, at a time."""
        return doc.time <= time < self._replaced_at.get(doc.id, inf)

    def standing(self, times: Iterable[float]) -> list[Doc]:
        """The versions that stood at any of these times, in an order that does not depend on the times."""
        times = list(times)
        found: list[Doc] = []
        for docs in self._of_path.values():
            chosen = {doc.id for time in times for doc in self._newest(docs, time)}
            found += [doc for doc in reversed(docs) if doc.id in chosen]
        return found

    def _newest(self, docs: list[Doc], time: float) -> list[Doc]:
        """Branches may each have their own version of a note: the newest few count."""
        return [doc for doc in docs if self.stood(doc, time)][-_MOST_BRANCHES:]
