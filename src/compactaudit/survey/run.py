"""Audits every compaction of many files."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from compactaudit.agents.sessions import open_transcript, size_of
from compactaudit.audit.items import Extractor, extract, extract_without_passages
from compactaudit.audit.pipeline import audit_sides
from compactaudit.audit.selection import check_inputs, selected_sides
from compactaudit.audit.subtracting import After, Draft
from compactaudit.conversation.activity import Activity
from compactaudit.conversation.types import BeforeAfter
from compactaudit.errors import CompactAuditError, SourceError
from compactaudit.labelling import audit_judged
from compactaudit.model import Fate, Options, Progress, Scope, Session, no_progress
from compactaudit.render.losses import known_items
from compactaudit.sources.git import Repositories
from compactaudit.survey.batches import glance, in_batches, is_wanted, may_be_in
from compactaudit.survey.habits import Habit, find_habits
from compactaudit.survey.period import Period
from compactaudit.survey.rows import Row, in_order, standing
from compactaudit.survey.typed import Typed, read_typed
from compactaudit.system.checkouts import find_checkout
from compactaudit.system.workers import Workers, n_cores

_BYTES_PER_WORKER = 8 << 20
"""Starting a process takes as long as auditing about this much."""
_FILES_PER_TASK = 8

Result = TypeVar("Result")


class Survey(NamedTuple):
    """Every distinct compaction that was found."""

    rows: list[Row]
    n_copies: int
    """Further copies of those compactions, in forked and resumed files."""
    skipped: list[str]
    """Why each bad file was left out."""
    warnings: list[tuple[str, str]]
    """Each warning, with the name of the file whose audit gave it."""
    habits: list[Habit]
    """What the user keeps telling the agent, in these sessions and in those that never compacted."""


class _Part(NamedTuple):
    """What one worker makes of a batch of files."""

    rows: list[Row]
    n_copies: int
    skipped: list[str]
    warnings: list[tuple[str, str]]
    typed: list[Typed]


def survey_files(
    files: Sequence[Path],
    options: Options,
    period: Period = Period(),  # noqa: B008
    progress: Progress = no_progress,
    jobs: int | None = None,
    extractor: Extractor = extract,
) -> Survey:
    """Audit the compactions that `options` selects and `period` holds, in at most `jobs` processes."""
    check_inputs(options)
    n_workers = min(jobs or min(n_cores(), sum(map(size_of, files)) // _BYTES_PER_WORKER), len(files))
    with Repositories(options.cached) as repositories, Workers(n_workers if n_workers > 1 else 0) as workers:
        glances = workers.map(glance, files, _FILES_PER_TASK)
        found = list(_counted(glances, "Finding compactions", len(files), progress))
        sessions = [each for each in found if isinstance(each, Session)]
        wanted = [each for each in sessions if is_wanted(each, options, period)]
        others = [each for each in sessions if not is_wanted(each, options, period) and may_be_in(each, period)]
        batches = in_batches(wanted)
        if workers.are_processes:
            _index_histories(wanted, options, repositories, progress)
            results = workers.map(
                partial(_audit_in_worker, options=options, period=period, extractor=extractor), batches
            )
        else:
            results = (_audit_batch(batch, options, period, extractor, repositories, progress) for batch in batches)
        parts = list(_counted(results, "Auditing sessions", len(batches), progress))
        results = workers.map(partial(_read_unaudited, period=period), others, _FILES_PER_TASK)
        parts += _counted(results, "Reading the other sessions", len(others), progress)
    complaints = [each for each in found if isinstance(each, str)]
    return Survey(
        rows=in_order(row for part in parts for row in part.rows),
        n_copies=sum(part.n_copies for part in parts),
        skipped=sorted([*complaints, *(complaint for part in parts for complaint in part.skipped)]),
        warnings=sorted({warning for part in parts for warning in part.warnings}),
        habits=find_habits([typed for part in parts for typed in part.typed], options),
    )


def extract_known(sides: BeforeAfter, after: After, activity: Activity, scope: Scope) -> Iterator[Draft]:
    """The items without the candidates, which are in no figure and are the slowest to look up."""
    return (draft for draft in extract_without_passages(sides, after, activity, scope) if draft.item.is_known)


def _counted(results: Iterable[Result], task: str, total: int, progress: Progress) -> Iterator[Result]:
    progress(task, 0, total)
    for done, result in enumerate(results, 1):
        progress(task, done, total)
        yield result


def _index_histories(
    sessions: Iterable[Session], options: Options, repositories: Repositories, progress: Progress
) -> None:
    """Index the likely histories here, where progress can be shown. A failure is for each audit to report."""
    folders = options.repos or sorted({Path(each.project) for each in sessions if each.project})
    for checkout in filter(None, map(find_checkout, filter(os.path.isdir, folders))):
        with suppress(SourceError):
            repositories.update_index(checkout, progress)
    repositories.close()


@cache
def _worker_repositories(cached: bool) -> Repositories:
    """These stay open for the life of the worker."""
    return Repositories(cached)


def _audit_in_worker(paths: Sequence[Path], options: Options, period: Period, extractor: Extractor) -> _Part:
    return _audit_batch(paths, options, period, extractor, _worker_repositories(options.cached), no_progress)


def _audit_batch(
    paths: Sequence[Path],
    options: Options,
    period: Period,
    extractor: Extractor,
    repositories: Repositories,
    progress: Progress,
) -> _Part:
    """Survey files that share compactions. A copy is audited only if it holds more history than those before it."""
    rows: dict[str, Row] = {}
    seen: list[str] = []
    latest: dict[Path, BeforeAfter] = {}
    skipped, warnings, typed = [], [], []

    def is_new(path: Path, sides: BeforeAfter) -> bool:
        latest[path] = sides
        compaction = sides.compaction
        if not period.holds(compaction.time):
            return False
        seen.append(compaction.key)
        best = rows.get(compaction.key)
        return best is None or standing(compaction, sides.size) > standing(best.compaction, best.size)

    for path in paths:
        transcript = open_transcript(path)
        all_sides = filter(partial(is_new, path), selected_sides(transcript, options))
        try:
            run = partial(audit_sides, all_sides, transcript, options, progress, repositories)
            audits = audit_judged(run, options, extractor)
            if sides := latest.pop(path, None):
                typed.append(read_typed(transcript.session, (*sides.earlier, *sides.before, *sides.following), period))
        except Exception as error:
            # One file that trips the audit must not cost the user the other hundreds. A bad --repo trips them all.
            if isinstance(error, SourceError) and options.repos:
                raise
            skipped.append(_complaint(path, error))
            continue
        rows |= {audit.compaction.key: Row.of(audit) for audit in audits}
        given = {warning for audit in audits for warning in audit.warnings}
        counted = known_items(audit for audit in audits if not audit.summary_hidden)
        reasons = {item.reason for item in counted if item.fate is Fate.UNCHECKED} - given
        warnings += [(warning, path.name) for warning in (*given, *(f"Unchecked: {each}" for each in reasons))]
    return _Part(list(rows.values()), len(seen) - len(set(seen)), skipped, warnings, typed)


def _read_unaudited(session: Session, period: Period) -> _Part:
    """What the user typed in a session that has no compaction to audit."""
    try:
        (live,) = selected_sides(open_transcript(session.path, prose_only=True), Options(compaction="next"))
    except CompactAuditError as error:
        return _Part(rows=[], n_copies=0, skipped=[_complaint(session.path, error)], warnings=[], typed=[])
    typed = read_typed(session, (*live.earlier, *live.before), period)
    return _Part(rows=[], n_copies=0, skipped=[], warnings=[], typed=[typed])


def _complaint(path: Path, error: Exception) -> str:
    cause = str(error) if isinstance(error, CompactAuditError) else f"{type(error).__name__}: {error}"
    return cause if str(path) in cause else f"{path} could not be audited. {cause}"
