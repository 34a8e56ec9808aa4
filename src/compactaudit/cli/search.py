"""`compactaudit search`: what was said in any session."""

from pathlib import Path
from typing import Annotated

import orjson
import typer

from compactaudit.cli.terminal import emit, progress_bar
from compactaudit.search.finder import search


def command(
    query: Annotated[str, typer.Argument(metavar="QUERY", help="A few words, a question or a name.")],
    paths: Annotated[list[Path] | None, typer.Argument(metavar="[PATH]...", help="Transcripts or folders.")] = None,
    all_projects: Annotated[bool, typer.Option("--all-projects", help="Search every project's sessions.")] = False,
    format: Annotated[str, typer.Option("--format", metavar="text|json")] = "text",
) -> None:
    """Find what was said in this project's sessions, compacted or not.

    Example: compactaudit search "why did we stop mocking the config"
    """
    with progress_bar() as progress:
        hits = search(query, paths or [], all_projects, progress)
    rows = [
        {"session": hit.origin.session, **hit.message._asdict(), "reply": hit.reply and hit.reply.text} for hit in hits
    ]
    if format == "json":
        emit(orjson.dumps({"format": 1, "hits": rows}).decode() + "\n")
    else:
        emit("".join(f"{row['speaker']}, {row['session']} line {row['line']}\n  {row['text']}\n" for row in rows))
    raise typer.Exit(0 if hits else 1)
