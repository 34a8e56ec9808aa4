"""Audits every compaction of many files."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from compactaudit.audit import audit_stretches
from compactaudit.checkouts import Checkout, find_checkout
from compactaudit.errors import SourceError, TranscriptError
from compactaudit.labelling import apply_labels
from compactaudit.model import Fate, Options, Progress, Session, Tally, no_progress
from compactaudit.selection import check_inputs, selected_stretches
from compactaudit.sources.git import Repositories
from compactaudit.sources.git.history import History
from compactaudit.survey.period import Period
from compactaudit.survey.rows import Row, distinct, in_order
from compactaudit.survey.workers import in_parallel, n_cores, one_at_a_time
from compactaudit.transcript.listing import describe
from compactaudit.transcript.reader import Transcript

_BYTES_PER_WORKER = 8 << 20
"""Starting a process takes as long as auditing about this much."""


class Survey(NamedTuple):
    """Every distinct compaction that was found."""

    rows: list[Row]
    n_copies: int
    """Further copies of those compactions, in forked and resumed files."""
    skipped: list[str]
    """Why each bad file was left out."""
    warnings: list[str]

    @property
    def tally(self) -> Tally:
        """The counts of all the rows together."""
        return sum((row.tally for row in self.rows), Tally.of(()))


class _Outcome(NamedTuple):
    """What came of one file."""

    rows: Sequence[Row] = ()
    warnings: Sequence[str] = ()
    complaint: str | None = None


def survey_files(
    files: Sequence[Path],
    options: Options,
    period: Period = Period(),  # noqa: B008
    progress: Progress = no_progress,
    jobs: int | None = None,
) -> Survey:
    """Audit the compactions that `options` selects and `period` holds, in at most `jobs` processes."""
    check_inputs(options)
    sessions, outcomes = _compacted(files, options, period, progress)
    sizes = {session.path: session.path.stat().st_size for session in sessions}
    # The largest go first, so that no core is left with a long file at the end.
    paths = sorted(sizes, key=lambda path: -sizes[path])
    n_workers = min(jobs or n_cores(), len(paths), jobs or sum(sizes.values()) // _BYTES_PER_WORKER)
    with Repositories(options.cached) as repositories:
        if n_workers < 2:
            audited = (_audit(path, options, period, repositories, progress) for path in paths)
            outcomes += _counted(audited, len(paths), progress)
        else:
            _index_histories(sessions, options, repositories, progress)
            with in_parallel(partial(_audit_in_worker, options=options, period=period), paths, n_workers) as results:
                # Every report needs pandas, and this process is idle.
                import_module("pandas")
                outcomes += _counted(results, len(paths), progress)
    found = [row for outcome in outcomes for row in outcome.rows]
    rows = in_order(distinct(found))
    return Survey(
        rows,
        n_copies=len(found) - len(rows),
        skipped=sorted(outcome.complaint for outcome in outcomes if outcome.complaint),
        warnings=sorted({warning for outcome in outcomes for warning in outcome.warnings}),
    )


def _compacted(
    files: Sequence[Path], options: Options, period: Period, progress: Progress
) -> tuple[list[Session], list[_Outcome]]:
    """The sessions worth reading in full, and a complaint about each file that is no transcript."""
    least = options.compaction if isinstance(options.compaction, int) else 1
    sessions, complaints = [], []
    for done, path in enumerate(files):
        progress("Finding compactions", done, len(files))
        try:
            session = describe(path)
            if not (session.compactions or session.project):
                # The quick scan judges nothing. The full reader says what is wrong with the file.
                list(Transcript(path).stretches())
        except TranscriptError as error:
            complaints.append(_Outcome(complaint=str(error)))
            continue
        if any(each.time is None or period.holds(each.time) for each in session.compactions[least - 1 :]):
            sessions.append(session)
    return sessions, complaints


def _index_histories(
    sessions: Iterable[Session], options: Options, repositories: Repositories, progress: Progress
) -> None:
    """Index the likely histories here, where progress can be shown. A failure is for each audit to report."""
    folders = options.repos or sorted({Path(each.project) for each in sessions if each.project})
    for checkout in filter(None, map(find_checkout, filter(os.path.isdir, folders))):
        with suppress(SourceError):
            repositories.answer(partial(repositories.history, checkout, progress))
    repositories.close()


def _counted(outcomes: Iterable[_Outcome], total: int, progress: Progress) -> list[_Outcome]:
    done = []
    for outcome in outcomes:
        done.append(outcome)
        progress("Auditing sessions", len(done), total)
    return done


class _WorkerRepositories(Repositories):
    """Workers take turns to open a history, so the first indexes it and the others find that done."""

    def history(self, checkout: Checkout, progress: Progress = no_progress) -> History:
        if checkout.git_dir in self._open:
            return self._open[checkout.git_dir]
        with one_at_a_time():
            return super().history(checkout, progress)


@cache
def _worker_repositories(cached: bool) -> Repositories:
    """These stay open for the life of the worker."""
    return _WorkerRepositories(cached)


def _audit_in_worker(path: Path, options: Options, period: Period) -> _Outcome:
    return _audit(path, options, period, _worker_repositories(options.cached), no_progress)


def _audit(path: Path, options: Options, period: Period, repositories: Repositories, progress: Progress) -> _Outcome:
    transcript = Transcript(path)
    stretches = (each for each in selected_stretches(transcript, options) if period.holds(each.compaction.time))
    try:
        audits = apply_labels(audit_stretches(stretches, transcript, options, progress, repositories), options)
    except TranscriptError as error:
        return _Outcome(complaint=str(error))
    except SourceError:
        # A --repo that git cannot read is bad for every file.
        raise
    except Exception as error:
        # One file that trips the audit must not cost the user the other hundreds.
        return _Outcome(complaint=f"{path} could not be audited ({type(error).__name__}: {error}).")
    warnings = [f"{path.name}: {warning}" for audit in audits for warning in audit.warnings]
    warnings += {f"Unchecked: {item.reason}" for audit in audits for item in audit.having(Fate.UNCHECKED)}
    return _Outcome([Row.of(audit) for audit in audits], warnings)
