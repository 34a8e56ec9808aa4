"""Answers, from 0 to 1, the questions that the plugins put to a hosted model. This is only an approximation of one."""

import re
from collections import defaultdict
from collections.abc import Sequence
from math import log
from typing import NamedTuple

from compactaudit.conversation import types
from compactaudit.conversation.commands import Command, split_commands
from compactaudit.conversation.effects import changed_by, plain_and_flags
from compactaudit.conversation.types import Call, Channel, Task
from compactaudit.model import Kind, Speaker
from compactaudit.replay.rows import Role, Row
from compactaudit.statements.finding import Statement, find_statements
from compactaudit.text.words import FUNCTION_WORDS, word_set

_QUESTION_OF_KIND = {
    Kind.RULE: "constraint",
    Kind.FACT: "constraint",
    Kind.DECISION: "decision",
    Kind.FINDING: "decision",
    Kind.REJECTED: "decision",
    Kind.ERROR: "error",
    Kind.OPEN: "open_work",
}
_CERTAIN = 0.9
_LIKELY = 0.6
_MEDIAN_CANDIDATE = 0.05
"""The usual weight of an assistant's passage among those that the finder gives."""
_LOOKING_PROGRAMS = word_set("""
    awk cat cd cut diff du echo file find grep head jq ls nl pwd rg sed sort stat tail tr tree true uniq wc which
""")
_LOOKING_GIT = word_set("blame diff grep log ls-files ls-tree rev-parse show status")
_CHECKING = re.compile(r"(?:py|go)?tests?(?::.*)?|lint(?::.*)?|build|check|vet|tsc|mypy|ruff|eslint|jest|vitest|clippy")
_N_REQUESTS = 3
_N_GOAL_WORDS = 12
_WORD = re.compile(r"\w[\w.-]{1,80}\w")


class Scores(NamedTuple):
    """The answers for one row."""

    constraint: float = 0.0
    decision: float = 0.0
    error: float = 0.0
    open_work: float = 0.0
    rerunnable: float = 0.0
    """Whether running it again would print the same."""
    errors: tuple[str, ...] = ()
    """The exact errors that the detector found in it."""


def score_rows(rows: Sequence[Row], tasks: Sequence[Task]) -> list[Scores]:
    """The five answers for each row."""
    by_line: dict[int, list[Row]] = defaultdict(list)
    for row in rows:
        for line in {block.line for block in row.blocks if block.channel is not Channel.HARNESS}:
            by_line[line].append(row)
    said: dict[int, list[Statement]] = defaultdict(list)
    for statement in find_statements([block for row in rows for block in row.blocks], tasks):
        for there in (by_line[line] for line in statement.lines):
            # One record can hold several rows.
            for row in [row for row in there if statement.text[:60] in row.text] or there:
                said[row.number].append(statement)
    return [_scores(row, said[row.number]) for row in rows]


def _scores(row: Row, statements: Sequence[Statement]) -> Scores:
    answers = dict.fromkeys(_QUESTION_OF_KIND.values(), 0.0)
    if row.result and row.result.failed:
        answers["error"] = _CERTAIN
    for statement in statements:
        if question := _QUESTION_OF_KIND.get(statement.kind):
            answers[question] = max(answers[question], _score(statement))
    errors = tuple(statement.text for statement in statements if statement.kind is Kind.ERROR)
    return Scores(**answers, rerunnable=_rerunnable(row.call) if row.call else 0.0, errors=errors)


def _score(statement: Statement) -> float:
    """The published threshold of 0.5 passes the user's words and the likelier of the assistant's, unless called off."""
    if statement.superseded_by:
        return statement.weight / 2
    if statement.speaker is Speaker.ASSISTANT:
        return statement.weight / (statement.weight + _MEDIAN_CANDIDATE)
    return 0.5 + statement.weight / 2


def _rerunnable(call: Call) -> float:
    if not call.command:
        return _CERTAIN if call.role in (types.Role.READ, types.Role.SEARCH) else 0.0
    return min(map(_repeatable, split_commands(call.command)), default=0.0)


def _repeatable(command: Command) -> float:
    program, *arguments = command.words or [""]
    if set(changed_by(command)) - {"/dev/null"} or "-delete" in arguments:
        return 0.0
    if program == "git":
        return _CERTAIN * _LOOKING_GIT.issuperset(plain_and_flags(command.words)[0][1:2])
    if program in _LOOKING_PROGRAMS:
        return _CERTAIN
    return _LIKELY * any(map(_CHECKING.fullmatch, command.words[:3]))


def default_goal(rows: Sequence[Row]) -> str:
    """The user's last three requests."""
    return "\n".join([row.text for row in rows if row.role is Role.USER and not row.is_acknowledgement][-_N_REQUESTS:])


class Goal:
    """Scores a text by how much of a goal's wording it shares. Words that few rows hold count for more."""

    def __init__(self, goal: str, rows: Sequence[Row]) -> None:
        held = [_words(row.text) for row in rows if row.role is not Role.USER]
        rarity = {
            word: log(1 + len(held) / n_rows)
            for word in sorted(_words(goal) - FUNCTION_WORDS)
            if (n_rows := sum(word in words for words in held))
        }
        self._weights = dict(sorted(rarity.items(), key=lambda each: -each[1])[:_N_GOAL_WORDS])
        self._file_names = {word for word in rarity if "." in word}

    def relevance(self, text: str) -> float:
        """The share of the goal's rarest words that a text holds."""
        words = _words(text)
        return sum(weight for word, weight in self._weights.items() if word in words) / (
            sum(self._weights.values()) or 1
        )

    def names(self, call: Call) -> bool:
        """Whether the goal names the file that a call reads or changes."""
        return (call.path or "").rpartition("/")[2].lower() in self._file_names


class Need(NamedTuple):
    """Whether the goal still needs a tool call, and its result."""

    call: float
    result: float
    why: str


def score_needs(rows: Sequence[Row], scores: Sequence[Scores], goal: Goal) -> dict[int, Need]:
    """The need for each tool row, by its number."""
    needs = {}
    redone: set[str] = set()
    for row, score in zip(reversed(rows), reversed(scores), strict=True):
        if not (call := row.call):
            continue
        subject = call.path or call.command or ""
        result, why = max(
            (goal.relevance(row.text), "the goal's words"),
            (_CERTAIN * goal.names(call), "a file that the goal names"),
            (score.error, "an error"),
            (score.open_work, "open work"),
            key=lambda answer: answer[0],
        )
        if subject in redone:
            needs[row.number] = Need(result * _LIKELY, result / 2, f"{why}, but redone later")
        elif call.changes_file:
            needs[row.number] = Need(max(result, _LIKELY), result, why if result > _LIKELY else "a file's last change")
        else:
            needs[row.number] = Need(result**0.5, result, why)
        redone |= {subject} - {""}
    return needs


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))
