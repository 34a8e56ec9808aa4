"""The terms that carry a statement's meaning, and how much each tells."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path

from compactaudit.statements.scoring import models
from compactaudit.text.terms import stem, terms_of

_FILLER = frozenset(
    terms_of("""
    actually agree allow alone already always anymore anyone anything anywhere appreciate assistant avoid back basically
    bother btw cannot cool definitely directly else ensure essential even ever every everything fine forward fyi get go
    going gonna good got great hand hello hey hi hmm however imo important instead keep know leave left like look made
    make maybe mind much myself necessary need never new nobody nothing oh ok okay perhaps please pls prefer probably
    put quite rather really recommended remember right rule said say seem simply since something sound still stop stuff
    sure take thanks thing think though try unless use user want way well whatever whenever whole yeah yep yes yourself
    """)
)
"""Words that say nothing of a statement's topic. The checks of its details read the ones that ban or limit."""
_PRODUCT = re.compile(r"\W*[A-Z][a-z]+(?:(?!ID)[A-Z]{2,3}|Hub|Lab|Script)\W*")
"""People type a name such as MongoDB in lower case, where its parts cannot be seen."""


@cache
def _synonyms() -> dict[str, str]:
    groups = Path(__file__).with_name("synonyms.txt").read_text(encoding="ascii").splitlines()
    return {stem(word): stem(group[0]) for group in map(str.split, groups) for word in group}


@lru_cache(maxsize=1 << 16)
def _word_meanings(word: str) -> tuple[str, ...]:
    word = word.lower() if _PRODUCT.fullmatch(word) else word
    return tuple([_synonyms().get(term, term) for term in terms_of(word) if term not in _FILLER])


def meanings_of(text: str) -> list[str]:
    """A text's terms in order, without filler, and with one term for each group of common synonyms."""
    return [*chain.from_iterable(map(_word_meanings, text.split()))]


def vocabulary_of(text: str) -> set[str]:
    """The distinct terms of a long text."""
    return set().union(*map(_word_meanings, set(text.split())))


def weighted(terms: Iterable[str]) -> dict[str, float]:
    """Each distinct term, with how much it tells from 0 to 1."""
    rarity = models().rarity
    return {term: rarity.get(term, 1.0) for term in terms}
