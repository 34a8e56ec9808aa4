"""Decides what a summary made of a statement."""

from typing import NamedTuple

from compactaudit.matching.sentences.passages import Passages
from compactaudit.matching.sentences.sentence import Sentence
from compactaudit.matching.words import fold
from compactaudit.model import Survival
from compactaudit.safety import one_line


class Comparison(NamedTuple):
    """How a statement came through."""

    survival: Survival
    closest: str | None = None
    """The passage that is most like it."""
    missing: tuple[str, ...] = ()
    """What went missing, when it is weakened."""


def compare(sentence: Sentence, passages: Passages) -> Comparison:
    """Whether a text quotes a statement, rewords it, weakens it or drops it."""
    passage = passages.best(sentence.weights, 2)
    if not passage:
        return Comparison(Survival.DROPPED)
    closest = one_line(passage.text, 300)
    if fold(sentence.text.encode()) in passages.haystack.folded:
        return Comparison(Survival.VERBATIM, closest)
    return Comparison(Survival.REWORDED if passage.coverage >= 0.55 else Survival.DROPPED, closest)
