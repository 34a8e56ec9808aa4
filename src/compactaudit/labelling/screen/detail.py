"""Draws what a person needs to know in order to label one item."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice

from rich.text import Text

from compactaudit.conversation.types import Channel
from compactaudit.labelling.context import Conversation, Mention, follow_words, locate
from compactaudit.labelling.nearby import Neighbours
from compactaudit.labelling.screen.frame import LABEL_TONES
from compactaudit.labelling.screen.lines import column, hanging, marked, spread, window, wrapped
from compactaudit.labelling.suggest import Suggestion, suggest
from compactaudit.model import Audit, Family, Fate, Item, Speaker
from compactaudit.render.facts import Fact, facts, loss_facts
from compactaudit.render.phrases import cited, cited_later, line_numbers
from compactaudit.text.haystack import Haystack
from compactaudit.text.plain import one_line

_TERM_WIDTH = 10
_CRAMPED = 12
_ROOMY = 24
_LEAST_ROOM = 6
"""The lines that the conversation gets before a fact may take a second one."""
_LINES_OF_A_MENTION = 9
_MOST_OTHER_MENTIONS = 3
_MOST_IN_FULL = 30
_MESSAGE_LINES_IN_FULL = 300
_CHANNEL_WORDS = {
    Channel.CHOICE: "picking an option",
    Channel.THINKING: "thinking",
    Channel.CALL: "calling a tool",
    Channel.RESULT: "output",
    Channel.ATTACHMENT: "attachment",
}


class Background:
    """What is known about the items of one audit, beyond the items themselves."""

    def __init__(self, audit: Audit, conversation: Conversation) -> None:
        self.audit, self.conversation = audit, conversation
        self.neighbours = Neighbours(audit)


class Detail:
    """One item, shown at one of its mentions."""

    def __init__(self, item: Item, background: Background, turn: int = 0) -> None:
        """`turn` counts through the mentions, and starts again after the last."""
        self._item, self._background, self._turn = item, background, turn

    @cached_property
    def suggestion(self) -> Suggestion | None:
        """The label that Enter would give."""
        return suggest(self._item)

    def fitted(self, width: int, height: int) -> list[Text]:
        """The essentials, with the conversation taking the room that is left."""
        gap = [Text()] if height > _CRAMPED else []
        # A statement is read in its place in the conversation, and needs the room.
        headline = self._headline(width, 2) if self._item.family is Family.NAME and gap else []
        top = [*headline, *self._verdict(width)]
        top += gap if top else []
        reply = self._reply(width, 4 if height >= _ROOMY else 2)
        bottom = [*gap, *self._facts(width, 3 if height >= _ROOMY else 2)]
        if height - len(top) - len(reply) - len(bottom) < _LEAST_ROOM:
            bottom = [*gap, *self._facts(width, 1)]
        room = max(height - len(top) - len(reply) - len(bottom), 3)
        said = self._said(width, room, reply)
        return [*top, *said, *[Text()] * (room + len(reply) - len(said)), *bottom]

    def in_full(self, width: int) -> list[Text]:
        """Everything known about the item, then the messages that mention it."""
        lines = [*self._headline(width, None), *self._verdict(width), Text()]
        known = facts(self._item, self._background.audit.compaction)
        for miss in self._background.neighbours.nearest(self._item):
            known.append(
                Fact("near miss", f"{miss.text}, in {cited(miss.evidence) if miss.evidence else 'the summary'}")
            )
        lines += _table([Fact("id", self._item.id), *known], width, None, _TERM_WIDTH + 2)
        for index, mention in enumerate(self._mentions(_MOST_IN_FULL)):
            if index == 0 and (earlier := self._background.conversation.lead_up(mention)):
                lines += [Text(), _speaker(earlier), *window(earlier.text, earlier.match, width, 12)]
            height = _MESSAGE_LINES_IN_FULL if index == 0 else 7
            lines += [Text(), _speaker(mention), *window(mention.text, mention.match, width, height)]
        return lines

    def summary(self, width: int) -> list[Text]:
        """The whole summary, with whatever in it is nearest to the item highlighted."""
        text = Haystack(self._background.audit.summary or "This compaction left no summary.")
        misses = [miss.text for miss in self._background.neighbours.nearest(self._item) if miss.place == "summary"]
        nearest = misses[0] if misses else self._item.closest
        kept = locate(self._item, text) if self._item.fate is Fate.KEPT else None
        return wrapped(marked(text.text, kept or follow_words(nearest or "", text)), width)

    def _mentions(self, most: int) -> list[Mention]:
        return list(islice(self._background.conversation.mentions(self._item), most))

    def _headline(self, width: int, most: int | None) -> list[Text]:
        return wrapped(Text(" ".join(self._item.text.split()), "bold"), width, most)

    def _verdict(self, width: int) -> list[Text]:
        if label := self._item.label:
            return [Text.assemble(column("labelled", _TERM_WIDTH), (label.value, f"bold {LABEL_TONES[label]}"))]
        if self._item.fate is Fate.KEPT:
            return hanging(column("kept", _TERM_WIDTH), Text("If it was lost after all, press d or i."), width, 2)
        if not self.suggestion:
            return []
        label, reason = self.suggestion
        return hanging(
            column("suggested", _TERM_WIDTH),
            Text.assemble((label.value, LABEL_TONES[label]), (" (enter)", "dim"), f": {reason}"),
            width,
            2,
        )

    def _reply(self, width: int, most: int) -> list[Text]:
        """What the user said after the mention that is shown, which reveals an overruled idea."""
        mentions = self._mentions(self._turn + 1)
        mention = mentions[self._turn % len(mentions)] if mentions else None
        following = self._background.conversation.reply_to(mention) if mention else None
        own = self._item.reply if self._turn == 0 else None
        # An item's own reply is short, and may be a later message that takes the subject up again.
        reply = own if own and (following is None or own.line > following.line) else following
        if reply is None:
            return []
        when = "later" if following and reply.line > following.line else "next"
        lead = Text.assemble((f"user {when}", "bold green"), (f", line {reply.line}  ", "dim"))
        return wrapped(lead.append(reply.text), width, most)

    def _said(self, width: int, height: int, reply: list[Text]) -> list[Text]:
        """The mention whose turn it is, then the reply. Its lead-up and the other mentions get any spare room."""
        item = self._item
        mentions = self._mentions(self._turn + 1 + _MOST_OTHER_MENTIONS)
        if not mentions:
            quote = Haystack(item.text if item.family is Family.STATEMENT else item.quote)
            who = Text.assemble((item.speaker.value, "bold"), (f", {line_numbers(item.lines, 3)}", "dim"))
            return [who, *window(quote.text, locate(item, quote), width, height - 1), *reply]
        mention = mentions.pop(self._turn % len(mentions))
        others = [line for line in item.lines if line != mention.line]
        also = Text(f"also {line_numbers(others, 1 if width < 60 else 5)}" if others else "said once", "dim")
        spare = height - 1 - len(window(mention.text, mention.match, width, min(height - 1, _LINES_OF_A_MENTION)))
        earlier = self._background.conversation.lead_up(mention)
        if earlier and spare > 2 and len(earlier.text) < 3 * width:
            mentions = [other for other in mentions if other.line != earlier.line]
        above, below = [], []
        if mentions and spare > 1:
            below = [Text(), *(_one_line(other, width) for other in mentions[-_MOST_OTHER_MENTIONS:])][:spare]
            spare -= len(below)
        if earlier and spare > 2:
            above = [_speaker(earlier), *window(earlier.text, earlier.match, width, min(spare - 2, 4)), Text()]
        said = window(mention.text, mention.match, width, height - len(above) - len(below) - 1)
        return [*above, spread(_speaker(mention), also, width), *said, *reply, *below]

    def _facts(self, width: int, most: int) -> list[Text]:
        item, compaction = self._item, self._background.audit.compaction
        later = cited_later(item.later, compaction) if item.later else ""
        known = [
            Fact("comment", item.comment or ""),
            *(() if item.fate is Fate.KEPT and item.evidence else loss_facts(item)),
            *self._near_misses(),
            Fact("caution", f"may have been called off at line {item.superseded_by}" if item.superseded_by else ""),
            Fact("unchecked", item.reason or ""),
            *(Fact("held by", cited(each)) for each in item.evidence[:1]),
            Fact("since", later),
        ]
        return _table(known, width, most, _TERM_WIDTH)

    def _near_misses(self) -> list[Fact]:
        if self._item.fate is Fate.KEPT:
            return []
        misses = self._background.neighbours.nearest(self._item)
        return [Fact("near miss", "; ".join(f"{miss.text} ({miss.place})" for miss in misses))]


def _table(known: Sequence[Fact], width: int, most: int | None, term_width: int) -> list[Text]:
    return [
        line
        for term, text in known
        if text
        for line in hanging(column(term, term_width), Text(" ".join(text.split())), width, most)
    ]


def _speaker(mention: Mention) -> Text:
    who = "earlier summary" if mention.speaker is Speaker.SUMMARY else mention.speaker.value
    how = f" {_CHANNEL_WORDS[mention.channel]}" if mention.channel in _CHANNEL_WORDS else ""
    tone = "bold green" if mention.speaker is Speaker.USER else "bold cyan"
    return Text.assemble((who, tone), (f"{how}, line {mention.line}", "dim"))


def _one_line(mention: Mention, width: int) -> Text:
    lead = Text.assemble(("also ", "dim"), _speaker(mention), "  ")
    start, end, _ = mention.match
    before = " ".join(f"{mention.text[max(start - width, 0) : start]}.".split())[:-1]
    room = max((width - lead.cell_len - (end - start)) // 2, 2)
    before = f"…{before[1 - room :]}" if len(before) > room else before
    after = one_line(f".{mention.text[end : end + width]}", width)[1:]
    return spread(
        Text.assemble(lead, before, (one_line(mention.text[start:end], width), "underline"), after), Text(), width + 2
    )
