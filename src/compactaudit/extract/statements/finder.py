"""Gathers every kind of statement, once each."""

from collections.abc import Sequence

from compactaudit.extract.statements.plain import plain_kind
from compactaudit.extract.statements.types import Statement
from compactaudit.extract.statements.units import messages_of
from compactaudit.model import Kind, Speaker
from compactaudit.transcript.types import Block, Task


def find_statements(blocks: Sequence[Block], tasks: Sequence[Task]) -> list[Statement]:
    """The statements of a conversation, in order. Prose must already be masked."""
    found = {task.text: Statement(Kind.OPEN, task.text, Speaker.ASSISTANT, (task.line,), 0.3) for task in tasks}
    for block, units in messages_of(blocks):
        by_user = block.speaker is Speaker.USER
        for unit in units:
            if kind := plain_kind(unit.text, by_user):
                found.setdefault(
                    unit.text, Statement(kind, unit.text, block.speaker, (block.line,), 0.4 + 0.4 * by_user)
                )
    return list(found.values())
