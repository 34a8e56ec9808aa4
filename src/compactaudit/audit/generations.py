"""Follows each item of a session from one compaction's summary to the next."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import fuzz, process

from compactaudit.model import Audit, Compaction, Family, Item, Kind, Share, Speaker, Survival
from compactaudit.names.matching import Name, Reach
from compactaudit.statements.matching import Passages, Sentence, compare

_SAME_PASSAGE = 90
"""Both texts are cut from one summary, so only the places of the cuts and the markup can differ."""
_SHORTEST_PASSAGE = 16


class Step(NamedTuple):
    """How an item came through one compaction."""

    compaction: int
    survival: Survival
    item: Item | None
    """The item as that audit lists it, perhaps in a summary's words. `None` when it lists none."""


@dataclass(frozen=True, slots=True)
class Thread:
    """One item, from its first compaction to the one that weakened or dropped it, or else to the last."""

    item: Item
    """As it was first said."""
    steps: tuple[Step, ...]
    """One for each compaction in turn. Only the last can be a loss."""
    said_again: int | None = None
    """The line where it came back into the conversation after it was lost."""

    @property
    def first_line(self) -> int:
        """Where it first appeared."""
        return min(self.item.lines, default=0)

    @property
    def loss(self) -> Step | None:
        """The compaction at which it weakened or went."""
        return self.steps[-1] if self.steps[-1].survival.lost else None

    @property
    def n_survived(self) -> int:
        """How many compactions it came through."""
        return len(self.steps) - bool(self.loss)


class Gap(NamedTuple):
    """What passed between two compactions."""

    earlier: Compaction
    later: Compaction

    @property
    def time(self) -> timedelta | None:
        """By the clock, pauses included."""
        start, end = self.earlier.time, self.later.time
        return end - start if start and end and end >= start else None

    @property
    def tokens(self) -> int | None:
        """How far the context grew."""
        start, end = self.earlier.tokens_after, self.later.tokens_before
        return end - start if start and end and end >= start else None


@dataclass(frozen=True)
class Generations:
    """Every item of a session across its compactions. An item's generation N is the Nth compaction that it meets."""

    compactions: tuple[Compaction, ...]
    """Those that have a conversation before them."""
    threads: tuple[Thread, ...]
    """In the order of their first compaction, and within it the most important first."""

    @property
    def gaps(self) -> list[Gap]:
        """The time and tokens from each compaction to the next."""
        return [Gap(*pair) for pair in pairwise(self.compactions) if pair[1].number == pair[0].number + 1]

    @property
    def depth(self) -> int:
        """The last generation that any item could have reached."""
        return max((self._reach[thread.steps[0].compaction] for thread in self.threads), default=0)

    @property
    def kinds(self) -> list[Kind]:
        """The kinds that occur."""
        present = {thread.item.kind for thread in self.threads}
        return [kind for kind in Kind if kind in present]

    def survival(self, which: Family | Kind, generation: int) -> Share:
        """Items kept by this many compactions in a row, out of those that appeared early enough to meet that many."""
        old_enough = [
            (n_survived, n)
            for (kind, reach, n_survived), n in self._courses.items()
            if which in (kind, kind.family) and reach >= generation
        ]
        survivors = sum(n for n_survived, n in old_enough if n_survived >= generation)
        return Share(survivors, sum(n for _, n in old_enough))

    @property
    def said_again(self) -> Share:
        """Items that came back into the conversation, out of those lost."""
        lost = [thread for thread in self.threads if thread.loss]
        return Share(sum(thread.said_again is not None for thread in lost), len(lost))

    @cached_property
    def _courses(self) -> Counter[tuple[Kind, int, int]]:
        """The threads, counted by kind, by how many compactions they could have met and by how many they survived."""
        return Counter(
            (thread.item.kind, self._reach[thread.steps[0].compaction], thread.n_survived) for thread in self.threads
        )

    @cached_property
    def _reach(self) -> dict[int, int]:
        """For each compaction, how many follow one another from it, itself included."""
        reach: dict[int, int] = {}
        for compaction in reversed(self.compactions):
            reach[compaction.number] = reach.get(compaction.number + 1, 0) + 1
        return reach


