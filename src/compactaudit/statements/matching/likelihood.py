"""How likely it is that a summary kept a statement which it words in its own way.

Decisions are talked through and then summed up freely, so no rule about their words holds. This is a logistic model
of a few measurements. `python -m training` fits its weights.
"""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from math import log1p
from pathlib import Path
from typing import NamedTuple

import orjson

from compactaudit.model import Kind
from compactaudit.statements.matching.candidates import Candidate
from compactaudit.statements.matching.passages import Passages
from compactaudit.statements.matching.wording import Wording

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


class Features(NamedTuple):
    """What is measured of a statement against a summary."""

    coverage: float
    """The share of its terms, weighted by rarity, that the best sentence has."""
    pairs: float
    """The share of its neighbouring terms that are neighbours in the summary too."""
    focus: float
    """The share of a close sentence's terms that are the statement's."""
    facts_gone: float
    """The share of its paths, flags, quantities and names written as code that are nowhere in the summary."""
    names_gone: float
    """The share of its essential terms that are names, such as those of products, and are nowhere in the summary."""
    pick_gone: float
    """When no close sentence has the thing that it settles on, the focus."""
    shared: float
    """The logarithm of how many telling terms the best sentence shares with it."""
    option_refused: float
    """When it turns an option down, the focus of a close sentence that turns the same one down."""
    refusal_gone: float
    """When it turns an option down and no close sentence turns down anything, the focus."""
    bias: float = 1.0


def features(said: Wording, kind: Kind, passages: Passages, close: Sequence[Candidate]) -> Features:
    """Measure a statement against a text and its closest sentences, of which there is at least one."""
    focus = {each: len(said.weights.keys() & each.terms) / (len(set(each.terms)) + 2) for _, each in close}
    rejects, facts, names = kind is Kind.REJECTED, said.asked_facts, said.names
    refusing = [each for each in focus if rejects and each.refuses]
    return Features(
        coverage=close[0].passage.coverage,
        pairs=len(passages.pairs.intersection(pairwise(said.terms))) / (len(said.terms) + 1),
        focus=max(focus.values()),
        facts_gone=sum(not fact.is_in(passages.haystack) for fact in facts) / (len(facts) or 1),
        names_gone=sum(name not in passages for name in names) / (len(said.essentials) or 1),
        pick_gone=max(focus.values()) if said.pick and not any(said.pick in each.terms for each in focus) else 0,
        shared=log1p(len(said.telling.intersection(close[0].wording.terms))),
        option_refused=max((focus[each] for each in refusing if each.is_against(said.option)), default=0),
        refusal_gone=max(focus.values()) if rejects and not refusing else 0,
    )


@cache
def _weights() -> Features:
    return Features(**orjson.loads(WEIGHTS_FILE.read_bytes()))


def log_odds(measured: Features) -> float:
    """Above 0 when the statement is more like a kept one than a lost one."""
    return sum(weight * value for weight, value in zip(_weights(), measured, strict=True))
