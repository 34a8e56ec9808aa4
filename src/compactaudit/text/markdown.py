"""Reads Markdown as chats and notes use it. Every result points into the text by offset, so quotes stay exact."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

Span = tuple[int, int]

_FRONTMATTER = re.compile(r"\ufeff?---[ \t]*\r?\n(.{0,20000}?)\r?\n(?:---|\.\.\.)[ \t]*(?:\r?\n|\Z)", re.DOTALL)
# People open a fence at the end of a sentence too, which CommonMark does not allow.
_FENCE = re.compile(r"^(?:[ \t>]*+|[^`~\n]{1,300}: ?)(`{3,}+|~{3,}+)([^`\n]*+)$", re.MULTILINE)
_INLINE_CODE = re.compile(r"``[^\n]{1,400}?``|`[^`\n]{1,400}`")
_WITHDRAWN = re.compile(
    r"(?<!~)~~(?![~\s])[^\n~]{1,600}~~|<(del|s|strike)>[^<]{1,2000}+</\1>"
    r"|<!--(?:[^<-]|<(?!!--)|-(?!->))*+-->|^\[(?://|comment)\]: (?:#|<>).*",
    re.MULTILINE,
)
_WITHDRAWN_MARKS = ("~~", "<!--", "</del>", "</s>", "</strike>", "]: ")
_MARKER = re.compile(
    r"(?P<heading>#{1,6} +)|(?P<entry>(?:[-*•+]|\(?\d{1,2}[.)]) +(?:\[[ xX]\] +)?)|(?P<quotation>(?:> ?)+)|(?P<row>\|)"
)
_BOLD_LINE = re.compile(r"\*\*[^*]{1,80}\*\*:?")
_RULE_CHARACTERS = "|-:=_*─━ "


class Shape(Enum):
    """The element that a line belongs to."""

    PARAGRAPH = auto()
    ENTRY = auto()
    """An entry of a list."""
    HEADING = auto()
    ROW = auto()
    QUOTATION = auto()


class Line(NamedTuple):
    """A line of prose, without its indentation and its list or heading mark."""

    text: str
    start: int
    shape: Shape
    indent: int


class Frontmatter(NamedTuple):
    """The YAML that opens a note."""

    text: str
    end: int
    """Where the note's body starts."""


def frontmatter(text: str) -> Frontmatter:
    """A note's frontmatter. It is empty where there is none."""
    found = _FRONTMATTER.match(text)
    return Frontmatter(found[1], found.end()) if found else Frontmatter("", 0)


def code_spans(text: str) -> list[Span]:
    """The fenced blocks, with their fences. One that is never closed runs to the end."""
    spans = []
    opening = None
    for fence in _FENCE.finditer(text) if "```" in text or "~~~" in text else ():
        if opening is None:
            opening = fence
        elif fence[1].startswith(opening[1]) and not fence[2].strip():
            spans.append((opening.start(1), fence.end()))
            opening = None
    return [*spans, (opening.start(1), len(text))] if opening else spans


def blanked(text: str, spans: Iterable[Span]) -> str:
    """A text with spaces in place of these spans, which are in order. Lines and offsets stay as they were."""
    pieces, position = [], 0
    for start, end in spans:
        pieces += [text[position:start], "\n".join([" " * len(line) for line in text[start:end].split("\n")])]
        position = end
    return "".join([*pieces, text[position:]])


def without_code(text: str) -> str:
    """A text with its fenced and inline code blanked."""
    text = blanked(text, code_spans(text))
    return blanked(text, [found.span() for found in _INLINE_CODE.finditer(text)])


def without_withdrawn(text: str) -> str:
    """A text with what is struck out or commented out blanked."""
    if not any(mark in text for mark in _WITHDRAWN_MARKS):
        return text
    return blanked(text, [found.span() for found in _WITHDRAWN.finditer(without_code(text))])


def prose_lines(text: str) -> Iterator[Line]:
    """Each line that has words and is outside fenced code."""
    position = 0
    for raw in blanked(text, code_spans(text)).split("\n"):
        line = raw.strip()
        if line.strip(_RULE_CHARACTERS):
            indent = raw.index(line[0])
            marker = _MARKER.match(line)
            if marker is None:
                shape, skipped = Shape.HEADING if _BOLD_LINE.fullmatch(line) else Shape.PARAGRAPH, 0
            else:
                shape, skipped = Shape[str(marker.lastgroup).upper()], 0 if marker["row"] else marker.end()
            yield Line(line[skipped:], position + indent + skipped, shape, indent)
        position += len(raw) + 1
