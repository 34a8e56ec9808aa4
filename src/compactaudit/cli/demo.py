"""`compactaudit demo`: audit the bundled sample."""

import os
import shlex
import subprocess
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from compactaudit.api import audit_session
from compactaudit.cli.options import (
    CompactionOption,
    ForceOption,
    FormatOption,
    OutputOption,
    VerboseOption,
    build_options,
)
from compactaudit.cli.terminal import emit, say, warn
from compactaudit.demo.sample import audit_sample, unpack
from compactaudit.errors import CompactAuditError
from compactaudit.model import Scope
from compactaudit.render.formats import Format, pick_format
from compactaudit.report import render

_NEXT_STEPS = """
That was an invented session. Next:
  compactaudit demo --label       label what it lost
  compactaudit demo --to sample   unpack it, to try the other commands
  compactaudit audit              audit your own, from your project's folder"""


def command(
    compaction: CompactionOption = "last",
    format: FormatOption = None,
    output: OutputOption = None,
    force: ForceOption = False,
    verbose: VerboseOption = False,
    label: Annotated[bool, typer.Option("--label", help="Open the labelling screen on the sample.")] = False,
    to: Annotated[
        Path | None, typer.Option("--to", metavar="DIR", help="Leave the sample here, to try other commands on it.")
    ] = None,
) -> None:
    """Audit an invented sample session, with its own repository and notes.

    Example: compactaudit demo --output demo.html
    """
    which = build_options(compaction, None, None, None, Scope.CONVERSATION).compaction
    if sum([label, to is not None, bool(format or output)]) > 1:
        raise CompactAuditError("--label, --to and a report (--format, --output) do not combine. Pass one of them.")
    if to is not None:
        emit(_unpack_with_commands(to))
        return
    if label:
        emit(_label(which))
        return
    chosen = pick_format(format, output)
    with TemporaryDirectory(prefix="compactaudit-", ignore_cleanup_errors=True) as folder:
        audits = audit_sample(Path(folder), which, judged=True)
    warn(warning for audit in audits for warning in audit.warnings)
    emit(render(audits, chosen, command=None, verbose=verbose), output, force=force)
    if chosen is Format.TEXT and output is None:
        for line in _NEXT_STEPS.split("\n"):
            say(line)


def _label(which: int | str) -> str:
    from compactaudit.labelling.screen import run_screen

    # The screen reads the transcript and the repository again, so they stay until it closes.
    with TemporaryDirectory(prefix="compactaudit-", ignore_cleanup_errors=True) as folder:
        transcript, options = unpack(Path(folder))
        options = replace(options, compaction=which)
        return run_screen(audit_session(transcript, options), options)


def _unpack_with_commands(folder: Path) -> str:
    transcript, options = unpack(folder)
    words = [
        folder / transcript.name,
        "--repo",
        folder / options.repos[0].name,
        "--notes",
        folder / options.notes[0].name,
    ]
    sample = (subprocess.list2cmdline if os.name == "nt" else shlex.join)([str(word) for word in words])
    tries = [f"audit {sample} --compaction all", f"trace TokenBucket {sample}"]
    tries += [f"{name} {sample}" for name in ("label", "rescue", "replay")]
    return f"The invented sample is in {folder}. Try:\n\n" + "".join(f"  compactaudit {each}\n" for each in tries)
