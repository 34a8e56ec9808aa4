"""Turns a reader's entries into what the rest of the program asks for."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from compactaudit.agents.common.entries import Boundary, Entry, Reader
from compactaudit.agents.prefix import Prefix
from compactaudit.agents.unknown import listed, skipped_warnings
from compactaudit.agents.values import compaction_key
from compactaudit.conversation.types import BeforeAfter, Block, Recorded, Task, characters_in
from compactaudit.errors import TranscriptError
from compactaudit.model import Compaction, Kind, Session, Size, Speaker
from compactaudit.text.masking import clean
from compactaudit.text.paths import absolute, is_under
from compactaudit.text.plain import one_line

_RELOADED_FILES = ("AGENTS.md", "AGENTS.override.md")


def describe(reader: Reader) -> Session:
    """A session's title, project and compactions. The reader may skip records that say nothing of them."""
    boundaries = (event for event in _events(reader) if isinstance(event, Boundary))
    compactions = [each.compaction(number, reader.heading.version) for number, each in enumerate(boundaries, 1)]
    return reader.heading.session(compactions)


def blocks_by_line(reader: Reader) -> Iterator[tuple[int, list[Block]]]:
    """Each record's line and blocks, whether or not it was in the context at a compaction."""
    for event in _events(reader):
        if isinstance(event, Entry):
            yield event.line, event.blocks
        else:
            line = event.entry.line
            yield line, [block for block in _blocks([event.entry, *event.kept]) if block.line == line]


def _events(reader: Reader) -> Iterator[Entry | Boundary]:
    """The reader's events. A session of which nothing was understood is refused."""
    heading = reader.heading
    understood = False
    for event in reader.events():
        if isinstance(event, Entry):
            heading.first_prompt = heading.first_prompt or event.typed
        understood = understood or isinstance(event, Boundary) or bool(event.blocks)
        yield event
    if heading.unknown and not understood:
        raise heading.unreadable(f"it holds only {listed(heading.unknown)}")


@dataclass
class _Pending:
    """A compaction that waits for the conversation that follows it."""

    boundary: Boundary
    compaction: Compaction
    tasks: tuple[Task, ...]
    earlier: Sequence[Block]


