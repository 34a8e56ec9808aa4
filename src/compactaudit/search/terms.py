"""The terms that a text is found by: its stems, and each name of several words as a whole."""

import re
import string
import unicodedata
from functools import lru_cache

from compactaudit.text.terms import stem, terms_of
from compactaudit.text.words import name_parts

_NAME = re.compile(r"[A-Za-z0-9]++(?:[_-]++[A-Za-z0-9]++)*+")
_ACCENT = re.compile("[\u0300-\u036f]")
_LONGEST_NAME = 100
_SIGNS = string.punctuation.encode().translate(None, b"_-")
_SIGNS_TO_SPACES = bytes.maketrans(_SIGNS, b" " * len(_SIGNS))


def search_terms(text: str) -> str:
    """A text's terms in order, between single spaces."""
    # Without the signs around them, far fewer words are new to the cache.
    words = text.encode().translate(_SIGNS_TO_SPACES).decode().split()
    return " ".join(filter(None, map(_word_terms, words)))


def whole_names(word: str) -> list[str]:
    """One term for each name of several parts in a word. It is the same in every case style."""
    names = [name_parts(name) for name in _NAME.findall(word) if len(name) <= _LONGEST_NAME]
    return [stem("".join(parts)) for parts in names if len(parts) > 1]


@lru_cache(maxsize=1 << 17)
def _word_terms(word: str) -> str:
    if not word.isascii():
        # Full-width letters become plain ones, and accents are left out.
        word = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", word)))
    return " ".join(terms_of(word) + whole_names(word))
