"""Scores ways of finding statements, by cross-validation over whole conversations."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction import DictVectorizer

from compactaudit.model import CHOICE_KINDS, Share
from compactaudit.statements.finding import find_statements
from compactaudit.statements.finding.features import Described
from compactaudit.statements.finding.scorer import Scorer
from evaluation.labels import is_same_statement
from training.corpus import FOLDS, Conversation, Example, examples_in
from training.fitting import fit, is_statement

Groups = Sequence[Sequence[Example]]
Approach = Callable[[Groups, Groups, Sequence[Example]], Scorer]
"""Makes a scorer from whole conversations, single sentences and written examples."""

_TOP = 5


class Figures(NamedTuple):
    """How well one approach did."""

    recall: Share
    precision: Share
    top: Share
    """Of each conversation's five weightiest statements, those that match a label."""


class _PatternsOnly(Scorer):
    def chance(self, question: str, sentence: Described) -> float:
        return 0.0


class _Trees(Scorer):
    """Boosted trees over cues and setting say what is a statement. The linear model still gives kind and worth."""

    def __init__(self, groups: Groups, written: Sequence[Example]) -> None:
        super().__init__(fit(groups, written))
        examples = [example for group in groups for example in group]
        self._vectorizer = DictVectorizer(sparse=False)
        matrix = self._vectorizer.fit_transform([self._row(example.sentence) for example in examples])
        answers, counts = zip(*map(is_statement, examples), strict=True)
        self._trees = HistGradientBoostingClassifier(
            learning_rate=0.06, max_iter=150, max_leaf_nodes=12, max_features=0.3, early_stopping=False, random_state=0
        ).fit(matrix, answers, sample_weight=counts)

    @staticmethod
    def _row(sentence: Described) -> dict[str, bool]:
        kept = [each for each in sentence.features if each[0] in "=@"]
        return dict.fromkeys(kept, True) | {"user": sentence.by_user}

    def chance(self, question: str, sentence: Described) -> float:
        if question != "statement":
            return super().chance(question, sentence)
        return float(self._trees.predict_proba(self._vectorizer.transform([self._row(sentence)]))[0, 1])


APPROACHES: dict[str, Approach] = {
    "plain forms, lists and replies alone": lambda whole, single, written: _PatternsOnly({}),
    "with boosted trees": lambda whole, single, written: _Trees([*whole, *single], written),
    "with a linear model of whole conversations": lambda whole, single, written: Scorer(fit(whole, [])),
    "and single sentences": lambda whole, single, written: Scorer(fit([*whole, *single], [])),
    "and written examples": lambda whole, single, written: Scorer(fit([*whole, *single], written)),
}


def unseen(
    approach: Approach, conversations: Sequence[Conversation], single: Groups, written: Sequence[Example]
) -> Iterator[tuple[Conversation, Scorer]]:
    """Each conversation, with a scorer that was not trained on it."""
    groups = [list(examples_in(conversation)) for conversation in conversations]
    for fold in range(FOLDS):
        scorer = approach([group for number, group in enumerate(groups) if number % FOLDS != fold], single, written)
        yield from ((conversation, scorer) for conversation in conversations[fold::FOLDS])


def score(trials: Iterator[tuple[Conversation, Scorer]]) -> Figures:
    """Find each conversation's statements, and match them with its labels as `make evaluate` does."""
    recalled, matched, top = [], [], []
    for (blocks, labels, _), scorer in trials:
        found = [each for each in find_statements(blocks, (), scorer) if each.kind in CHOICE_KINDS]
        found.sort(key=lambda each: -each.weight)
        recalled += [any(is_same_statement(label.text, each) for each in found) for label in labels if label.clear]
        own = [any(is_same_statement(label.text, each) for label in labels) for each in found]
        matched += own
        top += own[:_TOP]
    return Figures(*(Share(sum(outcomes), len(outcomes)) for outcomes in (recalled, matched, top)))
