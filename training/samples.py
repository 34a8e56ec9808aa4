"""The sentences of a labelled compaction, each with what the labels say of it."""

from collections.abc import Iterator
from typing import NamedTuple

from compactaudit.model import Kind, Speaker
from compactaudit.statements.finding.dialogue import Dialogue
from compactaudit.statements.finding.features import Described, describe
from compactaudit.statements.matching import Passages
from evaluation.points import Labelled, Point, Quote, runs_of


class Sample(NamedTuple):
    """One sentence of a labelled compaction."""

    project: str
    described: Described
    is_typed: bool
    message_length: int
    summary: Passages
    point: Point | None
    """The point that it makes, if any."""
    kinds: set[Kind]
    """What either labelling called it."""


def samples_of(labelled: Labelled) -> Iterator[Sample]:
    """Every sentence that the user or the assistant said."""
    dialogue, summary = Dialogue(labelled.sides.before), Passages(labelled.sides.summary)
    preserved = {block.line for block in labelled.sides.preserved}
    quotes = [(point, quote.line, runs_of(quote.text)) for point in labelled.points for quote in point.quotes]
    others = sorted(set(range(len(dialogue.messages))) - set(dialogue.typed))
    for described in [*describe(dialogue, dialogue.typed), *describe(dialogue, others)]:
        block, runs = dialogue.messages[described.said.message], runs_of(described.said.cut.text)
        made = (
            point
            for point, line, quoted in quotes
            if (line == block.line or len(runs) > 4) and 2 * len(runs & quoted) >= min(len(runs), len(quoted)) > 0
        )
        if block.line not in preserved:
            is_typed = block.speaker is Speaker.USER
            point = next(made, None)
            kinds = {point and point.kind, labelled.typed.get(Quote(block.line, described.said.cut.text))} - {None}
            yield Sample(
                labelled.project,
                described,
                is_typed,
                dialogue.own_length(described.said.message),
                summary,
                point,
                kinds,
            )
