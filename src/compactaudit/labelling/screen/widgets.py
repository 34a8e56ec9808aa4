"""The boxes of the screen. Each draws only the lines that fit it, so a long list costs no more than a short one."""

from collections.abc import Callable

from rich.text import Text
from textual import events
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from compactaudit.labelling.screen.lines import HIGHLIGHT


class Pane(Widget):
    """Shows the lines that `draw` gives for its width and height."""

    ALLOW_SELECT = False

    class Clicked(Message):
        """A row was clicked."""

        def __init__(self, pane: "Pane", row: int) -> None:
            super().__init__()
            self.pane, self.row = pane, row

    def __init__(self, id: str, draw: Callable[[int, int], list[Text]]) -> None:
        super().__init__(id=id)
        self._draw = draw
        self._drawn: tuple[tuple[int, int], list[Text]] | None = None

    @property
    def lines(self) -> list[Text]:
        """What it shows."""
        if self._drawn is None or self._drawn[0] != self.size:
            self._drawn = self.size, self._draw(max(self.size.width, 8), max(self.size.height, 1))
        return self._drawn[1]

    def redraw(self) -> None:
        """Draw the lines afresh at the next paint."""
        self._drawn = None
        self.refresh()

    def render_line(self, y: int) -> Strip:
        """One row, for Textual."""
        line = self.lines[y] if y < len(self.lines) else Text()
        strip = Strip(Text.assemble(line).render(self.app.console))
        return strip.adjust_cell_length(self.size.width).apply_style(self.rich_style)

    def on_click(self, event: events.Click) -> None:
        """Say which row was clicked."""
        if offset := event.get_content_offset(self):
            self.post_message(self.Clicked(self, offset.y))


class Reader(Pane):
    """Shows a long text, or a list to choose from, in place of the list and the item."""

    def __init__(self) -> None:
        super().__init__("reader", self._page)
        self._document: Callable[[int], list[Text]] = lambda _: []
        self._wrapped: tuple[int, list[Text]] | None = None
        self._top = 0
        self.cursor: int | None = None
        """The chosen row of a list. `None` for a text."""

    def open(
        self, title: str, document: Callable[[int], list[Text]], cursor: int | None = None, seek: bool = False
    ) -> None:
        """Show a document, which is drawn for a width. With `seek`, start at its first highlight."""
        self.border_title = Text(title, "bold")
        self._document, self._wrapped, self.cursor, self._top = document, None, cursor, 0
        if seek:
            rows = (row for row, line in enumerate(self._all()) if any(s.style == HIGHLIGHT for s in line.spans))
            self._top = max(next(rows, 0) - 3, 0)
        self.redraw()

    def move(self, steps: int) -> None:
        """Move the cursor of a list, or scroll a text."""
        if self.cursor is None:
            self._top = max(min(self._top + steps, len(self._all()) - self.size.height), 0)
        else:
            self.cursor = max(min(self.cursor + steps, len(self._all()) - 1), 0)
        self.redraw()

    def _all(self) -> list[Text]:
        # A hidden widget has no size yet, so the width comes from the screen's, less the border and padding.
        width = max(self.app.size.width - 4, 8)
        if self._wrapped is None or self._wrapped[0] != width:
            self._wrapped = width, self._document(width)
        return self._wrapped[1]

    def _page(self, width: int, height: int) -> list[Text]:
        lines = self._all()
        if self.cursor is None:
            self._top = max(min(self._top, len(lines) - height), 0)
        else:
            self._top = max(self.cursor - height + 1, 0)
            lines = [
                Text(f"> {line.plain} ", "reverse") if row == self.cursor else Text.assemble("  ", line)
                for row, line in enumerate(lines)
            ]
        last = min(self._top + height, len(lines))
        self.call_later(
            setattr,
            self,
            "border_subtitle",
            f"{self._top + 1}–{last} of {len(lines):,} lines" if len(lines) > height else "",
        )
        return lines[self._top : last]
