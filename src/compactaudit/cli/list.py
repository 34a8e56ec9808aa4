"""`compactaudit list`: sessions and their compactions."""

from pathlib import Path
from typing import Annotated

import typer

from compactaudit.agents.sessions import list_sessions
from compactaudit.cli.terminal import emit, warn
from compactaudit.render.sessions import render_sessions


def command(
    all_projects: Annotated[bool, typer.Option("--all-projects", help="List every project's sessions.")] = False,
) -> None:
    """List this project's sessions and their compactions, the newest first.

    Example: compactaudit list --all-projects
    """
    complaints: list[str] = []
    sessions = list(list_sessions(None if all_projects else Path.cwd(), complaints.append))
    warn(complaints)
    emit(render_sessions(sessions, all_projects))