def follow(audits: Iterable[Audit]) -> Generations:
    """Follow the items of one session's audits through them."""
    ordered = sorted((audit for audit in audits if audit.size), key=lambda audit: audit.compaction.number)
    trails: list[_Trail] = []
    live: list[_Trail] = []
    ended: dict[str, list[_Trail]] = {}
    for audit in ordered:
        stage = _Stage(audit)
        for item in audit.items:
            if item.lines and item.speaker is not Speaker.SUMMARY:
                for trail in ended.pop(item.id, ()):
                    trail.said_again = trail.said_again or min(item.lines)
        claimed = {id_ for trail in live for id_ in trail.advance(stage)}
        fresh = [_Trail(item, stage) for item in audit.items if item.id not in claimed]
        trails += fresh
        live = [trail for trail in (*live, *fresh) if trail.steps[-1].compaction == stage.number]
        for trail in live:
            for id_ in trail.ids if trail.steps[-1].survival.lost else ():
                ended.setdefault(id_, []).append(trail)
    return Generations(
        tuple(audit.compaction for audit in ordered),
        tuple(Thread(trail.item, tuple(trail.steps), trail.said_again) for trail in trails),
    )


class _Stage:
    """One audit, prepared for looking up what earlier ones listed."""

    def __init__(self, audit: Audit) -> None:
        self.number = audit.compaction.number
        self.by_id = {item.id: item for item in audit.items}
        self.repeated = {each.item: each.line_after for each in audit.consequences if each.kind == "repeated"}
        self._summary = audit.summary
        self._inherited = {
            item.id: item.text
            for item in audit.items
            if item.speaker is Speaker.SUMMARY and item.family is Family.STATEMENT and item.text[_SHORTEST_PASSAGE:]
        }

    @cached_property
    def _passages(self) -> Passages:
        return Passages(self._summary)

    def heirs(self, passage: str | None) -> Sequence[Item]:
        """The statements that were taken from this passage of the previous summary, the likeliest first."""
        if not passage or not passage[_SHORTEST_PASSAGE:]:
            return ()
        found = process.extract(passage, self._inherited, scorer=fuzz.partial_ratio, score_cutoff=_SAME_PASSAGE)
        return [self.by_id[id_] for _, _, id_ in found]

    def search(self, item: Item, wording: str | None) -> tuple[Survival, str | None]:
        """How the summary holds an item that the audit does not list, and in which passage."""
        if item.family is Family.NAME:
            name = Name.parse(item.text, item.kind)
            match = name.find(self._passages.haystack, Reach.PROSE)
            return Survival.DROPPED if not match else Survival.VERBATIM if match.exact else Survival.REWORDED, None
        found = compare(Sentence(item.text, item.kind, item.answers), self._passages)
        if (
            found.survival.lost
            and wording
            and not (again := compare(Sentence(wording, item.kind), self._passages)).survival.lost
        ):
            return Survival.REWORDED, again.closest
        return found.survival, found.closest


class _Trail:
    """A thread while it is being followed."""

    def __init__(self, item: Item, stage: _Stage) -> None:
        self.item = item
        self.steps: list[Step] = []
        self.said_again: int | None = None
        self.ids = [item.id]
        self._passage: str | None = None
        self._step(stage, item)

    def advance(self, stage: _Stage) -> list[str]:
        """Take the item through one more compaction. Returns the ids under which that audit lists it."""
        last = self.steps[-1]
        if last.compaction + 1 != stage.number or last.survival is Survival.DROPPED:
            return []
        heirs = stage.heirs(self._passage)
        if last.survival.lost:
            # What is said again starts a thread of its own. What a summary left of a weakened statement does not.
            return [each.id for each in heirs]
        same = [stage.by_id[id_] for id_ in self.ids if id_ in stage.by_id]
        listed = [*same, *heirs]
        # A statement is judged by its own words, since its passage may hold other statements too.
        found = stage.search(self.item, self._passage) if not same else None
        if found and not (heirs and found[0].lost and not any(each.survival.lost for each in heirs)):
            survival, self._passage = found
            alike = [each for each in heirs if each.survival.lost == survival.lost]
            self.steps.append(Step(stage.number, survival, alike[0] if alike else None))
            self.said_again = next((stage.repeated[each.id] for each in alike if each.id in stage.repeated), None)
        else:
            self._step(stage, listed[0])
        return [each.id for each in listed]

    def _step(self, stage: _Stage, item: Item) -> None:
        survival = item.survival
        if survival is Survival.VERBATIM and item.id != self.item.id:
            survival = Survival.REWORDED
        self.steps.append(Step(stage.number, survival, item))
        self.ids = list(dict.fromkeys([self.item.id, item.id]))
        self._passage = item.closest
        self.said_again = stage.repeated.get(item.id)
