"""A text prepared for many searches."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from compactaudit.text.masking import clean
from compactaudit.text.plain import lowered, one_line
from compactaudit.text.shorthand import Shorthand, shorthands
from compactaudit.text.words import fold, is_unspaced

_EXCERPT_LENGTH = 200
_ESCAPES = ("n\\", "t\\")
"""A newline or a tab in a string literal, read backwards."""
_EMPHASIS = re.compile(r"_(?!\w)")


class Match(NamedTuple):
    """Where something was found in a haystack's `text`."""

    start: int
    end: int
    exact: bool


class Haystack:
    """A text to look in."""

    def __init__(self, text: str) -> None:
        self.text = unicodedata.normalize("NFC", text)

    @classmethod
    def of_bytes(cls, data: bytes) -> "Haystack":
        """The contents of a file."""
        return cls(data.decode("utf-8-sig", errors="replace"))

    @cached_property
    def lower(self) -> str:
        """The text in lower case, with every character in its place."""
        return lowered(self.text)

    @cached_property
    def folded(self) -> bytes:
        """The text as `fold` leaves it."""
        return fold(self.text.encode())

    @cached_property
    def _shorthands(self) -> list[Shorthand]:
        return list(shorthands(self.text))

    @cached_property
    def spelled_out(self) -> "Haystack":
        """What the text abbreviates with braces or escapes for Markdown, one word to a line."""
        return Haystack("\n".join([each.spelled_out for each in self._shorthands]))

    def abbreviation_of(self, match: Match) -> Match:
        """Where the text has the word that a match in `spelled_out` came from."""
        word = self._shorthands[self.spelled_out.text.count("\n", 0, match.start)]
        return Match(word.start, word.end, exact=False)

    def wholes(self, needle: str, *, any_case: bool = False, joiners: str = "") -> Iterator[int]:
        """Each place where `needle` stands whole. A joiner next to it extends it when a letter lies beyond."""
        text = self.lower if any_case else self.text
        start = text.find(needle) if needle else -1
        while start >= 0:
            end = start + len(needle)
            before, after = text[max(start - 2, 0) : start][::-1], text[end : end + 2]
            before = "" if before in _ESCAPES else before
            if not (_extends(needle[0], before, joiners) or _extends(needle[-1], after, joiners)) or (
                before[:1] == "_" and _EMPHASIS.match(before) and _EMPHASIS.match(after)
            ):
                yield start
            start = text.find(needle, start + 1)

    def excerpt(self, match: Match) -> str:
        """The line around a match, masked and cut to length."""
        floor = max(match.start - 4000, 0)
        start = self.text.rfind("\n", floor, match.start) + 1 or floor
        end = self.text.find("\n", match.end, match.end + 4000)
        line = clean(self.text[start : end if end >= 0 else match.end + 4000])
        return around(line, line.find(self.text[match.start : match.end][:40]), _EXCERPT_LENGTH)


def around(text: str, position: int, limit: int) -> str:
    """At most `limit` characters of clean text on one line, chosen so that `position` is among them."""
    if len(text) > limit and position > limit // 2:
        start = position - limit // 3
        text = "…" + text[text.find(" ", start, position) + 1 or start :]
    return one_line(text, limit)


def _extends(edge: str, beyond: str, joiners: str) -> bool:
    """Whether the characters beyond a needle's edge make it part of something longer."""
    if not beyond or is_unspaced(edge):
        return False
    if beyond[0] in joiners:
        return beyond[1:].isalnum() and not is_unspaced(beyond[1:]) if edge != beyond[0] else True
    return (beyond[0].isalnum() or beyond[0] == "_") and not is_unspaced(beyond[0]) and (edge.isalnum() or edge in "_-")
