"""Messages typed mid-turn, which older releases record only as operations on a queue."""

import re
from collections import deque
from dataclasses import replace

from compactaudit.agents.claude_code.records import Record
from compactaudit.model import Speaker

_REMEMBERED = 50
_SLASH_COMMAND = re.compile(r"/[\w:-]+(?:\s|$)")


class Queue:
    """Keeps a queued message's text only while no record of the conversation repeats it and it is not withdrawn."""

    def __init__(self) -> None:
        self._waiting: deque[Record] = deque(maxlen=_REMEMBERED)
        self._recent: deque[Record] = deque(maxlen=_REMEMBERED)

    def apply(self, operation: object, record: Record) -> list[Record]:
        """Take in a queue operation. Returns the message that it queues, if any."""
        if operation == "enqueue":
            # A command waits for the end of the turn, and then has a record of its own.
            typed = [block for block in record.blocks if block.speaker is Speaker.USER]
            record.blocks = [block for block in typed if not _SLASH_COMMAND.match(block.text)]
            self._waiting.append(record)
            self._recent.append(record)
            return [record]
        if operation == "popAll":
            for waiting in self._waiting:
                waiting.blocks.clear()
            self._waiting.clear()
        elif self._waiting:
            self._waiting.popleft()
        return []

    def match(self, record: Record) -> None:
        """Drop the queued copy of whatever a record of the conversation says, whoever turns out to have said it."""
        if not self._recent:
            return
        said = "".join([f"\n{block.text}\n" for block in record.blocks if not block.call])
        repeated = [each for each in self._recent if each.blocks and f"\n{each.blocks[0].text}\n" in said]
        for queued in repeated:
            queued.blocks.clear()
        is_prompt = record.type == "user" and not record.call_ids
        if not repeated and is_prompt and any(block.speaker is Speaker.USER for block in record.blocks):
            # A fresh prompt shows that nothing waits, even if no operation said so.
            self._waiting.clear()

    def carry_over(self, line: int) -> list[Record]:
        """Move the waiting messages past the compaction at a line: the model gets them only afterwards."""
        moved = [replace(waiting, line=line) for waiting in self._waiting]
        for waiting in self._waiting:
            waiting.blocks = []
        self._waiting, self._recent = deque(moved, _REMEMBERED), deque(moved, _REMEMBERED)
        return moved
