"""Follows the tree of a pi session, in which each entry names its parent and old branches stay in the file."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from compactaudit.agents import voices
from compactaudit.agents.common.entries import Boundary, Entry, Heading, Reader
from compactaudit.agents.common.files import bridged_warnings, damage_warnings, hinted_records
from compactaudit.agents.common.recorder import Recorder
from compactaudit.agents.lines import Lines
from compactaudit.agents.pi.messages import MessageReader
from compactaudit.agents.values import Json, as_count, as_dict, as_list, as_text, content_text
from compactaudit.conversation.activity import Activity
from compactaudit.conversation.types import Channel

_NEWEST_FORMAT = 3
_HINTS = (b'"compaction"', b'"session_info"')
_BOOKKEEPING = frozenset({"model_change", "thinking_level_change", "custom", "label", "usage"})
_FRAME = re.compile(r"\s*The conversation history before this point was compacted[^\n]*\s*<summary>")


@dataclass(slots=True, eq=False)
class _Node:
    line: int
    parent: int | None
    """Its parent's place in the file's list of nodes."""
    entry: Entry | None = None
    """What the model is shown of it."""
    kept: Sequence[int] | None = None
    """For a compaction, the nodes that it keeps."""
    copies: Sequence[Entry] = ()
    """For a compaction, the messages that it holds itself in place of naming nodes."""
    edited: int | None = None
    """For an edit of the context, the node whose entry is replaced with this one's."""
    is_bridged: bool = False
    """Its parent is missing, so the node before it stands in."""


