"""Reads a transcript once, holding no more than two segments of it at a time."""

import re
from collections.abc import Iterator

from compactaudit.agents.claude_code.boundaries import Marker, is_boundary, is_summary
from compactaudit.agents.claude_code.heading import Heading
from compactaudit.agents.claude_code.notes import LaunchFiles
from compactaudit.agents.claude_code.queued import Queue
from compactaudit.agents.claude_code.records import NUMBERED_LINE, Record, RecordReader
from compactaudit.agents.claude_code.segments import Segment, build_sides
from compactaudit.agents.claude_code.speakers import without_frame
from compactaudit.agents.lines import Lines
from compactaudit.agents.prefix import Prefix
from compactaudit.agents.values import Json, as_dict, as_list, as_text, compaction_key
from compactaudit.conversation.activity import Activity
from compactaudit.conversation.types import BeforeAfter, Block
from compactaudit.errors import TranscriptError
from compactaudit.model import Compaction, Session, Speaker
from compactaudit.text.times import parse_time

_NODE_TYPES = ("user", "assistant", "system", "attachment", "progress")
_COZEMPIC_STUB = re.compile(r"\[[^\[\]]*cozempic")


class ClaudeCodeTranscript:
    """One pass over a transcript. `session`, `activity` and `warnings` are complete once `sides` is exhausted."""

    def __init__(self, lines: Lines) -> None:
        self.activity = Activity(NUMBERED_LINE)
        self._lines = lines
        self._heading = Heading(lines.path)
        self._reader = RecordReader(self.activity)
        self._queue = Queue()
        self._seen: set[str] = set()
        self._compactions: list[Compaction] = []
        self._segment = Segment()
        self._said: list[Block] = []
        self._last_line = 0
        self._last_timestamp = ""
        self._first_message = ""
        self._pruned_in_place = False

    @property
    def session(self) -> Session:
        """The file and its compactions."""
        return self._heading.session(self._compactions)

    @property
    def warnings(self) -> list[str]:
        """What is wrong with the file as a whole."""
        found = []
        if damaged := self._lines.damaged:
            listed = ", ".join(map(str, damaged[:8])) + (", …" if damaged[8:] else "")
            found.append(f"Skipped what could not be read on {len(damaged)} damaged line(s): {listed}.")
        if self._pruned_in_place:
            found.append(
                "cozempic has pruned this file in place, so the audit misses what it removed. "
                f"Audit its backup, {self._lines.path.stem}.<time>.jsonl.bak, to compare."
            )
        return found

    def sides(self, which: int | str = "all") -> Iterator[BeforeAfter]:
        """The two sides of the compaction with this number, of the `last` one, or of `all` in turn."""
        earlier = None
        for later in self._segments():
            if earlier and later.opener:
                later.find_copies(earlier)
                self._said += earlier.spoken()
                later.said_before = Prefix(self._said)
                compaction = later.opener.compaction(len(self._compactions) + 1)
                if which in ("all", compaction.number) or (which == "last" and not later.closer):
                    sides = self._sides(compaction, earlier, later)
                    compaction = sides.compaction
                    yield sides
                self._compactions.append(compaction)
            earlier = later

    def live(self) -> BeforeAfter:
        """The conversation since the last compaction, as if it were compacted now. Exhaust `sides` first."""
        key = compaction_key(f"uncompacted\n{self._first_message}\n{len(self._compactions)}")
        time = parse_time(self._last_timestamp)
        compaction = Compaction(len(self._compactions) + 1, self._last_line + 1, time, None, key)
        return self._sides(compaction, self._segment, Segment())

    def _sides(self, compaction: Compaction, earlier: Segment, later: Segment) -> BeforeAfter:
        sides = build_sides(compaction, earlier, later)
        return sides._replace(is_reloaded=LaunchFiles(self._heading.project))

    def bare_summary(self, text: str) -> str:
        """A summary without the harness's opening and closing words."""
        return without_frame(text)

    def _segments(self) -> Iterator[Segment]:
        for position, (line, raw) in enumerate(self._lines):
            kind = raw.get("type")
            self._last_line = line
            was_subagent = self._heading.is_subagent
            self._heading.read(raw)
            if was_subagent and not self._heading.is_subagent:
                self._segment.records.clear()
            if kind == "queue-operation":
                self._segment.records += self._queue.apply(raw.get("operation"), self._reader.read(line, raw))
            elif kind in _NODE_TYPES and (record := self._node(line, raw)):
                opener = self._segment.opener
                if is_boundary(raw) or (is_summary(raw) and not (opener and opener.awaits(raw, position))):
                    yield self._close(Marker.opened_by(line, position, raw, self._last_timestamp))
                self._add(record, raw)
        self._heading.check_is_claude_code()
        if not self._first_message and not self._segment.opener:
            raise TranscriptError(
                f"{self._lines.path} is not a Claude Code transcript: it holds no messages. "
                "Run `compactaudit list` to find one."
            )
        self._segment.tasks = tuple(self.activity.tasks.values())
        yield self._segment

    def _node(self, line: int, raw: Json) -> Record | None:
        """The record, unless it repeats an earlier one or belongs to a subagent of this conversation."""
        if uuid := as_text(raw.get("uuid")):
            if uuid in self._seen:
                return None
            self._seen.add(uuid)
        self.activity.visit(line, as_text(raw.get("cwd")))
        record = self._reader.read(line, raw)
        return record if self._heading.is_main(raw) else None

    def _add(self, record: Record, raw: Json) -> None:
        segment, activity = self._segment, self.activity
        self._last_timestamp = as_text(raw.get("timestamp")) or self._last_timestamp
        activity.started = activity.started or parse_time(self._last_timestamp)
        if record.is_message:
            self._first_message = self._first_message or f"{record.uuid} {self._last_timestamp}"
            activity.branches.add(as_text(raw.get("gitBranch")))
        if record.type in ("user", "attachment"):
            self._queue.match(record)
            self._pruned_in_place = self._pruned_in_place or any(map(_is_cozempic_stub, record.blocks))
        if segment.opener and is_summary(raw):
            segment.opener.summary, segment.summary = raw, record
        elif raw.get("subtype") == "microcompact_boundary":
            cleared = as_dict(raw.get("microcompactMetadata")).get("compactedToolIds")
            segment.cleared.update(map(as_text, as_list(cleared)))
            segment.records.append(record)
        elif not is_boundary(raw):
            segment.records.append(record)

    def _close(self, marker: Marker) -> Segment:
        closed = self._segment
        closed.closer, closed.tasks = marker, tuple(self.activity.tasks.values())
        self._segment = Segment(marker, preserved=closed.kept_by(marker), cleared=set(closed.cleared))
        self._segment.records += self._queue.carry_over(marker.line)
        return closed


def _is_cozempic_stub(block: Block) -> bool:
    return len(block.text) < 400 and block.speaker is not Speaker.USER and bool(_COZEMPIC_STUB.search(block.text))
