"""`compactaudit survey`: what many compactions usually lose."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from compactaudit.agents.sessions import session_files, sessions_under, stored_in
from compactaudit.audit.items import extract
from compactaudit.cli.options import (
    CompactionOption,
    ForceOption,
    NotesOption,
    OutputOption,
    RepoOption,
    ScopeOption,
    build_options,
)
from compactaudit.cli.terminal import emit, progress_bar, say, warn
from compactaudit.errors import CompactAuditError
from compactaudit.model import Scope
from compactaudit.render.formats import Format, pick_format
from compactaudit.render.phrases import counted
from compactaudit.survey.period import Period
from compactaudit.survey.run import Survey, extract_known, survey_files

if TYPE_CHECKING:
    from compactaudit.render.page import Document

_MOST_WARNINGS = 8


def command(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[PATH]...", help="Transcripts, or folders of them. Default: this project's sessions."),
    ] = None,
    all_projects: Annotated[bool, typer.Option("--all-projects", help="Survey every project's sessions.")] = False,
    since: Annotated[
        str | None, typer.Option(metavar="WHEN", help="The first date or time, in UTC, or an age such as 30d.")
    ] = None,
    until: Annotated[str | None, typer.Option(metavar="WHEN", help="The last date or time.")] = None,
    compaction: CompactionOption = "all",
    repo: RepoOption = None,
    notes: NotesOption = None,
    scope: ScopeOption = Scope.CONVERSATION,
    quotes: Annotated[
        bool | None,
        typer.Option(
            "--quotes/--no-quotes",
            help="Show your own words and the sessions' titles. Default: only on a terminal.",
            show_default=False,
        ),
    ] = None,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Add the quartiles and every table.")] = False,
    jobs: Annotated[int | None, typer.Option(min=1, metavar="N", help="Processes. Default: one a core.")] = None,
    format: Annotated[Format | None, typer.Option(case_sensitive=False, help="The report's form.")] = None,
    output: OutputOption = None,
    force: ForceOption = False,
) -> None:
    """Show what you keep telling the agent, and what your sessions usually lose.

    Written to a file or a pipe, the report holds no words of any conversation, so it is safe to share.

    Example: compactaudit survey --all-projects --since 30d -o survey.html
    """
    if paths and all_projects:
        raise CompactAuditError("Pass paths or --all-projects, not both.")
    if output and not output.parent.is_dir():
        # A survey can take minutes, so this is not left until the report is written.
        raise CompactAuditError(f"Cannot write {output}: there is no folder {output.parent}. Pass another --output.")
    format = pick_format(format, output)
    options, period = build_options(compaction, None, repo, notes, scope), Period.parse(since, until)
    files, unlisted = sessions_under(paths) if paths else (session_files(None if all_projects else Path.cwd()), [])
    # Only JSON counts the candidates.
    extractor = extract if format is Format.JSON else extract_known
    with progress_bar() as progress:
        survey = survey_files(files, options, period, progress, jobs, extractor)
    survey = survey._replace(skipped=[*unlisted, *survey.skipped])
    if len(files) == 1 and survey.skipped and not survey.rows:
        raise CompactAuditError(survey.skipped[-1])
    for complaint in survey.skipped:
        say(f"skipped: {complaint}")
    _warn(survey)
    if not survey.rows and not survey.habits:
        way_out = "Widen --since and --until" if any(period) else "Pass other transcripts"
        way_out += "." if all_projects else ", or try --all-projects."
        raise CompactAuditError(f"No compaction was found in {counted(len(files), 'file')}. {way_out}")
    if quotes is None:
        quotes = format is Format.TEXT and output is None and sys.stdout.isatty()
    emit(_render(survey, format, quotes, verbose), output, protect=[stored_in(file) for file in files], force=force)


def _render(survey: Survey, format: Format, quotes: bool, verbose: bool) -> "str | Document":
    """Only the documents need pandas."""
    if format is Format.TEXT:
        from compactaudit.survey.text import render_text

        return render_text(survey, quotes, verbose)
    from compactaudit.survey.report import render_document

    return render_document(survey, format, quotes)


def _warn(survey: Survey) -> None:
    """Give each warning once, those that most files share first."""
    files_of: dict[str, list[str]] = {}
    for warning, file in survey.warnings:
        files_of.setdefault(warning, []).append(file)
    commonest = sorted(files_of.items(), key=lambda each: -len(each[1]))
    for warning, (first, *others) in commonest[:_MOST_WARNINGS]:
        warn([f"{first}{f' and {len(others):,} more' if others else ''}: {warning}"])
    if n_more := len(commonest[_MOST_WARNINGS:]):
        say(f"{counted(n_more, 'more warning')} left out. `compactaudit audit SESSION` gives all of a session's.")
