"""Messages typed mid-turn, which older releases record only as operations on a queue."""

from compactaudit.model import Speaker
from compactaudit.transcript.records import Record


class Queue:
    """Keeps a queued message's text only while no record of the conversation repeats it and it is not withdrawn."""

    def __init__(self) -> None:
        self._waiting: list[Record] = []
        self._unmatched: list[Record] = []

    def apply(self, operation: object, record: Record) -> Record | None:
        """Take in a queue operation. Returns the message that it queues or hands to the model, if any."""
        if operation == "enqueue":
            record.blocks[:] = [block for block in record.blocks if block.speaker is Speaker.USER]
            self._waiting.append(record)
            self._unmatched = [*self._unmatched[-50:], record]
            return record
        if operation == "popAll":
            for waiting in self._waiting:
                waiting.blocks.clear()
            self._waiting.clear()
        elif self._waiting:
            return self._waiting.pop(0)
        return None

    def match(self, record: Record) -> None:
        """Drop the queued copy of whatever a record of the conversation says."""
        typed = [block.text for block in record.blocks if block.speaker is Speaker.USER]
        for queued in self._unmatched if typed else ():
            if queued.blocks and any(f"\n{queued.blocks[0].text}\n" in f"\n{text}\n" for text in typed):
                queued.blocks.clear()
