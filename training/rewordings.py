"""Fits the model of whether a passage keeps a statement, to written pairs and to real summaries."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from compactaudit.statements.matching import Passages, Sentence
from compactaudit.statements.matching.judge import standing_quote
from compactaudit.statements.matching.rewording import differences
from evaluation.invented import read_invented, summary_with
from evaluation.points import Point
from training.fitting import Example, fit

_WORDINGS = sorted(Path(__file__).with_name("wordings").glob("*.txt"))

_LEAST_SHARE = 0.3
_WEIGHTS = {"required": 6.0, "mixed": 1.5}
_REAL_LOSS_WEIGHT = 8.0
"""Real losses are few, and to miss one is worse than to doubt a survivor."""
_WORD_SCALE = 5.0


def fit_keeps(typed: Iterable[tuple[str, str, Point, Passages]]) -> tuple[float, list[float], dict[str, float]]:
    """`typed` has each typed sentence that makes a point, between its project and that point, and then the summary."""
    examples = [
        example
        for project, text, point, summary in typed
        for example in _example(
            project, Sentence(text, point.kind), summary, point.kept, 1 if point.kept else _REAL_LOSS_WEIGHT
        )
    ]
    for file in _WORDINGS:
        for entry in read_invented(file):
            for wording, keeps in entry.keeps.items():
                sentence, summary = Sentence(entry.text, entry.kind), Passages(summary_with(wording))
                examples += _example(entry.text, sentence, summary, keeps, _WEIGHTS.get(file.stem, 0.6))
    return fit(examples, strength=0.5, word_scale=_WORD_SCALE)


def _example(source: str, sentence: Sentence, summary: Passages, keeps: bool, weight: float) -> Iterator[Example]:
    """The closest passage, unless it is a quotation, which the model is never asked about."""
    for passage in summary.closest(sentence.weights, _LEAST_SHARE)[:1]:
        if not standing_quote(sentence, summary):
            yield Example(source, keeps, *differences(sentence, passage, summary), weight)
