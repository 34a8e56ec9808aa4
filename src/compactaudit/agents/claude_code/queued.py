"""Messages typed mid-turn, which older releases record only as operations on a queue."""

from collections import deque
from dataclasses import replace

from compactaudit.agents.claude_code.records import Record
from compactaudit.model import Speaker

_REMEMBERED = 50


class Queue:
    """Keeps a queued message's text only while no record of the conversation repeats it and it is not withdrawn."""

    def __init__(self) -> None:
        self._waiting: deque[Record] = deque(maxlen=_REMEMBERED)
        self._recent: deque[Record] = deque(maxlen=_REMEMBERED)

    def apply(self, operation: object, record: Record) -> list[Record]:
        """Take in a queue operation. Returns the message that it queues, if any."""
        if operation == "enqueue":
            record.blocks[:] = [block for block in record.blocks if block.speaker is Speaker.USER]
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
        """Drop the queued copy of whatever a record of the conversation says."""
        typed = [f"\n{block.text}\n" for block in record.blocks if block.speaker is Speaker.USER]
        if not typed:
            return
        repeated = [each for each in self._recent if each.blocks and f"\n{each.blocks[0].text}\n" in "".join(typed)]
        for queued in repeated:
            queued.blocks.clear()
        if not repeated and record.type == "user" and not any(block.call for block in record.blocks):
            # A fresh prompt shows that nothing waits, even if no operation said so.
            self._waiting.clear()

    def carry_over(self, line: int) -> list[Record]:
        """Move the waiting messages past the compaction at a line: the model gets them only afterwards."""
        moved = [replace(waiting, line=line) for waiting in self._waiting]
        for waiting in self._waiting:
            waiting.blocks = []
        self._waiting, self._recent = deque(moved, _REMEMBERED), deque(moved, _REMEMBERED)
        return moved
