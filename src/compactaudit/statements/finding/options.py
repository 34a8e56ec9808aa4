"""Finds the options that the assistant laid out, so that a pick can be shown with the one taken and the ones left."""

import re
from collections.abc import Iterator, Sequence

from compactaudit.statements.finding.types import Shape, Unit

_NAMED = re.compile(r"\W{0,4}(?:(?:option|approach|alternative|variant) ([1-9a-e])\b|([1-9a-e])[.):] )", re.IGNORECASE)
_LETTERS = "abcdefghi"
_LONGEST = 280
_MOST_LINES = 3


def option_called(units: Sequence[Unit], label: str) -> int | None:
    """The index of the last option with this number or letter. One called "Option 2" beats a list's second."""
    labels = {label, _LETTERS[int(label) - 1]} if label.isdigit() else {label}
    ranked = []
    for index, unit in enumerate(units):
        own, is_named = _label(unit)
        if own in labels:
            offered = "option" in f"{unit.heading} {unit.lead}".lower() or unit.shape is Shape.HEADING
            ranked.append((own == label, is_named, offered, unit.shape is not Shape.PARAGRAPH, index))
    return max(ranked)[-1] if ranked else None


def other_options(units: Sequence[Unit], taken: int) -> Iterator[int]:
    """The indexes of the options that are numbered in one run with the one taken."""
    label, is_named = _label(units[taken])
    for step in (-1, 1):
        expected = chr(ord(label[0]) + step)
        for index in range(taken + step, len(units) if step > 0 else -1, step):
            if _label(units[index]) == (expected, is_named) and units[index].shape is units[taken].shape:
                yield index
                expected = chr(ord(expected) + step)


def span_of(text: str, units: Sequence[Unit], index: int) -> tuple[int, int]:
    """Where an option stands in its message: its title, and the start of what is said of it."""
    first = units[index]
    end = first.start + len(first.text)
    for unit in units[index + 1 :]:
        stop = unit.start + len(unit.text)
        is_apart = unit.opens_line and (first.shape is Shape.ROW or "\n\n" in text[end : unit.start])
        if is_apart or _label(unit)[0] or unit.text.endswith("?") or stop - first.start > _LONGEST:
            break
        if text.count("\n", first.start, stop) >= _MOST_LINES:
            break
        end = stop
    return first.start, end


def _label(unit: Unit) -> tuple[str, bool]:
    """An option's number or letter, and whether a word such as "Option" goes with it."""
    if not unit.opens_line:
        return "", False
    named = _NAMED.match(unit.text)
    return ((named[1] or named[2]) if named else unit.marker).lower(), bool(named and named[1])
