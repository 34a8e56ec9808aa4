"""Near misses: names that look like a lost one. They are shown to the person labelling and never change a fate."""

import re
from typing import NamedTuple

from rapidfuzz import fuzz, process

from compactaudit.model import Audit, Evidence, Family, Fate, Item, Kind

_TOKEN = re.compile(r"(?:--)?\w[\w./-]*\w")
_SEPARATORS = re.compile(r"[\s_-]")
_SHORT = 12
_LEAST_SIMILARITY_SHORT, _LEAST_SIMILARITY_LONG = 85, 72
_OPAQUE_KINDS = (Kind.COMMIT, Kind.REFERENCE)


class NearMiss(NamedTuple):
    """The name in one place that is most like a lost one."""

    place: str
    """`summary`, `git` or `notes`."""
    text: str
    evidence: Evidence | None


def _comparable(text: str) -> str:
    return _SEPARATORS.sub("", text.lower())


class Neighbours:
    """The words of an audit's summary, and the names and lines that the audit found in git and the notes."""

    def __init__(self, audit: Audit) -> None:
        places: dict[str, dict[str, NearMiss]] = {"summary": {}, Fate.GIT.value: {}, Fate.NOTES.value: {}}

        def learn(place: str, words: list[str], evidence: Evidence | None) -> None:
            for word in words:
                places[place].setdefault(_comparable(word), NearMiss(place, word, evidence))

        learn("summary", _TOKEN.findall(audit.summary), None)
        for item in audit.having(Fate.GIT, Fate.NOTES):
            for evidence in item.evidence[:1]:
                own = [item.text] if item.family is Family.NAME else []
                learn(item.fate.value, own + _TOKEN.findall(evidence.excerpt), evidence)
        self._places = [(list(known), list(known.values())) for known in places.values()]

    def nearest(self, item: Item) -> list[NearMiss]:
        """The best near miss in each place that has one."""
        if item.family is Family.STATEMENT or item.kind in _OPAQUE_KINDS:
            return []
        wanted = _comparable(item.text)
        least = _LEAST_SIMILARITY_SHORT if len(wanted) <= _SHORT else _LEAST_SIMILARITY_LONG
        return [
            misses[best[2]]
            for words, misses in self._places
            if (best := process.extractOne(wanted, words, scorer=fuzz.ratio, score_cutoff=least))
        ]
