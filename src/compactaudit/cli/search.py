"""`compactaudit search`: what was said in any session."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from compactaudit.cli.terminal import emit, progress_bar, say, warn
from compactaudit.search.finder import DEFAULT_LIMIT, search
from compactaudit.search.ranking import N_CANDIDATES
from compactaudit.search.report import render_json, render_styled, render_text


class Format(StrEnum):
    """How hits are printed."""

    TEXT = "text"
    JSON = "json"


def command(
    query: Annotated[
        str, typer.Argument(metavar="QUERY", help="A few words, a question or a name. Put -- before a flag.")
    ],
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[PATH]...", help="Transcripts, or folders of them. Default: this project's sessions."),
    ] = None,
    all_projects: Annotated[bool, typer.Option("--all-projects", help="Search every project's sessions.")] = False,
    limit: Annotated[
        int, typer.Option("--limit", metavar="N", min=1, max=N_CANDIDATES, help="The most hits to show.")
    ] = DEFAULT_LIMIT,
    format: Annotated[Format, typer.Option("--format", case_sensitive=False)] = Format.TEXT,
) -> None:
    """Find what was said in this project's sessions, compacted or not. Exits with 1 if nothing matches.

    Example: compactaudit search "why did we stop mocking the config"
    """
    with progress_bar() as progress:
        results = search(query, paths or (), all_projects=all_projects, limit=limit, progress=progress)
    warn(results.warnings)
    if format is Format.JSON:
        emit(render_json(results))
    else:
        render = render_styled if sys.stdout.isatty() else render_text
        emit(render(results, show_projects=all_projects))
    if not results.hits:
        if not paths and not all_projects:
            say("Only this project was searched. Add --all-projects for the others.")
        raise typer.Exit(1)
