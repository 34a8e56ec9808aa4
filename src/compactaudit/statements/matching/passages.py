"""A text cut into sentences and indexed by term."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from heapq import nlargest
from itertools import chain, pairwise
from math import log
from typing import NamedTuple

from compactaudit.statements.matching.terms import terms_of
from compactaudit.text.haystack import Haystack

# A line that goes on in lower case, after any comment marker, is a wrapped one.
_BREAK = re.compile(r"\n(?![ \t]*(?://+ |# |> )?[a-z])\s*|[.!?](?<![\d.].)(?<!e\.g\.)(?<!i\.e\.)\s+|[。！？]\s*")
_SEMICOLON = re.compile("; (?=.)")
_LONG_SENTENCE = 200
_LONGEST_SENTENCE = 600
LIST_LENGTH = 1500
"""How far above an entry the heading of its list may be."""
_BULLET = re.compile(r"(?:[-*+•]|\d+[.)]) ")
_HEADING = re.compile(r"#+ .{1,60}|.{1,60}:\**|\*\*.{1,60}\*\*")


class Passage(NamedTuple):
    """A few sentences that stand together."""

    start: int
    end: int
    text: str
    coverage: float
    """Its share of the weight of the terms asked for."""


def _clauses(text: str, start: int, end: int) -> Iterable[tuple[int, int]]:
    """A sentence, or its parts when it is really a list with semicolons."""
    if text.count("; ", start, end) < (1 if end - start > _LONG_SENTENCE else 2):
        return [(start, end)]
    return pairwise([start, *(match.end() for match in _SEMICOLON.finditer(text, start, end)), end])


class Passages:
    """A summary, or any other text, prepared for comparing many statements with."""

    def __init__(self, text: str) -> None:
        self.haystack = Haystack(text)

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        text = self.haystack.text
        breaks = [0, *(match.end() for match in _BREAK.finditer(text)), len(text)]
        edges = (edge for start, end in pairwise(breaks) for edge in _clauses(text, start, end))
        return [
            (cut, min(cut + _LONGEST_SENTENCE, end))
            for start, end in edges
            for cut in range(start, end, _LONGEST_SENTENCE)
        ]

    @cached_property
    def _terms(self) -> list[list[str]]:
        text = self.haystack.text
        return [terms_of(text[start:end]) for start, end in self._spans]

    @cached_property
    def _index(self) -> dict[str, list[int]]:
        index = defaultdict(list)
        for number, terms in enumerate(self._terms):
            for term in set(terms):
                index[term].append(number)
        return dict(index)

    @cached_property
    def pairs(self) -> set[tuple[str, str]]:
        """The terms that stand next to each other."""
        return set(chain.from_iterable(map(pairwise, self._terms)))

    def __contains__(self, term: str) -> bool:
        return term in self._index

    def rarity(self, term: str) -> float:
        """From 0 to 1, how much it tells to find this term in a sentence."""
        return 1 / (1 + log(len(self._index.get(term, ())) or 1) / 3)

    def best(self, weights: Mapping[str, float], n_sentences: int, n_best: int = 1) -> list[Passage]:
        """The runs of at most `n_sentences` that cover most of these weighted terms, the best and shortest first."""
        scores: dict[int, float] = defaultdict(float)
        for term, weight in weights.items():
            numbers: Iterable[int] = self._index.get(term, ())
            if n_sentences > 1:
                numbers = {number - back for number in numbers for back in range(n_sentences)}
            for first in numbers:
                scores[first] += weight
        total, passages = sum(weights.values()), {}
        for first in nlargest(n_best, scores, key=scores.__getitem__):
            numbers = range(max(first, 0), min(first + n_sentences, len(self._spans)))
            used = [number for number in numbers if not weights.keys().isdisjoint(self._terms[number])]
            start, end = self._spans[used[0]][0], self._spans[used[-1]][1]
            passages[start, end] = Passage(start, end, self.haystack.text[start:end].strip(), scores[first] / total)
        return sorted(passages.values(), key=lambda each: (-round(each.coverage, 6), len(each.text), each.start))

    def heading(self, passage: Passage) -> str:
        """The heading of the list that a passage is an entry of, if it has one."""
        *above, own = self.haystack.text[max(passage.start - LIST_LENGTH, 0) : passage.start + 4].split("\n")
        if _BULLET.match(own.lstrip()):
            for line in filter(None, map(str.strip, reversed(above))):
                if _HEADING.fullmatch(line):
                    return line
                if not _BULLET.match(line):
                    break
        return ""
