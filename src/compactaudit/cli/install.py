"""`compactaudit install`: restore after every compaction from now on."""

from collections.abc import Iterable
from typing import Annotated

import typer

from compactaudit.cli.terminal import emit, progress_bar, warn
from compactaudit.errors import CompactAuditError
from compactaudit.hooks.setup.targets import Target, project_target, user_target
from compactaudit.text.masking import clean

ProjectOption = Annotated[
    bool, typer.Option("--project", help="Use this project's .claude/settings.local.json, not your own settings.")
]


def command(
    project: ProjectOption = False,
    archive: Annotated[
        bool, typer.Option("--archive", help="Also keep each session's masked prose after its transcript is deleted.")
    ] = False,
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing. Say whether it is working, and what it last did.")
    ] = False,
) -> None:
    """Have Claude Code get back what each compaction drops, and search what was said.

    Adds hooks to its settings, and a skill beside them. Everything else in the file stays. `uninstall` undoes it.

    Example: compactaudit install
    """
    from compactaudit.hooks.setup.checking import hooks_switched_off
    from compactaudit.hooks.setup.installing import install

    target = chosen_target(project)
    if check and archive:
        raise CompactAuditError("--check changes nothing, so it cannot switch the archive on. Pass one of the two.")
    if check:
        _check([target] if project else list(filter(None, [target, project_target()])))
        return
    with progress_bar() as progress:
        show(install(target, archive, progress))
    if project:
        show(["Both files name a path on this machine, so keep them out of git."])
    if switched_off := hooks_switched_off():
        warn([switched_off])
    else:
        show(["In new Claude Code sessions, each compaction is followed by a record of what it dropped."])


def chosen_target(project: bool) -> Target:
    """Where `--project`, or its absence, points."""
    if target := project_target() if project else user_target():
        return target
    raise CompactAuditError("Your home folder is not a project. Run this in a project's folder, or without --project.")


def show(lines: Iterable[str]) -> None:
    """Print each line as it comes."""
    for line in lines:
        emit(clean(f"{line.encode(errors='replace').decode()}\n"))


def _check(targets: list[Target]) -> None:
    from compactaudit.hooks.setup.checking import check

    facts, faults = check(targets)
    show([f"Not working: {fault}" for fault in faults] or ["Working."])
    show(f"  {heading:<13}{fact}" for heading, fact in facts)
    if faults:
        raise typer.Exit(1)
