"""Spells out names that a text abbreviates with braces, as in `src/{a,b}.py`, or escapes for Markdown."""

import re
from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

_MOST_SPELLINGS = 64
_CHOICES = r"\{([\w./\\ -]{0,80}+(?:,[\w./\\ -]{0,80}+){1,30}+)\}"
_BRACES = re.compile(_CHOICES)
_ESCAPE = re.compile(r"\\([_*#.\[\]()<>~+-])")
_WORD = re.compile(rf"(?:[\w./@~:-]++|\\[_*#.\[\]()<>~+-]|{_CHOICES})++")
_JOINED_BRACES = re.compile(r"[/_.:-]\{|\}[/_.-]\w")
"""Braces that are part of a name, and not a literal such as `Point{x, y}`."""
_HINT = re.compile(r"\{[\w./\\ -]{0,80}+,|\\[_*#.\[\]()<>~+-]")


class Shorthand(NamedTuple):
    """A word of a text, and the plain spellings that it stands for, with commas between them."""

    start: int
    end: int
    spelled_out: str


def shorthands(text: str) -> Iterator[Shorthand]:
    """Each word with braces or escapes, in order."""
    done = 0
    for hint in _HINT.finditer(text) if "{" in text or "\\" in text else ():
        if hint.start() < done:
            continue
        end_of_line = text.find("\n", hint.end())
        start, done = text.rfind("\n", 0, hint.start()) + 1, len(text) if end_of_line < 0 else end_of_line
        for word in _WORD.finditer(text, start, done):
            if "\\" in word[0] or _JOINED_BRACES.search(word[0]):
                yield Shorthand(word.start(), word.end(), _expanded(_ESCAPE.sub(r"\1", word[0])))


def _expanded(word: str) -> str:
    # Splitting leaves the text between braces at the even places, and each list of choices at the odd ones.
    pieces = [[choice.strip() for choice in piece.split(",")] for piece in _BRACES.split(word[:1000])]
    return ", ".join(map("".join, islice(product(*pieces), _MOST_SPELLINGS)))


def spelled_out(text: str) -> str:
    """A text with each word in braces or escapes replaced by what it stands for."""
    pieces, position = [], 0
    for start, end, words in shorthands(text):
        pieces += [text[position:start], words]
        position = end
    return "".join([*pieces, text[position:]])
