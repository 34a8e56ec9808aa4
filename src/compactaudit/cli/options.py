"""The arguments that every auditing command takes, defined once."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from compactaudit.errors import CompactAuditError
from compactaudit.model import Options, Scope
from compactaudit.render.formats import Format

SessionArgument = Annotated[
    str | None,
    typer.Argument(
        metavar="[SESSION]",
        help="A transcript, a session id or its prefix. Default: this project's newest compacted session.",
        show_default=False,
    ),
]
CompactionOption = Annotated[
    str,
    typer.Option(
        "--compaction", metavar="N|last|all|next", help="Which one, counted from 1. 'next' is the live conversation."
    ),
]
SummaryOption = Annotated[
    Path | None, typer.Option("--summary", metavar="FILE", help="Use this text in place of the stored summary.")
]
RepoOption = Annotated[
    list[Path] | None,
    typer.Option("--repo", metavar="DIR", help="A repository to look in. Default: the session's own. Repeatable."),
]
NotesOption = Annotated[
    list[Path] | None, typer.Option("--notes", metavar="DIR", help="A further folder of notes. Repeatable.")
]
ScopeOption = Annotated[
    Scope, typer.Option("--scope", case_sensitive=False, help="'all' adds thinking, commands and tool output.")
]
FormatOption = Annotated[Format | None, typer.Option("--format", case_sensitive=False, help="Default: text.")]
VerboseOption = Annotated[bool, typer.Option("--verbose", "-v", help="Give the whole text report, not one screen.")]
OutputOption = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="Write to this file. Its ending picks the format."),
]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace the file even if it holds somebody's work.")]


def build_options(
    compaction: str, summary: Path | None, repos: list[Path] | None, notes: list[Path] | None, scope: Scope
) -> Options:
    """The library's options for the shared arguments."""
    which = compaction.strip().lower()
    if which not in ("last", "all", "next") and not (which.isdecimal() and len(which) < 10 and int(which) > 0):
        raise CompactAuditError(f"--compaction takes a number from 1, 'last', 'all' or 'next', not '{compaction}'.")
    return Options(int(which) if which.isdecimal() else which, summary, tuple(repos or ()), tuple(notes or ()), scope)


def repeated_arguments(session: str | None, options: Options) -> str:
    """The arguments that make a suggested command audit the same thing."""
    words = [session] if session else []
    pairs: list[tuple[str, object]] = [("--summary", options.summary)] if options.summary else []
    pairs += [("--repo", folder) for folder in options.repos] + [("--notes", folder) for folder in options.notes]
    pairs += [("--compaction", options.compaction)] * (options.compaction != "last")
    pairs += [("--scope", options.scope)] * (options.scope is not Scope.CONVERSATION)
    return shlex.join([*words, *(str(word) for pair in pairs for word in pair)])
