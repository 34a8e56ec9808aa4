"""Picks the rules, decisions and rejected options from a conversation's sentences."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import sqrt
from operator import attrgetter
from typing import NamedTuple

from compactaudit.conversation.types import Block, Channel
from compactaudit.model import Kind, Speaker
from compactaudit.statements.finding.features import Described
from compactaudit.statements.finding.lists import listed
from compactaudit.statements.finding.replies import chosen_kind, option_meant, reply_to
from compactaudit.statements.finding.scorer import Scorer
from compactaudit.statements.finding.types import MAX_LENGTH, Message, Shape, Statement
from compactaudit.statements.matching.terms import terms_of

USER_THRESHOLD = 0.3
_QUESTION_THRESHOLD = 0.65
ASSISTANT_THRESHOLD = 0.26
_QUESTION_TOOL = "AskUserQuestion"
_ANSWERS = {"use": Kind.DECISION, "no": Kind.REJECTED}
_POINTING = frozenset({"that", "thats"})
_LEAD_IN = 0.7
_OPENING = 4
_ANSWERED_WEIGHT = 0.7
_PASSED_OVER_WEIGHT = 0.45


class _Pick(NamedTuple):
    kind: Kind
    start: int
    end: int
    weight: float
    answers: str | None = None


def find_choices(messages: Sequence[Message], sentences: Sequence[Described], scorer: Scorer) -> list[Statement]:
    """The statements of the user and the assistant that carry a verdict, in order."""
    found: list[Statement] = []
    asked, asked_chances = None, []
    for index, group in groupby(sentences, attrgetter("message")):
        message, own = messages[index], list(group)
        block = message.block
        chances = [scorer.chance("statement", sentence) for sentence in own]
        picks = [_judge(sentence, chance, scorer) for sentence, chance in zip(own, chances, strict=True)]
        if block.question:
            picks = _with_answer(block, own, picks)
        elif block.call and block.call.tool == _QUESTION_TOOL and block.speaker is Speaker.ASSISTANT:
            # Its options are only offers. The answer comes as a block of its own.
            picks = []
        elif block.speaker is Speaker.USER and asked:
            for text in _add_reply(asked, asked_chances, own, picks):
                _add_passed_over(found, text, asked.block.line)
        for pick in _joined(block.text, own, picks):
            text = block.text[pick.start : pick.end]
            answers = pick.answers or option_meant(message if block.speaker is Speaker.ASSISTANT else asked, text)
            found.append(Statement(pick.kind, text, block.speaker, (block.line,), round(pick.weight, 3), answers))
        asked, asked_chances = (message, chances) if block.speaker is Speaker.ASSISTANT else (None, [])
    return found


def _add_passed_over(found: list[Statement], option: str, line: int) -> None:
    """An option that the user did not pick takes the place of whatever was found inside it."""
    own = []
    while found and found[-1].lines[0] == line:
        own.append(found.pop())
    found += [each for each in reversed(own) if each.text not in option]
    found.append(Statement(Kind.REJECTED, option, Speaker.ASSISTANT, (line,), _PASSED_OVER_WEIGHT))


def _span(sentence: Described) -> tuple[int, int]:
    return sentence.unit.start, sentence.unit.start + len(sentence.unit.text)


def _judge(sentence: Described, chance: float, scorer: Scorer) -> _Pick | None:
    is_lead_in = sentence.by_user and sentence.tokens[-1] == ":"
    plain = None if is_lead_in else sentence.plain or listed(sentence.unit, sentence.by_user)
    if not (plain.kind if plain else _is_likely(sentence, chance)):
        return None
    # A sentence that names nothing, such as "this is fine", tells a reader little and cannot be looked for.
    substance = len(set(terms_of(sentence.unit.text)))
    if substance < (1 if plain else 2):
        return None
    weight = 0.85 * sqrt(scorer.chance("worth", sentence)) * min(1, (substance + 1) / 5)
    if sentence.tokens[-1] == ":":
        weight *= _LEAD_IN
    if plain and plain.kind:
        least = scorer.least_weight(plain, sentence) if sentence.plain else plain.weight
        if substance < 3 and not _POINTING.isdisjoint(sentence.tokens):
            # "That would be overkill" does not say what would be.
            least /= 2
        return _Pick(_kind(sentence, plain.kind), *_span(sentence), least + (1 - least) * weight * 0.8)
    return _Pick(scorer.kind(sentence), *_span(sentence), weight)


def _kind(sentence: Described, kind: Kind) -> Kind:
    """In answer to a question, a short "use this" or "no that" settles the question and is no standing rule."""
    is_answer = "=was asked" in sentence.features and sentence.features.isdisjoint(("@absolute", "@standing"))
    return _ANSWERS.get(sentence.tokens[1], kind) if is_answer and len(sentence.tokens) < 6 else kind


def _is_likely(sentence: Described, chance: float) -> bool:
    """A question settles nothing, unless it is the user's way of proposing something."""
    if sentence.tokens[-1] == "?":
        return sentence.by_user and chance >= _QUESTION_THRESHOLD
    return chance >= (USER_THRESHOLD if sentence.by_user else ASSISTANT_THRESHOLD)


