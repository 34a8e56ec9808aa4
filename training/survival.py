"""Fits the model of whether a summary kept a decision or a rejection."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sklearn.linear_model import LogisticRegression

from compactaudit.model import Kind, Share
from compactaudit.statements.matching import Passages, Sentence
from compactaudit.statements.matching.candidates import candidates
from compactaudit.statements.matching.likelihood import Features, features
from compactaudit.statements.matching.quotes import find_quote
from evaluation.invented import read_invented, summary_with
from training.corpus import FOLDS, HERE, Conversation

_LOST_WEIGHT = 2.0
"""How many kept statements one lost real statement counts as. It sets the balance between the two kinds of error."""


class Case(NamedTuple):
    """A statement that the model would be asked about."""

    measured: Features
    kept: bool
    weight: float


def _cases(summary: str, statements: Iterable[tuple[Sentence, bool]], lost_weight: float) -> Iterator[Case]:
    passages = Passages(summary)
    for sentence, kept in statements:
        close = candidates(sentence.wording, passages, 1, 3)
        if close and sentence.kind is not Kind.RULE and not find_quote(sentence.text, passages.haystack):
            yield Case(features(sentence.wording, sentence.kind, passages, close), kept, 1 if kept else lost_weight)


def real_cases(conversation: Conversation) -> list[Case]:
    """A conversation's statements whose survival is labelled."""
    labelled = [(Sentence(each.text, each.kind), each.kept) for each in conversation.labels if each.kept is not None]
    return list(_cases(conversation.summary, labelled, _LOST_WEIGHT))


def written_cases() -> list[Case]:
    """The pairs of wordings.txt."""
    return [
        case
        for entry in read_invented(HERE / "wordings.txt")
        for wording, kept in entry.keeps.items()
        for case in _cases(summary_with(wording), [(Sentence(entry.text, entry.kind), kept)], 1)
    ]


def fit_survival(cases: Sequence[Case]) -> Features:
    """The weight of each measurement."""
    measured, kept, weights = zip(*cases, strict=True)
    model = LogisticRegression(C=10, fit_intercept=False, max_iter=1000).fit(measured, kept, sample_weight=weights)
    return Features(*model.coef_[0].round(2).tolist())


def cross_validate(groups: Sequence[Sequence[Case]], written: Sequence[Case]) -> tuple[Share, Share]:
    """Lost caught and kept confirmed by the model alone, each conversation being judged by one that never saw it."""
    right: dict[bool, list[bool]] = {False: [], True: []}
    for fold in range(FOLDS):
        seen = [case for number, group in enumerate(groups) if number % FOLDS != fold for case in group]
        weights = fit_survival([*seen, *written])
        for measured, kept, _ in (case for group in groups[fold::FOLDS] for case in group):
            right[kept].append((sum(map(float.__mul__, weights, map(float, measured))) >= 0) == kept)
    lost, kept = (Share(sum(outcomes), len(outcomes)) for outcomes in right.values())
    return lost, kept
