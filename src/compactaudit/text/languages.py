"""Tells English from other languages, as far as a dictionary can."""

import re

from compactaudit.text.words import FUNCTION_WORDS, is_everyday, is_unspaced, word_set

_WORD = re.compile(r"[^\W\d_]+")
_SAMPLE = 6000
_LEAST_FUNCTION_WORDS = 0.12
_FOREIGN_FUNCTION_WORDS = word_set(
    """der das und nicht ist bitte nie niemals immer keine mit wir het een niet que los las para por nunca siempre sin
    una les des pas une jamais toujours dans avec sempre uma che della mai yang dan tidak jangan"""
)


def is_foreign(sentence: str) -> bool:
    """Whether a sentence is long enough to tell, and is not English."""
    words = _WORD.findall(sentence.lower())
    if any(is_unspaced(word[-1]) for word in words):
        return sum(map(len, words)) > 4
    n_english = sum(word in FUNCTION_WORDS or (len(word) > 2 and is_everyday(word)) for word in words)
    is_plain_english = not FUNCTION_WORDS.isdisjoint(word for word in words if len(word) > 2)
    return len(words) > 2 and 2 * n_english <= len(words) and not (is_plain_english and sentence.isascii())


def is_surely_foreign(sentence: str) -> bool:
    """Terse English full of names can look foreign. This also asks for another language's letters or small words."""
    words = _WORD.findall(sentence.lower())
    return is_foreign(sentence) and not (sentence.isascii() and _FOREIGN_FUNCTION_WORDS.isdisjoint(words))


def is_english(document: str) -> bool:
    """Whether a long text is mostly English prose."""
    words = _WORD.findall(document[:_SAMPLE].lower())
    return sum(word in FUNCTION_WORDS for word in words if len(word) > 1) > _LEAST_FUNCTION_WORDS * len(words)
