"""Reads a transcript once, holding no more than two segments of it at a time."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from compactaudit.agents.claude_code import forks, summaries
from compactaudit.agents.claude_code.boundaries import Marker, is_boundary, is_summary
from compactaudit.agents.claude_code.heading import Heading
from compactaudit.agents.claude_code.queued import Queue
from compactaudit.agents.claude_code.records import Record, RecordReader, linked_record
from compactaudit.agents.claude_code.releases import records_attachments
from compactaudit.agents.claude_code.segments import Segment, State
from compactaudit.agents.claude_code.sides import build_sides
from compactaudit.agents.claude_code.skimming import skimmed
from compactaudit.agents.claude_code.tools import Tools
from compactaudit.agents.common.files import damage_warnings
from compactaudit.agents.lines import Lines
from compactaudit.agents.prefix import Prefix
from compactaudit.agents.unknown import listed, skipped_warnings, unknown_format
from compactaudit.agents.values import Json, as_text, compaction_key
from compactaudit.conversation.types import BeforeAfter, Block
from compactaudit.errors import TranscriptError
from compactaudit.model import Compaction, Session, Speaker
from compactaudit.text.masking import clean
from compactaudit.text.times import parse_time

_NODE_TYPES = ("user", "assistant", "system", "attachment")
_COZEMPIC_STUB = re.compile(r"\[[^\[\]]*cozempic")
_MOST_ANCESTORS = 50


class ClaudeCodeTranscript:
    """One pass over a transcript. `session`, `activity` and `warnings` are complete once `sides` is exhausted."""

    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self._tools = Tools()
        self.activity = self._tools.activity
        self._heading = Heading(lines.path)
        self._reader = RecordReader(self._tools)
        self._queue = Queue()
        self._seen: set[str] = set()
        self._compactions: list[Compaction] = []
        self._segment = Segment()
        self._said: list[Block] = []
        self._ancestors: list[Path] = []
        """The sessions that this one was forked from, its parent first."""
        self._last_line = 0
        self._last_timestamp = ""
        self._first_message = ""
        self._version: object = None
        self._records_attachments = False
        self._pruned_in_place = False

    @property
    def session(self) -> Session:
        """The file and its compactions."""
        return self._heading.session(self._compactions)

    @property
    def warnings(self) -> list[str]:
        """What is wrong with the file as a whole."""
        found = damage_warnings(self._lines) + skipped_warnings(self._reader.unknown)
        if self._pruned_in_place:
            found.append(
                "cozempic has pruned this file in place, so the audit misses what it removed. "
                f"Audit its backup, {self._lines.path.stem}.<time>.jsonl.bak, to compare."
            )
        if self._ancestors:
            found.append(
                f"This session is a fork. What came before its first compaction was read from "
                f"{clean(self._ancestors[0].name)}, and has that file's line numbers."
            )
        return found

    def sides(self, which: int | str = "all") -> Iterator[BeforeAfter]:
        """The two sides of the compaction with this number, of the `last` one, or of `all` in turn."""
        if self._lines.path.name.startswith("agent-acompact-"):
            raise TranscriptError(f"{self._lines.path} is the summariser's own exchange. Pass its session instead.")
        earlier = None
        for later in self._segments():
            if earlier and later.opener:
                later.find_copies(earlier)
                self._said += earlier.spoken()
                later.said_before = Prefix(self._said)
            if earlier and later.opener and not later.is_inherited:
                compaction = later.opener.compaction(len(self._compactions) + 1)
                if which in ("all", compaction.number) or (which == "last" and not later.closer):
                    sides = build_sides(compaction, earlier, later)
                    compaction = sides.compaction
                    yield sides
                self._compactions.append(compaction)
            earlier = later

    def live(self) -> BeforeAfter:
        """The conversation since the last compaction, as if it were compacted now. Exhaust `sides` first."""
        key = compaction_key(f"uncompacted\n{self._first_message}\n{len(self._compactions)}")
        time = parse_time(self._last_timestamp)
        compaction = Compaction(len(self._compactions) + 1, self._last_line + 1, time, None, key)
        return build_sides(compaction, self._segment, Segment())

    def bare_summary(self, text: str) -> str:
        """A summary without the harness's opening and closing words."""
        return summaries.bare_summary(text)

    def _segments(self) -> Iterator[Segment]:
        yield from self._closed_segments(self._own_records(), self._lines.path)
        if not self._first_message and not self._segment.opener:
            raise TranscriptError(
                f"{self._lines.path} is not a session of Claude Code, Codex, OpenCode or pi: it holds no messages "
                "in a format that compactaudit knows. Run `compactaudit list` to find one."
            )
        if self._reader.unknown and not self._reader.has_read_prompt:
            raise unknown_format(self._lines.path, self.session.agent, listed(self._reader.unknown))
        self._segment.end = self._state()
        yield self._segment

    def _own_records(self) -> Iterator[tuple[int, Json]]:
        heading = self._heading
        for line, raw in skimmed(self._lines) if self._lines.prose_only else self._lines:
            self._last_line = line
            was_subagent = heading.is_subagent
            heading.read(raw)
            if was_subagent and not heading.is_subagent:
                self._segment.records.clear()
            yield line, raw

    def _closed_segments(self, records: Iterable[tuple[int, Json]], path: Path) -> Iterator[Segment]:
        for line, raw in records:
            kind = raw.get("type")
            if kind == "queue-operation":
                self._queue_operation(line, raw)
            elif kind == "progress":
                self._add_link(line, raw)
            elif kind not in _NODE_TYPES:
                if "parentUuid" in raw and "message" in raw:
                    self._reader.unknown.add(f"{as_text(kind) or 'nameless'} record")
            elif record := self._node(line, raw):
                if kind in ("user", "system") and (is_boundary(raw) or is_summary(raw)):
                    yield from self._compaction_record(record, raw, path)
                else:
                    self._add(record, raw)

    def _compaction_record(self, record: Record, raw: Json, path: Path) -> Iterator[Segment]:
        """Take in a boundary or a summary. The first of a pair closes a segment."""
        opener = self._segment.opener
        if not opener and not self._first_message:
            yield from self._inherit(record.line, raw, path)
        if is_boundary(raw) or not (opener and opener.awaits(raw)):
            opener = Marker.opened_by(record.line, raw, self._last_timestamp)
            yield self._close(opener)
        self._note_time(record, raw)
        opener.read(raw)
        if is_summary(raw):
            self._segment.summary = record

    def _inherit(self, line: int, opening: Json, fork: Path) -> Iterator[Segment]:
        """Read the history of a file that starts at a compaction, if another file has it."""
        if self._lines.prose_only or opening.get("isSidechain") or len(self._ancestors) >= _MOST_ANCESTORS:
            return
        parent = forks.find_parent(fork, opening, self._ancestors)
        if not parent:
            return
        self._ancestors.append(parent)
        reader, tools = self._reader, self._tools
        outer = reader.inherited, tools.fixed_line
        # The activity is ordered by this file's lines, so all that the parent did counts as done at the boundary.
        reader.inherited, tools.fixed_line = True, tools.fixed_line or line
        self._segment.records.clear()
        yield from self._closed_segments(forks.history(parent, opening), parent)
        reader.inherited, tools.fixed_line = outer
        # Which edits each commit held can no longer be told, so that is left to git.
        self.activity.commits.clear()

    def _queue_operation(self, line: int, raw: Json) -> None:
        record = self._reader.read(line, raw)
        # A release that records attachments gives each message that it delivers a record of its own.
        if not self._records_attachments:
            self._segment.records += self._queue.apply(raw.get("operation"), record)

    def _node(self, line: int, raw: Json) -> Record | None:
        """The record, unless it repeats an earlier one or belongs to a subagent of this conversation."""
        if not self._is_new(raw):
            return None
        if raw.get("version", self._version) != self._version:
            self._change_release(raw["version"])
        self.activity.visit(self._tools.fixed_line or line, as_text(raw.get("cwd")))
        record = self._reader.read(line, raw)
        return record if self._heading.is_main(raw) else None

    def _is_new(self, raw: Json) -> bool:
        """Whether a record is read for the first time. A second compaction can write the history out again."""
        uuid = as_text(raw.get("uuid"))
        if uuid in self._seen:
            return False
        if uuid:
            self._seen.add(uuid)
        return True

    def _change_release(self, version: object) -> None:
        self._records_attachments = records_attachments(as_text(version))
        if self._records_attachments and self._version is None:
            # These queue operations came before any record had named the release.
            self._segment.records = [record for record in self._segment.records if record.type != "queue-operation"]
            self._queue = Queue()
        self._version = version

    def _add_link(self, line: int, raw: Json) -> None:
        """Add a record that says nothing, though a message may name it as its parent."""
        if self._is_new(raw) and self._heading.is_main(raw):
            self._segment.records.append(linked_record(line, raw))
            self._last_timestamp = as_text(raw.get("timestamp")) or self._last_timestamp

    def _add(self, record: Record, raw: Json) -> None:
        segment, opener = self._segment, self._segment.opener
        self._note_time(record, raw)
        if record.type in ("user", "attachment"):
            self._queue.match(record)
            self._pruned_in_place = self._pruned_in_place or any(map(_is_cozempic_stub, record.blocks))
        if record.cleared_ids:
            segment.cleared.update(record.cleared_ids)
        if opener and opener.is_open:
            opener.read(raw)
        if opener and record.uuid in opener.preserved_uuids:
            # A fork's file has them after the boundary.
            segment.preserved.append(record)
        else:
            segment.records.append(record)

    def _note_time(self, record: Record, raw: Json) -> None:
        """Note when a record was written, and on which branch."""
        activity = self.activity
        self._last_timestamp = as_text(raw.get("timestamp")) or self._last_timestamp
        activity.started = activity.started or parse_time(self._last_timestamp)
        if record.is_message:
            self._first_message = self._first_message or f"{record.uuid} {self._last_timestamp}"
            activity.on_branch(self._tools.fixed_line or record.line, as_text(raw.get("gitBranch")))

    def _close(self, marker: Marker) -> Segment:
        closed = self._segment
        closed.closer, closed.end = marker, self._state()
        self._segment = Segment(marker, preserved=closed.kept_by(marker), is_inherited=self._reader.inherited)
        self._segment.cleared = closed.cleared & {
            call for record in self._segment.preserved for call in record.call_ids
        }
        self._segment.records += self._queue.carry_over(marker.line)
        return closed

    def _state(self) -> State:
        activity, tools = self.activity, self._tools
        return State(
            tasks=tuple(activity.tasks.values()),
            jobs=tuple(tools.jobs.running.values()),
            worktrees=tools.worktrees.copy(),
            launched=next(iter(activity.cwds), ""),
            cwd=activity.cwd,
            records_attachments=self._records_attachments,
        )


def _is_cozempic_stub(block: Block) -> bool:
    return len(block.text) < 400 and block.speaker is not Speaker.USER and bool(_COZEMPIC_STUB.search(block.text))
