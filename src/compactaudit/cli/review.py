"""`compactaudit review`: have a model of the user's choosing pick the points that matter."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from compactaudit.agents.sessions import find_session, open_transcript
from compactaudit.audit.selection import check_inputs, selected_sides
from compactaudit.cli.options import (
    CompactionOption,
    NotesOption,
    RepoOption,
    ScopeOption,
    SessionArgument,
    SummaryOption,
    build_options,
    repeated_arguments,
)
from compactaudit.cli.terminal import emit, progress_bar, say, warn
from compactaudit.conversation.types import BeforeAfter
from compactaudit.errors import CompactAuditError
from compactaudit.model import Options, Scope
from compactaudit.render.phrases import counted
from compactaudit.review.answer import check_answer
from compactaudit.review.asking import ask, read_answer
from compactaudit.review.packet import why_unreviewable, write_packet
from compactaudit.review.store import forget_review, review_key, review_path, save_review
from compactaudit.review.types import Review, Status


def command(
    session: SessionArgument = None,
    program: Annotated[
        str | None,
        typer.Option("--with", metavar="COMMAND", help="Give the packet to this command, and store its answer."),
    ] = None,
    answer: Annotated[
        Path | None, typer.Option("--import", metavar="FILE", help="Store an answer. '-' reads standard input.")
    ] = None,
    forget: Annotated[bool, typer.Option("--forget", help="Delete the stored review.")] = False,
    compaction: CompactionOption = "last",
    summary: SummaryOption = None,
    repo: RepoOption = None,
    notes: NotesOption = None,
    scope: ScopeOption = Scope.CONVERSATION,
) -> None:
    """Have a model of your choosing pick the points that mattered, and say which the summary lost.

    Bare, this prints a packet for the model: the task, the conversation's prose and the summary, with secrets masked.
    Each quote of the answer is checked against the transcript. Later audits use the stored review.

    Example: compactaudit review --with "claude -p"
    """
    if sum([program is not None, answer is not None, forget]) > 1:
        raise CompactAuditError("--with, --import and --forget do not combine. Pass one of them.")
    if program is not None and not program.strip():
        raise CompactAuditError('--with takes a command that reads the packet and prints the answer, as in "llm".')
    options = build_options(compaction, summary, repo, notes, scope)
    check_inputs(options)
    with progress_bar() as progress:
        path = find_session(session, compacted=options.needs_compaction)
        selected = list(selected_sides(open_transcript(path, progress), options))
    if forget:
        n_deleted = sum(forget_review(review_key(sides.compaction, options)) for sides in selected)
        emit(f"Deleted {counted(n_deleted, 'review')}.\n")
        return
    if program is None and len(selected) > 1:
        raise CompactAuditError("A packet and its answer are for one compaction. Pass --compaction a number.")
    selected = _reviewable(selected)
    arguments = repeated_arguments(session, options)
    if program is not None:
        for sides in selected:
            packet = write_packet(sides)
            say(f"Compaction {sides.compaction.number}: waiting for the answer to {len(packet):,} characters…")
            _store(ask(program, packet), sides, options)
    elif answer is not None:
        _store(read_answer(answer), selected[0], options)
    else:
        emit(write_packet(selected[0]))
        if options.needs_compaction:
            # The session may compact again before the answer is back.
            arguments = repeated_arguments(session, replace(options, compaction=selected[0].compaction.number))
        say(f"Give this to a model, then run: compactaudit review {arguments}".rstrip() + " --import ANSWER")
        return
    say(f"To see what was lost and what still holds it, run: compactaudit audit {arguments}".rstrip())


def _reviewable(selected: list[BeforeAfter]) -> list[BeforeAfter]:
    reasons = [reason for sides in selected if (reason := why_unreviewable(sides))]
    if len(reasons) == len(selected):
        raise CompactAuditError(reasons[-1])
    warn(reasons)
    return [sides for sides in selected if not why_unreviewable(sides)]


def _store(answer: str, sides: BeforeAfter, options: Options) -> None:
    review, warnings = check_answer(answer, sides.before)
    warn(warnings)
    key = review_key(sides.compaction, options)
    if not review.points:
        if review_path(key).exists():
            raise CompactAuditError("The answer lists no point, so the earlier review stays. Delete it with --forget.")
        warn(["The answer lists no point, where a dozen is usual. If it is wrong, delete it with --forget."])
    save_review(key, review)
    emit(f"Compaction {sides.compaction.number}: {_outcome(review, sides)} (model-labelled).\n")


def _outcome(review: Review, sides: BeforeAfter) -> str:
    standing, overruled = review.having(Status.STANDS), review.having(Status.OVERRULED)
    lost = "in nothing readable, as the summary is encrypted" if sides.summary_hidden else "lost by the summary"
    parts = [
        f"stored a review with {counted(len(standing), 'standing point')}",
        f"{sum(point.is_loss for point in standing):,} of them {lost}",
    ]
    if overruled:
        parts.append(f"and {counted(len(overruled), 'overruled point')}")
    if review.n_unchecked:
        parts.append(f"{counted(review.n_unchecked, 'possible loss', 'possible losses')} left out unchecked")
    return ", ".join(parts)
