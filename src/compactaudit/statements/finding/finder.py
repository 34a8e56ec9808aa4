"""Gathers every kind of statement, once each."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from compactaudit.conversation.types import Block, Task
from compactaudit.model import Basis, Kind, Speaker
from compactaudit.statements.finding.candidates import find_candidates
from compactaudit.statements.finding.dialogue import Dialogue
from compactaudit.statements.finding.errors import find_errors
from compactaudit.statements.finding.typed import find_typed
from compactaudit.statements.finding.types import Statement
from compactaudit.statements.matching import Passages
from compactaudit.text.masking import clean
from compactaudit.text.pastes import LONG_PASTE, pasted_spans
from compactaudit.text.plain import one_line
from compactaudit.text.sentences import LONGEST

BRIEF_LENGTH = 6000
"""The characters of a brief by default."""
LISTED_LENGTH = 2000
"""The characters of the candidates that an audit lists. Each has to be looked up, and few past these are losses."""

_OPENING_LENGTH = 160
_PASTE_WEIGHT = 0.25
_TASK_WEIGHT = 0.6


def find_statements(
    blocks: Sequence[Block], tasks: Sequence[Task], after: Passages | None = None, n_characters: int = BRIEF_LENGTH
) -> list[Statement]:
    """The statements of a conversation whose prose is masked, in order.

    The candidates are those that `after` most likely lacks, up to `n_characters` of them.
    """
    dialogue = Dialogue(blocks)
    last_reply = max((block.line for block in blocks if block.speaker is Speaker.ASSISTANT), default=0)
    return merged(
        [
            *find_typed(dialogue, dialogue.typed, unanswered_from=last_reply + 1),
            *find_candidates(dialogue, range(len(dialogue.messages)), after or Passages(""), n_characters),
            *find_errors(blocks),
            *_pastes(dialogue),
            *_to_dos(tasks),
        ]
    )


def merged(statements: Iterable[Statement]) -> list[Statement]:
    """One statement for each text, in order. It is as the user or the record has it, and as it was said last."""
    groups = defaultdict(list)
    for statement in statements:
        groups[statement.sentence.canonical].append(statement)
    return sorted(map(_one_for_all, groups.values()), key=lambda each: each.lines[0])


def _one_for_all(group: list[Statement]) -> Statement:
    chosen = max(group, key=lambda each: (each.speaker is Speaker.USER, each.basis is Basis.RECORD, each.lines))
    return chosen._replace(
        lines=tuple(sorted({line for each in group for line in each.lines})),
        line=min(each.line or each.lines[0] for each in group if each.speaker is chosen.speaker),
    )


def _to_dos(tasks: Sequence[Task]) -> Iterator[Statement]:
    for task in tasks:
        if text := one_line(clean(task.text), LONGEST):
            yield Statement(Kind.OPEN, text, Speaker.ASSISTANT, (task.line,), _TASK_WEIGHT, is_pending=True)


def _pastes(dialogue: Dialogue) -> Iterator[Statement]:
    for block in (dialogue.messages[number] for number in dialogue.typed):
        for start, end in pasted_spans(block.text) if len(block.text) >= LONG_PASTE else ():
            paste = block.text[start:end]
            body = paste.partition("\n")[2] if paste.startswith(("```", '"""', "~~~")) else paste
            opening = body.strip()[:_OPENING_LENGTH]
            whole_words = opening.rpartition(" ")[0]
            text = (whole_words if len(whole_words) > _OPENING_LENGTH / 2 else opening).strip()
            if text and len(paste) >= LONG_PASTE:
                yield Statement(Kind.PASTE, text, block.speaker, (block.line,), _PASTE_WEIGHT)
