"""What no rewording may change: a statement's paths, names and numbers, what it bans, and its exceptions."""

import re
from collections.abc import Iterator
from functools import lru_cache

from rapidfuzz import fuzz

from compactaudit.statements import cues
from compactaudit.statements.matching.meanings import meanings_of
from compactaudit.text.haystack import Haystack
from compactaudit.text.words import fold, is_everyday

_LITERAL = re.compile(
    r"""`(?P<code>[^`\n]{1,80})`
      | (?<![\w.@~/\\-])(?:
          (?P<path>[\w.@~-]*+(?:/[\w.@-]*+)++|[\w-]{2,}+(?:\.[\w-]+)*\.[a-z]{2,5}\b|\.[a-z]{3,}\b)
        | (?P<name>--[a-z][\w-]+|[A-Za-z][a-z\d]++(?:_\w|[A-Z])\w*+|[A-Z]++_\w++)
        | (?P<label>\#|(?i:option|step|phase|task|line|item|point|part|issue|pr)s?[ ]\#?)?v?(?P<number>\d+(?:[.,]\d+)*))
    """,
    re.VERBOSE | re.ASCII,
)
_PLAIN_WORD = re.compile(r"(?<![\w./'’`-])[A-Za-z][a-z]{3,}(?![\w/'’`-]|\.\w)")
_TYPO = 75
_NUMBER = re.compile(r"\d+(?:\.\d+)*")
_REMINDER = re.compile(r"(?:do not|don't|never) forget")
_WAIVED = re.compile(
    r"no need|^(?!.*(?:not|never|no |n't)).*without|^\W*(?:do not|don't|never) (?!.*(?:without|un[lt]))", re.DOTALL
)
_CLAUSE_BREAK = re.compile(r"[;:()|—–\n,，；。]|[.!?] | -+ | (?:but|because|since|so) ")


def missing_literals(said: str, found: Haystack) -> list[str]:
    """The paths, names and numbers of a statement that a passage lacks."""
    numbers = {*_NUMBER.findall(found.text.replace(",", "")), *meanings_of(found.text)}
    missing = []
    for match in _LITERAL.finditer(said):
        literal = (match["code"] or match["number"] or match[0]).rstrip(".")
        if match["number"]:
            is_there = bool(match["label"]) or literal.replace(",", "") in numbers
        elif "/" in literal and " " not in literal:
            is_there = _last_parts(literal) in found.folded
        else:
            is_there = fold(literal.encode()) in found.folded
        if not is_there:
            missing.append(literal)
    return missing


def missing_names(said: str, found: Haystack) -> list[str]:
    """The words of a statement that no dictionary has and a passage lacks. A corrected typo is not lacking."""
    unknown = [word for word in _PLAIN_WORD.findall(said) if not is_everyday(word) and meanings_of(word)]
    absent = [word for word in unknown if not set(meanings_of(word)) <= set(meanings_of(found.text))]
    return [word for word in absent if fuzz.partial_ratio(word.lower(), found.lower) < _TYPO]


def _last_parts(path: str) -> bytes:
    return fold("".join(path.strip("/").split("/")[-2:]).encode())


@lru_cache(maxsize=1024)
def _stance(text: str) -> tuple[frozenset[str], frozenset[str]]:
    """The terms that a lower-case text refuses, and those that it only affirms."""
    refused: set[str] = set()
    affirmed: set[str] = set()
    for clause in _CLAUSE_BREAK.split(_REMINDER.sub("", text)):
        negation = cues.NEGATION.search(clause)
        cut = 0 if cues.VERDICT.search(clause) else negation.start() if negation else len(clause)
        affirmed.update(meanings_of(clause[:cut]))
        refused.update(meanings_of(clause[cut:]))
    return frozenset(refused), frozenset(affirmed - refused)


def changed_sense(said: str, found: str, heading: str) -> Iterator[str]:
    """What a passage has lost of a statement's force. All three texts are in lower case."""
    if lost := lost_verdict(said, found, heading):
        yield lost
    if cues.EXCEPTION.search(said) and not any(cue.search(found) for cue in (cues.EXCEPTION, cues.BEFORE, cues.LIMIT)):
        yield "the exception"
    if cues.EXCEPTION.search(found) and not any(cue.search(said) for cue in (cues.EXCEPTION, cues.BEFORE, cues.LIMIT)):
        yield "that it has no exception"
    condition = cues.BEFORE.search(said)
    is_a_ban = condition and condition[0] == "without" and not cues.NEGATION.search(said, 0, condition.start())
    if condition and not is_a_ban and not _keeps_order(said[: condition.start()], found):
        yield "what must come first"


def is_only_reported(said: str, found: str, heading: str) -> bool:
    """Whether a passage tells of something done, where a rule said what should be. The texts are in lower case."""
    return bool(cues.REPORT.search(found)) and not (cues.REPORT.search(said) or cues.ORDER.search(f"{heading} {found}"))


def _keeps_order(comes_first: str, found: str) -> bool:
    first, then, second = found.partition(" then ")
    if then:
        terms = set(meanings_of(comes_first))
        return len(terms.intersection(meanings_of(first))) >= len(terms.intersection(meanings_of(second)))
    return bool(cues.BEFORE.search(found) or cues.LIMIT.search(found))


def lost_verdict(said: str, found: str, heading: str = "") -> str | None:
    """What a passage has softened or turned round, if anything. The texts are in lower case."""
    if cues.HEDGE.search(found) and not cues.HEDGE.search(said):
        return "how firm it is"
    refused, affirmed = _stance(said)
    its_refused, its_affirmed = _stance(found)
    if cues.VERDICT.search(heading) or cues.NEGATION.search(heading):
        its_refused, its_affirmed = its_refused | its_affirmed, frozenset()
    # "Never push without asking" and "ask before pushing" say the same, and so do "only here" and "not elsewhere".
    if cues.BEFORE.search(said) and cues.BEFORE.search(found):
        return "the condition" if _WAIVED.search(found) else None
    is_limited = cues.LIMIT.search(found) or cues.STAYS.search(found)
    if is_limited and not (refused & its_affirmed and affirmed & its_refused):
        return None
    if cues.LIMIT.search(said) and not refused:
        return None if cues.NEGATION.search(found) and cues.EXCEPTION.search(found) else "the limit"
    if refused and not (refused & its_refused or (its_refused and not refused & its_affirmed)):
        return "the negation"
    n_flipped = len(refused & its_affirmed) + len(affirmed & its_refused)
    n_same = len(refused & its_refused) + len(affirmed & its_affirmed)
    is_swapped = bool(refused & its_affirmed or not refused) and bool(affirmed & its_refused) and n_flipped >= n_same
    return "what is ruled out" if is_swapped else None
