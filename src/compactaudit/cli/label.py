"""`compactaudit label`: say what the residue is."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from compactaudit.agents.sessions import describe, find_session
from compactaudit.api import audit_session
from compactaudit.cli.options import (
    CompactionOption,
    ForceOption,
    NotesOption,
    RepoOption,
    ScopeOption,
    SessionArgument,
    SummaryOption,
    build_options,
)
from compactaudit.cli.terminal import emit, progress_bar, say, warn
from compactaudit.errors import CompactAuditError, TranscriptError
from compactaudit.labelling.assignments import Assignment, parse_assignment, store_assignments
from compactaudit.labelling.export import export_records, stored_records
from compactaudit.labelling.spreadsheet import read_assignments
from compactaudit.labelling.store import Store
from compactaudit.model import Audit, Options, Scope
from compactaudit.render.phrases import counted


def command(
    session: SessionArgument = None,
    pairs: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="ID=LABEL", help="Label one item. The label 'none' clears it. Repeatable."),
    ] = None,
    sheet: Annotated[
        Path | None,
        typer.Option("--import", metavar="FILE.csv", help="Take labels and comments from an edited CSV report."),
    ] = None,
    export: Annotated[
        Path | None,
        typer.Option(
            "--export",
            metavar="FILE",
            help="Write every stored label, or SESSION's, to a .csv or .json file ('-' prints CSV). "
            "Works after the transcript is deleted.",
        ),
    ] = None,
    force: ForceOption = False,
    compaction: CompactionOption = "last",
    summary: SummaryOption = None,
    repo: RepoOption = None,
    notes: NotesOption = None,
    scope: ScopeOption = Scope.CONVERSATION,
) -> None:
    """Go through what git and the notes did not hold, one key for each item.

    The labels are deliberation, instruction, recoverable, artefact, noise and outdated. The first two count as gone
    for good, and overrule a wrong "kept". Each is saved as you give it, and the next run resumes where you stopped.

    Example: compactaudit label --set k3f9a2bq=noise
    """
    if sum([bool(pairs), sheet is not None, export is not None]) > 1:
        raise CompactAuditError("--set, --import and --export do not combine. Pass one of them.")
    options = build_options(compaction, summary, repo, notes, scope)
    if export is not None:
        _export(session, export, force)
    elif sheet is not None:
        _import(session, options, sheet)
    elif pairs:
        assignments = [parse_assignment(pair) for pair in pairs]
        _store(assignments, _audit(session, options), options)
    else:
        from compactaudit.labelling.screen import require_terminal, run_screen

        require_terminal()
        emit(run_screen(_audit(session, options), options))


def _audit(session: str | Path | None, options: Options) -> list[Audit]:
    with progress_bar() as progress:
        audits = audit_session(session, options, progress)
    warn(warning for audit in audits for warning in audit.warnings)
    return audits


def _store(assignments: list[Assignment], audits: list[Audit], options: Options) -> None:
    with Store() as store:
        outcome = store_assignments(assignments, audits, store, options)
    warn(outcome.warnings)
    emit(f"{outcome.summary}\n")


def _import(session: str | Path | None, options: Options, sheet: Path) -> None:
    assignments = read_assignments(sheet)
    if not assignments:
        emit("Nothing changed: no row has a label or a comment.\n")
        return
    named = sorted({assignment.session for assignment in assignments if assignment.session})
    if len(named) > 1:
        raise CompactAuditError(
            f"{sheet} has rows of {len(named)} sessions. Import one session's rows at a time. Nothing was changed."
        )
    if session is None and named:
        # The newest session is not always the one that the sheet was made from.
        with suppress(TranscriptError):
            session = find_session(named[0])
        if session is None:
            raise CompactAuditError(f"{sheet} is about session {named[0]}, which was not found. Pass its transcript.")
    numbers = {assignment.compaction for assignment in assignments}
    if None in numbers and len(numbers) > 1:
        origin = next(assignment.origin for assignment in assignments if assignment.compaction is None)
        raise CompactAuditError(f"{origin}: its compaction is empty (fill it in). Nothing was changed.")
    if None not in numbers and options.summary is None:
        session = find_session(session)
        wanted = [each.number for each in describe(session).compactions if each.number in numbers]
        options = replace(options, compaction=wanted[0] if len(wanted) == 1 else "all")
    audits = _audit(session, options)
    _store(assignments, audits, options)
    if named and named[0] != audits[0].session.id:
        warn([f"{sheet} names session {named[0]}, and its labels went to session {audits[0].session.id}."])


def _export(session: str | None, file: Path, force: bool) -> None:
    to_output, ending = str(file) == "-", file.suffix.lower()
    if not to_output and ending not in (".csv", ".json"):
        raise CompactAuditError(f"--export writes a .csv or .json file, or CSV to '-', not '{file}'.")
    with Store() as store:
        records = stored_records(store, session)
    if not records:
        raise CompactAuditError("No label is stored yet, so nothing was written. Run `compactaudit label` first.")
    inputs = [store.path, *([Path(session)] if session else [])]
    emit(export_records(records, as_json=ending == ".json"), None if to_output else file, protect=inputs, force=force)
    say(f"Exported {counted(len(records), 'item')}.")
