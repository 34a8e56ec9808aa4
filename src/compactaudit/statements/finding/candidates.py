"""The assistant's likeliest lost passages: how much one looks like a point, times how surely the summary lacks it."""

from collections.abc import Iterable, Iterator

from compactaudit.model import Basis, Kind, Speaker
from compactaudit.statements import cues
from compactaudit.statements.finding.dialogue import Dialogue
from compactaudit.statements.finding.features import Described, describe
from compactaudit.statements.finding.types import Statement
from compactaudit.statements.matching import Passages
from compactaudit.statements.matching.meanings import weighted
from compactaudit.statements.scoring import models
from compactaudit.text.markdown import Shape

_KINDS = (Kind.DECISION, Kind.REJECTED, Kind.FINDING, Kind.OPEN)
_FEWEST_TERMS = 3
_FEWEST_IN_A_TITLE = 6
_LEAST_CHANCE = 0.01
_LEAST_WEIGHT = 0.004
_COMPARED_PER_CHARACTER = 1 / 30
"""Only the sentences most like a point are compared with the summary: about four for each that is wanted."""
_OVERHEAD = 100


def worth_per_character(weight: float, length: int) -> float:
    """What ranks a passage when space is short."""
    return weight / float((length + _OVERHEAD) ** 0.7)


def find_candidates(
    dialogue: Dialogue, messages: Iterable[int], after: Passages, n_characters: int
) -> Iterator[Statement]:
    """The likeliest lost sentences of these messages, up to a total length."""
    if not n_characters:
        return
    messages = [number for number in messages if dialogue.messages[number].speaker is Speaker.ASSISTANT]
    point, lacking = models().point, models().lacking
    described = describe(dialogue, [number for number in messages if not dialogue.is_only_offered(number)])
    chances = [(point.chance(each.place, each.words), each) for each in described if _says_something(each)]
    chances.sort(key=lambda pair: -pair[0])
    weights = [
        (chance * lacking.chance((*after.overlap(each.terms, weighted(each.terms)), *each.place)), each)
        for chance, each in chances[: int(n_characters * _COMPARED_PER_CHARACTER)]
        if chance >= _LEAST_CHANCE
    ]
    for weight, each in sorted(weights, key=lambda pair: -worth_per_character(pair[0], len(pair[1].said.cut.text))):
        if weight >= _LEAST_WEIGHT and n_characters > 0:
            statement = _statement(dialogue, each, weight)
            if not (statement.kind is Kind.OPEN and dialogue.is_reported_done(each.said.message, statement.text)):
                n_characters -= len(statement.text)
                yield statement


def _says_something(described: Described) -> bool:
    """A heading, or a few words that lead in to a list or to code, say nothing by themselves."""
    cut, n_terms = described.said.cut, len(described.terms)
    is_title = cut.shape is Shape.HEADING or cut.text.rstrip("*").endswith((":", "："))
    return n_terms > 1 and n_terms + bool(cut.heading) >= (_FEWEST_IN_A_TITLE if is_title else _FEWEST_TERMS)


def _statement(dialogue: Dialogue, described: Described, weight: float) -> Statement:
    message, cut = described.said
    calling_off = dialogue.calling_off(message, cut.text)
    kind = max(_KINDS, key=lambda kind: models().kinds[kind].chance(words=described.words))
    is_last_word = message + 1 == len(dialogue.messages)
    return Statement(
        kind=kind,
        text=cut.text,
        speaker=Speaker.ASSISTANT,
        lines=(dialogue.messages[message].line,),
        weight=weight,
        reply=dialogue.reply(message, calling_off),
        basis=Basis.CANDIDATE,
        is_pending=kind is Kind.OPEN and is_last_word and bool(cues.PENDING.search(cut.text.lower())),
    )
