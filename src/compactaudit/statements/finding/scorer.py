"""The shipped linear model. `python -m training` makes its weights."""

from functools import cache
from itertools import repeat
from math import tanh
from pathlib import Path
from typing import Self

import orjson

from compactaudit.model import Kind
from compactaudit.statements.finding.features import Described
from compactaudit.statements.finding.plain import Plain

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
SCALE = 100
"""Weights are whole hundredths, so that a sum does not depend on its order."""
BIAS = "="
"""The feature that every sentence has."""
_DOUBTED = 0.3

Weights = dict[str, dict[str, dict[str, int]]]
"""By question, then speaker, then feature."""


class Scorer:
    """Answers four questions about a sentence: `statement`, `rule`, `rejected` and `worth`."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights

    @classmethod
    @cache
    def shipped(cls) -> Self:
        """The model in the package."""
        return cls(orjson.loads(WEIGHTS_FILE.read_bytes()))

    def chance(self, question: str, sentence: Described) -> float:
        """How likely the answer is yes."""
        weights = self._weights[question]["user" if sentence.by_user else "assistant"]
        total = weights.get(BIAS, 0) + sum(map(weights.get, sentence.features, repeat(0)))
        return (1 + tanh(total / SCALE / 2)) / 2

    def least_weight(self, plain: Plain, sentence: Described) -> float:
        """A form can fit by accident. The model, which reads all the words, tells how likely that is."""
        return plain.weight * min(1, _DOUBTED + self.chance("statement", sentence))

    def kind(self, sentence: Described) -> Kind:
        """The kind of a sentence that is a statement."""
        if sentence.by_user and self.chance("rule", sentence) > 0.45:
            return Kind.RULE
        return Kind.REJECTED if self.chance("rejected", sentence) > 0.5 else Kind.DECISION
