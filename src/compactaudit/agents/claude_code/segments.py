"""The records between two compactions, and the contexts rebuilt from them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from compactaudit.agents.claude_code.boundaries import Marker
from compactaudit.agents.claude_code.chain import Chain, live_chain
from compactaudit.agents.claude_code.records import Record
from compactaudit.agents.claude_code.speakers import is_pruned
from compactaudit.agents.values import as_text
from compactaudit.conversation.types import BeforeAfter, Block, Channel, Task
from compactaudit.model import Compaction, Size, Speaker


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
    """The ids of the tool results that microcompaction had removed by the end."""
    tasks: tuple[Task, ...] = ()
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
        copies = set(self.copies)
        return [block for block in _blocks([r for r in self.context_own() if r not in copies]) if block.is_spoken]

    def context_own(self) -> list[Record]:
        """The context without what an earlier segment gave it."""
        preserved = set(self.preserved)
        return [record for record in self.context() if record not in preserved]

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
            return [known[uuid] for uuid in dict.fromkeys(marker.preserved_uuids) if uuid in known]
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

    def opening_attachments(self) -> list[Record]:
        """The attachments between the opening compaction and the next reply."""
        found = []
        for record in self.records if self.opener else ():
            if record.type == "assistant":
                break
            if record.type == "attachment":
                found.append(record)
        return found


def build_sides(compaction: Compaction, earlier: Segment, later: Segment) -> BeforeAfter:
    """The two sides of the compaction that lies between two complete segments."""
    context = earlier.context()
    everything = _blocks(context)
    before = _without_cleared(everything, earlier.cleared)
    preserved = _without_cleared(_blocks(later.preserved), earlier.cleared) + _blocks(later.copies)
    attachments = tuple(b for b in _blocks(later.opening_attachments()) if b.channel is Channel.ATTACHMENT)
    summary = later.summary.blocks[0].text if later.summary and later.summary.blocks else ""
    resumed = later.copies[-1].line if later.copies else 0
    following = [record for record in later.chain.records if record.line > resumed]
    size = Size(
        messages=len({record.message_id or record for record in context if record.is_message}),
        characters=_characters(before),
        summary_characters=len(summary),
        after_characters=len(summary) + _characters(preserved) + _characters(attachments),
        cleared_results=len(everything) - len(before),
    )
    known = any(record.is_message for record in context)
    warnings = []
    if not known:
        warnings.append("This file starts at the compaction, so what came before is unknown. Audit the earlier file.")
    if earlier.chain.n_bridged:
        warnings.append(
            f"{earlier.chain.n_bridged} broken parent link(s) were bridged by line order, "
            "so the context before the compaction is approximate."
        )
    return BeforeAfter(
        compaction=compaction._replace(
            tokens_after=next((record.request_tokens for record in following if record.request_tokens), None),
            tokens_before=compaction.tokens_before
            or next((record.request_tokens for record in reversed(context) if record.request_tokens), None),
        ),
        before=before,
        summary=summary,
        summary_line=later.summary.line if later.summary else 0,
        preserved=preserved,
        attachments=attachments,
        following=_blocks(following),
        size=size if known else None,
        tasks=earlier.tasks,
        warnings=tuple(warnings),
        earlier=earlier.said_before,
        reloaded=tuple(each.text for record in later.opening_attachments() for each in record.instructions) or None,
    )


def _blocks(records: Sequence[Record]) -> tuple[Block, ...]:
    return tuple([block for record in records for block in record.blocks])


def _characters(blocks: Sequence[Block]) -> int:
    return sum([len(block.text) for block in blocks])


def _without_cleared(blocks: tuple[Block, ...], cleared: set[str]) -> tuple[Block, ...]:
    if not cleared:
        return blocks
    return tuple(b for b in blocks if not (b.channel is Channel.RESULT and b.call and b.call.id in cleared))


def _rewritten(records: Sequence[Record], context: Sequence[Record]) -> list[Record]:
    """The copies of earlier records that a keep-or-drop plugin wrote after its boundary."""
    old = {record.message_id for record in context}
    old.update(b.call.id if b.call else b.text for b in _blocks(context) if b.speaker is not Speaker.HARNESS)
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
    said = [block for block in _blocks(copies) if block.speaker is not Speaker.HARNESS]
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
