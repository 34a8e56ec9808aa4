"""Looks in a file, note or commit message for prose that says all that a statement says."""

import re
from itertools import pairwise
from weakref import WeakKeyDictionary

from compactaudit.matching.haystack import Haystack, Match
from compactaudit.matching.names import Reach
from compactaudit.matching.sentences.candidates import all_candidates
from compactaudit.matching.sentences.gaps import all_gaps, restates_rule
from compactaudit.matching.sentences.passages import Passages
from compactaudit.matching.sentences.terms import stems_of
from compactaudit.matching.sentences.wording import Wording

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

_prose: WeakKeyDictionary[Haystack, Passages] = WeakKeyDictionary()


def find_restatement(said: Wording, haystack: Haystack, reach: Reach, is_rule: bool) -> Match | None:
    """The passage that restates a statement with nothing missing.

    Notes are where rules are written down on purpose, so there a rule may be put as freely as in a summary.
    """
    is_noted_rule = is_rule and reach is Reach.NOTES
    least = _LEAST_SHARE_OF_A_RULE if is_noted_rule else _LEAST_SHARE
    if not said.says_more_than_names or said.n_telling < (2 if is_noted_rule else _FEWEST_SHARED[reach]):
        return None
    if not _may_have(said, haystack, least):
        return None
    if haystack not in _prose:
        _prose[haystack] = Passages(_CODE.sub("", haystack.text))
    for passage, found in all_candidates(said, _prose[haystack]):
        if said.share_in(found) < least or said.focus_of(found) < _LEAST_FOCUS:
            continue
        if restates_rule(said, found) if is_noted_rule else _restates_closely(said, found, reach, is_rule):
            start = max(haystack.text.find(passage.text.partition("\n")[0], passage.start), 0)
            return Match(start, min(start + len(passage.text), len(haystack.text)), False)
    return None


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


def _may_have(said: Wording, haystack: Haystack, share: float) -> bool:
    """The quick test that spares most texts from being indexed. One word may be implied and not written."""
    if not all(fact.is_in(haystack) for fact in said.facts if fact.kind):
        return False
    n_spare = (1 - share) * len(said.essentials) + bool(said.stance.bans or said.stance.orders)
    for term in said.essentials:
        n_spare -= not any(stem in haystack.lower for stem in stems_of(term))
        if n_spare < 0:
            return False
    return True
