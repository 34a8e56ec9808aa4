"""Subtracts what a compaction kept from what was said before it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from compactaudit.conversation.types import BeforeAfter, Block, Channel, Recorded
from compactaudit.model import Basis, Evidence, Fate, Item, KeptBy, Speaker, Survival
from compactaudit.names.finder import Named
from compactaudit.names.matching import Reach
from compactaudit.sources.query import Wanted
from compactaudit.statements.finding import Statement
from compactaudit.statements.matching import Passages, Sentence, compare
from compactaudit.text.haystack import Haystack, Match
from compactaudit.text.ids import item_id
from compactaudit.text.masking import clean
from compactaudit.text.plain import lowered, one_line


class Draft(NamedTuple):
    """An item whose survival is known. Until it has been looked up, a lost one is `unchecked`."""

    item: Item
    wanted: Wanted


class _Part:
    """One part of the context after a compaction."""

    def __init__(self, kept_by: KeptBy, line: int, text: str) -> None:
        self.kept_by, self._line = kept_by, line
        self.haystack = Haystack(text)

    @cached_property
    def passages(self) -> Passages:
        return Passages(self.haystack.text)

    def keep(self, item: Item, survival: Survival, excerpt: str) -> Item:
        evidence = Evidence(self.kept_by.value, excerpt, line=self._line or None)
        return replace(item, survival=survival, fate=Fate.KEPT, kept_by=self.kept_by, evidence=(evidence,))


class After:
    """All that the model had just after a compaction."""

    def __init__(self, sides: BeforeAfter) -> None:
        self.summary = clean(sides.summary)
        self._parts = [_Part(KeptBy.SUMMARY, sides.summary_line, self.summary)]
        self._parts += _parts(KeptBy.PRESERVED, sides.preserved)
        self._parts += _parts(KeptBy.ATTACHMENT, sides.attachments)

    def name(self, named: Named) -> Draft:
        """What became of a name."""
        name = named.name
        item = Item(
            *(item_id(named.canonical), name.kind, name.text, named.speaker, named.lines, named.quote),
            *(Survival.DROPPED, Fate.UNCHECKED),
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
        text = one_line(clean(recorded.text), 600)
        sentence = Sentence(text, recorded.kind)
        item = Item(
            id=item_id(sentence.canonical),
            kind=recorded.kind,
            text=text,
            speaker=recorded.speaker,
            lines=(recorded.line,),
            quote=text,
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
        kind, text = statement.kind, statement.text
        sentence = Sentence(text, kind, statement.answers)
        summary, *others = self._parts
        survival, closest, missing, certainty = compare(sentence, summary.passages)
        item = Item(
            *(item_id(sentence.canonical), kind, text, statement.speaker, statement.lines, one_line(text, 600)),
            *(survival, Fate.UNCHECKED),
            answers=statement.answers,
            closest=closest,
            superseded_by=statement.superseded_by,
            weight=statement.weight,
            basis=Basis.RECORD if statement.speaker is Speaker.USER else Basis.CANDIDATE,
        )
        if not survival.lost:
            return Draft(summary.keep(item, survival, closest or ""), sentence)
        for part in others:
            # Files and tool output are not summaries of the conversation, so they get the strict test.
            if match := sentence.find(part.haystack, Reach.PROSE):
                survival = Survival.VERBATIM if text in part.haystack.text else Survival.REWORDED
                return Draft(part.keep(item, survival, part.haystack.excerpt(match)), sentence)
        return Draft(replace(item, missing=missing, weight=round(item.weight * certainty, 3)), sentence)


def _parts(kept_by: KeptBy, blocks: Sequence[Block]) -> Iterator[_Part]:
    texts = [block.text for block in blocks if block.channel is not Channel.HARNESS]
    if texts:
        yield _Part(kept_by, blocks[0].line if len(blocks) == 1 else 0, clean("\n\n".join(texts)))
