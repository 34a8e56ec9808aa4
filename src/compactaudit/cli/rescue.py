"""`compactaudit rescue`: get back what a compaction lost."""

import os
from pathlib import Path
from typing import Annotated

import typer

from compactaudit.agents.sessions import find_session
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
from compactaudit.rescue.restore import rescue_brief
from compactaudit.statements.finding import BRIEF_LENGTH


def command(
    session: SessionArgument = None,
    budget: Annotated[
        int, typer.Option(min=500, max=1_000_000, metavar="N", help="The most characters in the brief.")
    ] = BRIEF_LENGTH,
    to: Annotated[
        Path | None,
        typer.Option("--to", metavar="DIR", help="Write labelled and reviewed losses as notes, in DIR/memory."),
    ] = None,
    unlabelled: Annotated[
        bool, typer.Option("--unlabelled", help="With --to: also write lost statements that nobody has confirmed.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="With --to: list the notes and write nothing.")] = False,
    compaction: CompactionOption = "last",
    summary: SummaryOption = None,
    repo: RepoOption = None,
    notes: NotesOption = None,
    scope: ScopeOption = Scope.CONVERSATION,
) -> None:
    """Print an extract of what the summary left out, to paste into the session, or write losses down as notes.

    Notes quote the transcript and your comments, and nothing else. No file is overwritten and nothing is committed.

    Example: compactaudit rescue --to ~/.agents
    """
    if to is None and (unlabelled or dry_run):
        raise CompactAuditError("--unlabelled and --dry-run are for writing notes. Add --to DIR, or leave them out.")
    options = build_options(compaction, summary, repo, notes, scope)
    if to is not None:
        with progress_bar() as progress:
            audits = audit_session(session, options, progress)
        warn(warning for audit in audits for warning in audit.warnings)
        write_to(audits, Path(os.path.expanduser(to)), unlabelled, dry_run)
        return
    path = find_session(session, compacted=options.needs_compaction)
    with progress_bar() as progress:
        brief, audit = rescue_brief(path, options, budget, progress)
    warn(audit.warnings)
    if brief.text:
        emit(brief.text)
    elif audit.size is None:
        say("Nothing to paste: the file holds nothing from before the compaction, so what it dropped is not known.")
    else:
        say("Nothing to paste: no words of yours, and no likely point of the assistant's, were found to be missing.")
