"""Picks the part of a message to show."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from compactaudit.model import Speaker
from compactaudit.search.prose import Message
from compactaudit.search.query import Query
from compactaudit.search.terms import search_terms
from compactaudit.text.pastes import pasted_spans
from compactaudit.text.sentences import sentences

_REGION = 10_000
"""Of a longer message, only the best stretch of this many characters is cut into sentences."""


class Excerpt(NamedTuple):
    """A run of a message's characters."""

    message: Message
    start: int
    end: int

    @property
    def text(self) -> str:
        """The exact words."""
        return self.message.text[self.start : self.end].strip()

    @property
    def is_whole(self) -> bool:
        """Whether nothing of the message is left out."""
        return self.end - self.start == len(self.message.text)

    @property
    def is_pasted(self) -> bool:
        """Whether it is mostly output, code or someone else's writing that the user pasted."""
        spans = pasted_spans(self.message.text) if self.message.speaker is Speaker.USER else []
        n_pasted = sum(max(0, min(end, self.end) - max(start, self.start)) for start, end in spans)
        return 2 * n_pasted > self.end - self.start


def opening(message: Message, limit: int) -> Excerpt:
    """A message's first characters, up to a word's end where there is one."""
    return Excerpt(message, 0, _cut_before(message.text, 0, limit))


def best_excerpt(message: Message, query: Query, limit: int) -> Excerpt:
    """The run of sentences that has most of the query, in at most `limit` characters. With none of it, the last."""
    text = message.text
    if len(text) <= limit:
        return Excerpt(message, 0, len(text))
    offsets = range(0, max(len(text) - _REGION // 2, 1), _REGION // 2)
    offset = max(reversed(offsets), key=lambda start: _worth(text[start : start + _REGION], query))
    cuts = [offset + cut for cut in _cuts(text[offset : offset + _REGION], limit)]

    def reach(start: int) -> int:
        return cuts[bisect_right(cuts, start + limit) - 1]

    # A reason tends to follow what it explains, so the excerpt opens with a sentence that matches.
    starts = [start for start, end in pairwise(cuts) if _worth(text[start:end], query)] or cuts[-2:-1]
    end = reach(max(starts, key=lambda start: _worth(text[start : reach(start)], query)))
    return Excerpt(message, cuts[bisect_left(cuts, end - limit)], end)


def _worth(text: str, query: Query) -> float:
    terms = set(search_terms(text).split())
    return sum(term.weight for term in query.terms if term.text in terms) + (query.text.lower() in text.lower())


def _cuts(text: str, limit: int) -> Iterator[int]:
    """Where sentences and lines end, with the text's own start and end. No two are more than `limit` apart."""
    ends = {len(text), *(each.end for each in sentences(text)), *(each.start() for each in re.finditer("\n", text))}
    cut = 0
    yield cut
    for end in sorted(ends - {0}):
        while end - cut > limit:
            cut = _cut_before(text, cut, limit)
            yield cut
        cut = end
        yield cut


def _cut_before(text: str, start: int, limit: int) -> int:
    if start + limit >= len(text):
        return len(text)
    space = text.rfind(" ", start + limit // 2, start + limit)
    return space if space > 0 else start + limit
