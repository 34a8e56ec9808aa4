"""Finds a name or a statement in one text."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from compactaudit.names.matching import Name, Reach
from compactaudit.sources.prose import ROUNDING, is_prose
from compactaudit.sources.query import Wanted
from compactaudit.statements.matching import LEAST_SHARE, Sentence, meanings_of
from compactaudit.statements.matching.quotes import words_of
from compactaudit.text.haystack import Haystack

_MOST_WORDS = 10
_SHORTEST_BLOCK = 120


class Hit(NamedTuple):
    """The words that hold something, and whether they are spelled exactly so."""

    excerpt: str
    exact: bool


def find_in(wanted: Wanted, text: Haystack, path: str | None, reach: Reach) -> Hit | None:
    """Look in a file, or with no path in a message."""
    if path and not isinstance(wanted, Name) and not is_prose(path):
        # Preparing a whole file of code for the judge takes many times as long as finding where to look.
        if not (stretches := _stretches_like(wanted, text)):
            return None
        text = Haystack("\n\n".join(stretches))
    match = wanted.find(text, reach)
    return Hit(text.excerpt(match), match.exact) if match else None


def _stretches_like(sentence: Sentence, text: Haystack) -> list[str]:
    """The runs of whole lines in which enough of a statement's own words stand close together."""
    weights, size = _word_starts(sentence), max(len(sentence.gist), _SHORTEST_BLOCK)
    if not weights:
        return [text.text]
    spans: list[tuple[int, int]] = []
    for block in _blocks_like(weights, text.lower, size):
        start = text.text.rfind("\n", 0, max(block - 1, 0) * size) + 1
        end = text.text.find("\n", (block + 3) * size)
        if spans and start <= spans[-1][1]:
            start = spans.pop()[0]
        spans.append((start, end if end >= 0 else len(text.text)))
    return [text.text[start:end] for start, end in spans]


def _blocks_like(weights: dict[str, float], text: str, size: int) -> list[int]:
    """The blocks of a text that, with the next one, have enough of these words. The rarest word comes first."""
    remaining = sum(weights.values())
    needed = (LEAST_SHARE - ROUNDING) * remaining
    found: dict[int, float] = {}
    for word, weight in weights.items():
        if remaining >= needed:
            blocks = {max(block - back, 0) for block in _blocks_with(word, text, size) for back in (0, 1)}
        else:
            # The rest are the commonest words, and cannot be enough alone. They are looked for only beside the others.
            found = {block: own for block, own in found.items() if own + remaining >= needed}
            blocks = {block for block in found if word in text[block * size : (block + 2) * size + len(word)]}
        for block in blocks:
            found[block] = found.get(block, 0.0) + weight
        remaining -= weight
    return sorted(block for block, own in found.items() if own >= needed)


@lru_cache(maxsize=1024)
def _word_starts(sentence: Sentence) -> dict[str, float]:
    """A statement's most telling words without their endings, each with its weight."""
    weights = {
        word[: max(len(word) - 3, 4)]: sum(sentence.weights.get(term, 0.0) for term in meanings_of(word))
        for word in words_of(sentence.gist)
    }
    telling = sorted(filter(weights.__getitem__, weights), key=weights.__getitem__, reverse=True)
    return {word: weights[word] for word in telling[:_MOST_WORDS]}


def _blocks_with(word: str, text: str, size: int) -> Iterator[int]:
    at = text.find(word)
    while at >= 0:
        yield at // size
        at = text.find(word, (at // size + 1) * size)
