"""Holds briefs and the judge against labelled points, on projects that the models were not fitted to."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from compactaudit.model import Basis, Kind, Speaker
from compactaudit.rescue.restore import brief_of
from compactaudit.statements.finding import BRIEF_LENGTH, find_statements
from compactaudit.statements.matching import Passages, Sentence, compare
from evaluation.points import Labelled, Point, runs_of
from evaluation.scores import Figure, Trial
from evaluation.wordings import unrelated_trials

_FOLDS = 6
_BLAND = "The user and the assistant worked on the project."
_TYPED_KINDS = (Kind.RULE, Kind.FACT)
_OPENING_WORDS = 4


def cross_validated(compactions: Sequence[Labelled]) -> Iterator[Trial]:
    """The trials of every compaction, each under models that were fitted without its project."""
    from compactaudit.statements.scoring import WEIGHTS
    from training.samples import samples_of
    from training.weights import train, use

    folds: list[Counter[str]] = [Counter() for _ in range(_FOLDS)]
    for project, n in Counter(each.project for each in compactions).most_common():
        min(folds, key=Counter.total)[project] = n
    samples = [sample for each in compactions for sample in samples_of(each)]
    with TemporaryDirectory() as folder:
        for projects in filter(None, folds):
            train([each for each in samples if each.project not in projects], Path(folder, "weights.json"))
            for each in filter(lambda each: each.project in projects, compactions):
                yield from (*point_trials(each), *typed_trials(each), *unrelated_trials(each))
    use(WEIGHTS)


def typed_trials(labelled: Labelled) -> Iterator[Trial]:
    """Whether the typed sentences that a report counts are the ones that either labelling picked."""
    found = find_statements(labelled.sides.before, (), n_characters=0)
    typed = [each for each in found if each.speaker is Speaker.USER and each.kind not in (Kind.PASTE, Kind.ERROR)]
    counted = {each.text: each.lines[0] for each in typed if each.basis is Basis.RECORD}
    quotes = [*labelled.typed, *(quote for point in labelled.points for quote in point.quotes)]
    picked = runs_of("\n".join(quote.text for quote in quotes), shorter=True)
    for text, line in counted.items():
        yield Trial(
            Figure.COUNTED, 2 * len(runs_of(text) & picked) >= len(runs_of(text)), labelled.blob[:10], line, text
        )
    for quote in (quote for quote, kind in labelled.typed.items() if kind is Kind.RULE):
        yield Trial(Figure.RULES_COUNTED, quote.text in counted, labelled.blob[:10], *quote)


def point_trials(labelled: Labelled) -> Iterator[Trial]:
    """What the brief holds of one compaction's points, and what the judge says of each."""
    sides = labelled.sides
    spoken = [block for block in sides.before if block.is_spoken]
    brief = runs_of(brief_of(sides, labelled.transcript).text, shorter=True)
    if_bland = runs_of(brief_of(sides._replace(summary=_BLAND), labelled.transcript).text, shorter=True)
    tail = runs_of("\n".join(block.text for block in spoken)[-BRIEF_LENGTH:], shorter=True)
    summary, preserved = Passages(sides.summary), {block.line for block in sides.preserved}
    typed = [block for block in spoken if block.speaker is Speaker.USER]
    part = "first compactions" if sides.compaction.number == 1 else "later compactions"

    def trial(figure: Figure, passed: bool, point: Point, part: str = "", detail: str = "") -> Trial:
        return Trial(figure, passed, labelled.blob[:10], *point.quotes[0], part, detail)

    for point in labelled.points:
        line, text = point.quotes[0]
        if not point.stands:
            reply = next((block.text for block in typed if block.line > line), "")
            opening = runs_of(" ".join(reply.split()[:_OPENING_WORDS])[:40])
            yield trial(Figure.BARE, not point.is_in(brief) or bool(opening & brief), point)
            continue
        if point.is_loss:
            yield trial(Figure.IN_BRIEF, point.is_in(brief), point, part)
            yield trial(Figure.BASELINE, point.is_in(tail), point, part)
        if line in preserved:
            continue
        is_typed = any(block.line == line for block in typed)
        found = compare(Sentence(text, point.kind, is_typed=is_typed), summary)
        if point.kind in _TYPED_KINDS and is_typed:
            yield trial(Figure.TYPED, point.is_in(if_bland), point)
            figure = Figure.KEPT_CONFIRMED if point.kept else Figure.LOST_CAUGHT
        else:
            figure = Figure.POINTS_KEPT if point.kept else Figure.POINTS_LOST
        yield trial(figure, found.survival.lost != point.kept, point, detail=f"{found.missing} {found.closest}")
