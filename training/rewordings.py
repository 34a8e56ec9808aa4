"""Fits the model of whether a passage keeps a statement, to written pairs and to real summaries."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from compactaudit.model import Kind
from compactaudit.statements.matching import LEAST_SHARE, Passages, Sentence
from compactaudit.statements.matching.judge import standing_quote
from compactaudit.statements.matching.rewording import differences
from evaluation.invented import read_invented, summary_with
from training.fitting import Example, fit
from training.samples import Sample

_WORDINGS = sorted(Path(__file__).with_name("wordings").glob("*.txt"))

_LEAST_SHARE = 0.3
_WEIGHTS = {"required": 15.0, "mixed": 1.5}
_REAL_LOSS_WEIGHT = 8.0
"""Real losses are few, and to miss one is worse than to doubt a survivor."""
_WORD_SCALE = 5.0


def fit_keeps(typed: Sequence[Sample]) -> tuple[float, list[float], dict[str, float]]:
    """The model, from these typed sentences and the written pairs."""
    examples = list(_coincidences(typed))
    for each in (each for each in typed if each.point and each.point.stands):
        sentence, kept = Sentence(each.described.said.cut.text, each.point.kind), each.point.kept
        examples += _example(each.project, sentence, each.summary, kept, 1 if kept else _REAL_LOSS_WEIGHT)
    for file in _WORDINGS:
        for entry in read_invented(file):
            for wording, keeps in entry.keeps.items():
                sentence, summary = Sentence(entry.text, entry.kind), Passages(summary_with(wording))
                examples += _example(entry.text, sentence, summary, keeps, _WEIGHTS.get(file.stem, 0.6))
    return fit(examples, strength=0.5, word_scale=_WORD_SCALE)


def _coincidences(typed: Sequence[Sample]) -> Iterator[Example]:
    """What a sentence shares with the summaries of other projects, it shares by chance."""
    summaries = {each.summary: each.project for each in typed}
    for each in typed[::2]:
        sentence = Sentence(each.described.said.cut.text, Kind.RULE)
        others = (summary for summary, project in summaries.items() if project != each.project)
        alike = (summary for summary in others if summary.closest(sentence.weights, LEAST_SHARE))
        for summary in islice(alike, 2) if len(sentence.weights) > 2 else ():
            # They count as one source, since each joins the words of two projects.
            yield from _example("by chance", sentence, summary, False, 1.0)


def _example(source: str, sentence: Sentence, summary: Passages, keeps: bool, weight: float) -> Iterator[Example]:
    """The closest passage, unless it is a quotation, which the model is never asked about."""
    for passage in summary.closest(sentence.weights, _LEAST_SHARE)[:1]:
        if not standing_quote(sentence, summary):
            yield Example(source, keeps, *differences(sentence, passage), weight)
