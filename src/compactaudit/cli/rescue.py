"""`compactaudit rescue`: get back what a compaction lost."""

import os
from pathlib import Path
from typing import Annotated

import typer

from compactaudit.api import audit_session
from compactaudit.cli.notes import write_to
from compactaudit.cli.options import (
    CompactionOption,
    NotesOption,
    RepoOption,
    ScopeOption,
    SessionArgument,
    SummaryOption,
    build_options,
)
from compactaudit.cli.terminal import emit, progress_bar, say, warn
from compactaudit.errors import CompactAuditError
from compactaudit.model import Scope
from compactaudit.rescue.brief import write_brief


def command(
    session: SessionArgument = None,
    to: Annotated[
        Path | None,
        typer.Option("--to", metavar="DIR", help="Write what you labelled as notes, in DIR/memory."),
    ] = None,
    unlabelled: Annotated[
        bool, typer.Option("--unlabelled", help="With --to: also write lost statements that have no label.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="With --to: list the notes and write nothing.")] = False,
    compaction: CompactionOption = "last",
    summary: SummaryOption = None,
    repo: RepoOption = None,
    notes: NotesOption = None,
    scope: ScopeOption = Scope.CONVERSATION,
) -> None:
    """Print what was lost as a brief to paste into the session, or write it down as notes.

    Notes quote the transcript and your comments, and nothing else. No file is overwritten and nothing is committed.

    Example: compactaudit rescue --to ~/.agents
    """
    if to is None and (unlabelled or dry_run):
        raise CompactAuditError("--unlabelled and --dry-run are for writing notes. Add --to DIR, or leave them out.")
    options = build_options(compaction, summary, repo, notes, scope)
    with progress_bar() as progress:
        audits = audit_session(session, options, progress)
    warn(warning for audit in audits for warning in audit.warnings)
    if to is not None:
        write_to(audits, Path(os.path.expanduser(to)), unlabelled, dry_run)
    elif brief := write_brief(audits):
        emit(brief)
    else:
        say("Nothing to paste: no lost rule, decision, rejected option or open work was found.")
    if options.compaction == "last" and (n_earlier := audits[-1].compaction.number - 1):
        say(f"This leaves out what the {n_earlier} earlier compaction(s) lost. Add --compaction all to include it.")
