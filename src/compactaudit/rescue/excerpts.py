"""The pieces of the conversation that a brief shows for one item, so that none of them can be misread."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from compactaudit.model import Family, Item, Speaker
from compactaudit.statements import cues
from compactaudit.statements.finding.dialogue import Dialogue, Said
from compactaudit.text.markdown import Shape

_SHORT_MESSAGE = 200
"""A typed message up to this long is shown whole."""
_LONGEST_HEADING = 80
_LONGEST_REPLY = 100
_MOST_ENTRIES = 5


class Excerpt(NamedTuple):
    """A span of one message."""

    message: int
    start: int
    end: int


def _of(said: Said) -> Excerpt:
    return Excerpt(said.message, said.cut.start, said.cut.end)


class Excerpts:
    """Finds items in a dialogue. Words that were withdrawn are shown only as the reply to others."""

    def __init__(self, dialogue: Dialogue, is_withdrawn: Callable[[str], bool]) -> None:
        self._is_withdrawn = is_withdrawn
        self.dialogue = dialogue
        self._on_line = defaultdict(list)
        for number, block in enumerate(dialogue.messages):
            self._on_line[block.line].append(number)

    def locate(self, item: Item) -> Excerpt | None:
        """The last place where an item's words were said, if they are prose."""
        words = item.quote.strip("…") if item.family is Family.NAME else item.text
        for message in sorted((number for line in item.lines for number in self._on_line[line]), reverse=True):
            block = self.dialogue.messages[message]
            if block.speaker is item.speaker and (start := block.text.find(words)) >= 0:
                return Excerpt(message, start, start + len(words))
        return None

    def with_context(self, excerpt: Excerpt) -> set[Excerpt]:
        """An excerpt with what it stands under, what it answers, the reply to it, and any words that call it off."""
        dialogue = self.dialogue
        block = dialogue.messages[excerpt.message]
        found = {excerpt, *filter(self._stands, self._standing_alone(excerpt))}
        if calling_off := dialogue.calling_off(excerpt.message, block.text[excerpt.start : excerpt.end]):
            found.update(self._standing_alone(_of(calling_off)))

        following = dialogue.next_typed(excerpt.message)
        if block.speaker is Speaker.ASSISTANT and following is not None and (opening := dialogue.opening(following)):
            is_proposal = cues.PROPOSES.search(block.text[excerpt.start : excerpt.end].lower())
            is_put_to_the_user = is_proposal or dialogue.ends_turn(excerpt.message) or block.call is not None
            if is_put_to_the_user or cues.CHANGE_OF_MIND.search(opening[0].cut.text.lower()):
                found.add(self._cut_short(Excerpt(following, opening[0].cut.start, opening[0].cut.end)))
                found.update(map(_of, [*opening[1:], *dialogue.answered(following)]))
        return found

    def _stands(self, excerpt: Excerpt) -> bool:
        return not self._is_withdrawn(self.dialogue.messages[excerpt.message].text[excerpt.start : excerpt.end])

    def _cut_short(self, excerpt: Excerpt) -> Excerpt:
        """The start of a long reply, unless a doubt lies in the rest of it."""
        text, limit = self.dialogue.messages[excerpt.message].text, excerpt.start + _LONGEST_REPLY
        end = text.rfind(" ", excerpt.start, limit)
        is_plain = excerpt.end > limit and end > 0 and not cues.CHANGE_OF_MIND.search(text[end : excerpt.end].lower())
        return excerpt._replace(end=end) if is_plain else excerpt

    def _standing_alone(self, excerpt: Excerpt) -> Iterator[Excerpt]:
        dialogue, message = self.dialogue, excerpt.message
        block, cuts = dialogue.messages[message], dialogue.cuts(message)
        yield excerpt
        index = bisect_right(cuts, excerpt.start, key=lambda cut: cut.start) - 1
        if index < 0:
            return
        cut = cuts[index]
        if block.speaker is Speaker.USER:
            is_short = len(block.text) <= _SHORT_MESSAGE
            yield from (_of(Said(message, each)) for each in cuts if is_short)
            yield from map(_of, dialogue.answered(message) if is_short or index == 0 else ())
        # "Only if:" is nothing without its list, and "caching" under "Out of scope" is no plan to add caching.
        entries = cuts[index + 1 : index + 1 + _MOST_ENTRIES] if block.speaker is Speaker.USER else ()
        yield from (_of(Said(message, each)) for each in entries if each.heading == cut.text)
        is_apart = block.speaker is Speaker.USER or cues.SETS_APART.search(cut.heading.lower())
        if is_apart and cut.shape is not Shape.HEADING and 0 < len(cut.heading) <= _LONGEST_HEADING:
            start = block.text.rfind(cut.heading, 0, cut.start)
            yield from [Excerpt(message, start, start + len(cut.heading))] if start >= 0 else ()
