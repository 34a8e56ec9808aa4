"""Where a sentence stands in its message: under which titles, and among which options."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from compactaudit.text.markdown import Shape
from compactaudit.text.sentences import Cut, index_at

_LONGEST_TITLE = 80
_MOST_OPTIONS = 8
_NUMBERED = re.compile(
    r"(?m)^[#*\- ]{0,7}(?:\d{1,2}[.)] |\(?[A-F][.):]|(?i:option|approach) \w\b|[^\W\d]{2,12} ?\d[:：])"
)
_OFFERS = re.compile(r"(?i)\b(?:options?|alternatives?|approach(?:es)?|either|prefer|which (?:one|do|would))\b")
_GO_AHEAD = re.compile(r"(?i)\b(?:want (?:me )?to|would you like|(?:shall|should) (?:I|we))\b")


def index_from(cuts: Sequence[Cut], position: int) -> int:
    """The first sentence that starts at or after a position."""
    return bisect_left(cuts, position, key=lambda cut: cut.start)


def options_around(text: str, cuts: Sequence[Cut], position: int, ends_turn: bool) -> list[Cut]:
    """The first sentence of every option, if a position is among those that a message offers."""
    is_menu = text.rstrip("* \n").endswith(("?", "？")) or (ends_turn and _OFFERS.search(text))
    starts = [found.start() for found in _NUMBERED.finditer(text)] if is_menu else []
    if len(starts) > _MOST_OPTIONS:
        # So many are the steps of a plan, or the details of a few options that have headings.
        starts = [start for start in starts if text.startswith(("#", "**"), start)]
    if 1 < len(starts) <= _MOST_OPTIONS and position >= starts[0]:
        return [cuts[index] for start in starts if (index := index_from(cuts, start)) < len(cuts)]
    return _offered_list(cuts, index_at(cuts, position)) if ends_turn else []


def _offered_list(cuts: Sequence[Cut], index: int) -> list[Cut]:
    """The openings of the entries of a sentence's list, if the line before or after it asks for a go-ahead."""
    if index < 0 or cuts[index].shape is not Shape.ENTRY:
        return []
    first = next((at for at in range(index, -1, -1) if cuts[at].shape is not Shape.ENTRY), -1) + 1
    end = next((at for at in range(index, len(cuts)) if cuts[at].shape is not Shape.ENTRY), len(cuts))
    beside = [*cuts[max(first - 1, 0) : first], *cuts[end : end + 2]]
    is_offered = any(_GO_AHEAD.search(cut.text) for cut in beside)
    return [cut for cut in cuts[first:end] if cut.opens_line] if is_offered else []


def titles_above(cuts: Sequence[Cut], index: int) -> Iterator[Cut]:
    """What a sentence stands under, inmost first. "Caching" under "Out of scope" is no plan to add caching."""
    opening = next((cuts[number] for number in range(index, -1, -1) if cuts[number].opens_line), cuts[index])
    if opening.text.startswith("**") and len(opening.text) <= _LONGEST_TITLE:
        yield opening
    below = cuts[index]
    for cut in (cuts[number] for number in range(index - 1, -1, -1)):
        if _is_section(below) or not below.heading:
            return
        # A line in bold is a title within its section.
        if _is_section(cut) if below.shape is Shape.HEADING else cut.text == below.heading:
            below = cut
            yield from [cut] if len(cut.text) <= _LONGEST_TITLE else ()


def _is_section(cut: Cut) -> bool:
    return cut.shape is Shape.HEADING and not cut.text.startswith("**")
