"""Tells English from other languages, as far as a dictionary can."""

import re

from compactaudit.text.words import FUNCTION_WORDS, is_everyday, is_unspaced

_WORD = re.compile(r"[^\W\d_]+")
_SAMPLE = 6000
_LEAST_FUNCTION_WORDS = 0.12


def is_foreign(sentence: str) -> bool:
    """Whether a sentence is long enough to tell, and is not English."""
    words = _WORD.findall(sentence.lower())
    if any(is_unspaced(word[-1]) for word in words):
        return sum(map(len, words)) > 4
    n_english = sum(word in FUNCTION_WORDS or (len(word) > 2 and is_everyday(word)) for word in words)
    is_plain_english = not FUNCTION_WORDS.isdisjoint(word for word in words if len(word) > 2)
    return len(words) > 2 and 2 * n_english <= len(words) and not (is_plain_english and sentence.isascii())


def is_english(document: str) -> bool:
    """Whether a long text is mostly English prose."""
    words = _WORD.findall(document[:_SAMPLE].lower())
    return sum(word in FUNCTION_WORDS for word in words if len(word) > 1) > _LEAST_FUNCTION_WORDS * len(words)
