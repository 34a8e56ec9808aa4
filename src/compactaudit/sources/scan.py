"""Narrows many texts down to the few that may hold each name or statement, in one pass over them all."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain
from typing import Generic, TypeVar

from ahocorasick_rs import BytesAhoCorasick

from compactaudit.names.matching import Name
from compactaudit.sources.query import TOO_COMMON_A_PAIR, Wanted, pairs_needed, statement_pairs
from compactaudit.text.words import composed, fold

Key = TypeVar("Key")


class Scan(Generic[Key]):
    """Give it every text under a key, then ask for each thing's candidates."""

    def __init__(self, wanted: Iterable[Wanted]) -> None:
        self._anchors = {each: _anchors(each) for each in wanted}
        patterns = list({anchor for anchors in self._anchors.values() for anchor in anchors})
        self._hits: list[list[int]] = [[] for _ in patterns]
        self._hits_of = dict(zip(patterns, self._hits, strict=True))
        self._automaton = BytesAhoCorasick(patterns)
        self._has_accents = not all(map(bytes.isascii, patterns))
        self._keys: list[Key] = []

    def add(self, key: Key, data: bytes) -> None:
        """Read one text."""
        folded = fold(composed(data) if self._has_accents else data)
        for pattern in {match[0] for match in self._automaton.find_matches_as_indexes(folded, overlapping=True)}:
            self._hits[pattern].append(len(self._keys))
        self._keys.append(key)

    def candidates(self, wanted: Wanted) -> list[Key]:
        """The texts that may hold it: in the order given for a name, and the likeliest first for a statement."""
        hits = [self._hits_of[anchor] for anchor in self._anchors[wanted]]
        if isinstance(wanted, Name):
            return list(map(self._keys.__getitem__, sorted(set().union(*hits))))
        hits = [each for each in hits if len(each) < TOO_COMMON_A_PAIR]
        counts, needed = Counter(chain.from_iterable(hits)), pairs_needed(len(hits))
        ranked = sorted([(-count, number) for number, count in counts.items() if count >= needed])
        return [self._keys[number] for _, number in ranked]


def _anchors(wanted: Wanted) -> frozenset[bytes]:
    if isinstance(wanted, Name):
        return wanted.anchors
    return frozenset([fold(pair.encode()) for pair in statement_pairs(wanted)]) - {b""}
