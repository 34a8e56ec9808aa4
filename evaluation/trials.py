"""Audits a labelled transcript and holds the result against each label."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from compactaudit.audit.pipeline import audit_file
from compactaudit.model import Item, Kind, Options
from compactaudit.statements.matching import Passages, Sentence, compare
from evaluation.labels import HELD_OUT, Labelled, item_for
from evaluation.planting import planted
from evaluation.scores import Figure, Trial

_OPTIONS = Options(compaction=1, own_notes=False)


def trials_of(path: Path, labels: Sequence[Labelled]) -> Iterator[Trial]:
    """Every trial that one transcript's labels allow."""
    [audit] = audit_file(path, _OPTIONS)
    for label in (label for label in labels if label.clear):
        if label.kind == "name":
            yield from _name_trials(label, item_for(label, audit.items))
        elif label.kind == Kind.RULE and not label.lost:
            for how, summary in planted(audit.summary, label.text).items():
                survival = compare(Sentence(label.text, Kind.RULE), Passages(summary)).survival
                yield _trial(Figure.PLANTED, survival.lost, label, how, survival)


def _trial(figure: Figure, passed: bool, label: Labelled, part: str = "", detail: str = "") -> Trial:
    return Trial(figure, passed, label.file, label.line, label.text, part, detail)


def _name_trials(label: Labelled, item: Item | None) -> Iterator[Trial]:
    part = "held-out files" if label.file in HELD_OUT else "tuning files"
    yield _trial(Figure.NAME_RECALL, item is not None, label, part)
    if item:
        yield _trial(Figure.NAME_SURVIVAL, item.survival.lost == label.lost, label, part, item.survival)
