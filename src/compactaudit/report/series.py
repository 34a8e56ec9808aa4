"""What a report says about several compactions of one session."""

from collections.abc import Sequence
from typing import NamedTuple

from compactaudit.audit.generations import Generations, Thread, follow
from compactaudit.model import Audit, Family, Fate, Kind, Share
from compactaudit.render.outline import families
from compactaudit.render.phrases import duration, moment

CAPTION = "The share of items still in the context after this many compactions, of those old enough to meet that many."


class Curve(NamedTuple):
    """How one family or kind survived."""

    which: Family | Kind
    shares: list[Share]
    """One for each of the series' `generations`."""


class Series(NamedTuple):
    """A session's items, followed from summary to summary."""

    audits: Sequence[Audit]
    followed: Generations

    @classmethod
    def of(cls, audits: Sequence[Audit]) -> "Series":
        """Follow the items of these audits."""
        return cls(audits, follow(audits))

    def generations(self, most: int) -> list[int]:
        """The first few generations."""
        return list(range(1, min(self.followed.depth, most) + 1))

    def curves(self, most: int) -> list[Curve]:
        """Each family's survival, followed by that of its kinds."""
        rows: list[Family | Kind] = []
        for family in families(*self.audits):
            rows += [family, *(kind for kind in self.followed.kinds if kind.family is family)]
        return [Curve(which, [self.followed.survival(which, n) for n in self.generations(most)]) for which in rows]

    def said_again(self) -> str:
        """How much of what was lost came back. Empty when nothing did."""
        share = self.followed.said_again
        return f"Of the items lost, {share} came up again in the conversation." if share.part else ""

    def timeline(self) -> list[list[str]]:
        """A header, and a row for each compaction with the time and tokens since the one before."""
        gaps = {gap.later.number: gap for gap in self.followed.gaps}
        rows = [["No.", "Time (UTC)", "After", "Grew by", "Tokens", "Dropped", "Nowhere"]]
        for audit in self.audits:
            compaction, tally = audit.compaction, audit.tally
            gap = gaps.get(compaction.number)
            rows.append(
                [
                    str(compaction.number),
                    moment(compaction.time).removesuffix(" UTC"),
                    duration(gap.time) if gap and gap.time is not None else "-",
                    f"{gap.tokens:,}" if gap and gap.tokens is not None else "-",
                    f"{compaction.tokens_before:,}" if compaction.tokens_before else "-",
                    f"{tally.dropped.part:,} of {tally.total:,}" if audit.size else "-",
                    _nowhere(tally.count(Fate.NOWHERE), tally.count(Fate.UNCHECKED)) if audit.size else "-",
                ]
            )
        return rows

    def histories(self) -> dict[tuple[int, str], str]:
        """Each item's whole course, by the number of a compaction that lists it and its id there."""
        return {
            (step.compaction, step.item.id): history(thread)
            for thread in self.followed.threads
            for step in thread.steps
            if step.item
        }

    def late_losses(self) -> list[Thread]:
        """The statements that came through one compaction and were lost at a later one, most important first."""
        late = [
            each
            for each in self.followed.threads
            if each.loss and each.n_survived and each.item.family is Family.STATEMENT and not each.item.superseded_by
        ]
        return sorted(late, key=lambda each: (each.item.kind is not Kind.RULE, -each.item.weight))


def history(thread: Thread) -> str:
    """What each compaction made of an item."""
    kept = [step.compaction for step in thread.steps if not step.survival.lost]
    span = f"compaction {kept[0]}" if len(kept) == 1 else f"compactions {kept[0]} to {kept[-1]}" if kept else ""
    parts = [
        f"first said at line {thread.first_line}",
        f"kept by {span}" if kept else "",
        f"{thread.loss.survival} by compaction {thread.loss.compaction}" if thread.loss else "",
        f"said again at line {thread.said_again}" if thread.said_again else "",
    ]
    return ", ".join(filter(None, parts))


def _nowhere(known: int, unchecked: int) -> str:
    return f"{known:,} to {known + unchecked:,}" if unchecked else f"{known:,}"
