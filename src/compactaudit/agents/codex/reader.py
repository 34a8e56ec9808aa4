"""Follows the context of a Codex thread: items are added to it, and a compaction replaces it whole."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from compactaudit.agents import voices
from compactaudit.agents.codex import speakers
from compactaudit.agents.codex.history import History
from compactaudit.agents.codex.locate import is_subagent
from compactaudit.agents.codex.tools import Tools
from compactaudit.agents.common.entries import Boundary, Entry, Heading, Reader
from compactaudit.agents.lines import Lines
from compactaudit.agents.values import Json, as_count, as_dict, as_list, as_text, content_text, strings_in
from compactaudit.model import Speaker

_HISTORY_MODES = (None, "legacy", "paginated")
_ENCRYPTED_ITEMS = ("compaction", "compaction_summary", "context_compaction")
_SILENT_ITEMS = (*_ENCRYPTED_ITEMS, "compaction_trigger", "ghost_snapshot")
_OLD_KEPT_BYTES = 80_000
"""How much of the user's newest messages a compaction keeps where it does not list them: 20,000 tokens."""


class CodexReader(Reader):
    """Holds only the context, which is no larger than the model's window."""

    def __init__(self, lines: Lines, session_id: str, quick: bool) -> None:
        super().__init__(Heading(lines.path, session_id, "Codex"))
        self._history = History(lines, quick)
        self._tools = Tools(self.recorder)
        self._context: list[Entry] = []
        self._unpaired: tuple[str, str] = ("", "")
        """The kind and the text of the last user message, until its twin comes: each is an item and an event."""

    def events(self) -> Iterator[Entry | Boundary]:
        """Every entry and compaction in order, those of turns that were rolled back included."""
        # The summariser's reply is recorded as the assistant's. So an entry waits until the next shows what it is.
        waiting: Entry | None = None
        for line, raw in self._history:
            self.recorder.move_to(line, as_text(raw.get("timestamp")))
            kind, payload = as_text(raw.get("type")), as_dict(raw.get("payload"))
            if kind == "compacted":
                if waiting and not self._take_back_summary(waiting, payload):
                    yield waiting
                waiting = None
                yield self._compact(payload)
            elif entry := self._read(kind, payload):
                if waiting:
                    yield waiting
                self._context.append(waiting := entry)
        if waiting:
            yield waiting
        self.warnings += self._history.warnings

    def context(self) -> Sequence[Entry]:
        """What the model had at the end."""
        return self._context

    def bare_summary(self, text: str) -> str:
        """A summary without the words that Codex puts before it."""
        return speakers.without_frame(text)

    def _read(self, kind: str, payload: Json) -> Entry | None:
        if kind == "response_item":
            return self._read_item(payload)
        if kind == "event_msg":
            return self._read_event(payload)
        if kind == "session_meta":
            self._read_meta(payload)
        elif kind == "turn_context":
            self.heading.project = self.heading.project or as_text(payload.get("cwd"))
            self.activity.visit(self.recorder.line, as_text(payload.get("cwd")))
        elif "compact" in kind:
            raise self.heading.unreadable(f"a record of type {kind}")
        elif "role" in payload or "content" in payload:
            self.heading.unknown.add(kind or "nameless record")
        return None

    def _read_meta(self, meta: Json) -> None:
        if meta.get("history_mode") not in _HISTORY_MODES:
            raise self.heading.unreadable(f"history mode {meta['history_mode']}")
        self.heading.project = as_text(self._history.meta.get("cwd")) or as_text(meta.get("cwd"))
        self.heading.version = as_text(meta.get("cli_version"))
        self.heading.line_unit = "record" if self._history.inherits else "line"
        self.activity.visit(self.recorder.line, as_text(meta.get("cwd")))
        self.activity.on_branch(self.recorder.line, as_text(as_dict(meta.get("git")).get("branch")))

    def _read_item(self, item: Json) -> Entry | None:
        kind, line = as_text(item.get("type")), self.recorder.line
        if kind == "message":
            entry = self._message(item)
            self._note_instructions(item)
            return self._user_turn("item", entry) if item.get("role") == "user" else entry
        if kind == "reasoning":
            thought = content_text([*as_list(item.get("summary")), *as_list(item.get("content"))])
            return Entry(line, self.recorder.said(voices.THOUGHT, thought))
        if kind == "agent_message":
            return Entry(line, self.recorder.said(voices.OUTPUT, content_text(item.get("content"))))
        if kind.endswith("_call"):
            return Entry(line, self._tools.call(item))
        if kind.endswith("_output"):
            return Entry(line, self._tools.result(item))
        if kind not in _SILENT_ITEMS:
            self.heading.unknown.add(f"{kind or 'nameless'} item")
        return None

    def _read_event(self, event: Json) -> Entry | None:
        kind = event.get("type")
        if kind == "user_message":
            message = {"role": "user", "content": event.get("message")}
            return self._user_turn("event", self._message(message))
        if kind == "item_completed" and (blocks := self._tools.nested(as_dict(event.get("item")))):
            return Entry(self.recorder.line, blocks)
        if kind == "token_count" and self._context and not self._context[-1].request_tokens:
            usage = as_dict(as_dict(event.get("info")).get("last_token_usage"))
            self._context[-1].request_tokens = as_count(usage.get("input_tokens")) or 0
        elif kind == "thread_rolled_back":
            self._roll_back(as_count(event.get("num_turns")) or 0)
        return None

    def _message(self, message: Json) -> Entry:
        # Only other agents write to a subagent.
        user = voices.OUTPUT if is_subagent(self._history.meta) else voices.TYPED
        parts = speakers.split_message(message, user)
        blocks = [block for voice, text in parts for block in self.recorder.said(voice, text)]
        n_images = sum(as_dict(part).get("type") == "input_image" for part in as_list(message.get("content")))
        return Entry(self.recorder.line, blocks, n_images=n_images)

    def _user_turn(self, kind: str, entry: Entry) -> Entry | None:
        """The entry of a message in the user's role, unless its twin has already given one."""
        if all(block.speaker is Speaker.HARNESS for block in entry.blocks) and not entry.n_images:
            return entry if kind == "item" else None
        text = "".join("".join(entry.texts).split())
        last_kind, last_text = self._unpaired
        if last_kind not in ("", kind) and (kind == "event" or text == last_text):
            self._unpaired = ("", "")
            return None
        self._unpaired = (kind, text)
        entry.opens_turn = True
        return entry

    def _note_instructions(self, message: Json) -> None:
        for text in _instructions_in(message):
            opening = speakers.INSTRUCTIONS.match(text)
            if opening and opening["folder"]:
                self.recorder.loaded_instructions(f"{opening['folder']}/AGENTS.md", text[opening.end() :])

    def _roll_back(self, n_turns: int) -> None:
        starts = [index for index, entry in enumerate(self._context) if entry.opens_turn]
        if n_turns and starts:
            del self._context[starts[-min(n_turns, len(starts))] :]

    def _take_back_summary(self, last: Entry, compacted: Json) -> bool:
        """Take the last entry out of the context if it is the compaction's summary, and say whether it was."""
        summary = speakers.without_frame(as_text(compacted.get("message")))
        said = [block.text for block in last.blocks if block.speaker is Speaker.ASSISTANT]
        is_summary = said == [summary] and self._context[-1:] == [last]
        if is_summary:
            self._context.pop()
        return is_summary

    def _compact(self, compacted: Json) -> Boundary:
        before, recorder = self._context, self.recorder
        items = [as_dict(item) for item in as_list(compacted.get("replacement_history"))]
        kept, summary = self._replacement(items)
        summary = speakers.without_frame(as_text(compacted.get("message"))) or summary
        if compacted.get("replacement_history") is None and summary:
            kept = self._newest_user_messages()
        entry = Entry(recorder.line, recorder.said(voices.SUMMARY, summary), is_summary=True)
        self._context = [entry, *kept]
        return Boundary(
            entry=entry,
            timestamp=recorder.timestamp,
            before=before,
            kept=kept,
            # Files that have been through a redactor may have lost the encrypted item.
            summary_hidden=not summary or any(item.get("type") in _ENCRYPTED_ITEMS for item in items),
            reloaded=tuple(text for item in items for text in _instructions_in(item)) or None,
        )

    def _replacement(self, items: list[Json]) -> tuple[list[Entry], str]:
        """The entries of a replacement history, and its plain summary. A message seen before keeps its line."""
        known: dict[tuple[str, ...], list[Entry]] = {}
        for entry in self._context:
            known.setdefault(entry.texts, []).append(entry)
        kept, summary = [], ""
        # What is kept is the newest, so of two messages with the same words the later one is meant.
        for item in reversed(items):
            entry = self._kept_item(item)
            if any(block.speaker is Speaker.SUMMARY for block in entry.blocks):
                summary = summary or "\n".join(entry.texts)
            elif entry.blocks and (originals := known.get(entry.texts)):
                kept.append(replace(originals.pop(), n_images=entry.n_images, request_tokens=0))
            elif entry.blocks:
                kept.append(entry)
        return kept[::-1], summary

    def _kept_item(self, item: Json) -> Entry:
        if item.get("type", "message") == "message":
            return self._message(item)
        held = [item.get(key) for key in ("arguments", "input", "output")]
        return Entry(self.recorder.line, self.recorder.said(voices.OUTPUT, "\n".join(strings_in(held))))

    def _newest_user_messages(self) -> list[Entry]:
        kept: list[Entry] = []
        room = _OLD_KEPT_BYTES
        for entry in reversed(self._context):
            if entry.opens_turn:
                room -= sum(len(text.encode()) for text in entry.texts)
                if room < 0:
                    break
                kept.append(replace(entry, n_images=0, request_tokens=0))
        return kept[::-1]


def _instructions_in(message: Json) -> list[str]:
    texts = (as_text(as_dict(part).get("text")) for part in as_list(message.get("content")))
    return [text for text in texts if message.get("role") == "user" and speakers.INSTRUCTIONS.match(text)]
