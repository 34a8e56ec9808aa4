"""Fits text into lines of a given width. Text is never parsed as markup, so whatever it holds stays text."""

import re
from collections.abc import Iterable

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from compactaudit.text.haystack import Match

HIGHLIGHT = "bold reverse yellow"
"""Reversed, so that it shows without colour too."""

_GAP = "  "
_CONSOLE = Console()
_BLANK_LINES = re.compile(r"\n\s*\n")


def wrapped(text: Text, width: int, most: int | None = None) -> list[Text]:
    """The text on at most `most` lines. An ellipsis marks a cut."""
    width = max(width, 2)
    if most is not None:
        text = text[: 2 * width * (most + 1)]
    lines = list(text.wrap(_CONSOLE, width, overflow="fold", tab_size=2))
    for line in lines:
        line.rstrip()
    if most is None or len(lines) <= most:
        return lines
    return [*lines[: most - 1], _cut(lines[most - 1], width)]


def hanging(lead: Text, text: Text, width: int, most: int | None = None) -> list[Text]:
    """Wrapped text in a column to the right of `lead`."""
    first, *rest = wrapped(text, width - lead.cell_len, most)
    return [Text.assemble(lead, first), *(Text.assemble(" " * lead.cell_len, line) for line in rest)]


def fitted(text: Text, width: int) -> Text:
    """One line of exactly this width."""
    text = text.copy()
    text.truncate(max(width, 1), overflow="ellipsis", pad=True)
    return text


def spread(left: Text, right: Text, width: int) -> Text:
    """One line with a text at each end. The left one gives way."""
    room = width - right.cell_len - 2
    return Text.assemble(fitted(left, room), "  ", right) if room > 3 else fitted(right, width)


def flowed(parts: Iterable[Text], width: int) -> list[Text]:
    """The parts in order on as few lines as they need. None is split."""
    lines: list[Text] = []
    for part in parts:
        if lines and lines[-1].cell_len + len(_GAP) + part.cell_len <= width:
            lines[-1].append(_GAP).append_text(part)
        else:
            lines.append(Text.assemble(part))
    return lines


def marked(text: str, match: Match | None) -> Text:
    """The text with the match highlighted."""
    return (
        Text.assemble(text[: match.start], (text[match.start : match.end], HIGHLIGHT), text[match.end :])
        if match
        else Text(text)
    )


def window(text: str, match: Match | None, width: int, height: int) -> list[Text]:
    """As much of a text as fits around its highlighted match, without its blank lines."""
    start, end, _ = match or (0, 0, False)
    reach = width * (height + 1)
    before, found, after = (
        _BLANK_LINES.sub("\n", part)
        for part in (text[max(start - reach, 0) : start], text[start:end][: 2 * reach], text[end : end + reach])
    )
    lines = wrapped(Text.assemble(before, (found, HIGHLIGHT), after), width)
    rows = [row for row, line in enumerate(lines) if line.spans] or [len(lines) - 1 if start else 0]
    spare = max(height - (rows[-1] - rows[0] + 1), 0)
    top = max(min(rows[0] - spare // 2, len(lines) - height), 0)
    shown = lines[top : top + height]
    if top + height < len(lines) or end + reach < len(text):
        shown[-1] = _cut(shown[-1], width)
    if (top or start > reach) and shown[0].cell_len < width:
        shown[0] = Text.assemble(("…", "dim"), shown[0])
    return shown


def column(term: str, width: int) -> Text:
    """A term that leads a hanging text."""
    return Text(term + " " * max(width - cell_len(term), 1), "dim")


def _cut(line: Text, width: int) -> Text:
    line.truncate(width - 1)
    return Text.assemble(line, ("…", "dim"))
