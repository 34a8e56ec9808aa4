"""How much a reader would want to see a name if it were lost. A name that was thought up here weighs the most."""

import re
from functools import lru_cache

from compactaudit.model import Kind, Speaker
from compactaudit.names.matching import Name
from compactaudit.names.mentions import Mention, Setting

_POINTS_OF_SETTING = {Setting.PROSE: 34, Setting.CODE: 14, Setting.PASTED: 4, Setting.TOUCHED: 4}
_POINTS_OF_KIND = {Kind.IDENTIFIER: 6, Kind.FLAG: 8, Kind.PATH: 0, Kind.CONCEPT: 2}
_POINTS_OF_SPEAKER = {Speaker.USER: 16, Speaker.SUMMARY: -6}
_LOOKED_UP = -16
"""Hashes, versions, links and ticket numbers are given, not chosen."""
_PROPOSING = re.compile(
    r"\b(?:could|would|should|option|propos|suggest|recommend|consider|alternative|instead|rather|new\b|add\b|creat"
    r"|introduc|renam|call(?:ed)? it|named|prefer|drop|reject|tried|won't|don't|never|always)"
)
_IN_PASSING = re.compile(r"[Ll]et me (?:also )?(?:check|look|see|find|search|read|verify)|`git [^`]*$|`$(?<=[Rr]un `)")
"""Comes before a name that is only being looked for, or is part of a command to run."""
_DEFINING = re.compile(r"\b(?:type|func|def|class|fn|struct|enum|interface|function|trait|TABLE)(?: \([^)]*\))? $")
_INCIDENTAL = re.compile(r"[0-9a-f]{6,}(?<![a-f]{6})|(?:^|/)[Tt]est|_test|[<{]|^[A-Z\d]{2,6}$|^[/~]|^\.git/|^git ")
"""An id, a test, a template, an abbreviation, a file outside the project or a git command."""


@lru_cache(maxsize=1 << 8)
def _proposes(sentence: str) -> bool:
    return bool(_PROPOSING.search(sentence.lower()))


def weight_of(name: Name, first: Mention, sentence: str, n_lines: int) -> float:
    """From 0 to 1. `first` is its most telling mention, and `sentence` the words around it there."""
    points = _POINTS_OF_SETTING.get(first.setting, 0) + _POINTS_OF_KIND.get(name.kind, _LOOKED_UP) + 3 * min(n_lines, 4)
    before = sentence.partition(name.text)[0]
    if first.setting is Setting.PROSE:
        points += _POINTS_OF_SPEAKER.get(first.speaker, 0)
        if _proposes(sentence):
            points += 16
        if ("et me " in before or "`" in before) and _IN_PASSING.search(before):
            points -= 24
    elif first.setting is Setting.CODE and _DEFINING.search(before[-80:]):
        points += 20
    is_incidental = _INCIDENTAL.search(name.text) or not name.stands_apart
    return max(points, 0) * (0.5 if is_incidental else 0.75 if name.is_plain else 1) / 100
