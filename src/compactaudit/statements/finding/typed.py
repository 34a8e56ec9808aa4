"""The user's words that may still bind or inform. Only small talk and finished one-off requests are left out."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import log

from compactaudit.conversation.types import Block, Channel
from compactaudit.model import Basis, Kind, Speaker
from compactaudit.statements import cues
from compactaudit.statements.finding.dialogue import Dialogue, as_asked
from compactaudit.statements.finding.features import words_in
from compactaudit.statements.finding.types import Statement
from compactaudit.statements.matching.meanings import meanings_of, weighted
from compactaudit.statements.scoring import models
from compactaudit.text.languages import is_foreign
from compactaudit.text.markdown import Shape
from compactaudit.text.pastes import LONG_PASTE
from compactaudit.text.sentences import Cut

_LEAST_CHANCE = 0.1
_KNOWN_CHANCE = 0.4
"""Words below this are only candidates: the brief may have them, and no headline does."""
_LIKELY_RULE = 0.2
_OTHER_KINDS = (Kind.FACT, Kind.DECISION, Kind.REJECTED, Kind.OPEN)
_TAUGHT_SCRIPTS = ("\u2e80", "\ud7ff")
"""Besides English, the models know Chinese, Japanese and Korean."""
_LONGEST_TYPED = 8000
"""A longer message is seldom typed, so its words are only candidates."""
_UNANSWERED_CHANCE = 0.9
_WEIGHTY_PROPOSAL = 3.0


def binding_measures(text: str, message_length: int) -> tuple[float, ...]:
    """What the model of the user's words sees besides the words."""
    told = sum(weighted(meanings_of(text)).values())
    is_whole_message = message_length <= len(text)
    return log(1 + told), told < 1, text.endswith(("?", "？")), is_whole_message, log(max(message_length, 200)) / 3


@lru_cache(maxsize=1 << 13)
def weigh_typed(text: str, message_length: int = 0) -> tuple[float, Kind]:
    """The chance that a typed sentence still binds or informs, and its likeliest kind."""
    words, measures = words_in(text), binding_measures(text, message_length)
    chance, as_rule = models().binds.chance(measures, words), models().rule.chance(measures, words)
    is_question = text.endswith(("?", "？"))
    if is_foreign(text):
        # Where the model cannot tell, whatever is short enough to have been typed, and is no question, may be a rule.
        is_taught = any(_TAUGHT_SCRIPTS[0] <= character <= _TAUGHT_SCRIPTS[1] for character in text)
        if not (is_taught or is_question or message_length >= LONG_PASTE):
            return max(chance, _KNOWN_CHANCE), Kind.RULE
        chance = max(chance, _LEAST_CHANCE)
    as_other, other = max((chance * models().kinds[kind].chance(words=words), kind) for kind in _OTHER_KINDS)
    if as_rule < _LIKELY_RULE * (1 + is_question):
        return chance, other
    return max(chance, _KNOWN_CHANCE), Kind.RULE if as_rule >= as_other else other


def may_bind(text: str) -> bool:
    """Whether a typed sentence could be a known statement by itself."""
    return weigh_typed(text, len(text) + 1)[0] >= _KNOWN_CHANCE


def find_typed(dialogue: Dialogue, messages: Iterable[int], unanswered_from: int | None = None) -> Iterator[Statement]:
    """The statements in these messages of the user's.

    From the line `unanswered_from` on, any request is open work. With none, the messages are of earlier stretches.
    """
    for message in messages:
        block = dialogue.messages[message]
        if block.command != "!":
            is_unanswered = unanswered_from is not None and block.line >= unanswered_from
            yield from _in_message(dialogue, message, is_unanswered, is_earlier=unanswered_from is None)


def _in_message(dialogue: Dialogue, message: int, is_unanswered: bool, is_earlier: bool) -> Iterator[Statement]:
    block, answered = dialogue.messages[message], dialogue.answers(message)
    is_pick = block.channel is Channel.CHOICE or bool(dialogue.picked(message))
    length, by_number = dialogue.own_length(message), dialogue.asked_by_number(message)
    for index, cut in enumerate(dialogue.cuts(message)):
        answers = answered if index == 0 or block.question else as_asked(by_number.get(cut, ()))
        chance, kind = weigh_typed(cut.text, length)
        is_pending = is_unanswered and not (block.question or is_pick) and _is_request(cut.text, chance, kind)
        if block.command == "#":
            chance, kind = 1.0, Kind.RULE
        elif is_pending:
            chance, kind = _UNANSWERED_CHANCE, Kind.OPEN
        elif answers and (as_answer := _weigh_answer(block, cut, answers, is_pick, chance)):
            chance, kind = as_answer
        elif chance < _LEAST_CHANCE or _is_aside(block, cut, kind):
            continue
        elif kind is Kind.OPEN and (is_earlier or dialogue.is_reported_done(message, cut.text)):
            # A request from an earlier stretch has most likely been met.
            continue
        if chance >= _LEAST_CHANCE:
            calling_off = dialogue.calling_off(message, cut.text)
            is_called_off = calling_off and cues.CALLS_OFF.search(calling_off.cut.text.lower())
            yield Statement(
                kind=kind,
                text=cut.text,
                speaker=Speaker.USER,
                lines=(block.line,),
                weight=chance,
                answers=answers,
                superseded_by=dialogue.messages[calling_off.message].line if calling_off and is_called_off else None,
                reply=dialogue.reply(message, calling_off),
                basis=Basis.RECORD if chance >= _KNOWN_CHANCE and length < _LONGEST_TYPED else Basis.CANDIDATE,
                is_pending=is_pending,
            )


def _is_request(text: str, chance: float, kind: Kind) -> bool:
    is_standing = kind in (Kind.RULE, Kind.FACT, Kind.REJECTED) and chance >= _KNOWN_CHANCE
    return not is_standing and len(meanings_of(text)) > 1


def _is_aside(block: Block, cut: Cut, kind: Kind) -> bool:
    n_terms = len(meanings_of(cut.text))
    is_one_word = n_terms == 1 and cut.text == block.text and kind is not Kind.RULE
    is_lead_in = n_terms < 3 and cut.text.endswith(":")
    is_empty = n_terms == 0 and not (kind is Kind.RULE and cues.NEGATION.match(cut.text.lower()))
    # A link by itself is a name, and is followed as one.
    is_link = cut.text.startswith(("http://", "https://")) and " " not in cut.text
    return is_empty or is_one_word or is_lead_in or is_link or cut.shape is Shape.HEADING


def _weigh_answer(block: Block, cut: Cut, answers: str, is_pick: bool, chance: float) -> tuple[float, Kind] | None:
    """The chance and kind of words that settle something, unless they say enough to be weighed by themselves."""
    is_bare = len(meanings_of(cut.text)) < 3
    if not is_bare and block.channel is not Channel.CHOICE and (chance >= _KNOWN_CHANCE or not block.question):
        return None
    is_asked = "?" in answers or "？" in answers
    if block.failed or (is_asked and is_bare and cues.NEGATION.match(cut.text.lower())):
        return _KNOWN_CHANCE, Kind.REJECTED
    if is_pick or block.question:
        return _KNOWN_CHANCE, Kind.DECISION
    # A bare "yes" matters as much as the proposal that it settles.
    is_weighty = sum(weighted(meanings_of(answers)).values()) >= _WEIGHTY_PROPOSAL
    return (max(chance, _LEAST_CHANCE), Kind.DECISION) if is_asked and is_weighty else None
