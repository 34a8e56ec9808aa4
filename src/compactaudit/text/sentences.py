"""Cuts prose into sentences, in scripts with and without spaces."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from compactaudit.text.markdown import Line, Shape, prose_lines
from compactaudit.text.words import is_unspaced

LONGEST = 400
"""A longer sentence is cut at a comma or a space."""

_END = re.compile(
    r"""[.!?](?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\bcf\.)(?<!\.\.)"""
    r"""(?!(?:(?<=etc\.)|(?<=approx\.)|(?<=incl\.)|(?<=esp\.)|(?<=[Ff]ig\.)) [a-z\d])"""
    r"""[*_")”'’]{0,3}\s+|[。！？][*_」』）”]{0,3}\s*"""
)
_BOLD_LABEL = re.compile(r"\*\*(?:[A-Z]|\d{1,2})\.\s+")
_GAPS = ("; ", "；", ", ", "，", "、", " ")
_WRAPPED_WIDTH = 60
_OPEN_LINES = (Shape.PARAGRAPH, Shape.ENTRY, Shape.QUOTATION)


class Cut(NamedTuple):
    """A sentence, heading or table row, exactly as it stands in its text."""

    text: str
    start: int
    end: int
    shape: Shape
    opens_line: bool
    heading: str
    """The heading above it, or the line with a colon that introduces its list."""


def sentences(text: str) -> list[Cut]:
    """The sentences of a text, outside fenced code."""
    cuts = []
    heading = lead = ""
    lead_indent = -1
    for line in _unwrapped(text):
        if (
            line.shape is Shape.HEADING
            or (line.shape is Shape.PARAGRAPH and line.indent <= lead_indent)
            or (line.shape is Shape.ENTRY and line.indent < lead_indent)
        ):
            lead = ""
        for start, end in _spans(line):
            words = line.text[start:end]
            cuts.append(Cut(words, line.start + start, line.start + end, line.shape, not start, lead or heading))
        if line.shape is Shape.HEADING:
            heading = line.text
        elif cuts and line.text.endswith((":", ":**", "：")):
            # What an entry introduces is indented further than the entry.
            lead, lead_indent = cuts[-1].text, line.indent + (line.shape is Shape.ENTRY)
    return cuts


def index_at(cuts: Sequence[Cut], position: int) -> int:
    """The sentence that a position is in, or else the one before it. It is -1 before the first."""
    return bisect_right(cuts, position, key=lambda cut: cut.start) - 1


def _unwrapped(text: str) -> Iterator[Line]:
    """The lines of prose, with each one that was wrapped by hand joined to its continuation."""
    first = last = None
    for line in prose_lines(text):
        if first and last and first.shape in _OPEN_LINES and _goes_on(last, line, text):
            last = line
            continue
        if first and last:
            yield _joined(first, last, text)
        first = last = line
    if first and last:
        yield _joined(first, last, text)


def _joined(first: Line, last: Line, text: str) -> Line:
    return first if first is last else first._replace(text=text[first.start : last.start + len(last.text)])


def _goes_on(above: Line, line: Line, text: str) -> bool:
    # A script without spaces is wrapped inside words, and its characters are twice as wide.
    is_wide = is_unspaced(above.text[-1:]) and is_unspaced(line.text[:1])
    return (
        line.shape is Shape.PARAGRAPH
        and len(above.text) * (1 + is_wide) >= _WRAPPED_WIDTH
        and above.text[-1] not in ".!?:。！？"
        and (is_wide or line.text[0].islower() or line.text[0] in "(`")
        and text.count("\n", above.start, line.start) == 1
    )


def _spans(line: Line) -> Iterator[tuple[int, int]]:
    text = line.text
    is_whole = line.shape is Shape.ROW or line.shape is Shape.HEADING
    stops = [] if is_whole else [found.end() for found in _END.finditer(text)]
    start = n_ticks = counted = 0
    for stop in [*stops, len(text)]:
        n_ticks += text.count("`", counted, stop)
        counted = stop
        is_open = (n_ticks % 2 and stop - start < LONGEST) or (not start and _BOLD_LABEL.fullmatch(text, 0, stop))
        if is_open and stop < len(text):
            continue
        while stop - start > LONGEST:
            limit = start + LONGEST
            gaps = (text.rfind(gap, limit - LONGEST // 2, limit) for gap in _GAPS)
            cut = next((at + 1 for at in gaps if at > 0), limit)
            yield start, cut - (text[cut - 1] == " ")
            start = cut + (text[cut] == " ")
        if length := len(text[start:stop].rstrip()):
            yield start, start + length
        start = stop