class PiReader(Reader):
    """Any entry can be returned to, so the whole tree is held."""

    def __init__(self, lines: Lines, session_id: str, quick: bool) -> None:
        super().__init__(Heading(lines.path, session_id, "pi"))
        self._lines = lines
        self._records = hinted_records(lines, _HINTS) if quick else lines
        self._messages = MessageReader(self.recorder, self.heading.unknown)
        self._nodes: list[_Node] = []
        self._places: dict[str, int] = {}
        """Each node's place in the list, by its id."""

    def events(self) -> Iterator[Entry | Boundary]:
        """Every entry and compaction in file order, on any branch."""
        for line, raw in self._records:
            if as_text(raw.get("id")) in self._places:
                continue
            self.recorder.move_to(line, as_text(raw.get("timestamp")))
            node = self._add_node(line, raw)
            if raw.get("type") == "compaction":
                yield self._compact(node, raw)
            elif entry := self._read(node, raw):
                yield entry
        self.warnings += damage_warnings(self._lines)

    def context(self) -> Sequence[Entry]:
        """What the model had on the branch that was written to last."""
        return self._entries(self._context_at(len(self._nodes) - 1)) if self._nodes else []

    def bare_summary(self, text: str) -> str:
        """A summary without the sentence and the tags that pi puts around one."""
        frame = _FRAME.match(text)
        return (text[frame.end() :].rstrip().removesuffix("</summary>") if frame else text).strip()

    def _add_node(self, line: int, raw: Json) -> _Node:
        # The first format has no ids: each entry follows the one before it.
        node = _Node(line, len(self._nodes) - 1 if self._nodes else None)
        if "parentId" in raw:
            parent = as_text(raw["parentId"])
            node.is_bridged = bool(parent) and parent not in self._places
            node.parent = node.parent if node.is_bridged else self._places.get(parent)
        if node_id := as_text(raw.get("id")):
            self._places[node_id] = len(self._nodes)
        self._nodes.append(node)
        return node

    def _read(self, node: _Node, raw: Json) -> Entry | None:
        kind = as_text(raw.get("type"))
        if kind == "message":
            message = as_dict(raw.get("message"))
            entry = self._messages.read(message)
            # pi sends the model neither a reply that was cut off nor a command that was run with `!!`.
            is_hidden = message.get("stopReason") in ("aborted", "error") or message.get("excludeFromContext")
            node.entry = None if is_hidden else entry
            return entry
        if kind == "custom_message":
            node.entry = Entry(node.line, self.recorder.said(voices.OUTPUT, content_text(raw.get("content"))))
        elif kind == "branch_summary":
            node.entry = Entry(node.line, self.recorder.said(voices.SUMMARY, as_text(raw.get("summary"))))
        elif kind == "context_edit":
            self._edit(node, raw)
        elif kind == "session":
            self._read_header(raw)
        elif kind == "session_info":
            self.heading.title = as_text(raw.get("name"))
        elif kind not in _BOOKKEEPING:
            self.heading.unknown.add(kind or "nameless entry")
        return node.entry

    def _read_header(self, raw: Json) -> None:
        version = raw.get("version", 1)
        if as_count(version) is None or version > _NEWEST_FORMAT:
            raise self.heading.unreadable(f"version {version}")
        self.heading.project = self.heading.project or as_text(raw.get("cwd"))
        self.activity.visit(self.recorder.line, as_text(raw.get("cwd")))

    def _edit(self, node: _Node, raw: Json) -> None:
        node.edited = self._places.get(as_text(raw.get("targetId")))
        target = None if node.edited is None else self._nodes[node.edited].entry
        if target and (text := content_text(as_dict(raw.get("replacement")).get("content"))):
            # An extension wrote the new text, so it is no longer the user's or the assistant's.
            result = next((block for block in target.blocks if block.channel is Channel.RESULT), None)
            block = result._replace(text=text, line=node.line) if result else self.recorder.block(voices.OUTPUT, text)
            node.entry = Entry(node.line, [block])

    def _compact(self, node: _Node, raw: Json) -> Boundary:
        if not isinstance(raw.get("summary"), str):
            raise self.heading.unreadable(f"the compaction on line {node.line} has no summary")
        before = [] if node.parent is None else self._context_at(node.parent)
        node.entry = Entry(node.line, self.recorder.said(voices.SUMMARY, raw["summary"]), is_summary=True)
        n_bridged = sum(each.is_bridged for each in (node, *(self._nodes[place] for place in before)))
        warnings = bridged_warnings(n_bridged)
        if "retainedTail" in raw:
            node.kept, node.copies = [], self._copied(as_list(raw["retainedTail"]), self._entries(before))
        elif (first := self._first_kept(raw)) is not None:
            node.kept = self._path_from(first, node.parent)
        else:
            node.kept = []
            warnings.append("The first entry that this compaction kept is missing, so nothing counts as preserved.")
        return Boundary(
            entry=node.entry,
            timestamp=self.recorder.timestamp,
            before=self._entries(before),
            kept=[*node.copies, *self._entries(node.kept)],
            tokens_before=as_count(raw.get("tokensBefore")),
            warnings=tuple(warnings),
        )

    def _first_kept(self, raw: Json) -> int | None:
        if "firstKeptEntryIndex" in raw:
            return as_count(raw["firstKeptEntryIndex"])
        return self._places.get(as_text(raw.get("firstKeptEntryId")))

    def _path_from(self, first: int, last: int | None) -> list[int]:
        """The nodes from one down to its descendant, without compactions. None if they are on different branches."""
        path = []
        while last is not None and last >= first:
            path.append(last)
            last = self._nodes[last].parent
        return [place for place in reversed(path) if self._nodes[place].kept is None] if first in path[-1:] else []

    def _copied(self, messages: list[object], before: Sequence[Entry]) -> list[Entry]:
        """The entries for a compaction's own copies of what it keeps. An unchanged one keeps its line."""
        # Their tools have run once already, so they are read apart from the session's activity.
        recorder = Recorder(Activity(), None)
        recorder.move_to(self.recorder.line, self.recorder.timestamp)
        reader = MessageReader(recorder, self.heading.unknown)
        originals = {entry.texts: entry for entry in before}
        copies = (reader.read(as_dict(message)) for message in messages)
        return [originals.get(copy.texts, copy) for copy in copies]

    def _context_at(self, last: int) -> list[int]:
        """The nearest compaction above a node, what that kept, and the nodes from there down."""
        path: list[int] = []
        place: int | None = last
        while place is not None:
            node = self._nodes[place]
            if node.kept is not None:
                return [place, *node.kept, *reversed(path)]
            path.append(place)
            place = node.parent
        return path[::-1]

    def _entries(self, places: Sequence[int]) -> list[Entry]:
        """What the model is shown of these nodes, once the edits among them are applied."""
        shown: dict[int, Entry | None] = {}
        for place in places:
            node = self._nodes[place]
            if node.edited is None:
                shown[place] = node.entry
            elif node.edited in shown:
                shown[node.edited] = node.entry
        return [each for place, entry in shown.items() if entry for each in (entry, *self._nodes[place].copies)]
