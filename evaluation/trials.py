"""Audits a labelled transcript and holds the result against each label."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from compactaudit.audit.pipeline import audit_file
from compactaudit.model import CHOICE_KINDS, Audit, Item, Kind, Options
from compactaudit.statements.matching import Passages, Sentence, compare
from evaluation.labels import Labelled, is_same_statement, item_for
from evaluation.planting import planted
from evaluation.scores import Figure, Trial

_OPTIONS = Options(compaction=1, own_notes=False)


def trials_of(path: Path, labels: Sequence[Labelled]) -> Iterator[Trial]:
    """Every trial that one transcript's labels allow."""
    [audit] = audit_file(path, _OPTIONS)
    statements = [label for label in labels if label.kind != "name"]
    summary = Passages(audit.summary)
    for label in labels:
        if label.kind == "name" and label.clear:
            yield from _name_trials(label, item_for(label, audit.items))
    for label in statements:
        yield from _statement_trials(label, item_for(label, audit.items))
        survival = compare(Sentence(label.text, Kind(label.kind)), summary).survival
        figure = Figure.GIVEN_LOST if label.lost else Figure.GIVEN_KEPT
        yield _trial(figure, survival.lost == label.lost, label, detail=survival)
        if label.kind == Kind.RULE and label.clear and not label.lost:
            yield from _planted_trials(label, audit)
    for item in audit.items:
        if item.kind in CHOICE_KINDS:
            matched = any(is_same_statement(label.text, item) for label in statements)
            yield Trial(Figure.PRECISION, matched, path.name, item.lines[0], item.text, item.kind, item.survival)


def _trial(figure: Figure, passed: bool, label: Labelled, part: str = "", detail: str = "") -> Trial:
    return Trial(figure, passed, label.file, label.line, label.text, part, detail)


def _name_trials(label: Labelled, item: Item | None) -> Iterator[Trial]:
    yield _trial(Figure.NAME_RECALL, item is not None, label)
    if item:
        yield _trial(Figure.NAME_SURVIVAL, item.survival.lost == label.lost, label, detail=_said(item))


def _statement_trials(label: Labelled, item: Item | None) -> Iterator[Trial]:
    if label.clear:
        yield _trial(Figure.STATEMENT_RECALL, item is not None, label, label.kind)
    if item:
        figure = Figure.LOST_CAUGHT if label.lost else Figure.KEPT_CONFIRMED
        yield _trial(figure, item.survival.lost == label.lost, label, label.kind, _said(item))
    if label.lost:
        yield _trial(Figure.LOST_REPORTED, bool(item and item.survival.lost), label, label.kind, _said(item))


def _planted_trials(label: Labelled, audit: Audit) -> Iterator[Trial]:
    for how, summary in planted(audit.summary, label.text).items():
        with TemporaryDirectory() as folder:
            file = Path(folder, "summary.txt")
            file.write_text(summary, encoding="utf-8")
            [altered] = audit_file(audit.session.path, replace(_OPTIONS, summary=file))
        item = item_for(label, altered.items)
        yield _trial(Figure.PLANTED, bool(item and item.survival.lost), label, how, _said(item))
        survival = compare(Sentence(label.text, Kind.RULE), Passages(summary)).survival
        yield _trial(Figure.GIVEN_PLANTED, survival.lost, label, detail=survival)


def _said(item: Item | None) -> str:
    return f"{item.survival}: {item.closest or item.text}" if item else "not found"
