"""Gathers every kind of statement, once each."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from compactaudit.conversation.types import Block, Task
from compactaudit.model import Kind, Speaker
from compactaudit.statements.finding.carried import find_carried
from compactaudit.statements.finding.choices import find_choices
from compactaudit.statements.finding.errors import find_errors
from compactaudit.statements.finding.features import describe
from compactaudit.statements.finding.reversals import mark_reversed
from compactaudit.statements.finding.scorer import Scorer
from compactaudit.statements.finding.types import Message, Statement
from compactaudit.statements.finding.unfinished import find_unfinished
from compactaudit.statements.finding.units import messages_of
from compactaudit.statements.matching.terms import terms_of
from compactaudit.text.pastes import split_pastes

_OPENING_LENGTH = 160
_PASTE_WEIGHT = 0.25
_ECHO = 0.55
"""What is left of the weight of a statement that repeats a weightier one."""
_MOST_COMPARED = 20


def find_statements(blocks: Sequence[Block], tasks: Sequence[Task], scorer: Scorer | None = None) -> list[Statement]:
    """The statements of a conversation, in order. Prose must already be masked."""
    messages, scorer = messages_of(blocks), scorer or Scorer.shipped()
    sentences = list(describe(messages))
    choices = [
        each
        for message in messages
        if message.block.speaker is Speaker.SUMMARY
        for each in find_carried(message, scorer)
    ]
    choices += find_choices(messages, sentences, scorer)
    choices = mark_reversed(sorted(choices, key=_first_line), messages, sentences)
    others = [*find_unfinished(messages, sentences, tasks), *find_errors(blocks), *_pastes(messages)]
    return sorted(_with_quieter_echoes(_merged([*others, *choices])), key=_first_line)


def _first_line(statement: Statement) -> int:
    return statement.lines[0]


def _pastes(messages: Sequence[Message]) -> Iterator[Statement]:
    for block, _ in messages:
        for part, pasted in split_pastes(block.text) if block.speaker is Speaker.USER else ():
            if pasted:
                body = part.partition("\n")[2] if part.startswith(("```", '"""', "~~~")) else part
                opening = body.strip()[:_OPENING_LENGTH]
                whole_words = opening.rpartition(" ")[0]
                text = (whole_words if len(whole_words) > _OPENING_LENGTH / 2 else opening).strip()
                if text:
                    yield Statement(Kind.PASTE, text, block.speaker, (block.line,), _PASTE_WEIGHT)


def _merged(statements: Iterable[Statement]) -> list[Statement]:
    """One statement for each text. It is as the weightiest has it, and superseded only if the last saying is."""
    groups = defaultdict(list)
    for statement in statements:
        groups[statement.text.casefold().rstrip(".!"), statement.answers].append(statement)
    return [
        max(group, key=lambda each: (each.speaker is Speaker.USER, each.kind is Kind.OPEN, each.weight))._replace(
            lines=tuple(sorted({line for each in group for line in each.lines})),
            superseded_by=max(group, key=_first_line).superseded_by,
        )
        for group in groups.values()
    ]


def _with_quieter_echoes(statements: list[Statement]) -> Iterator[Statement]:
    """Lighten what mostly repeats a weightier statement, so that one choice does not fill the top of a report."""
    said: dict[str, list[int]] = defaultdict(list)
    for number, statement in enumerate(sorted(statements, key=lambda each: (-each.weight, each.lines))):
        terms = set(terms_of(f"{statement.text} {statement.answers or ''}"))
        shared = Counter(other for term in terms for other in said[term][:_MOST_COMPARED])
        echoes = statement.kind is not Kind.RULE and max(shared.values(), default=0) >= max(2, 0.55 * len(terms))
        yield statement._replace(weight=round(statement.weight * _ECHO, 3)) if echoes else statement
        for term in terms if not statement.superseded_by else ():
            said[term].append(number)
