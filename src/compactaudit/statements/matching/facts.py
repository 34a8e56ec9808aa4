"""The parts of a statement that no rewording may change: paths, flags, quantities and names written as code."""

import re
from functools import lru_cache
from string import punctuation
from typing import NamedTuple

from compactaudit.model import Kind
from compactaudit.names.matching import Name, Reach
from compactaudit.statements.matching.terms import NUMBER_WORDS, terms_of
from compactaudit.text.haystack import Haystack
from compactaudit.text.paths import parts_of
from compactaudit.text.words import fold, is_everyday, word_set

_FACT = re.compile(
    r"""`(?P<code>[^`\n]{1,80})`
      | (?<![\w.@~/\\-])(?:
          (?P<flag>--[a-z][\w-]+)
        | (?P<slashed>[\w.@~*-]*+(?:[/\\][\w.@*-]*+)++)
        | (?P<file>[\w-]{2,}+(?:\.[\w-]+)*\.[a-z]{2,5}\b(?!\()|\.[a-z]{3,}(?:\.[a-z]+)*\b)
        | (?P<name>[A-Za-z][a-z\d]++(?:_\w|[A-Z])\w*+|[A-Z]++_\w++)
        | (?P<label>\#|(?i:option|approach|step|phase|task|line|scenario|item|point|round|part|issue|pr)s?[ ]\#?)?
          v?(?P<number>\d+(?:[.,]\d+)*)(?!\d|st\b|nd\b|rd\b|th\b))""",
    re.VERBOSE,
)
_LIST_NUMBER = re.compile(r"(?m)^[^\w\n]{0,12}\d+[.):] ")
_SPELLED_NUMBER = re.compile(r"(?i)\b(?:three|four|five|six|seven|eight|nine|ten|twelve|[a-z]{3,5}ty|hundred)\b")
_SPACED = str.maketrans(dict.fromkeys(punctuation, " "))
_FOLDERS = word_set("src lib app apps db docs doc test tests config packages scripts bin cmd pkg var tmp vendor public")


class Fact(NamedTuple):
    """One such part, as written."""

    text: str
    kind: Kind | None
    """`None` for a quantity."""

    def is_in(self, haystack: Haystack) -> bool:
        """Whether a text has this very thing, in any spelling."""
        if self.kind is None:
            return (self.text.replace(",", "") if self.text[0].isdigit() else terms_of(self.text)[0]) in _values(
                haystack
            )
        if self.kind is Kind.CONCEPT:
            return fold(self.text.encode()) in haystack.folded
        name = Name.parse(self.text, self.kind)
        if self.kind is Kind.PATH and "." not in name.core:
            name = Name(self.kind, name.spellings, name.full, n_telling=min(len(name.full), 2))
        return name.find(haystack, Reach.PROSE) is not None


@lru_cache(maxsize=8)
def _values(haystack: Haystack) -> set[str]:
    """The quantities of a text, in digits."""
    words = set(haystack.lower.translate(_SPACED).split())
    digits = re.findall(r"\d+(?:\.\d+)*", _LIST_NUMBER.sub("", haystack.text).replace(",0", "0"))
    return {
        *digits,
        *(value for word, value in NUMBER_WORDS.items() if word in words),
    }


def facts_of(text: str) -> list[Fact]:
    """The facts in a text. A number that only labels an option or a step is not one."""
    text = _LIST_NUMBER.sub("", text)
    facts = [fact for match in _FACT.finditer(text) if (fact := _fact(match))]
    facts += [Fact(word, None) for word in _SPELLED_NUMBER.findall(text) if "".join(terms_of(word)).isdigit()]
    return list(dict.fromkeys(facts))


def _fact(match: re.Match[str]) -> Fact | None:
    if code := match["code"]:
        inner = _FACT.fullmatch(code.removesuffix("()"))
        return (inner and _fact(inner)) or Fact(code, Kind.CONCEPT)
    if match["number"]:
        return None if match["label"] else Fact(match["number"], None)
    if match["slashed"]:
        path = match["slashed"].rstrip(".*")
        return Fact(path, Kind.PATH) if _is_path(path) else None
    return Fact(match[0], Kind.FLAG if match["flag"] else Kind.PATH if match["file"] else Kind.IDENTIFIER)


def _is_path(slashed: str) -> bool:
    """Whether words with slashes between them are a path rather than alternatives such as "read/write"."""
    parts = parts_of(slashed)
    if not parts or "*" in slashed or not any(map(str.isalpha, slashed)):
        return False
    alternatives = all(part.isalpha() and (is_everyday(part) or not part.islower()) for part in parts)
    return not alternatives or parts[0] in _FOLDERS or slashed[0] in "/.~" or slashed.endswith("/")
