"""Holds the product against invented statements, each said in a short conversation of its own."""

from collections.abc import Iterator
from pathlib import Path

from compactaudit.conversation.types import Block, Channel
from compactaudit.model import Kind, Speaker
from compactaudit.statements.finding import Statement, find_statements
from compactaudit.statements.matching import Passages, Sentence, compare
from evaluation.invented import Invented, read_invented, summary_with
from evaluation.points import Labelled
from evaluation.scores import Figure, Trial

INVENTED = Path(__file__).with_name("invented.txt")


def invented_trials() -> Iterator[Trial]:
    """Whether each entry is found, and whether what is found is rightly judged against each wording."""
    for number, entry in enumerate(read_invented(INVENTED), 1):
        if entry.speaker is not Speaker.USER:
            continue
        found, place = _found(entry), (INVENTED.name, number, entry.text)
        if not entry.kind:
            yield Trial(Figure.INVENTED_IGNORED, found is None, *place)
            continue
        yield Trial(Figure.INVENTED_FOUND, found is not None, *place, entry.kind)
        for wording, keeps in entry.keeps.items() if found and entry.kind is Kind.RULE else ():
            survival = compare(Sentence(found.text, found.kind), Passages(summary_with(wording))).survival
            figure = Figure.INVENTED_KEPT if keeps else Figure.INVENTED_LOST
            yield Trial(figure, survival.lost != keeps, *place, entry.kind, f"{survival}: {wording}")


def unrelated_trials(labelled: Labelled) -> Iterator[Trial]:
    """A real summary has a few words of almost any rule, and must not be taken to keep it."""
    summary = Passages(labelled.sides.summary)
    for number, entry in enumerate(read_invented(INVENTED), 1):
        if entry.kind is Kind.RULE:
            found = compare(Sentence(entry.text, entry.kind, is_typed=True), summary)
            yield Trial(
                Figure.UNRELATED, found.survival.lost, INVENTED.name, number, entry.text, "", found.closest or ""
            )


def _found(entry: Invented) -> Statement | None:
    turns = [(Speaker.USER, "The orders page is slow."), (Speaker.ASSISTANT, "I see the handler.")]
    turns += [(Speaker.USER, entry.text), (Speaker.ASSISTANT, "Understood.")]
    blocks = [Block(line, speaker, Channel.PROSE, text) for line, (speaker, text) in enumerate(turns, 1)]
    found = (each for each in find_statements(blocks, ()) if len(turns) - 1 in each.lines)
    return max(found, key=lambda each: len(each.text), default=None)
