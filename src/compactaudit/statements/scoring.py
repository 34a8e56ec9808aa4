"""The small linear models that `python -m training` fits. They hold word weights, and no text of any transcript."""

from collections.abc import Collection, Sequence
from functools import cache
from itertools import repeat
from math import exp, sqrt
from operator import mul
from pathlib import Path
from typing import NamedTuple

import orjson

from compactaudit.model import Kind

WEIGHTS = Path(__file__).with_name("weights.json")


class Linear(NamedTuple):
    """A logistic model over some measures and a set of words."""

    bias: float
    measures: Sequence[float]
    words: dict[str, float]

    def chance(self, measures: Sequence[float] = (), words: Collection[str] = ()) -> float:
        """The probability that it gives. The words count as a vector of length one."""
        score = self.bias + sum(map(mul, self.measures, measures))
        if words:
            score += sum(map(self.words.get, words, repeat(0.0))) / sqrt(len(words))
        return 1 / (1 + exp(min(-score, 50)))


class Models(NamedTuple):
    """Everything that was fitted."""

    rarity: dict[str, float]
    """From 0 to 1, how much a common term tells. Any other term counts 1."""
    point: Linear
    """Whether a sentence is a point, from its words and its place in the conversation."""
    lacking: Linear
    """Whether the summary lacks a point, from their overlap and the point's place."""
    lost: Linear
    """The same from the overlap alone."""
    keeps: Linear
    """Whether a passage says all that a statement said, from how the two differ."""
    binds: Linear
    """Whether words that the user typed may still bind or inform."""
    rule: Linear
    """Whether they are a standing rule."""
    kinds: dict[Kind, Linear]
    """Which of the other kinds a point is."""


@cache
def models() -> Models:
    """The models in use."""
    stored = orjson.loads(WEIGHTS.read_bytes())
    rarity, kinds = stored.pop("rarity"), {Kind(kind): Linear(*each) for kind, each in stored.pop("kinds").items()}
    return Models(rarity, kinds=kinds, **{name: Linear(*each) for name, each in stored.items()})
