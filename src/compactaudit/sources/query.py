"""The question that every source is asked."""

import re
from datetime import datetime
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from compactaudit.names.matching import Name
from compactaudit.statements.matching import Sentence
from compactaudit.text.words import FUNCTION_WORDS

Wanted = Name | Sentence

TOO_COMMON_A_PAIR = 3000
"""A pair of words that is in this many texts points at none of them."""
_WORD = re.compile(r"\w+")


class Moment(NamedTuple):
    """When a compaction happened."""

    time: datetime | None
    line: int
    reloaded_by: int
    """The line by which the harness had loaded the instruction files again."""


class Query(NamedTuple):
    """Was this held at that moment?"""

    wanted: Wanted
    moment: Moment


@lru_cache(maxsize=4096)
def word_pairs(text: str) -> tuple[str, ...]:
    """The most telling pairs of neighbouring words. A text that holds a statement has some of them."""
    pairs = list(dict.fromkeys(pairwise(_WORD.findall(text))))
    for most_function_words in (0, 1, 2):
        telling = [
            pair for pair in pairs if sum(word.lower() in FUNCTION_WORDS for word in pair) <= most_function_words
        ]
        if len(telling) >= 4:
            break
    return tuple(" ".join(pair) for pair in telling[:24])


def statement_pairs(sentence: Sentence) -> tuple[str, ...]:
    """The word pairs of a statement, with the proposal that it answers."""
    return word_pairs(f"{sentence.text} {sentence.answers or ''}")


def pairs_needed(n_pairs: int) -> int:
    """How many of a statement's pairs a text must have to be worth opening."""
    return max(min(2, n_pairs // 2), 2 * n_pairs // 5)
