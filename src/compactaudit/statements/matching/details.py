"""A statement's paths, names and numbers, what it refuses, and what qualifies it."""

import re
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

from compactaudit.statements import cues
from compactaudit.statements.matching.meanings import meanings_of
from compactaudit.text.haystack import Haystack
from compactaudit.text.words import fold

_LITERAL = re.compile(
    r"""`(?P<code>[^`\n]{1,80})`
      | (?<![\w.@~/\\-])(?:
          (?P<path>[\w.@~-]*+(?:/[\w.@-]*+)++|[\w-]{2,}+(?:\.[\w-]+)*\.[a-z]{2,5}\b|\.[a-z]{3,}\b)
        | (?P<name>--[a-z][\w-]+|[A-Za-z][a-z\d]++(?:_\w|[A-Z])\w*+|[A-Z]++_\w++)
        | (?P<label>\#|(?i:option|step|phase|task|line|item|point|part|issue|pr)s?[ ]\#?)?v?(?P<number>\d+(?:[.,]\d+)*)
        | (?P<count>two|three|four|five|six|seven|eight|nine|ten)\b)
    """,
    re.VERBOSE | re.ASCII,
)
_NUMBER = re.compile(r"\d+(?:\.\d+)*")
_REMINDER = re.compile(r"(?:do not|don't|never) forget")
_EMPHASIS = re.compile(r"\*|(?<!\w)_|_(?!\w)")
_CLAUSE_BREAK = re.compile(r"[;:()|—–\n,，；。]|[.!?] | -+ | (?:but|because|since|so) ")
_QUALIFIERS = {"the limit": cues.LIMIT, "what must come first": cues.BEFORE, "the exception": cues.EXCEPTION}
FORCES = ("the negation", *_QUALIFIERS)


class Stance(NamedTuple):
    """What a text says about its terms."""

    refused: frozenset[str]
    affirmed: frozenset[str]
    forces: frozenset[str]
    """Those of `FORCES` that it has."""
    is_hedged: bool

    def is_swapped(self, other: "Stance") -> bool:
        """Whether each affirms something that the other refuses."""
        return bool(self.refused & other.affirmed and self.affirmed & other.refused)

    def agreement(self, other: "Stance") -> float:
        """From -1, where the other turns every shared term round, to 1."""
        n_same = len(self.refused & other.refused) + len(self.affirmed & other.affirmed)
        n_flipped = len(self.refused & other.affirmed) + len(self.affirmed & other.refused)
        return (n_same - n_flipped) / (n_same + n_flipped or 1)


def missing_literals(said: str, found: Haystack) -> list[str]:
    """The paths, names and numbers of a statement that a passage lacks."""
    numbers = {*_NUMBER.findall(found.text.replace(",", "")), *meanings_of(found.text)}
    missing = []
    for match in _LITERAL.finditer(said):
        literal = (match["code"] or match["number"] or match[0]).rstrip(".")
        if match["number"]:
            is_there = bool(match["label"]) or literal.replace(",", "") in numbers
        elif match["count"]:
            is_there = numbers.issuperset(meanings_of(literal))
        elif "/" in literal and " " not in literal:
            is_there = _last_parts(literal) in found.folded
        else:
            is_there = fold(literal.encode()) in found.folded
        if not is_there:
            missing.append(literal)
    return missing


def _last_parts(path: str) -> bytes:
    return fold("".join(path.strip("/").split("/")[-2:]).encode())


@lru_cache(maxsize=1024)
def stance_of(text: str, heading: str = "") -> Stance:
    """Under a heading such as "Out of scope", everything is refused."""
    text = _REMINDER.sub("", _EMPHASIS.sub("", text.lower()))
    is_ruled_out = bool(cues.VERDICT.search(heading.lower()) or cues.NEGATION.search(heading.lower()))
    refused: set[str] = set()
    affirmed: set[str] = set()
    for clause in _CLAUSE_BREAK.split(text):
        negation = cues.NEGATION.search(clause)
        cut = 0 if is_ruled_out or cues.VERDICT.search(clause) else negation.start() if negation else len(clause)
        affirmed.update(meanings_of(clause[:cut]))
        refused.update(meanings_of(clause[cut:]))
    has = (refused, *(cue.search(text) for cue in _QUALIFIERS.values()))
    return Stance(
        frozenset(refused),
        frozenset(affirmed - refused),
        frozenset(compress(FORCES, has)),
        bool(cues.HEDGE.search(text)),
    )
