"""Reduces text to terms, so that inflections and case styles compare equal in any language."""

import re
from functools import lru_cache
from itertools import chain

from Stemmer import Stemmer

from compactaudit.text.words import FUNCTION_WORDS, is_unspaced, name_parts, word_set

_STEMMER = Stemmer("english", 0)
_CONTRACTED = word_set("""
    aren arent couldn didn didnt doesn doesnt don dont hasn haven havent isn isnt ll re shouldn shouldnt thats theres
    theyre ve wasn won wont wouldn youre youve
""")
_UNSPACED_RUN = re.compile("([\u2e80-\U0002ffff\u0e00-\u0eff]+)")
_BRITISH = re.compile(r"(?<=\w{4})is(?=e[ds]?$|ing$|ations?$)")
_LONGEST_WORD = 300
_FOREIGN_STEM = 6
"""Other languages have no stemmer here, and most of them inflect at the end of a word."""


@lru_cache(maxsize=1 << 15)
def stem(word: str) -> str:
    """What the inflections of a lower-case word share."""
    stemmed: str = _STEMMER.stemWord(_BRITISH.sub("iz", word)) if word.isascii() else word[:_FOREIGN_STEM]
    return stemmed


def terms_of(text: str) -> list[str]:
    """A text's stems in order, without function words. A script without spaces gives pairs of characters."""
    return [*chain.from_iterable(map(_word_terms, text.split()))]


@lru_cache(maxsize=1 << 16)
def _word_terms(word: str) -> tuple[str, ...]:
    pieces = [word[:_LONGEST_WORD]] if word.isascii() else _UNSPACED_RUN.split(word)
    return tuple([term for piece in pieces for part in name_parts(piece) for term in _part_terms(part)])


def _part_terms(part: str) -> list[str]:
    if is_unspaced(part[0]):
        return [part[index : index + 2] for index in range(max(len(part) - 1, 1))]
    if part in FUNCTION_WORDS or part in _CONTRACTED or (len(part) < 2 and not part.isdigit()):
        return []
    return [stem(part)]
