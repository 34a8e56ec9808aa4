"""`compactaudit trace`: where one name or sentence was said, and what became of it."""

from typing import Annotated

import typer

from compactaudit.api import trace_session
from compactaudit.cli.options import (
    CompactionOption,
    NotesOption,
    RepoOption,
    ScopeOption,
    SessionArgument,
    SummaryOption,
    build_options,
)
from compactaudit.cli.terminal import emit, progress_bar, warn
from compactaudit.model import Scope
from compactaudit.report.trace import render_trace


def command(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="A name, a sentence or an item id.", show_default=False)],
    session: SessionArgument = None,
    compaction: CompactionOption = "all",
    summary: SummaryOption = None,
    repo: RepoOption = None,
    notes: NotesOption = None,
    scope: ScopeOption = Scope.CONVERSATION,
) -> None:
    """Show where a name or sentence was said, what each compaction made of it, and where it is held.

    Example: compactaudit trace "leave db/migrations alone"
    """
    options = build_options("last" if summary and compaction == "all" else compaction, summary, repo, notes, scope)
    with progress_bar() as progress:
        audits = trace_session(text, session, options, progress)
    warn(warning for audit in audits for warning in audit.warnings)
    emit(render_trace(text, audits))
