"""How likely it is that a summary kept a statement which it words in its own way.

Decisions are talked through and then summed up freely, so no rule about their words holds. This is a logistic model
of six measurements. `python -m evaluation.fit` fits its weights.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import log1p
from typing import NamedTuple

from compactaudit.matching.sentences.candidates import Candidate
from compactaudit.matching.sentences.gaps import lost_bans
from compactaudit.matching.sentences.passages import Passages
from compactaudit.matching.sentences.wording import Wording
from compactaudit.model import Kind


class Features(NamedTuple):
    """What is measured of a statement against a summary."""

    coverage: float
    """The share of its terms, weighted by rarity, that the best sentence has."""
    pairs: float
    """The logarithm of how many neighbouring terms are neighbours in the summary too."""
    focus: float
    """The share of a close sentence's terms that are the statement's."""
    facts_gone: float
    """The share of its paths, flags, quantities and names that are nowhere in the summary."""
    negation_gone: float
    """1 when it negates something and no close sentence does."""
    refusal_gone: float
    """1 when it turns an option down and no close sentence turns down anything."""


WEIGHTS = Features(coverage=4.28, pairs=0.85, focus=1.96, facts_gone=-1.61, negation_gone=-0.73, refusal_gone=-1.36)
BIAS = -3.24


def features(said: Wording, kind: Kind, passages: Passages, close: Sequence[Candidate]) -> Features:
    """Measure a statement against a text and its closest sentences, of which there is at least one."""
    wordings = [candidate.wording for candidate in close]
    refusals = (each.stance.bans or each.stance.undone for each in wordings)
    return Features(
        coverage=close[0].passage.coverage,
        pairs=log1p(len(passages.pairs.intersection(pairwise(said.terms)))),
        focus=max(len(said.weights.keys() & each.terms) / (len(set(each.terms)) + 2) for each in wordings),
        facts_gone=sum(not fact.is_in(passages.haystack) for fact in said.facts) / (len(said.facts) or 1),
        negation_gone=bool(said.stance.bans) and all(any(lost_bans(said, each)) for each in wordings),
        refusal_gone=kind is Kind.REJECTED and not any(refusals),
    )


def log_odds(measured: Features) -> float:
    """Above 0 when the statement is more like a kept one than a lost one."""
    return BIAS + sum(weight * value for weight, value in zip(WEIGHTS, measured, strict=True))
