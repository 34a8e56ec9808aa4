"""Lays out styled text for a terminal of any width and encoding. Nothing given to it is read as markup."""

import re
from collections.abc import Callable, Iterator, Sequence

from rich.cells import cell_len, chop_cells
from rich.console import Console, ConsoleOptions
from rich.segment import Segment
from rich.style import Style

from compactaudit.model import Share
from compactaudit.text.masking import clean

Span = str | tuple[str, str]
"""Text, or text with a Rich style."""
_Piece = tuple[str, str]

TONES = {"kept": "green", "git": "blue", "notes": "magenta", "unchecked": "cyan", "disk": "yellow", "nowhere": "red"}
"""The colour of each fate. The words always say the same."""

_NARROWEST = 40
_PLAIN = str.maketrans(
    {"…": "...", "“": '"', "”": '"', "‘": "'", "’": "'", "·": "|", "–": "-", "—": "--", "→": "->", "█": "#", "░": "."}
)
_WORDS = re.compile(r"\s+|\S+")


class Page:
    """Lines that are being written."""

    def __init__(self, width: int, plain: bool) -> None:
        self.width = width
        self.lines: list[list[_Piece]] = []
        self._plain = plain

    def gap(self) -> None:
        """Leave one empty line."""
        if self.lines and self.lines[-1]:
            self.lines.append([])

    def heading(self, title: str, note: str = "") -> None:
        """Start a section."""
        self.gap()
        self.write((title, "bold"), (f" ({note})" if note else "", "dim"))

    def write(self, *spans: Span, lead: Span = "", indent: int = 0, most: int | None = None) -> None:
        """Write a wrapped paragraph of at most `most` lines. It hangs from the end of `lead`."""
        start = self._piece(lead)
        margin = indent + cell_len(start[0])
        room = max(self.width - margin, 8)
        lines: list[list[_Piece]] = []
        for line in _wrap([self._piece(span) for span in spans], room):
            if len(lines) == most:
                lines[-1] = self._cut([*lines[-1], (" ", ""), *line], room)
                break
            lines.append(line)
        for number, line in enumerate(lines):
            self.lines.append([(" " * margin, ""), *line] if number else [(" " * indent, ""), start, *line])

    def table(self, rows: Sequence[Sequence[Span]], align: str, indent: int = 2) -> None:
        """Write columns, aligned by one `<` or `>` each. What does not fit on a line goes on the next."""
        cells = [[self._piece(span) for span in row] for row in rows]
        widths = [max(cell_len(text) for text, _ in column) for column in zip(*cells, strict=True)]
        gap = 2 if indent + sum(widths) + 2 * (len(widths) - 1) <= self.width else 1
        for row in cells:
            line, used, owed = [(" " * indent, "")], indent, 0
            for (text, style), width, side in zip(row, widths, align, strict=True):
                length = cell_len(text)
                owed += width - length if side == ">" else 0
                if text and used + owed + length > self.width:
                    self.lines.append(line)
                    line, used, owed = [], 0, max(self.width - length, 0)
                if text:
                    line += [(" " * owed, ""), (text, style)]
                    used, owed = used + owed + length, 0
                owed += gap + (width - length if side == "<" else 0)
            self.lines.append(line)

    def _piece(self, span: Span) -> _Piece:
        text, style = (span, "") if isinstance(span, str) else span
        text = clean(text)
        return text.translate(_PLAIN) if self._plain else text, style

    def _cut(self, line: list[_Piece], room: int) -> list[_Piece]:
        mark = "..." if self._plain else "…"
        kept: list[_Piece] = []
        left = room - len(mark)
        for text, style in line:
            if cell_len(text) >= left:
                return [*kept, (chop_cells(text, max(left, 1))[0].rstrip() + mark, style)]
            kept.append((text, style))
            left -= cell_len(text)
        return [*kept, (mark, "")]


class Document:
    """A Rich renderable that is laid out once the console's width and encoding are known."""

    def __init__(self, fill: Callable[[Page], None]) -> None:
        self._fill = fill

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Segment]:
        page = Page(max(options.max_width, _NARROWEST), options.ascii_only)
        self._fill(page)
        for line in page.lines:
            if console.color_system is None:
                yield Segment("".join(text for text, _ in line))
            else:
                yield from Segment.simplify(Segment(text, Style.parse(style or "none")) for text, style in line if text)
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


def _wrap(pieces: list[_Piece], room: int) -> Iterator[list[_Piece]]:
    line: list[_Piece] = []
    used = 0
    for space, word in _words(pieces):
        length = sum(cell_len(text) for text, _ in word)
        # A word that no line can hold starts where it stands.
        if line and used + 1 + (length if length <= room else 8) > room:
            yield line
            line, used = [], 0
        if line:
            line.append(space)
            used += 1
        for text, style in word:
            while used + cell_len(text) > room:
                head = chop_cells(text[: 4 * room], room - used)[0] if room - used > 1 else ""
                yield [*line, (head, style)]
                line, used, text = [], 0, text[len(head) :]
            line.append((text, style))
            used += cell_len(text)
    yield line


def _words(pieces: list[_Piece]) -> Iterator[tuple[_Piece, list[_Piece]]]:
    """Each word, with the space before it. A word may change style part of the way through."""
    space: _Piece = (" ", "")
    word: list[_Piece] = []
    for text, style in pieces:
        for match in _WORDS.finditer(text):
            if not match[0].isspace():
                word.append((match[0], style))
                continue
            if word:
                yield space, word
            space, word = (" ", style), []
    if word:
        yield space, word
