"""Spells out names that a text abbreviates with braces, as in `src/{a,b}.py`, or escapes for Markdown."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

_MOST_SPELLINGS = 64
_CHOICES = r"\{([\w./\\ -]{0,80}+(?:,[\w./\\ -]{0,80}+){1,30}+)\}"
_RANGE = r"\{(\d{1,4})\.\.(\d{1,4})\}"
_BRACES = re.compile(f"{_CHOICES}|{_RANGE}")
_NESTED = rf"\{{(?:[\w./\\ ,-]{{0,80}}+{_CHOICES}){{1,9}}+[\w./\\ ,-]{{0,80}}+\}}"
_ESCAPE = re.compile(r"\\([_*#.\[\]()<>~+-])")
_WORD = re.compile(rf"(?:[\w./@~:-]++|\\[_*#.\[\]()<>~+-]|{_CHOICES}|{_RANGE}|{_NESTED})++")
_JOINED_BRACES = re.compile(r"[/_.:-]\{|\}[/_.-]\w")
"""Braces that are part of a name, and not a literal such as `Point{x, y}`."""
_HINT = re.compile(r"\{[\w./\\ -]{0,80}+,|\{\d+\.\.|\\[_*#.\[\]()<>~+-]")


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
    """The innermost braces go first. Nested ones give some spellings twice, which a dictionary drops."""
    words = [word[:1000]]
    while any(found := [_BRACES.search(each) for each in words]):
        words = list(dict.fromkeys(chain.from_iterable(map(_spellings, words, found))))[:_MOST_SPELLINGS]
    return ", ".join(words)


def _spellings(word: str, braces: re.Match[str] | None) -> list[str]:
    if braces is None:
        return [word]
    listed, first, last = braces.groups()
    if listed:
        choices = listed.split(",")
    else:
        low, high = sorted((first, last), key=int)
        choices = [str(number).zfill(len(low)) for number in range(int(low), int(high) + 1)[:_MOST_SPELLINGS]]
    return [word[: braces.start()] + choice.strip() + word[braces.end() :] for choice in choices]


def spelled_out(text: str) -> str:
    """A text with each word in braces or escapes replaced by what it stands for."""
    pieces, position = [], 0
    for start, end, words in shorthands(text):
        pieces += [text[position:start], words]
        position = end
    return "".join([*pieces, text[position:]])
