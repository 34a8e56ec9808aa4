"""Which version of each note under git stood at a given time."""

from collections.abc import Iterable
from math import inf

from compactaudit.sources.git.index import Doc

_MOST_BRANCHES = 3


class Versions:
    """Every committed version of some notes, on any branch."""

    def __init__(self, docs: Iterable[Doc]) -> None:
        """`docs` come oldest first."""
        self.first: dict[tuple[str, bytes], Doc] = {}
        """The first commit of each text of each path."""
        self._of_path: dict[str, list[Doc]] = {}
        self._replaced_at: dict[int, float] = {}
        standing: dict[tuple[str, bytes], list[Doc]] = {}
        for doc in docs:
            path = doc.path or ""
            for old in doc.olds.split():
                self._replaced_at.update((each.id, doc.time) for each in standing.pop((path, old), ()))
            if doc.blob:
                self.first.setdefault((path, doc.blob), doc)
                self._of_path.setdefault(path, []).append(doc)
                standing.setdefault((path, doc.blob), []).append(doc)

    def __len__(self) -> int:
        return len(self._of_path)

    def stood(self, doc: Doc, time: float) -> bool:
        """Whether a version had been committed, and not yet replaced, at a time."""
        return doc.time <= time < self._replaced_at.get(doc.id, inf)

    def standing(self, times: Iterable[float]) -> list[Doc]:
        """The versions that stood at any of these times. Branches may each have their own: the newest few count."""
        times = list(times)
        found: dict[int, Doc] = {}
        for docs in self._of_path.values():
            if len(docs) <= _MOST_BRANCHES:
                found.update((doc.id, doc) for doc in docs if any(self.stood(doc, time) for time in times))
                continue
            for time in times:
                newest = [doc for doc in docs if self.stood(doc, time)][-_MOST_BRANCHES:]
                found.update((doc.id, doc) for doc in reversed(newest))
        return list(found.values())
