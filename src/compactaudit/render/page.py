"""Lays out styled text for a terminal of any width and encoding. Nothing given to it is read as markup."""

import re
from collections.abc import Callable, Iterator, Sequence

from rich.console import Console, ConsoleOptions
from rich.segment import Segment
from rich.text import Text

from compactaudit.model import Share
from compactaudit.text.masking import clean

Span = str | tuple[str, str]
"""Text, or text with a Rich style."""

TONES = {"kept": "green", "git": "blue", "notes": "magenta", "unchecked": "cyan", "disk": "yellow", "nowhere": "red"}
"""The colour of each fate. The words always say the same."""

_NARROWEST = 40
_WIDE = 64
_LEAST_ROOM = 8
_LONGEST_WORD = 14
_PLAIN = str.maketrans(
    {"…": "...", "“": '"', "”": '"', "‘": "'", "’": "'", "·": "|", "–": "-", "—": "--", "→": "->", "█": "#", "░": "."}
)
_SPACES = re.compile(r"\s+")


class Page:
    """Lines that are being written."""

    def __init__(self, console: Console, options: ConsoleOptions) -> None:
        self.width = max(options.max_width, _NARROWEST)
        self.is_wide = self.width >= _WIDE
        """Whether there is room for remarks beside the figures."""
        self.lines: list[Text] = []
        self._console = console
        self._plain = options.ascii_only

    def gap(self) -> None:
        """Leave one empty line."""
        if self.lines and self.lines[-1]:
            self.lines.append(Text())

    def heading(self, title: str, note: str = "") -> None:
        """Start a section."""
        self.gap()
        self.write((title, "bold"), (f" ({note})" if note else "", "dim"))

    def title(self, command: str, text: str) -> None:
        """Write a report's first line, by which it is recognised as ours."""
        self.write((text, "bold"), lead=(f"compactaudit {command}: ", "dim"), most=1)

    def notice(self, *spans: Span, most: int | None = None) -> None:
        """Write a paragraph that the reader must not miss."""
        self.write(*spans, lead=("! ", "bold yellow"), most=most)

    def write(self, *spans: Span, lead: Span = "", indent: int = 0, most: int | None = None) -> None:
        """Write a wrapped paragraph of at most `most` lines. It hangs from the end of `lead`."""
        start = Text(" " * indent) + self._text(lead)
        room = max(self.width - start.cell_len, _LEAST_ROOM)
        lines = self._text(*spans, flowing=True).wrap(self._console, room, overflow="fold")
        shown = list(lines[:most])
        if len(shown) < len(lines):
            mark = self._text("…")
            if room - shown[-1].cell_len > _LONGEST_WORD:
                # What follows is a path or the like. Its start says more than an empty line.
                shown[-1].append(lines[len(shown)])
            shown[-1].truncate(room - mark.cell_len, overflow="crop")
            shown[-1].rstrip()
            shown[-1].append(mark)
        for number, line in enumerate(shown):
            self._add((Text(" " * start.cell_len) if number else start) + line)

    def table(self, rows: Sequence[Sequence[Span]], align: str, indent: int = 2) -> None:
        """Write columns, aligned by one `<` or `>` each. What does not fit on a line goes on the next."""
        cells = [[self._text(span) for span in row] for row in rows]
        widths = [max(cell.cell_len for cell in column) for column in zip(*cells, strict=True)]
        gap = 2 if indent + sum(widths) + 2 * (len(widths) - 1) <= self.width else 1
        for row in cells:
            line, owed = Text(" " * indent), 0
            for cell, width, side in zip(row, widths, align, strict=True):
                length = cell.cell_len
                owed += width - length if side == ">" else 0
                if length and line.cell_len + owed + length > self.width:
                    self._add(line)
                    line, owed = Text(), max(self.width - length, 0)
                if length:
                    line, owed = line + " " * owed + cell, 0
                owed += gap + (width - length if side == "<" else 0)
            self._add(line)

    def write_first_that_fits(self, drafts: Sequence[Callable[["Page"], None]], most: int) -> None:
        """Write the first draft that leaves the page within `most` lines, or else the last."""
        start = len(self.lines)
        for draft in drafts:
            del self.lines[start:]
            draft(self)
            if len(self.lines) <= most:
                return

    def _add(self, line: Text) -> None:
        line.rstrip()
        self.lines.append(line)

    def _text(self, *spans: Span, flowing: bool = False) -> Text:
        whole = Text()
        for span in spans:
            text, style = (span, "") if isinstance(span, str) else span
            text = _SPACES.sub(" ", clean(text)) if flowing else clean(text)
            whole.append(text.translate(_PLAIN) if self._plain else text, style or None)
        return whole


class Document:
    """A Rich renderable that is laid out once the console's width and encoding are known."""

    def __init__(self, fill: Callable[[Page], None]) -> None:
        self._fill = fill

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Segment]:
        page = Page(console, options)
        self._fill(page)
        for line in page.lines:
            yield from line.render(console)
            yield Segment.line()


def in_column(share: Share) -> str:
    """A count and its percentage, padded so that both line up in a right-aligned column."""
    return f"{share.part:,} {share.percent:>4}"


def bar(share: Share, width: int) -> str:
    """A bar that is empty or full only when that is exact."""
    filled = round(share.fraction * width)
    if 0 < share.part < share.whole:
        filled = min(max(filled, 1), width - 1)
    return "█" * filled + "░" * (width - filled)
