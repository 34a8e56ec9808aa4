"""Looks in a file, note or commit message for prose that says all that a statement says."""

import re
from weakref import WeakKeyDictionary

from compactaudit.matching.haystack import Haystack, Match
from compactaudit.matching.names import Reach
from compactaudit.matching.sentences.candidates import all_candidates
from compactaudit.matching.sentences.gaps import all_gaps
from compactaudit.matching.sentences.passages import Passages
from compactaudit.matching.sentences.terms import stems_of
from compactaudit.matching.sentences.wording import Wording

# A line of code, up to any comment on it. A line with backticks is prose about code.
_CODE = re.compile(
    r"(?m)^(?![ \t]*(?://|#|/?\*|-|>))(?=[^\n`]*$)(?=.*(?:[{}]|:=| =+ |\w\([^)\n]|\);|\"[:,]))(?:(?! //| # ).)*"
)
_LEAST_SHARE = {Reach.EXACT: 0.85, Reach.NEAR: 0.75, Reach.NOTES: 0.6, Reach.PROSE: 0.6}
"""How many of a statement's essential words a passage must have."""
_prose: WeakKeyDictionary[Haystack, Passages] = WeakKeyDictionary()


def find_restatement(said: Wording, haystack: Haystack, reach: Reach, is_rule: bool) -> Match | None:
    """The passage that restates a statement with nothing missing."""
    if not said.says_more_than_names or not _has_the_words(said, haystack):
        return None
    if haystack not in _prose:
        _prose[haystack] = Passages(_CODE.sub("", haystack.text))
    for passage, found in all_candidates(said, _prose[haystack]):
        if said.share_in(found) >= _LEAST_SHARE[reach] and not all_gaps(said, found, is_rule):
            first_line = passage.text.partition("\n")[0]
            start = max(haystack.text.find(first_line, passage.start), 0)
            return Match(start, min(start + len(passage.text), len(haystack.text)), False)
    return None


def _has_the_words(said: Wording, haystack: Haystack) -> bool:
    """The quick test that spares most texts from being indexed: every name, and half of the other words."""
    if not all(fact.is_in(haystack) for fact in said.facts if fact.kind):
        return False
    absent = sum(not any(stem in haystack.lower for stem in stems_of(term)) for term in said.essentials)
    return 2 * absent <= len(said.essentials) + len(said.facts)