class EntryTranscript:
    """One pass over a session. `session`, `activity` and `warnings` are complete once `sides` is exhausted."""

    def __init__(self, reader: Reader) -> None:
        self.activity = reader.activity
        self._reader = reader
        self._compactions: list[Compaction] = []
        self._said: list[Block] = []
        self._said_before: dict[int, Prefix] = {}
        """What had been said by each compaction, by its line."""
        self._opened_at: str | None = None

    @property
    def session(self) -> Session:
        """The session and its compactions."""
        return self._reader.heading.session(self._compactions)

    @property
    def warnings(self) -> list[str]:
        """What is wrong with the session as a whole."""
        return [*self._reader.warnings, *skipped_warnings(self._reader.heading.unknown)]

    def sides(self, which: int | str = "all") -> Iterator[BeforeAfter]:
        """The two sides of the compaction with this number, of the `last` one, or of `all` in turn."""
        pending = None
        is_empty = True
        for event in _events(self._reader):
            if is_empty and (isinstance(event, Boundary) or event.blocks):
                is_empty, self._opened_at = False, self._reader.recorder.timestamp
            if isinstance(event, Boundary):
                if pending and which in ("all", pending.compaction.number):
                    yield self._finished(pending, event.before)
                pending = self._pending(event)
                self._compactions.append(pending.compaction)
                self._remember_said(event, pending.earlier)
        if is_empty:
            raise TranscriptError(f"{self.session.path} holds no messages. Run `compactaudit list` to find a session.")
        if pending and which in ("all", "last", pending.compaction.number):
            yield self._finished(pending, self._reader.context())

    def live(self) -> BeforeAfter:
        """The conversation since the last compaction, as if it were compacted now. Exhaust `sides` first."""
        recorder = self._reader.recorder
        pending = self._pending(Boundary(Entry(recorder.line + 1, []), recorder.timestamp, self._reader.context(), ()))
        key = compaction_key(f"uncompacted\n{self._opened_at}\n{len(self._compactions)}")
        pending.compaction = pending.compaction._replace(key=key)
        return self._sides(pending, ())

    def bare_summary(self, text: str) -> str:
        """A summary without the words that the agent puts around one."""
        return self._reader.bare_summary(text)

    def _pending(self, boundary: Boundary) -> _Pending:
        compaction = boundary.compaction(len(self._compactions) + 1, self._reader.heading.version)
        earlier = self._said_before.get(_previous_line(boundary.before), ())
        return _Pending(boundary, compaction, tuple(self.activity.tasks.values()), earlier)

    def _remember_said(self, boundary: Boundary, earlier: Sequence[Block]) -> None:
        if earlier is not next(reversed(self._said_before.values()), None):
            # The conversation went back behind the last compaction, and took another branch.
            self._said = list(earlier)
        start = _previous_line(boundary.before)
        self._said += [block for block in _blocks(boundary.before) if block.is_spoken and block.line >= start]
        self._said_before[boundary.entry.line] = Prefix(self._said)

    def _finished(self, pending: _Pending, next_context: Sequence[Entry]) -> BeforeAfter:
        line = pending.compaction.line
        continues = _previous_line(next_context) == line
        sides = self._sides(pending, [entry for entry in next_context if continues and entry.line > line])
        self._compactions[sides.compaction.number - 1] = sides.compaction
        return sides

    def _sides(self, pending: _Pending, following: Sequence[Entry]) -> BeforeAfter:
        boundary, summary = pending.boundary, pending.boundary.summary
        before, preserved = _blocks(boundary.before), _blocks(boundary.kept)
        size = Size(
            messages=sum(bool(entry.blocks) for entry in boundary.before),
            characters=characters_in(before),
            summary_characters=len(summary),
            after_characters=len(summary) + characters_in(preserved),
            cleared_results=boundary.n_cleared,
        )
        warnings = list(boundary.warnings)
        if not before:
            warnings.append("Nothing from before this compaction is recorded, so what it dropped is unknown.")
        return BeforeAfter(
            compaction=pending.compaction._replace(
                tokens_before=boundary.tokens_before or _first_request(reversed(boundary.before)),
                tokens_after=_first_request(following),
            ),
            before=before,
            summary=summary,
            summary_line=boundary.entry.line if boundary.entry.is_summary else 0,
            preserved=preserved,
            attachments=(),
            following=_blocks(following),
            size=size if before else None,
            tasks=pending.tasks,
            warnings=tuple(warnings),
            earlier=pending.earlier,
            recorded=tuple(_dropped_images(boundary, self._reader.heading.line_unit)),
            summary_hidden=boundary.summary_hidden,
            reloaded=boundary.reloaded,
            is_reloaded=_LaunchFiles(absolute(self._reader.heading.project, "")),
        )


@dataclass(frozen=True)
class _LaunchFiles:
    """The instruction files that these agents send with every request, and so after a compaction too."""

    project: str

    def __call__(self, path: str) -> bool:
        folder, _, name = absolute(path, self.project).rpartition("/")
        return name in _RELOADED_FILES and (folder == self.project or is_under(self.project, folder))


def _previous_line(context: Sequence[Entry]) -> int:
    """The line of the compaction that a context starts with, or 0."""
    return context[0].line if context and context[0].is_summary else 0


def _blocks(entries: Sequence[Entry]) -> tuple[Block, ...]:
    return tuple([block for entry in entries for block in entry.blocks])


def _first_request(entries: Iterable[Entry]) -> int | None:
    return next((entry.request_tokens for entry in entries if entry.request_tokens), None)


def _dropped_images(boundary: Boundary, line_unit: str) -> Iterator[Recorded]:
    kept = {entry.line for entry in boundary.kept if entry.n_images}
    for entry in boundary.before:
        if entry.n_images and entry.line not in kept:
            sent = "it" if entry.n_images == 1 else entry.n_images
            words = one_line(clean(entry.typed[:4000]), 120)
            text = f"Image: the user sent {sent} on {line_unit} {entry.line}" + (f" with “{words}”" if words else "")
            yield Recorded(entry.line, Kind.PASTE, Speaker.USER, text)
