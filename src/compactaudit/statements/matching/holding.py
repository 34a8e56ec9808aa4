"""Looks in a file, note or commit message for prose that says all that a statement says."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from compactaudit.names.matching import Reach
from compactaudit.statements.matching.candidates import all_candidates
from compactaudit.statements.matching.gaps import all_gaps, restates_rule
from compactaudit.statements.matching.passages import LIST_LENGTH, Passages
from compactaudit.statements.matching.terms import stems_of
from compactaudit.statements.matching.wording import Wording
from compactaudit.text.haystack import Haystack, Match

# A line of code, up to any comment on it. A line with backticks is prose about code.
_CODE = re.compile(
    r"(?m)^(?![ \t]*(?://|#|/?\*|-|>))(?=[^\n`]*$)(?=.*(?:[{}]|:=| =+ |\w\([^)\n]|\);|\"[:,]|\treturn ))"
    r"(?:(?! //| # ).)*"
)
_FEWEST_SHARED = {Reach.EXACT: 5, Reach.NEAR: 4, Reach.NOTES: 3, Reach.PROSE: 4}
"""How many telling things a passage must share with a statement, a ban or an order being one."""
_LEAST_SHARE = 0.75
_LEAST_SHARE_OF_A_RULE = 0.6
_LEAST_FOCUS = 0.3
_CHARACTERS_PER_TERM = 20
"""A text is cut into blocks of this size for each of a statement's terms. A restatement lies within two neighbours."""


def find_restatement(said: Wording, haystack: Haystack, reach: Reach, is_rule: bool) -> Match | None:
    """The passage that restates a statement with nothing missing.

    Notes are where rules are written down on purpose, so there a rule may be put as freely as in a summary.
    """
    is_noted_rule = is_rule and reach is Reach.NOTES
    least = _LEAST_SHARE_OF_A_RULE if is_noted_rule else _LEAST_SHARE
    if not said.says_more_than_names or said.n_telling < (2 if is_noted_rule else _FEWEST_SHARED[reach]):
        return None
    for start, end in _regions(said, haystack, least):
        prose = _prose_of(haystack.text[start:end])
        for passage, found in all_candidates(said, prose) if _regions(said, prose.haystack, least) else ():
            if passage.coverage < least / 2 or said.share_in(found) < least or said.focus_of(found) < _LEAST_FOCUS:
                continue
            if restates_rule(said, found) if is_noted_rule else _restates_closely(said, found, reach, is_rule):
                at = max(haystack.text.find(passage.text.partition("\n")[0], start + passage.start), start)
                return Match(at, min(at + len(passage.text), len(haystack.text)), False)
    return None


@lru_cache(maxsize=64)
def _prose_of(text: str) -> Passages:
    """Versions of one file have most of their text in common."""
    return Passages(_CODE.sub("", text))


def _restates_closely(said: Wording, found: Wording, reach: Reach, is_rule: bool) -> bool:
    """A project's own prose is full of the same words, so they must also stand together as they did."""
    n_shared = said.n_telling - len(said.topic.keys() - found.meanings)
    shared_weight = sum(weight for term, weight in said.weights.items() if term in found.meanings)
    pairs = set(pairwise(said.terms)) & set(pairwise(found.terms))
    is_much_alike = len(pairs) > 1 or (said.focus_of(found) >= 2 * _LEAST_FOCUS and (pairs or reach is Reach.NOTES))
    return (
        n_shared >= _FEWEST_SHARED[reach]
        and shared_weight >= _LEAST_SHARE * sum(said.weights.values())
        and bool(is_much_alike)
        and not all_gaps(said, found, is_rule)
    )


def _regions(said: Wording, haystack: Haystack, share: float) -> list[tuple[int, int]]:
    """The few stretches of a text in which enough of a statement's words stand close. One word may be implied."""
    text, size = haystack.lower, _CHARACTERS_PER_TERM * min(len(said.terms) + 2, 25)
    n_spare = int((1 - share) * len(said.essentials) + bool(said.stance.bans or said.stance.orders))
    n_needed, n_near = len(said.essentials) - n_spare, Counter[int]()
    for term in said.essentials:
        blocks = {
            block - back for stem in stems_of(term) for block in _blocks_with(stem, text, size) for back in (0, 1)
        }
        n_near.update(blocks)
        n_spare -= not blocks
        if n_spare < 0:
            return []
    firsts = sorted(block for block, count in n_near.items() if count >= n_needed)
    if (n_needed > 0 and not firsts) or not all(fact.is_in(haystack) for fact in said.asked_facts if fact.kind):
        return []
    if n_needed <= 0:
        return [(0, len(text))]
    regions: list[tuple[int, int]] = []
    for first in firsts:
        start, end = _paragraph_start(text, max(first, 0) * size), text.find("\n", (first + 2) * size)
        if regions and start <= regions[-1][1]:
            start = regions.pop()[0]
        regions.append((start, end if end >= 0 else len(text)))
    return regions


def _blocks_with(stem: str, text: str, size: int) -> Iterator[int]:
    at = text.find(stem)
    while at >= 0:
        yield at // size
        at = text.find(stem, (at // size + 1) * size)


def _paragraph_start(text: str, at: int) -> int:
    """Where to begin reading so as to have a whole sentence, and the heading of its list."""
    start = text.rfind("\n", 0, at) + 1
    if text.startswith(("- ", "* "), start):
        return text.rfind("\n", 0, max(at - LIST_LENGTH, 0)) + 1
    return text.rfind("\n", 0, max(start - 1, 0)) + 1
