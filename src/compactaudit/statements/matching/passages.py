"""A text cut into sentences and indexed by term, and how much of a statement's wording it has."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from functools import cached_property, lru_cache
from itertools import pairwise
from math import fsum, log1p
from typing import NamedTuple

from compactaudit.statements.matching.details import Stance, stance_of
from compactaudit.statements.matching.meanings import meanings_of, vocabulary_of
from compactaudit.text.haystack import Haystack
from compactaudit.text.markdown import without_withdrawn
from compactaudit.text.sentences import Cut, index_at, sentences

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
    amount: float
    """No share, but the log of the weight in the best sentence. Half of a long statement tells more than of a short."""


class Passage(NamedTuple):
    """A sentence, or a few that stand together."""

    first: int
    last: int
    text: str
    start: int
    coverage: float
    """Its share of the weight of the terms asked for."""
    heading: str

    @property
    def stance(self) -> Stance:
        """What it affirms and refuses, read under its heading."""
        return stance_of(self.text, self.heading)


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
    def _terms(self) -> list[frozenset[str]]:
        return [_terms_in(cut.text) for cut in self.cuts]

    @cached_property
    def _index(self) -> dict[str, list[int]]:
        index = defaultdict(list)
        for number, terms in enumerate(self._terms):
            for term in terms:
                index[term].append(number)
        return dict(index)

    @cached_property
    def vocabulary(self) -> set[str]:
        """Every term, those of fenced code included."""
        return vocabulary_of(self.haystack.text)

    @cached_property
    def _pairs(self) -> set[tuple[str, str]]:
        return set(pairwise(meanings_of(self.haystack.text)))

    def share(self, weights: Mapping[str, float]) -> float:
        """The share of these weighted terms that is anywhere in the text."""
        return _share(weights, self.vocabulary)

    def overlap(self, terms: Sequence[str], weights: Mapping[str, float]) -> Overlap:
        """How much of a statement the text has."""
        best = [self._terms[number] for number in self._ranked(weights)[:3]]
        pairs = set(pairwise(terms))
        in_best = _share(weights, best[0]) if best else 0.0
        return Overlap(
            best=in_best,
            best_three=_share(weights, set().union(*best)),
            whole=self.share(weights),
            pairs=len(pairs & self._pairs) / len(pairs) if pairs else 0.0,
            amount=log1p(in_best * sum(weights.values())),
        )

    def closest(self, weights: Mapping[str, float], least: float = 0.0) -> list[Passage]:
        """The passages that have most of these weighted terms, and at least this share of them. The best is first."""
        total = sum(weights.values()) or 1
        # Of two sentences that reach a share together, one has half of it.
        spans = {}
        for number in self._ranked(weights, least * total / 2)[:_MOST_RUNS]:
            own = weights.keys() & self._terms[number]
            spans[number, number] = own
            for other in (number - 1, number + 1):
                if 0 <= other < len(self.cuts) and (more := (weights.keys() & self._terms[other]) - own):
                    spans[min(number, other), max(number, other)] = own | more
        shares = {span: fsum(map(weights.__getitem__, terms)) / total for span, terms in spans.items()}
        found = [self._passage(*span, share) for span, share in shares.items() if share >= least]
        return sorted(found, key=lambda each: (-round(each.coverage, 6), len(each.text), each.start))

    def nearby(self, weights: Mapping[str, float], least: float) -> float:
        """The greatest share in a sentence with its neighbours and its heading, or 0 if that is far below `least`."""
        shares = [0.0]
        for number in self._ranked(weights, least * sum(weights.values()) / 2)[:_MOST_RUNS]:
            terms = set(meanings_of(self.cuts[number].heading)).union(*self._terms[max(number - 1, 0) : number + 2])
            shares.append(_share(weights, terms))
        return max(shares)

    def number_at(self, position: int) -> int:
        """The sentence that a position is in, or the one before it."""
        return max(index_at(self.cuts, position), 0)

    def _ranked(self, weights: Mapping[str, float], least: float = 0.0) -> list[int]:
        """The sentences that have at least this weight, the best first."""
        scores: dict[int, float] = {}
        for term, weight in weights.items():
            if len(numbers := self._index.get(term, ())) <= _COMMONEST:
                for number in numbers:
                    scores[number] = scores.get(number, 0.0) + weight
        return sorted([number for number in scores if scores[number] >= least], key=scores.__getitem__, reverse=True)

    def _passage(self, first: int, last: int, coverage: float) -> Passage:
        start, heading = self.cuts[first].start, self.cuts[first].heading
        return Passage(first, last, self.haystack.text[start : self.cuts[last].end], start, coverage, heading)


@lru_cache(maxsize=1 << 14)
def _terms_in(sentence: str) -> frozenset[str]:
    """Versions of one document have most of their sentences in common."""
    return frozenset(meanings_of(sentence))


@lru_cache(maxsize=4)
def summary_passages(summary: str) -> Passages:
    """A summary is asked about twice: as what one compaction kept, and as what the next one started from."""
    return Passages(summary)


def _share(weights: Mapping[str, float], terms: Set[str]) -> float:
    return sum([weight for term, weight in weights.items() if term in terms]) / (sum(weights.values()) or 1)
