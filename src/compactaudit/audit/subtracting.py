"""Subtracts what a compaction kept from what was said before it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from compactaudit.conversation.types import BeforeAfter, Block, Channel, Recorded
from compactaudit.model import Evidence, Fate, Item, KeptBy, Speaker, Survival
from compactaudit.names.finder import Named
from compactaudit.names.matching import Reach
from compactaudit.sources.query import Wanted
from compactaudit.statements.finding import Statement
from compactaudit.statements.matching import Sentence, compare
from compactaudit.statements.matching.passages import summary_passages
from compactaudit.text.haystack import Haystack, Match
from compactaudit.text.ids import item_id
from compactaudit.text.languages import is_english, is_surely_foreign
from compactaudit.text.masking import clean
from compactaudit.text.plain import lowered, one_line

_QUOTE_LENGTH = 600
_REAL_SUMMARY = 1500
"""A shorter summary has no room for a translation of what was said."""
_MAY_BE_TRANSLATED = "The summary lacks these words, but it is in another language and may have translated them."


class Draft(NamedTuple):
    """An item whose survival is known. Until it has been looked up, a lost one is `unchecked`."""

    item: Item
    wanted: Wanted


class _Part:
    """One part of the context after a compaction."""

    def __init__(self, kept_by: KeptBy, blocks: Sequence[Block], restored: bool = False) -> None:
        self._kept_by, self._restored = kept_by, restored
        self._lines = {block.line for block in blocks}
        self.haystack = Haystack(clean("\n\n".join([block.text for block in blocks])))

    def find(self, statement: Statement, sentence: Sentence) -> Match | None:
        """Where it holds a statement. Files and tool output are no summaries, so they get the strict test."""
        if self._restored or not self._lines.isdisjoint(statement.lines):
            # These are the very words, however few.
            text = one_line(statement.text, _QUOTE_LENGTH) if self._restored else statement.text
            if (start := self.haystack.text.find(text)) >= 0:
                return Match(start, start + len(text), exact=True)
        return sentence.find(self.haystack, Reach.PROSE)

    def keep(self, item: Item, survival: Survival, excerpt: str) -> Item:
        """The item, as kept here."""
        line = min(self._lines) if len(self._lines) == 1 else None
        return replace(
            item,
            survival=survival,
            fate=Fate.KEPT,
            kept_by=self._kept_by,
            evidence=(Evidence(self._kept_by.value, excerpt, line=line or None),),
            restored=self._restored,
        )


class After:
    """All that the model had just after a compaction."""

    def __init__(self, sides: BeforeAfter) -> None:
        summary = _Part(KeptBy.SUMMARY, [Block(sides.summary_line, Speaker.SUMMARY, Channel.PROSE, sides.summary)])
        self.summary = summary.haystack.text
        self.passages = summary_passages(self.summary)
        """The summary, ready for comparing statements with."""
        self._may_translate = len(self.summary) >= _REAL_SUMMARY and is_english(self.summary)
        preserved = [block for block in sides.preserved if block.channel is not Channel.HARNESS]
        parts = [
            _Part(KeptBy.PRESERVED, preserved),
            _Part(KeptBy.ATTACHMENT, [block for block in sides.attachments if not block.is_brief]),
            _Part(KeptBy.ATTACHMENT, [block for block in sides.attachments if block.is_brief], restored=True),
        ]
        self._parts = [summary, *(part for part in parts if part.haystack.text)]

    def name(self, named: Named) -> Draft:
        """What became of a name."""
        name = named.name
        item = Item(
            id=item_id(named.canonical),
            kind=name.kind,
            text=name.text,
            speaker=named.speaker,
            lines=named.lines,
            quote=named.quote,
            quote_line=named.quote_line,
            survival=Survival.DROPPED,
            fate=Fate.UNCHECKED,
            spellings=name.spellings if name.spellings[1:] else (),
            weight=named.weight,
        )
        for part in self._parts:
            if match := name.find(part.haystack, Reach.PROSE):
                survival = Survival.VERBATIM if match.exact else Survival.REWORDED
                return Draft(part.keep(item, survival, part.haystack.excerpt(match)), name)
        return Draft(item, name)

    def recorded(self, recorded: Recorded) -> Draft:
        """What became of something that is structure and not a sentence."""
        text = one_line(clean(recorded.text), _QUOTE_LENGTH)
        sentence = Sentence(text, recorded.kind)
        item = Item(
            id=item_id(sentence.canonical),
            kind=recorded.kind,
            text=text,
            speaker=recorded.speaker,
            lines=(recorded.line,),
            quote=text,
            quote_line=recorded.line,
            survival=Survival.DROPPED,
            fate=Fate.UNCHECKED,
            weight=0.8,
        )
        for part in self._parts:
            for mark in recorded.marks:
                for start in part.haystack.wholes(lowered(mark), any_case=True):
                    excerpt = part.haystack.excerpt(Match(start, start + len(mark), exact=True))
                    return Draft(part.keep(item, Survival.REWORDED, excerpt), sentence)
        return Draft(item, sentence)

    def statement(self, statement: Statement) -> Draft:
        """What became of a statement. The summary's wording is given even when something else kept it."""
        sentence = statement.sentence
        survival, closest, missing, certainty = compare(sentence, self.passages)
        item = Item(
            id=item_id(sentence.canonical),
            kind=statement.kind,
            text=statement.text,
            speaker=statement.speaker,
            lines=statement.lines,
            quote=one_line(statement.text, _QUOTE_LENGTH),
            quote_line=statement.line or statement.lines[0],
            survival=survival,
            fate=Fate.UNCHECKED,
            answers=statement.answers,
            closest=closest,
            superseded_by=statement.superseded_by,
            weight=statement.weight,
            basis=statement.basis,
            reply=statement.reply,
        )
        summary, *others = self._parts
        if not survival.lost:
            return Draft(summary.keep(item, survival, closest or ""), sentence)
        for part in others:
            if match := part.find(statement, sentence):
                survival = Survival.VERBATIM if match.exact else Survival.REWORDED
                return Draft(part.keep(item, survival, part.haystack.excerpt(match)), sentence)
        is_translated = self._may_translate and is_surely_foreign(statement.text)
        item = replace(item, missing=missing, weight=item.weight * certainty)
        return Draft(replace(item, may_be_kept=True, reason=_MAY_BE_TRANSLATED) if is_translated else item, sentence)
