"""Rewrites idioms into the few turns of phrase that the cues know. The meaning stays as it is."""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick

from compactaudit.statements.matching.cues import any_of
from compactaudit.statements.matching.terms import word_parts

_HUMP = re.compile(r"[A-Z](?<=[A-Za-z\d].)")
_LIST_NUMBER = re.compile(r"^\d{1,2}[.)] ")
_MIXED_CASE = re.compile(r"\b[A-Za-z\d]{0,80}?(?:[a-z\d][A-Z]|[A-Z]{2}[a-z]{2})[A-Za-z\d]*")


class _Idiom(NamedTuple):
    row: int
    pattern: str
    replacement: str


@cache
def _idioms() -> tuple[AhoCorasick, list[_Idiom]]:
    """A finder of the signs in paraphrases.txt, and the idiom of each."""
    signs, idioms = [], []
    for row, line in enumerate(Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()):
        if line and line[0] != "#":
            own, pattern, replacement = map(str.strip, line.split("::"))
            for sign in own.replace("_", " ").split("|"):
                signs.append(sign)
                idioms.append(_Idiom(row, pattern, replacement))
    return AhoCorasick(signs), idioms


_compiled = cache(any_of)


@lru_cache(maxsize=1 << 10)
def plain(text: str) -> str:
    """A text as the cues expect it."""
    if _HUMP.search(text):
        text = _MIXED_CASE.sub(lambda word: "_".join(word_parts(word[0])), text)
    text = text.lower().replace("’", "'").replace("**", "")
    text = _LIST_NUMBER.sub("", text) if text[:1].isdigit() else text
    finder, idioms = _idioms()
    for idiom in sorted({idioms[sign] for sign, _, _ in finder.find_matches_as_indexes(text, overlapping=True)}):
        text = _compiled(idiom.pattern).sub(idiom.replacement, text)
    return text
