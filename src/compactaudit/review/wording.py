"""Finds a quote in a message, so that the message's own words can be used in its place."""

import re
import unicodedata
from functools import cached_property

from compactaudit.text.words import is_unspaced

_IGNORED = re.compile(r"[\s`*]+")
_COUNTED = re.compile(r"[^\s`*]")
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
_CUT = re.compile(r"…|\[\.\.\.\]")
_LEAST_PART = 8
"""In bytes, so that it asks for fewer characters of a script in which each is a word."""


def comparable(text: str) -> str:
    """A text as quotes are compared: spacing, emphasis, code marks and the shape of quotation marks do not count."""
    return _IGNORED.sub("", unicodedata.normalize("NFC", text)).translate(_STRAIGHT_QUOTES)


def overlap(one: str, other: str) -> bool:
    """Whether two texts are the same, or one is part of the other and too long for that to be chance."""
    short, long = sorted((comparable(one), comparable(other)), key=len)
    return short == long or (len(short.encode()) >= _LEAST_PART and short in long)


class Quotable:
    """A text in which quotes are looked for."""

    def __init__(self, text: str) -> None:
        self.text = unicodedata.normalize("NFC", text)
        self._comparable = comparable(self.text)

    def find(self, quote: str) -> slice | None:
        """Where the text has a quote's words. The quote may not start or end inside a word."""
        wanted = comparable(quote)
        start = self._comparable.find(wanted) if wanted else -1
        while start >= 0:
            place = self._place(start, len(wanted))
            if not self._splits_word(place.start) and not self._splits_word(place.stop):
                return place
            start = self._comparable.find(wanted, start + 1)
        return None

    def holds(self, quote: str) -> bool:
        """Whether the text has a quote in which `…` may stand for words left out, or for part of one."""
        parts = [comparable(part) for part in _CUT.split(quote)]
        if len(parts) == 1:
            return self.find(quote) is not None
        position = 0
        for part in parts:
            start = self._comparable.find(part, position)
            if start < 0:
                return False
            position = start + len(part)
        return any(parts)

    @cached_property
    def _offsets(self) -> list[int]:
        """Where each character of the comparable text is in the text itself."""
        return [match.start() for match in _COUNTED.finditer(self.text)]

    def _place(self, start: int, length: int) -> slice:
        return slice(self._offsets[start], self._offsets[start + length - 1] + 1)

    def _splits_word(self, position: int) -> bool:
        pair = self.text[max(position - 1, 0) : position + 1]
        return len(pair) == 2 and pair.isalnum() and not any(map(is_unspaced, pair))
