"""A text cut into sentences and indexed by term, and how much of a statement's wording it has."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from compactaudit.statements.matching.meanings import meanings_of
from compactaudit.text.haystack import Haystack
from compactaudit.text.markdown import without_withdrawn
from compactaudit.text.sentences import Cut, sentences

_MOST_RUNS = 8
_COMMONEST = 400
"""A term that is in more sentences than this points at none of them."""


class Overlap(NamedTuple):
    """Shares, from 0 to 1, of a statement's terms by weight."""

    best: float
    """In the best sentence."""
    best_three: float
    whole: float
    pairs: float
    """Of its neighbouring terms, those that are neighbours in the text too."""


class Passage(NamedTuple):
    """A sentence, or a few that stand together."""

    first: int
    last: int
    text: str
    start: int
    coverage: float
    """Its share of the weight of the terms asked for."""


class Passages:
    """A summary, or any other text, prepared for comparing many statements with.

    What is struck out or commented out is not part of it.
    """

    def __init__(self, text: str) -> None:
        self.haystack = Haystack(without_withdrawn(text))

    @cached_property
    def cuts(self) -> list[Cut]:
        """Its sentences."""
        return sentences(self.haystack.text)

    @cached_property
    def _terms(self) -> list[set[str]]:
        return [set(meanings_of(cut.text)) for cut in self.cuts]

    @cached_property
    def _index(self) -> dict[str, list[int]]:
        index = defaultdict(list)
        for number, terms in enumerate(self._terms):
            for term in terms:
                index[term].append(number)
        return dict(index)

    @cached_property
    def _all_terms(self) -> list[str]:
        return meanings_of(self.haystack.text)

    @cached_property
    def vocabulary(self) -> set[str]:
        """Every term, those of fenced code included."""
        return set(self._all_terms)

    @cached_property
    def _pairs(self) -> set[tuple[str, str]]:
        return set(pairwise(self._all_terms))

    def share(self, weights: Mapping[str, float]) -> float:
        """The share of these weighted terms that is anywhere in the text."""
        return _share(weights, self.vocabulary)

    def overlap(self, terms: Sequence[str], weights: Mapping[str, float]) -> Overlap:
        """How much of a statement the text has."""
        best = [self._terms[number] for number in self._ranked(weights)[:3]]
        pairs = set(pairwise(terms))
        return Overlap(
            best=_share(weights, best[0]) if best else 0.0,
            best_three=_share(weights, set().union(*best)),
            whole=self.share(weights),
            pairs=len(pairs & self._pairs) / len(pairs) if pairs else 0.0,
        )

    def closest(self, weights: Mapping[str, float]) -> list[Passage]:
        """The passages that have most of these weighted terms, the best first."""
        found = {passage for number in self._ranked(weights)[:_MOST_RUNS] for passage in self._around(number, weights)}
        return sorted(found, key=lambda each: (-round(each.coverage, 6), len(each.text), each.start))

    def number_at(self, position: int) -> int:
        """The sentence that a position is in, or the one before it."""
        return max(bisect_right(self.cuts, position, key=lambda cut: cut.start) - 1, 0)

    def _ranked(self, weights: Mapping[str, float]) -> list[int]:
        scores: dict[int, float] = {}
        for term, weight in weights.items():
            if len(numbers := self._index.get(term, ())) <= _COMMONEST:
                for number in numbers:
                    scores[number] = scores.get(number, 0.0) + weight
        return sorted(scores, key=scores.__getitem__, reverse=True)

    def _around(self, number: int, weights: Mapping[str, float]) -> Iterator[Passage]:
        """A sentence alone, and with each neighbour that adds a term."""
        own = self._terms[number]
        yield self._passage(number, number, _share(weights, own))
        for other in (number - 1, number + 1):
            if 0 <= other < len(self.cuts) and (weights.keys() & self._terms[other]) - own:
                yield self._passage(min(number, other), max(number, other), _share(weights, own | self._terms[other]))

    def _passage(self, first: int, last: int, coverage: float) -> Passage:
        start = self.cuts[first].start
        return Passage(first, last, self.haystack.text[start : self.cuts[last].end], start, coverage)


def _share(weights: Mapping[str, float], terms: set[str]) -> float:
    return sum([weight for term, weight in weights.items() if term in terms]) / (sum(weights.values()) or 1)
