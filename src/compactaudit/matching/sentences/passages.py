"""A text cut into sentences and indexed by term."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from compactaudit.matching.haystack import Haystack
from compactaudit.matching.sentences.terms import terms_of

# A line that goes on in lower case, after any comment marker, is a wrapped one.
_BREAK = re.compile(r"\n(?![ \t]*(?://+ |# |> )?[a-z])\s*|(?<=[.!?])[ \n]\s*|(?<=[。！？])")


class Passage(NamedTuple):
    """A few sentences that stand together."""

    start: int
    end: int
    text: str
    terms: frozenset[str]
    """The terms asked for that it has."""
    coverage: float
    """Their share of the weight asked for."""


class Passages:
    """A summary, or any other text, prepared for comparing many statements with."""

    def __init__(self, text: str) -> None:
        self.haystack = Haystack(text)

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        text = self.haystack.text
        edges = [0, *(edge for match in _BREAK.finditer(text) for edge in match.span()), len(text)]
        return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if end > start]

    @cached_property
    def _index(self) -> dict[str, list[int]]:
        index = defaultdict(list)
        for number, (start, end) in enumerate(self._spans):
            for term in set(terms_of(self.haystack.text[start:end])):
                index[term].append(number)
        return dict(index)

    def best(self, weights: Mapping[str, float], n_sentences: int) -> Passage | None:
        """The run of at most `n_sentences` that covers most of these weighted terms."""
        scores: dict[int, float] = defaultdict(float)
        for term, weight in weights.items():
            for first in {number - back for number in self._index.get(term, ()) for back in range(n_sentences)}:
                scores[first] += weight
        if not scores:
            return None
        first = max(sorted(scores), key=scores.__getitem__)
        found = {term: [n for n in self._index.get(term, ()) if first <= n < first + n_sentences] for term in weights}
        numbers = [number for each in found.values() for number in each]
        start, end = self._spans[min(numbers)][0], self._spans[max(numbers)][1]
        terms = frozenset(term for term in found if found[term])
        return Passage(start, end, self.haystack.text[start:end], terms, scores[first] / sum(weights.values()))
