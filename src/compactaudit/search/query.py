"""From what was typed to weighted terms, and the texts that have each."""

import math
import re
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from compactaudit.search.index import Index
from compactaudit.search.terms import search_terms, whole_names
from compactaudit.text.terms import terms_of
from compactaudit.text.words import is_unspaced

MAX_TERMS = 32
"""A longer query is cut here. More terms cost time, and add nothing to a topic."""

_ASKING = frozenset(
    terms_of("""
    actually another anymore back cause chose choose come decide different drop end ever get give go happen instead keep
    know leave left look make need new old pick put really reason several show still stop supposed take thing two use
    want way went wrong
    """)
)
"""Words of a question that its answer seldom repeats."""
_ASKING_SHARE = 0.4
_WORD = re.compile(r"[\w-]+")
_SHORTEST_PREFIX = 4
_LONGEST_PREFIX = 6


class Term(NamedTuple):
    """One term of a query."""

    text: str
    texts: Mapping[int, int]
    """The texts that have it, each with its number of terms."""
    weight: float
    related: Collection[int]
    """The texts that have only a synonym, or a word with the same start."""
    related_weight: float


class Query(NamedTuple):
    """A query, looked up."""

    text: str
    terms: list[Term]
    """Their weights add up to 1."""
    phrase: str
    """Its terms in order, between spaces."""
    found: Mapping[int, int]
    """The texts that can be hits, each with its number of terms."""
    n_texts: int
    """How many texts were searched."""

    @property
    def weights(self) -> dict[str, float]:
        """The weight of each term that some text has."""
        return {term.text: term.weight for term in self.terms if term.texts}

    @property
    def missing(self) -> list[str]:
        """The words that no text has, in any form. Where words have no spaces between them, that is not known."""
        absent = {term.text for term in self.terms if not term.texts and not term.related}
        words = [word for word in _WORD.findall(self.text) if not any(map(is_unspaced, word))]
        return [
            word
            for word in dict.fromkeys(words)
            if (terms := search_terms(word).split()) and absent.issuperset(terms) and word != self.text
        ]


def look_up(index: Index, text: str) -> Query:
    """Find a query's terms. Only terms reach FTS5, so nothing typed is read as its syntax."""
    phrase = search_terms(text)
    n_texts = index.n_texts()
    terms = [_term(index, each, n_texts) for each in list(dict.fromkeys(phrase.split()))[:MAX_TERMS]]
    total = sum(term.weight for term in terms) or 1
    terms = [term._replace(weight=term.weight / total, related_weight=term.related_weight / total) for term in terms]
    # The start of a word, a function word or a sign is no term, and is looked for as it was typed.
    found = _found(text, terms) or index.with_characters(text)
    return Query(text, terms, phrase, found, n_texts)


def _term(index: Index, text: str, n_texts: int) -> Term:
    # Scripts without spaces are indexed in pairs of characters.
    is_half_pair = len(text) == 1 and is_unspaced(text)
    texts = index.with_characters(text) if is_half_pair else index.with_any([text])
    related = _related(index, text).keys() - texts.keys()
    share = _ASKING_SHARE if text in _ASKING else 1
    weight = share * _rarity(len(texts), n_texts) if texts else 0
    return Term(text, texts, weight, related, share * _rarity(len(texts) + len(related), n_texts))


def _rarity(n_with: int, n_texts: int) -> float:
    return math.log(1 + (n_texts - n_with + 0.5) / (n_with + 0.5))


def _related(index: Index, term: str) -> dict[int, int]:
    if not term.isalpha() or len(term) < _SHORTEST_PREFIX:
        return index.with_any(_synonyms().get(term, []))
    shorter = [term[:length] for length in range(_SHORTEST_PREFIX, min(len(term), _LONGEST_PREFIX))]
    return index.with_any([*_synonyms().get(term, []), *shorter], start=term[:_LONGEST_PREFIX])


@cache
def _synonyms() -> dict[str, list[str]]:
    synonyms: dict[str, list[str]] = {}
    for line in Path(__file__).with_name("synonyms.txt").read_text(encoding="ascii").splitlines():
        group = terms_of(line)
        for term in group:
            synonyms.setdefault(term, []).extend(other for other in group if other != term)
    return synonyms


def _found(text: str, terms: list[Term]) -> dict[int, int]:
    """The texts that have any term. A query that is one name needs that name, or else all of its parts."""
    found = {number: n_terms for term in terms for number, n_terms in term.texts.items()}
    names = whole_names(text)
    if not names or " " in text or not text.isascii():
        return found
    wholes = [term.texts for term in terms if term.text in names]
    parts = [term.texts for term in terms if term.text not in names]
    return {
        number: n_terms
        for number, n_terms in found.items()
        if any(group and all(number in texts for texts in group) for group in (wholes, parts))
    }
