"""Follows the context of an OpenCode session. Its messages are counted from 1, in place of lines.

A compaction is two messages: the user's, with a `compaction` part that names the first message to keep, and the
assistant's reply, which is the summary.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from compactaudit.agents import voices
from compactaudit.agents.common.entries import Boundary, Entry, Heading, Reader
from compactaudit.agents.opencode.parts import NUMBERED_LINE, record_mentioned_files, tool_blocks
from compactaudit.agents.values import Json, as_count, as_dict, as_list, as_text
from compactaudit.conversation.types import Block, Channel
from compactaudit.model import Speaker

_BOOKKEEPING = frozenset(
    {"step-start", "step-finish", "snapshot", "patch", "agent", "retry", "subtask", "file", "compaction"}
)
_UNTITLED = ("New session - ", "Child session - ")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LATEST_MILLISECOND = 2**47


class OpenCodeReader(Reader):
    """Reads a session in the shape of an export: `{info, messages: [{info, parts}]}`."""

    def __init__(self, path: Path, document: Json) -> None:
        super().__init__(Heading(path, path.stem, "OpenCode", line_unit="message"), NUMBERED_LINE)
        self._info = info = as_dict(document.get("info"))
        if not isinstance(document.get("messages"), list):
            raise self.heading.unreadable("it has no list of messages")
        self._messages: list[object] = document["messages"]
        title = as_text(info.get("title"))
        self.heading.title = "" if title.startswith(_UNTITLED) else title
        self.heading.project = as_text(info.get("directory"))
        self.heading.version = as_text(info.get("version"))
        # Only other agents write to a subagent.
        self._user = voices.OUTPUT if info.get("parentID") else voices.TYPED
        self._context: list[Entry] = []
        self._lines: dict[str, int] = {}
        """Each message's number, by its id."""
        self._requests: dict[str, Json] = {}
        """Each `compaction` part, by the id of its message."""
        self._cleared_at: dict[tuple[int, str], int] = {}
        """When a tool's output was taken out of the context, by its message's number and its call's id."""

    def events(self) -> Iterator[Entry | Boundary]:
        """Every entry and compaction in order."""
        self.activity.visit(1, self.heading.project)
        for line, message in enumerate(map(as_dict, self._messages), 1):
            info, parts = as_dict(message.get("info")), [as_dict(part) for part in as_list(message.get("parts"))]
            created = as_count(as_dict(info.get("time")).get("created"))
            self._lines[as_text(info.get("id"))] = line
            self.recorder.move_to(line, _timestamp(created))
            self._visit(as_text(as_dict(info.get("path")).get("cwd")))
            if info.get("role") not in ("user", "assistant"):
                self.heading.unknown.add(f"{as_text(info.get('role') or message.get('type')) or 'nameless'} message")
            elif info["role"] == "user":
                yield self._add(self._from_user(info, parts))
            elif info.get("summary") is not True:
                entry = self._from_assistant(info, parts)
                # OpenCode sends the model a reply that the user cut off, and none that failed.
                is_sent = not info.get("error") or as_dict(info["error"]).get("name") == "MessageAbortedError"
                yield self._add(entry) if is_sent else entry
            elif _is_finished(info, parts):
                yield self._compact(info, parts, created)

    def context(self) -> Sequence[Entry]:
        """What the model had at the end, without the messages that the user has undone."""
        first_undone = as_text(as_dict(self._info.get("revert")).get("messageID"))
        undone = self._lines.get(first_undone) if first_undone else None
        return self._without_cleared([entry for entry in self._context if not undone or entry.line < undone], None)

    def _visit(self, cwd: str) -> None:
        self.heading.project = self.heading.project or cwd
        self.activity.visit(self.recorder.line, cwd)

    def _add(self, entry: Entry) -> Entry:
        self._context.append(entry)
        return entry

    def _from_user(self, info: Json, parts: list[Json]) -> Entry:
        entry = Entry(self.recorder.line, [], opens_turn=True)
        # OpenCode's own words in a message are reminders, or the text of the files that the user named with `@`.
        own_voice = voices.ATTACHED if any(part.get("type") == "file" for part in parts) else voices.HARNESS
        for part in parts:
            if part.get("type") == "compaction":
                self._requests[as_text(info.get("id"))] = part
                entry.opens_turn = False
            elif part.get("type") == "file":
                entry.n_images += as_text(part.get("mime")).startswith("image/")
            elif not part.get("ignored"):
                entry.blocks += self._blocks(part, own_voice if part.get("synthetic") else self._user)
        record_mentioned_files(self.recorder, [block.text for block in entry.blocks if block.speaker is Speaker.TOOL])
        return entry

    def _from_assistant(self, info: Json, parts: list[Json]) -> Entry:
        tokens = as_dict(info.get("tokens"))
        counts = (tokens.get("input"), *as_dict(tokens.get("cache")).values())
        blocks = [block for part in parts for block in self._blocks(part, voices.WRITTEN)]
        return Entry(self.recorder.line, blocks, request_tokens=sum(as_count(count) or 0 for count in counts))

    def _blocks(self, part: Json, voice: voices.Voice) -> list[Block]:
        kind = as_text(part.get("type"))
        if kind in ("text", "reasoning"):
            return self.recorder.said(voice if kind == "text" else voices.THOUGHT, as_text(part.get("text")))
        if kind == "tool":
            if cleared := as_count(as_dict(as_dict(part.get("state")).get("time")).get("compacted")):
                self._cleared_at[self.recorder.line, as_text(part.get("callID"))] = cleared
            return tool_blocks(self.recorder, part)
        if kind not in _BOOKKEEPING:
            self.heading.unknown.add(f"{kind or 'nameless'} part")
        return []

    def _compact(self, info: Json, parts: list[Json], time: int | None) -> Boundary:
        request = self._requests.get(as_text(info.get("parentID")), {})
        summary = "\n\n".join(as_text(part.get("text")).strip() for part in parts if part.get("type") == "text")
        entry = Entry(self.recorder.line, self.recorder.said(voices.SUMMARY, summary), is_summary=True)
        before = self._without_cleared(self._context, time)
        tail_id = as_text(request.get("tail_start_id"))
        tail_start = self._lines.get(tail_id) if tail_id else None
        kept = [each for each in before if tail_start and each.line >= tail_start]
        turns = [each for each in before if each.opens_turn]
        if request.get("overflow") and request.get("auto") and len(turns) > 1 and turns[-1] not in kept:
            # The request that overflowed is sent again, without its images.
            kept.append(replace(turns[-1], n_images=0))
        missing = "The first message that this compaction kept is missing, so nothing counts as preserved."
        boundary = Boundary(
            entry=entry,
            timestamp=self.recorder.timestamp,
            before=before,
            kept=kept,
            trigger=("auto" if request.get("auto") else "manual") if request else None,
            n_cleared=sum(len(old.blocks) - len(new.blocks) for old, new in zip(self._context, before, strict=True)),
            warnings=(missing,) if tail_id and not tail_start else (),
        )
        self._context = [entry, *kept]
        return boundary

    def _without_cleared(self, entries: Sequence[Entry], time: int | None) -> list[Entry]:
        """The entries without the tool outputs that OpenCode had pruned by a time, or by now."""

        def is_cleared(block: Block) -> bool:
            cleared = self._cleared_at.get((block.line, block.call.id)) if block.call and block.text else None
            return block.channel is Channel.RESULT and cleared is not None and (time is None or cleared <= time)

        return [replace(entry, blocks=[block for block in entry.blocks if not is_cleared(block)]) for entry in entries]


def _is_finished(info: Json, parts: list[Json]) -> bool:
    """Whether a summary was written to its end. OpenCode ignores any other."""
    times = [as_dict(part.get("time")) for part in parts if part.get("type") == "text"]
    is_whole = bool(times) and all("end" in time or "start" not in time for time in times)
    return not info.get("error") and (bool(info.get("finish")) or is_whole)


def _timestamp(milliseconds: int | None) -> str | None:
    if not milliseconds or milliseconds > _LATEST_MILLISECOND:
        return None
    return (_EPOCH + timedelta(milliseconds=milliseconds)).isoformat(timespec="milliseconds")