def _with_answer(block: Block, own: list[Described], picks: list[_Pick | None]) -> list[_Pick | None]:
    """Whatever is picked or typed in the question tool is a choice, unless it is a question in return."""
    question = (block.question or "")[:MAX_LENGTH]
    if block.channel is Channel.CHOICE:
        answer = _Pick(chosen_kind(block.text), 0, min(len(block.text), MAX_LENGTH), _ANSWERED_WEIGHT, question)
        return [answer] + [None] * len(picks[1:])
    if own[0].tokens[-1] == "?":
        return picks
    first = picks[0] or _Pick(chosen_kind(block.text), *_span(own[0]), 0)
    return [first._replace(weight=max(first.weight, _ANSWERED_WEIGHT), answers=question), *picks[1:]]


def _add_reply(asked: Message, chances: list[float], own: list[Described], picks: list[_Pick | None]) -> Sequence[str]:
    """Give the first reply among a message's opening sentences its proposal. Returns the options that it leaves."""
    for number, sentence in enumerate(own[:_OPENING]):
        if reply := reply_to(asked, sentence.unit.text, chances if number < 2 else ()):
            pick = picks[number] or _Pick(reply.kind, *_span(sentence), 0)
            picks[number] = pick._replace(weight=max(pick.weight, reply.weight), answers=reply.answers)
            return reply.passed_over
    return ()


def _joined(text: str, own: list[Described], picks: list[_Pick | None]) -> Iterator[_Pick]:
    """The picks, each taking in the next sentence where the two make one statement."""
    taken = -1
    for number, pick in enumerate(picks):
        if not pick or number == taken:
            continue
        if number + 1 < len(own) and _continues(text, pick, own[number], own[number + 1], picks[number + 1]):
            taken, following = number + 1, picks[number + 1]
            pick = pick._replace(
                end=_span(own[taken])[1], weight=max(pick.weight, following.weight if following else 0)
            )
            if following and following.kind is Kind.REJECTED:
                pick = pick._replace(kind=Kind.REJECTED)
        yield pick


def _continues(text: str, pick: _Pick, first: Described, second: Described, following: _Pick | None) -> bool:
    """Whether the second sentence is more of the same choice. Each rule stays apart, as each may be lost apart."""
    if _span(second)[1] - pick.start > MAX_LENGTH or pick.kind is Kind.RULE or first.unit.shape is Shape.HEADING:
        return False
    if first.tokens[-2:] in (["because", ":"], ["since", ":"], ["is", ":"]):
        return len(text[pick.end : second.unit.start].strip()) < 4
    return bool(following and not second.unit.opens_line and not first.by_user)
