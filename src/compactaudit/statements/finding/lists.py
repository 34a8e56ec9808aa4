"""Entries of a list that are statements because of the heading or the words that introduce the list."""

import re
from functools import lru_cache

from compactaudit.model import Kind
from compactaudit.statements.finding.cues import tokens_of
from compactaudit.statements.finding.plain import Plain
from compactaudit.statements.finding.types import Unit

_LONGEST_TITLE = 120
_REFUSED = re.compile(
    r"(?:\w+ ){0,3}(?:out of scope|not in scope|non goals?|ruled out|rejected|alternatives considered|decided against"
    r"|(?:were|we are|im) not (?:doing|building)|not doing|wont (?:do|fix|have))(?: \S+){0,4}"
)
_DECIDED = re.compile(r"(?:(?:key|design|final|our|the|architecture) ){0,2}decisions(?: made| so far| taken)?(?: :)?")
_ORDERED = re.compile(
    r"(?:\S+ ){0,10}(?:rules|constraints|conventions|guidelines|preferences|non negotiables|keep in mind|to remember)"
    r"(?: \S+){0,8}"
)


def listed(unit: Unit, by_user: bool) -> Plain | None:
    """What an entry is, whatever its own words, when it stands under a title such as "Out of scope"."""
    if (title := unit.list_title) and not unit.text.endswith(("?", ":")):
        return _under(title, by_user)
    return None


@lru_cache(maxsize=64)
def _under(title: str, by_user: bool) -> Plain | None:
    words = " ".join(tokens_of(title)[1:]) if len(title) <= _LONGEST_TITLE else ""
    if by_user and _ORDERED.fullmatch(words):
        return Plain(Kind.RULE, 0.8)
    if _REFUSED.fullmatch(words):
        return Plain(Kind.REJECTED, 0.55)
    return Plain(Kind.DECISION, 0.45) if _DECIDED.fullmatch(words) else None
