"""Tells whether a sentence has one of the forms in plain.txt. These count whatever the model makes of them."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick

from compactaudit.model import Kind

_PASSING = (" yet ", " for now ", " right now ", " this time ", " for the moment ", " for a sec ", " today ")
_PASSING_WEIGHT = 0.45
_LOOK_BACK = 160
_MOST_TRIED = 60


class Plain(NamedTuple):
    """What a sentence plainly is."""

    kind: Kind | None
    """`None` for one that is plainly no statement."""
    weight: float
    """The least that it weighs."""


class _Form(NamedTuple):
    rank: int
    before: str
    after: str
    plain: Plain


class _Forms:
    """The forms that apply to one speaker's statements or questions, by their literal phrases."""

    def __init__(self, speaker: str) -> None:
        self._definitions: dict[str, str] = {}
        self._compiled: dict[str, re.Pattern[str]] = {}
        by_phrase: dict[str, list[_Form]] = defaultdict(list)
        plain: Plain | None = None
        for rank, line in enumerate(Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").split("\n")):
            if plain and "::" in line:
                before, phrases, after = line.split("::")
                for phrase in phrases.split("|"):
                    by_phrase[phrase].append(_Form(rank, before.strip() + "$", after.strip(), plain))
            elif line.startswith("["):
                speakers, kind, weight = line.strip("[]").rsplit(" ", 2)
                applies = speakers == speaker or (speakers == "both" and " " not in speaker)
                plain = Plain(None if kind == "none" else Kind(kind), float(weight)) if applies else None
            elif " = " in line and line[0] != "#":
                name, *choices = line.replace(" = ", " ").split()
                self._definitions[name] = f"(?:{'|'.join(choices)})"
        self._finder, self._forms = AhoCorasick(list(by_phrase)), list(by_phrase.values())

    def first_in(self, words: str) -> Plain | None:
        """What the first form that fits makes of a sentence."""
        found = self._finder.find_matches_as_indexes(words, overlapping=True)
        tried = sorted((form, start, end) for phrase, start, end in found for form in self._forms[phrase])
        for form, start, end in tried[:_MOST_TRIED]:
            follows = self._pattern(form.before).search(words, max(start - _LOOK_BACK, 0), start + 1)
            if follows and self._pattern(form.after).match(words, end):
                return form.plain
        return None

    def _pattern(self, source: str) -> re.Pattern[str]:
        if source not in self._compiled:
            self._compiled[source] = re.compile(self._expanded(source).replace("_", " "))
        return self._compiled[source]

    def _expanded(self, source: str) -> str:
        return re.sub(r"<([a-z]+)>|<(~?)(?:(\d)-)?(\d+)>", self._meaning, source)

    def _meaning(self, macro: re.Match[str]) -> str:
        name, with_marks, least, most = macro.groups("")
        if name:
            return self._expanded(self._definitions[name])
        return (r"(?:\S+_)" if with_marks else r"(?:\w\S*_)") + f"{{{least or 0},{most}}}?"


_forms = cache(_Forms)


def plainly(words: str, by_user: bool) -> Plain | None:
    """What a sentence is, if its wording leaves no doubt. `words` is as `spaced` gives it."""
    if words.endswith("? "):
        return _forms("user asking").first_in(words) if by_user else None
    plain = _forms("user" if by_user else "assistant").first_in(words)
    if plain and plain.kind is Kind.RULE and any(map(words.__contains__, _PASSING)):
        return Plain(plain.kind, _PASSING_WEIGHT)
    return plain
