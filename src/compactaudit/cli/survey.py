"""`compactaudit survey`: what many compactions usually lose."""

from pathlib import Path
from typing import Annotated

import typer

from compactaudit.agents.sessions import session_files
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
from compactaudit.survey.files import transcripts_under
from compactaudit.survey.period import Period
from compactaudit.survey.run import Survey, survey_files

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
        bool, typer.Option("--quotes", help="Add each session's title and worst losses. Not safe to share unread.")
    ] = False,
    jobs: Annotated[int | None, typer.Option(min=1, metavar="N", help="Processes. Default: one a core.")] = None,
    format: Annotated[Format | None, typer.Option(case_sensitive=False, help="The report's form.")] = None,
    output: OutputOption = None,
    force: ForceOption = False,
) -> None:
    """Audit every compaction, and show what your sessions usually lose.

    The report holds counts and no words of any conversation, so it is safe to share.

    Example: compactaudit survey --all-projects --since 30d -o survey.html
    """
    if paths and all_projects:
        raise CompactAuditError("Pass paths or --all-projects, not both.")
    if output and not output.parent.is_dir():
        # A survey can take minutes, so this is not left until the report is written.
        raise CompactAuditError(f"Cannot write {output}: there is no folder {output.parent}. Pass another --output.")
    format = pick_format(format, output)
    options, period = build_options(compaction, None, repo, notes, scope), Period.parse(since, until)
    files, unlisted = transcripts_under(paths) if paths else (session_files(None if all_projects else Path.cwd()), [])
    with progress_bar() as progress:
        survey = survey_files(files, options, period, progress, jobs)
    survey = survey._replace(skipped=[*unlisted, *survey.skipped])
    if len(files) == 1 and survey.skipped and not survey.rows:
        raise CompactAuditError(survey.skipped[-1])
    for complaint in survey.skipped:
        say(f"skipped: {complaint}")
    _warn(survey)
    if not survey.rows:
        way_out = "Widen --since and --until" if any(period) else "Pass other transcripts"
        way_out += "." if all_projects else ", or try --all-projects."
        raise CompactAuditError(f"No compaction was found in {counted(len(files), 'file')}. {way_out}")
    from compactaudit.survey.report import render

    emit(render(survey, format, quotes), output, protect=files, force=force)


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
