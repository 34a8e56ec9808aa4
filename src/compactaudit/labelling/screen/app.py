"""The Textual application: which key does what, and when the boxes are drawn again."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum
from functools import partial

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.containers import Horizontal
from textual.widgets import Input, Static

from compactaudit.errors import CompactAuditError
from compactaudit.labelling.context import read_conversations
from compactaudit.labelling.screen import frame
from compactaudit.labelling.screen.detail import Background, Detail
from compactaudit.labelling.screen.lines import wrapped
from compactaudit.labelling.screen.widgets import Pane, Reader
from compactaudit.labelling.worklist import Filter, Worklist
from compactaudit.model import Fate, Label
from compactaudit.render.phrases import FATE_WORDS, counted
from compactaudit.text.masking import clean
from compactaudit.text.plain import one_line

_SYNC_SECONDS = 1.0
_FAR = 1_000_000
_SIDE_BY_SIDE = 110
"""On a screen with fewer columns, the list goes above the item and each has the whole width."""


class Mode(Enum):
    """What the keys mean at present. Each value lists the keys to show."""

    LIST = frame.LIST_KEYS
    READING = (("↑ ↓", "scroll"), ("space", "next page"), ("b", "page back"), ("esc", "close"))
    CHOOSING = (("↑ ↓", "move"), ("enter", "show these"), ("esc", "cancel"))
    TYPING = (("enter", "done"), ("esc", "cancel"))
    LABELLING_ALL = (("esc", "cancel"),)


class LabelApp(App[None]):
    """The labelling screen."""

    CSS_PATH = "screen.tcss"
    TITLE = "compactaudit label"
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (_SIDE_BY_SIDE, "wide")]  # noqa: RUF012
    AUTO_FOCUS = None
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, worklist: Worklist) -> None:
        super().__init__(ansi_color=True)
        self.worklist = worklist
        conversations = read_conversations(worklist.audits)
        self._backgrounds = {
            audit.compaction.key: Background(audit, conversations[audit.compaction.key]) for audit in worklist.audits
        }
        self._mode = Mode.LIST
        self._turn = 0
        self._status = Text(self._welcome())
        self._choices: list[Filter] = []
        self._on_answer: Callable[[str], None] = self._search
        self._header = Pane("header", lambda width, _: frame.draw_header(worklist, width))
        self._list = Pane("list", partial(frame.draw_list, worklist))
        self._item = Pane("detail", lambda width, height: d.fitted(width, height) if (d := self._detail()) else [])
        self._footer = Pane("footer", lambda width, _: self._draw_footer(width))
        self._reader = Reader()
        self._question = Static(id="question", markup=False)
        self._answer = Input(id="answer", select_on_focus=False)
        self._actions: dict[str, Callable[[], object]] = {
            **{key: partial(self._label, label) for key, label in frame.LABEL_OF_KEY.items()},
            "enter": self._accept,
            "x": partial(self._label, None),
            "u": self._undo,
            "c": self._ask_comment,
            "/": partial(self._ask, "Search:", self._search),
            "+": partial(self._ask, "Name or sentence to add:", self._start_adding),
            "f": self._offer_filters,
            "w": self._toggle_kept,
            "escape": partial(worklist.show, Filter()),
            "*": self._offer_labelling_all,
            "s": partial(self._read, "Summary", Detail.summary),
            "v": partial(self._read, "In full", Detail.in_full),
            "?": self._help,
            "q": self.exit,
        }

    def compose(self) -> ComposeResult:
        """The boxes, from the top down."""
        yield self._header
        yield Horizontal(self._list, self._item, id="body")
        yield self._reader
        yield Horizontal(self._question, self._answer, id="prompt")
        yield self._footer

    def on_mount(self) -> None:
        """Draw, and watch for another labeller's work."""
        self._redraw()
        self.set_interval(_SYNC_SECONDS, self._sync)

    def on_resize(self) -> None:
        """The keys may need another number of lines."""
        self.call_later(self._redraw)

    def on_pane_clicked(self, message: Pane.Clicked) -> None:
        """Move the cursor to the entry that was clicked."""
        if message.pane is self._list and self._mode is Mode.LIST:
            with self._step():
                top = frame.first_row(self.worklist, self._list.size.height)
                self._move(top + message.row - self.worklist.position)

    async def on_event(self, event: events.Event) -> None:
        """Handle each key to its end before the next one.

        Textual's own routing is concurrent: keys typed quickly after `c` would be taken as labels, not as the comment.
        """
        if isinstance(event, events.Key):
            with self._step():
                await self._press(event.character if event.is_printable and event.character else event.key)
        elif isinstance(event, events.Paste):
            if self._mode is Mode.TYPING:
                with self._step():
                    self._type(" ".join(clean(event.text).splitlines()))
        elif isinstance(event, events.MouseScrollDown | events.MouseScrollUp):
            if self._mode is not Mode.TYPING:
                with self._step():
                    self._move(1 if isinstance(event, events.MouseScrollDown) else -1)
        else:
            await super().on_event(event)

    @contextmanager
    def _step(self) -> Iterator[None]:
        """Show what a step changed, or why it failed."""
        before = self.worklist.current
        try:
            yield
        except (CompactAuditError, OSError) as error:
            self._status = Text(one_line(clean(str(error)), 600), "bold red")
            self.bell()
        if self.worklist.current is not before:
            self._turn = 0
        self._redraw()

    async def _press(self, key: str) -> None:
        if key in ("ctrl+c", "ctrl+q"):
            self.exit()
            return
        self._status = Text()
        if self._mode is Mode.TYPING:
            await self._edit(key)
        elif self._mode is Mode.LABELLING_ALL:
            self._mode = Mode.LIST
            self._label_all(frame.LABEL_OF_KEY.get(key.lower()))
        elif steps := self._steps(key):
            self._move(steps)
        elif self._mode is Mode.CHOOSING and key == "enter":
            self.worklist.show(self._choices[self._reader.cursor or 0])
            self._mode = Mode.LIST
        elif self._mode is not Mode.LIST:
            self._mode = Mode.LIST if key in ("escape", "enter", "q", "s", "v", "f", "?") else self._mode
        elif key == "tab":
            self._turn += 1
        elif action := self._actions.get(key.lower()):
            action()

    def _steps(self, key: str) -> int:
        page = max((self._list if self._mode is Mode.LIST else self._reader).size.height - 1, 1)
        skip = page if self._mode is Mode.READING else 1
        forward = {"down": 1, "j": 1, "right": 1, " ": skip, "pagedown": page, "end": _FAR}
        backward = {"up": 1, "k": 1, "left": 1, "b": skip, "backspace": skip, "pageup": page, "home": _FAR}
        return forward.get(key, 0) - backward.get(key, 0)

    def _move(self, steps: int) -> None:
        (self._reader if self._mode in (Mode.READING, Mode.CHOOSING) else self.worklist).move(steps)

    def _label(self, label: Label | None) -> None:
        if entry := self.worklist.current:
            self.worklist.label(label)
            self._say(f"{'Saved ' + label if label else 'Cleared'}: {one_line(entry.item.text, 40)}")

    def _accept(self) -> None:
        entry, detail = self.worklist.current, self._detail()
        if entry and entry.item.label:
            self.worklist.move(1)
        elif detail and detail.suggestion:
            self._label(detail.suggestion.label)
        elif entry:
            self._status = Text("There is no suggestion for this one. Press a label's key.")

    def _undo(self) -> None:
        n_changed = self.worklist.undo()
        if n_changed == 0:
            self._say("Not undone: another labeller has changed it since.")
        else:
            self._say(f"Undid {counted(n_changed, 'change')}." if n_changed else "Nothing to undo in this run.")

    def _toggle_kept(self) -> None:
        shown = self.worklist.filter
        self.worklist.show(shown._replace(topic=None if shown.topic is Fate.KEPT else Fate.KEPT))

    def _offer_labelling_all(self) -> None:
        if self.worklist.filter.topic is Fate.KEPT:
            self._status = Text("Kept items are overruled one at a time. w goes back.")
        elif n_unlabelled := len(self.worklist.unlabelled):
            self._mode = Mode.LABELLING_ALL
            where = f"in the filter ({self.worklist.filter})" if self.worklist.filter != Filter() else "(no filter)"
            self._status = Text(f"Press the label for {counted(n_unlabelled, 'unlabelled item')} {where}.", "bold")
        else:
            self._status = Text("Nothing here is unlabelled.")

    def _label_all(self, label: Label | None) -> None:
        if label:
            self._say(f"Saved {label} for {counted(self.worklist.label_rest(label), 'item')}. u takes it back.")

    def _offer_filters(self) -> None:
        counts = self.worklist.filters()
        self._choices = list(counts)
        rows = [frame.draw_filter(each, tally) for each, tally in counts.items()]
        cursor = self._choices.index(self.worklist.filter) if self.worklist.filter in counts else 0
        self._reader.open("Filter", lambda _: rows, cursor)
        self._mode = Mode.CHOOSING

    def _read(self, title: str, draw: Callable[[Detail, int], list[Text]]) -> None:
        if detail := self._detail():
            self._reader.open(title, partial(draw, detail), seek=draw is Detail.summary)
            self._mode = Mode.READING

    def _help(self) -> None:
        self._reader.open("Help", frame.draw_help)
        self._mode = Mode.READING

    def _ask(self, question: str, on_answer: Callable[[str], None], start: str = "") -> None:
        self._mode, self._on_answer = Mode.TYPING, on_answer
        self._question.update(question)
        self._answer.value, self._answer.cursor_position = start, len(start)

    def _ask_comment(self) -> None:
        if entry := self.worklist.current:
            self._ask("Comment:", self._comment, " ".join((entry.item.comment or "").splitlines()))

    async def _edit(self, key: str) -> None:
        if key == "enter":
            # If saving fails the prompt stays open, and so the words are not lost.
            self._on_answer(self._answer.value.strip())
            self._mode = Mode.LIST
        elif key == "escape":
            self._answer.value = ""
            self._type("")
            self._mode = Mode.LIST
        elif len(key) == 1:
            self._type(key)
        elif (bound := self.active_bindings.get(key)) and bound.node is self._answer:
            await self.run_action(bound.binding.action, self._answer)
            self._type("")

    def _type(self, text: str) -> None:
        self._answer.insert_text_at_cursor(text)
        if self._on_answer == self._search:
            self._search(self._answer.value.strip())

    def _search(self, text: str) -> None:
        self.worklist.show(self.worklist.filter._replace(search=clean(text)))

    def _comment(self, text: str) -> None:
        self.worklist.comment(text)
        self._status = Text("Saved the comment." if text else "No comment.")

    def _start_adding(self, text: str) -> None:
        if text:
            self._status = Text("Looking in the conversation, git and the notes…")
            self.run_worker(self._add(text))

    async def _add(self, text: str) -> None:
        with self._step():
            entry = await asyncio.to_thread(self.worklist.trace, text)
            # Moving the cursor under an open prompt would send its comment to the wrong item.
            while self._mode is not Mode.LIST:
                await asyncio.sleep(0.1)
            known = self.worklist.add(entry, text)
            outcome = f"{one_line((known or entry.item).text, 40)} is {FATE_WORDS[(known or entry.item).fate]}"
            self._status = Text(f"{'Already an item' if known else 'Added'}: {outcome}.")

    def _sync(self) -> None:
        try:
            if self.worklist.sync():
                self._redraw()
        except CompactAuditError:
            # The next label that is given reports what is wrong with the store.
            return

    def _welcome(self) -> str:
        tally = self.worklist.tally
        if not tally.total:
            return "Every item was kept, or git or the notes held it. w shows the kept ones."
        if tally.labelled(*Label).part:
            return f"Resumed: {frame.progress(tally)}."
        return "What is this item? Press a label's letter, or ? to see what they mean."

    def _say(self, message: str) -> None:
        self._status = Text(message)
        if self.worklist.shown and not self.worklist.unlabelled:
            ending = (
                "Filter done: esc shows the rest." if self.worklist.tally.labelled(None).part else "All done: q quits."
            )
            self._status.append(f"  {ending}", "bold green")

    def _detail(self) -> Detail | None:
        entry = self.worklist.current
        return Detail(entry.item, self._backgrounds[entry.audit.compaction.key], self._turn) if entry else None

    def _draw_footer(self, width: int) -> list[Text]:
        status = (
            wrapped(self._status, width, 5) if self._status or self._mode in (Mode.LIST, Mode.LABELLING_ALL) else []
        )
        labels = (
            frame.draw_label_keys(self.worklist.tally, width) if self._mode in (Mode.LIST, Mode.LABELLING_ALL) else []
        )
        return [*status, *labels, *frame.draw_keys(self._mode.value, width)]

    def _redraw(self) -> None:
        worklist, entry = self.worklist, self.worklist.current
        self.screen.set_class(self._mode in (Mode.READING, Mode.CHOOSING), "reading")
        self.screen.set_class(self._mode is Mode.TYPING, "prompting")
        self.screen.set_focus(self._answer if self._mode is Mode.TYPING else None, scroll_visible=False)
        self._footer.styles.height = len(self._draw_footer(max(self.size.width - 2, 8)))
        self._list.border_title = Text(frame.progress(worklist.tally), "bold")
        place = f"{worklist.position + 1:,}/{len(worklist.shown):,}" if entry else ""
        self._list.border_subtitle = Text(" · ".join(filter(None, (place, str(worklist.filter)))))
        self._item.border_title = frame.item_title(entry)
        self._item.border_subtitle = Text(entry.item.id if entry else "", "dim")
        for pane in (self._header, self._list, self._item, self._footer):
            pane.redraw()
