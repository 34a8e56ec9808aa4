"""The two published sets of rules, each of which gives a verdict on every row."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from compactaudit.conversation.types import Block
from compactaudit.replay.rows import Role, Row
from compactaudit.replay.scores import Goal, Need, Scores, default_goal, score_needs
from compactaudit.text.masking import clean

CUT_TO = 300
"""The characters left of a result that is cut."""
LEAST_CUT = 0.25
"""fast-jev-compaction refuses to remove less than this share."""

_LONGEST_WHOLE_LOG = 2000
_MOST_ERROR_LINES = 20
_ERROR_LINE = re.compile(
    r"error|exception|fail|fatal|panic|assert|denied|refused|not found|no such|cannot|undefined|timed out"
    r"|^E |:\d+:\d+:",
    re.IGNORECASE,
)
_STUB = "[output left out: run it again]"
_CUT = "[cut]"
_TITLES = {
    "constraint": "a user's constraint",
    "error": "an exact error",
    "decision": "a decision",
    "open_work": "open work",
}


class Policy(StrEnum):
    """Whose rules to follow."""

    FIVE_QUESTION = "five-question"
    """claude-jev's: any row may go."""
    TOOL_CALLS = "tool-calls"
    """fast-jev-compaction's and compact-jev's: only tool calls may go."""


_PINS = {Policy.FIVE_QUESTION: (0, 4), Policy.TOOL_CALLS: (1, 6)}


@dataclass(frozen=True, slots=True)
class Rules:
    """A policy and its settings. Pins that are left out are the published ones."""

    policy: Policy = Policy.FIVE_QUESTION
    threshold: float = 0.5
    goal: str | None = None
    pin_first: int | None = None
    pin_newest: int | None = None

    @property
    def pins(self) -> tuple[int, int]:
        """How many of the first and of the newest turns are never touched."""
        first, newest = _PINS[self.policy]
        return (
            first if self.pin_first is None else self.pin_first,
            newest if self.pin_newest is None else self.pin_newest,
        )


class Action(StrEnum):
    """What becomes of a row."""

    KEEP = "keep"
    CUT = "cut"
    STUB = "stub"
    DROP = "drop"


class Verdict(NamedTuple):
    """What a policy does with a row, and why."""

    row: Row
    action: Action
    reason: str
    left: tuple[Block, ...]
    """What remains of the row."""
    score: float | None = None
    """The score that decided it, where one did."""


def judge(rows: Sequence[Row], scores: Sequence[Scores], rules: Rules) -> list[Verdict]:
    """A verdict on each row, in order."""
    first, newest = rules.pins
    turns = [row.number for row in rows if row.is_turn]
    pinned = {*turns[:first], *turns[max(len(turns) - newest, 0) :]}
    if rules.policy is Policy.TOOL_CALLS:
        needs = score_needs(rows, scores, Goal(rules.goal or default_goal(rows), rows))
        verdicts = [_by_need(row, needs.get(row.number), rules.threshold) for row in rows]
    else:
        goal = Goal(rules.goal, rows) if rules.goal else None
        verdicts = [_by_questions(row, score, goal, rules.threshold) for row, score in zip(rows, scores, strict=True)]
    return [_kept(each.row, "pinned") if each.row.number in pinned else each for each in verdicts]


def _by_need(row: Row, need: Need | None, threshold: float) -> Verdict:
    if need is None:
        return _kept(row, "not a tool call")
    if need.result >= threshold:
        return _kept(row, need.why, need.result)
    if need.call < threshold:
        return Verdict(row, Action.DROP, "not needed for the goal", (), need.call)
    start = clean(row.result.text)[:CUT_TO] if row.result else ""
    return _shortened(row, Action.CUT, f"{start}\n{_CUT}", need.why, need.call)


def _by_questions(row: Row, scores: Scores, goal: Goal | None, threshold: float) -> Verdict:
    if row.role is Role.HARNESS or row.is_acknowledgement:
        return Verdict(row, Action.DROP, "harness text" if row.role is Role.HARNESS else "a bare acknowledgement", ())
    answers = {title: getattr(scores, question) for question, title in _TITLES.items()}
    if goal:
        answers["the goal's words"] = goal.relevance(row.text)
    reason, score = max(answers.items(), key=lambda answer: answer[1])
    rerunnable = row.result is not None and scores.rerunnable > 0 and scores.rerunnable >= threshold
    if row.result and scores.error > 0 and scores.error >= threshold:
        if len(row.result.text) <= _LONGEST_WHOLE_LOG:
            return _kept(row, _TITLES["error"], scores.error)
        lines = "\n".join(_error_lines(clean(row.result.text), scores.errors))
        return _shortened(row, Action.CUT, lines, "the error lines of a long log", scores.error)
    if rerunnable:
        return _shortened(row, Action.STUB, _STUB, "a rerun would print the same", scores.rerunnable)
    if score >= threshold:
        return _kept(row, reason, score)
    return Verdict(row, Action.DROP, "nothing that must stay", (), score)


def _error_lines(log: str, errors: Sequence[str]) -> Iterator[str]:
    """The detector's errors and the first and last lines that look like one, each whole, with the gaps marked."""
    lines = log.rstrip().split("\n")
    likely = [number for number, line in enumerate(lines) if _ERROR_LINE.search(line)]
    half = _MOST_ERROR_LINES // 2
    kept = {*likely[:half], *likely[-half:], len(lines) - 1}
    for error in errors:
        if (start := log.find(error)) >= 0:
            top = log.count("\n", 0, start)
            kept.update(range(top, min(top + error.count("\n") + 1, len(lines))))
    for number in sorted(kept):
        if number and number - 1 not in kept:
            yield _CUT
        yield lines[number]


def _kept(row: Row, reason: str, score: float | None = None) -> Verdict:
    return Verdict(row, Action.KEEP, reason, row.blocks, score)


def _shortened(row: Row, action: Action, output: str, reason: str, score: float) -> Verdict:
    """The row with other text in place of its output, where that is shorter."""
    if not row.result or len(row.result.text) <= len(output):
        return _kept(row, "too short to shorten", score)
    return Verdict(row, action, reason, (*row.blocks[:-1], row.result._replace(text=output)), score)
