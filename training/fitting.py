"""Fits the linear models, and writes them in the form that the product reads."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from math import sqrt
from typing import NamedTuple

from scipy.sparse import csr_matrix, hstack
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

_SMALLEST_WEIGHT = 0.02
_FEWEST_SOURCES = 3
"""A word gets a weight only if this many projects use it, so nothing of one team's conversation is shipped."""


class Example(NamedTuple):
    """One thing to learn from."""

    source: str
    """Its project. Each written example is a source of its own."""
    answer: bool
    measures: Sequence[float] = ()
    words: Collection[str] = ()
    weight: float = 1.0


def common_words(examples: Sequence[Example]) -> set[str]:
    """The words that enough sources share."""
    sources = defaultdict(set)
    for example in examples:
        for word in example.words:
            sources[word].add(example.source)
    return {word for word, own in sources.items() if len(own) >= _FEWEST_SOURCES}


def fit(
    examples: Sequence[Example], strength: float, word_scale: float = 1.0
) -> tuple[float, list[float], dict[str, float]]:
    """The fields of a `Linear`. A greater `strength` lets weights grow larger, and `word_scale` the words'."""
    common = common_words(examples)
    vectorizer = DictVectorizer()
    words = vectorizer.fit_transform(
        {"": 0} | {word: word_scale / sqrt(len(each.words)) for word in each.words if word in common}
        for each in examples
    )
    measures = csr_matrix([[0, *each.measures] for each in examples], dtype=float)
    model = LogisticRegression(C=strength, solver="liblinear", intercept_scaling=10, random_state=0)
    model.fit(hstack([measures, words]).tocsr(), [each.answer for each in examples], [each.weight for each in examples])
    weights = [round(float(weight), 3) for weight in model.coef_[0]]
    of_words = zip(vectorizer.feature_names_, [word_scale * each for each in weights[measures.shape[1] :]], strict=True)
    return (
        round(float(model.intercept_[0]), 3),
        weights[1 : measures.shape[1]],
        {word: round(weight, 2) for word, weight in of_words if abs(weight) >= _SMALLEST_WEIGHT},
    )
