"""The records between two compactions, and which of them were in the context."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from compactaudit.agents.claude_code.boundaries import Marker
from compactaudit.agents.claude_code.chain import Chain, live_chain
from compactaudit.agents.claude_code.jobs import Job
from compactaudit.agents.claude_code.records import Record
from compactaudit.agents.claude_code.speakers import is_pruned
from compactaudit.agents.values import as_text
from compactaudit.agents.worktrees import Worktrees
from compactaudit.conversation.types import Block, Channel, Task
from compactaudit.model import Speaker


@dataclass(frozen=True)
class State:
    """How things stood at the end of a segment."""

    tasks: tuple[Task, ...] = ()
    jobs: tuple[Job, ...] = ()
    worktrees: Worktrees = field(default_factory=Worktrees)
    launched: str = ""
    """The first working folder."""
    cwd: str = ""
    records_attachments: bool = False
    """Whether the release in use writes down what it attaches."""


@dataclass
class Segment:
    """The records from one compaction, or the start of the file, to the next, or its end."""

    opener: Marker | None = None
    closer: Marker | None = None
    records: list[Record] = field(default_factory=list)
    summary: Record | None = None
    preserved: list[Record] = field(default_factory=list)
    """The earlier records that the opening compaction kept."""
    copies: list[Record] = field(default_factory=list)
    """Its own records that repeat earlier ones, after a keep-or-drop compaction."""
    cleared: set[str] = field(default_factory=set)
    """The calls whose results had been cleared from the context by its end."""
    is_inherited: bool = False
    """It opens in the file of a session that this one was forked from."""
    end: State = field(default_factory=State)
    said_before: Sequence[Block] = ()
    """What was said in all the segments before it."""
    _chain: Chain | None = None

    @property
    def chain(self) -> Chain:
        """The segment's own records that were in the context at its end. Ask only once it is complete."""
        if self._chain is None:
            roots = {record.uuid for record in [*self.preserved, self.summary] if record}
            if self.opener:
                roots.add(as_text(self.opener.boundary.get("uuid")))
            self._chain = live_chain(self.records, self.closer.ends if self.closer else [], roots - {""})
        return self._chain

    def context(self) -> list[Record]:
        """Everything that the model had at the end of the segment."""
        kept = self.kept_by(self.closer) if self.closer else []
        own = {*self.chain.records, *self.preserved, *kept, *self.copies, *self.opening_attachments(), self.summary}
        return [record for record in self._in_order() if record in own]

    def spoken(self) -> list[Block]:
        """What the user and the assistant said in it, on the live branch."""
        said_earlier = {*self.preserved, *self.copies}
        own = [record for record in self.context() if record.blocks and record not in said_earlier]
        return [block for record in own for block in record.blocks if block.is_spoken]

    def _in_order(self) -> list[Record]:
        return [*([self.summary] if self.summary else []), *self.preserved, *self.records]

    def find_copies(self, earlier: "Segment") -> None:
        """After a boundary with no summary, find what a keep-or-drop plugin wrote again."""
        if not self.summary and not self.preserved:
            self.copies = _rewritten(self.records, earlier.context())

    def kept_by(self, marker: Marker) -> list[Record]:
        """The records of this segment that a boundary preserves."""
        head, tail = marker.preserved_segment
        if not marker.preserved_uuids and not tail:
            return []
        known = {record.uuid: record for record in self._in_order() if record.uuid}
        if marker.preserved_uuids:
            return [known[uuid] for uuid in marker.preserved_uuids if uuid in known]
        walked = []
        while record := known.pop(tail, None):
            walked.append(record)
            if tail == head:
                return walked[::-1]
            tail = record.parent or ""
        # The links broke before the head was reached, so line order stands in for them.
        if walked and head in known:
            return [record for record in self._in_order() if known[head].line <= record.line <= walked[0].line]
        return walked[::-1]

    def opening(self) -> list[Record]:
        """The records between the opening compaction and the next reply."""
        return list(takewhile(lambda record: record.type != "assistant", self.records)) if self.opener else []

    def opening_attachments(self) -> list[Record]:
        """What the opening compaction attached."""
        return [record for record in self.opening() if record.type == "attachment"]


def blocks_of(records: Iterable[Record]) -> tuple[Block, ...]:
    """All the blocks of some records."""
    return tuple([block for record in records for block in record.blocks])


def _rewritten(records: Sequence[Record], context: Sequence[Record]) -> list[Record]:
    """The copies of earlier records that a keep-or-drop plugin wrote after its boundary."""
    old = {record.message_id for record in context}
    old.update(b.call.id if b.call else b.text for b in blocks_of(context) if b.speaker is not Speaker.HARNESS)
    old.discard("")
    end = 0
    for index, record in enumerate(records):
        if record.message_id in old or any(
            (block.call.id if block.call else block.text) in old or is_pruned(block.text) for block in record.blocks
        ):
            end = index + 1
        elif record.type == "assistant" and record.blocks:
            break
    copies = [record for record in records[:end] if record.is_message]
    said = [block for block in blocks_of(copies) if block.speaker is not Speaker.HARNESS]
    if len(said) == 1 and said[0].speaker is Speaker.USER and len(said[0].text) < 20:
        # The summary's line is missing, and the user has said "continue" once more.
        return []
    for record in copies:
        # A plugin's own header arrives in the user's role, but nobody typed it.
        record.blocks[:] = [
            block._replace(speaker=Speaker.HARNESS, channel=Channel.HARNESS)
            if block.speaker is Speaker.USER and not any(block.text[:80] in text for text in old)
            else block
            for block in record.blocks
        ]
    return copies
