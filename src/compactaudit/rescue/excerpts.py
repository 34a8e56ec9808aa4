"""The pieces of the conversation that a brief shows for one item, so that none of them can be misread."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from compactaudit.model import Family, Item, Speaker
from compactaudit.statements import cues
from compactaudit.statements.finding.dialogue import Dialogue, Said
from compactaudit.text.markdown import Shape

_SHORT_MESSAGE = 200
"""A typed message up to this long is shown whole."""
_LONGEST_HEADING = 80


class Excerpt(NamedTuple):
    """A span of one message."""

    message: int
    start: int
    end: int


def _of(said: Said) -> Excerpt:
    return Excerpt(said.message, said.cut.start, said.cut.end)


class Excerpts:
    """Finds items in a dialogue."""

    def __init__(self, dialogue: Dialogue) -> None:
        self._dialogue = dialogue
        self._on_line = defaultdict(list)
        for number, block in enumerate(dialogue.messages):
            self._on_line[block.line].append(number)

    def locate(self, item: Item) -> Excerpt | None:
        """The last place where an item's words were said, if they are prose."""
        words = item.quote.strip("…") if item.family is Family.NAME else item.text
        for message in sorted((number for line in item.lines for number in self._on_line[line]), reverse=True):
            block = self._dialogue.messages[message]
            if block.speaker is item.speaker and (start := block.text.find(words)) >= 0:
                return Excerpt(message, start, start + len(words))
        return None

    def with_context(self, excerpt: Excerpt) -> set[Excerpt]:
        """An excerpt with what it stands under, what it answers, the reply to it, and any words that call it off."""
        dialogue = self._dialogue
        block = dialogue.messages[excerpt.message]
        found = set(self._standing_alone(excerpt))
        if calling_off := dialogue.calling_off(excerpt.message, block.text[excerpt.start : excerpt.end]):
            found.update(self._standing_alone(_of(calling_off)))
        following = dialogue.next_typed(excerpt.message)
        if following is not None and (opening := dialogue.opening(following)):
            is_doubting = cues.CHANGE_OF_MIND.search(opening[0].cut.text.lower())
            is_put_to_the_user = dialogue.ends_turn(excerpt.message) or block.call is not None
            if block.speaker is Speaker.ASSISTANT and (is_put_to_the_user or is_doubting):
                found.update(map(_of, [*opening, *dialogue.answered(following)]))
        return found

    def _standing_alone(self, excerpt: Excerpt) -> Iterator[Excerpt]:
        dialogue, message = self._dialogue, excerpt.message
        block, cuts = dialogue.messages[message], dialogue.cuts(message)
        yield excerpt
        if block.speaker is Speaker.USER:
            is_short = len(block.text) <= _SHORT_MESSAGE
            yield from (_of(Said(message, cut)) for cut in cuts if is_short)
            if is_short or (cuts and excerpt.start <= cuts[0].start):
                yield from map(_of, dialogue.answered(message))
        # "Caching" under "Out of scope" is no plan to add caching.
        cut = next((cut for cut in cuts if cut.start <= excerpt.start < cut.end), None)
        if cut and cut.shape is not Shape.HEADING and 0 < len(cut.heading) <= _LONGEST_HEADING:
            start = block.text.rfind(cut.heading, 0, cut.start)
            if start >= 0 and cues.SETS_APART.search(cut.heading.lower()):
                yield Excerpt(message, start, start + len(cut.heading))
