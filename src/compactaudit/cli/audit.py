"""`compactaudit audit`: what a compaction dropped, and where that was held."""

from typing import Annotated

import typer

from compactaudit.agents.sessions import stored_in
from compactaudit.api import audit_session
from compactaudit.cli.options import (
    CompactionOption,
    ForceOption,
    FormatOption,
    NotesOption,
    OutputOption,
    RepoOption,
    ScopeOption,
    SessionArgument,
    SummaryOption,
    VerboseOption,
    build_options,
    repeated_arguments,
)
from compactaudit.cli.terminal import emit, progress_bar, say, warn
from compactaudit.model import Fate, Kind, Scope
from compactaudit.render.formats import Format, pick_format
from compactaudit.report import render


def command(
    session: SessionArgument = None,
    compaction: CompactionOption = "last",
    summary: SummaryOption = None,
    repo: RepoOption = None,
    notes: NotesOption = None,
    scope: ScopeOption = Scope.CONVERSATION,
    format: FormatOption = None,
    output: OutputOption = None,
    force: ForceOption = False,
    show: Annotated[
        list[Fate] | None,
        typer.Option("--show", case_sensitive=False, help="List every item with this fate, with evidence. Repeatable."),
    ] = None,
    verbose: VerboseOption = False,
    fail_on: Annotated[
        list[Kind] | None,
        typer.Option(
            "--fail-on",
            case_sensitive=False,
            metavar="KIND",
            help=f"Exit 1 if one of this kind is nowhere or unchecked, unless labelled harmless: {', '.join(Kind)}.",
        ),
    ] = None,
) -> None:
    """Show what a compaction dropped, and how much of it git or your notes held.

    Example: compactaudit audit --show nowhere
    """
    chosen = pick_format(format, output)
    options = build_options(compaction, summary, repo, notes, scope)
    needs_passages = bool(chosen is not Format.TEXT or verbose or show or fail_on)
    with progress_bar() as progress:
        audits = audit_session(session, options, progress, parallel=True, passages=needs_passages)
    warn(warning for audit in audits for warning in audit.warnings)
    inputs = [stored_in(audits[0].session.path), *filter(None, [summary])]
    report = render(audits, chosen, show or (), repeated_arguments(session, options), verbose)
    emit(report, output, inputs, force=force)
    tallies = {kind: sum(audit.tally.only(kind).gone_for_good[1] for audit in audits) for kind in fail_on or ()}
    if failed := [f"{count} {kind}" for kind, count in tallies.items() if count]:
        say(f"--fail-on: nowhere or unchecked: {', '.join(failed)}.")
        raise typer.Exit(1)
