"""Reduces a sentence to plain words, and finds the classes of phrase (cues.txt) among them."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from ahocorasick_rs import AhoCorasick

_CODE = re.compile(r"`[^`]{1,200}`")
_TOKEN = re.compile(r"[a-z0-9]+(?:[_/.][\w/]+)*|[,;:?!(—→]|(?<= )-(?= )")


def tokens_of(text: str) -> list[str]:
    """A sentence's words and marks in lower case, after `^`. A span in backticks is the one word `code`."""
    if "`" in text:
        text = _CODE.sub(" code ", text)
    return ["^", *_TOKEN.findall(text.lower().replace("'", "").replace("’", ""))]


def spaced(tokens: list[str]) -> str:
    """Tokens as one text, with a space on each side of each."""
    return f" {' '.join(tokens)} "


@cache
def _lexicon() -> tuple[AhoCorasick, list[list[str]]]:
    classes = defaultdict(list)
    for line in Path(__file__).with_name("cues.txt").read_text(encoding="utf-8").splitlines():
        name, _, phrases = line.partition(": ")
        for phrase in phrases.split(" | "):
            classes[f" {phrase} "].append("@" + name)
    return AhoCorasick(list(classes)), list(classes.values())


def cues_of(words: str) -> set[str]:
    """The classes of phrase in a `spaced` sentence, each written as `@name`."""
    finder, classes = _lexicon()
    found = finder.find_matches_as_indexes(words, overlapping=True)
    return {name for phrase, _, _ in found for name in classes[phrase]}
