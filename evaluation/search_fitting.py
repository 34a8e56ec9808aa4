"""The command: `python -m evaluation.search_fitting FOLDER`. Prints the weights for `search/ranking.py`."""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from compactaudit.errors import CompactAuditError
from compactaudit.search.features import Features
from compactaudit.search.query import look_up
from compactaudit.search.ranking import candidates
from evaluation.search_questions import TUNING, Project, projects

_PENALTY = 0.02
_N_STEPS = 400
_STEP = 0.2


class Example(NamedTuple):
    """One question's candidates."""

    features: NDArray[np.float64]
    is_answer: NDArray[np.bool_]


def examples_of(tuning: Iterable[Project]) -> Iterator[Example]:
    """Each question twice: asked of its whole project, and of its session alone, as in a young project."""
    for project in tuning:
        for question in project.questions:
            for sessions in (project.sessions, [question.session]):
                with project.index.searching(sessions):
                    found = list(candidates(project.index, look_up(project.index, question.text)))
                is_answer = np.array([question.is_answer(each.stored.message) for each in found])
                if is_answer.any():
                    yield Example(np.array([each.features for each in found], dtype=float), is_answer)


def fit(examples: Sequence[Example]) -> Features:
    """The weights under which a softmax over each question's candidates most likely picks an answer."""
    spread = np.concatenate([example.features for example in examples]).std(axis=0)
    spread[spread == 0] = 1
    weights = np.zeros(len(spread))
    for _ in range(_N_STEPS):
        slope = np.mean([_slope(example, weights / spread) for example in examples], axis=0) / spread
        weights += _STEP * (slope - _PENALTY * weights)
    return Features._make(round(float(weight), 2) for weight in weights / spread)


def _slope(example: Example, weights: NDArray[np.float64]) -> NDArray[np.float64]:
    odds = np.exp(example.features @ weights)
    answers_odds = odds * example.is_answer
    return (answers_odds / answers_odds.sum() - odds / odds.sum()) @ example.features


def main(arguments: Sequence[str] | None = None) -> None:
    """Print the weights."""
    parser = argparse.ArgumentParser(prog="python -m evaluation.search_fitting", description="Fit search's ranking.")
    parser.add_argument("folder", type=Path, help="holds each repository's git directory as OWNER+NAME/repo")
    try:
        print(fit(list(examples_of(projects(parser.parse_args(arguments).folder, only=TUNING)))))
    except CompactAuditError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
