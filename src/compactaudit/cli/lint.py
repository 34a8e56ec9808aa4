"""`compactaudit lint`: check decision notes and their evidence."""

import os
from pathlib import Path
from typing import Annotated

import typer

from compactaudit.cli.terminal import emit, say


def command(
    paths: Annotated[
        list[Path], typer.Argument(metavar="DIR...", help="Folders of notes, or single notes.", show_default=False)
    ],
    repo: Annotated[
        list[Path] | None,
        typer.Option(
            "--repo",
            metavar="DIR",
            help="Where cited commits and files are. Default: the repositories of DIR and this folder. Repeatable.",
        ),
    ] = None,
) -> None:
    """Check that each decision note names an alternative and cites evidence, and that the evidence is real.

    Prints `file:line: code message` and exits with 1 on a finding. An expired transcript is not a finding.

    Example: compactaudit lint docs/decisions
    """
    from compactaudit.render.phrases import counted
    from compactaudit.rescue.lint import lint

    n_notes, findings = lint([Path(os.path.expanduser(path)) for path in paths], repo or ())
    emit("".join(f"{finding}\n" for finding in findings))
    n_faults = sum(finding.fails for finding in findings)
    unchecked = f", {counted(n, 'citation')} not checked" if (n := len(findings) - n_faults) else ""
    outcome = f"Checked {counted(n_notes, 'note')}: {counted(n_faults, 'finding')}{unchecked}."
    say(outcome if n_notes else "No decision notes were found.")
    if n_faults:
        raise typer.Exit(1)
