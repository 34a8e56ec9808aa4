"""Tells a rule that is in force from one that a text quotes only to call it off."""

import re
from collections.abc import Iterator

from compactaudit.statements import cues
from compactaudit.statements.matching.passages import Passages
from compactaudit.text.markdown import Shape

_HEADING = re.compile(r"\n(#{1,6}) (.*)")
_FURTHEST_HEADING = 20_000


def is_revoked(said: str, passages: Passages, first: int, last: int) -> bool:
    """Whether these sentences, the headings above them or the remark after them say that a rule no longer holds."""
    cuts, text = passages.cuts, passages.haystack.text
    beside = [cuts[first].heading, *_headings_above(text, cuts[first].start)]
    beside += [cut.text for cut in cuts[first : last + 1]]
    for remark in cuts[last + 1 : last + 2]:
        goes_on = remark.shape is Shape.PARAGRAPH and text.count("\n", cuts[last].end, remark.start) == 1
        if not remark.opens_line or (goes_on and cuts[last].shape is Shape.ENTRY):
            beside.append(remark.text)
    return any(cue not in said.lower() for each in beside for cue in cues.REVOKED.findall(each.lower()))


def _headings_above(text: str, position: int) -> Iterator[str]:
    """The heading of each section that a position is in, the innermost first."""
    level = 7
    for marks, title in reversed(_HEADING.findall("\n" + text[max(position - _FURTHEST_HEADING, 0) : position])):
        if len(marks) < level:
            level = len(marks)
            yield title
