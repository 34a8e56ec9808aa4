"""Fits one logistic regression for each of the scorer's questions."""

from collections import Counter
from collections.abc import Callable, Sequence

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from compactaudit.model import Kind
from compactaudit.statements.finding.scorer import BIAS, SCALE, Weights
from compactaudit.text.words import FUNCTION_WORDS, is_everyday, word_set
from training.corpus import Example

Target = Callable[[Example], tuple[float, float]]
"""The right answer for an example, from 0 to 1, and how much the example counts."""

_CONTRACTIONS = word_set("dont doesnt didnt isnt arent wont cant shouldnt wouldnt couldnt im ive youre thats theres")
_OWN_SPEAKER = 1.2
_SMALLEST_WEIGHT = 4
_WORTH = {None: 0.45, 0: 0.1, 1: 0.5, 2: 1.0}


def is_statement(example: Example) -> tuple[float, float]:
    """A clear statement counts double."""
    return (1, 1 + example.label.clear) if example.label else (0, 1)


def _is_kind(kind: Kind) -> Target:
    return lambda example: (example.label.kind is kind, 1) if example.label else (0, 0)


def _worth(example: Example) -> tuple[float, float]:
    label = example.label
    return (_WORTH[label.worth] + 0.3 * (label.worth is None and label.clear) if label else 0), 1


_QUESTIONS = {
    "statement": (is_statement, 0.3),
    "rule": (_is_kind(Kind.RULE), 1.0),
    "rejected": (_is_kind(Kind.REJECTED), 1.0),
    "worth": (_worth, 0.3),
}


def vocabulary(groups: Sequence[Sequence[Example]], written: Sequence[Example]) -> set[str]:
    """Features seen in three conversations or written examples. Words must be everyday ones, so no name is shipped."""
    seen = Counter(feature for example in written for feature in example.sentence.features)
    for group in groups:
        seen.update(set().union(*(example.sentence.features for example in group)))
    return {feature for feature, count in seen.items() if count >= 3 and _is_common(feature)}


def _is_common(feature: str) -> bool:
    if feature[0] in "=@":
        return True
    words = [word for word in feature.split() if len(word) > 1]
    return all(word in FUNCTION_WORDS or word in _CONTRACTIONS or is_everyday(word) for word in words)


def _strength(feature: str) -> float:
    """A feature's value. A smaller one is held more tightly by the penalty, so cues carry more than single words."""
    return 3.0 if feature == BIAS else {"@": 1.0, "=": 0.5}.get(feature[0], 0.4)


def vector(example: Example, known: set[str]) -> dict[str, float]:
    """Each feature once for both speakers, and once for the example's own."""
    speaker = "user" if example.sentence.by_user else "assistant"
    features = sorted(example.sentence.features & known | {BIAS})
    own = {f"{speaker}|{feature}": _strength(feature) * _OWN_SPEAKER for feature in features}
    return own | {feature: _strength(feature) for feature in features}


def fit(groups: Sequence[Sequence[Example]], written: Sequence[Example]) -> Weights:
    """The weights, from the examples of each conversation and the written ones."""
    known = vocabulary(groups, written)
    examples = [*(example for group in groups for example in group), *written]
    vectorizer = DictVectorizer()
    rows = [vector(example, known) for example in examples]
    # Lets the written examples have a base rate of their own.
    for row in rows[len(rows) - len(written) :]:
        row["written"] = 1.0
    matrix = vectorizer.fit_transform(rows)
    weights = {}
    for question, (target, looseness) in _QUESTIONS.items():
        # A fractional answer is one row that says yes and one that says no.
        cases = [
            (row, answer, share * count)
            for row, (yes, count) in enumerate(map(target, examples))
            for answer, share in ((True, yes), (False, 1 - yes))
            if share * count > 0
        ]
        chosen, answers, counts = map(list, zip(*cases, strict=True))
        model = LogisticRegression(C=looseness, fit_intercept=False, max_iter=1000, tol=1e-6)
        model.fit(matrix[chosen], answers, sample_weight=counts)
        found = dict(zip(vectorizer.feature_names_, model.coef_[0], strict=True))
        weights[question] = {speaker: _for_speaker(found, speaker, known) for speaker in ("user", "assistant")}
    return weights


def _for_speaker(found: dict[str, float], speaker: str, known: set[str]) -> dict[str, int]:
    summed = {
        feature: round(
            SCALE * _strength(feature) * (found[feature] + _OWN_SPEAKER * found.get(f"{speaker}|{feature}", 0))
        )
        for feature in sorted(known | {BIAS})
    }
    return {feature: weight for feature, weight in summed.items() if abs(weight) >= _SMALLEST_WEIGHT}
