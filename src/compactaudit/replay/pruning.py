"""Prunes the context before a compaction, and audits the result as if it had been the compaction."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from compactaudit.agents.sessions import open_transcript
from compactaudit.audit.pipeline import audit_sides
from compactaudit.audit.selection import selected_sides
from compactaudit.audit.subtracting import After, Draft
from compactaudit.conversation.activity import Activity
from compactaudit.conversation.types import BeforeAfter, Block, characters_in
from compactaudit.model import Audit, Options, Progress, Scope, Share, no_progress
from compactaudit.names.finder import find_names
from compactaudit.replay.policies import LEAST_CUT, Action, Policy, Rules, Verdict, judge
from compactaudit.replay.rows import rows_of
from compactaudit.replay.scores import score_rows
from compactaudit.text.masking import clean


class Pruning(NamedTuple):
    """One policy's pass over one context."""

    rules: Rules
    verdicts: list[Verdict]

    @property
    def left(self) -> tuple[Block, ...]:
        """The context afterwards."""
        return tuple(block for verdict in self.verdicts for block in verdict.left)

    @property
    def characters(self) -> Share:
        """The characters left, out of those before."""
        before = sum(characters_in(verdict.row.blocks) for verdict in self.verdicts)
        return Share(characters_in(self.left), before)

    @property
    def actions(self) -> Counter[Action]:
        """How many rows met each end."""
        return Counter(verdict.action for verdict in self.verdicts)

    @property
    def refusable(self) -> bool:
        """Whether the cut is so small that fast-jev-compaction would leave the job to the summary."""
        return self.rules.policy is Policy.TOOL_CALLS and self.characters.fraction > 1 - LEAST_CUT

    def text(self) -> str:
        """What is left, masked, under a heading for each row."""
        return "\n\n".join(
            f"[line {row.line}, {clean(row.call.tool) if row.call and row.call.tool else row.role}]\n"
            + clean("\n".join(block.text for block in left))
            for row, _, _, left, _ in self.verdicts
            if left
        )


class Replay(NamedTuple):
    """A real compaction beside the passes that might have replaced it."""

    real: Audit
    passes: list[tuple[Pruning, Audit]]
    """Empty when the file holds nothing from before the compaction."""


def prune(sides: BeforeAfter, policies: Sequence[Rules]) -> list[Pruning]:
    """Each policy's pass over the context before a compaction."""
    rows = rows_of(sides.before)
    scores = score_rows(rows, sides.tasks)
    return [Pruning(rules, judge(rows, scores, rules)) for rules in policies]


def replay_file(
    path: Path, options: Options, policies: Sequence[Rules], progress: Progress = no_progress
) -> list[Replay]:
    """Replay each compaction that `options` selects. The transcript is only read."""
    transcript = open_transcript(path, progress)
    prunings: list[list[Pruning]] = []

    def all_sides() -> Iterator[BeforeAfter]:
        for sides in selected_sides(transcript, options):
            prunings.append(prune(sides, policies) if sides.size else [])
            yield sides
            yield from (_as_compaction(sides, pruning) for pruning in prunings[-1])

    audits = iter(audit_sides(all_sides(), transcript, options, progress, extractor=_names))
    return [Replay(next(audits), [(pruning, next(audits)) for pruning in passes]) for passes in prunings]


def _names(sides: BeforeAfter, after: After, activity: Activity, scope: Scope) -> Iterator[Draft]:
    """Statements are not audited: the detector that chose the rows would be marking its own work."""
    cwds = activity.folders(sides.compaction.line)
    return map(after.name, find_names(sides.before, scope, cwds, sorted(activity.branches)))


def _as_compaction(sides: BeforeAfter, pruning: Pruning) -> BeforeAfter:
    return sides._replace(
        summary="",
        # A pass that leaves nothing is still a known outcome.
        summary_line=sides.compaction.line,
        preserved=pruning.left,
        attachments=(),
        size=sides.size and sides.size._replace(summary_characters=0, after_characters=pruning.characters.part),
    )
