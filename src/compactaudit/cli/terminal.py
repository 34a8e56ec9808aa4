"""Results go to standard output or a file. Progress and warnings go to standard error."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from compactaudit.errors import CompactAuditError
from compactaudit.model import Progress
from compactaudit.text.masking import clean

if TYPE_CHECKING:
    import rich.progress
    from rich.console import RenderableType

WIDTH = 80
_PATIENCE_SECONDS = 0.5


def say(message: str) -> None:
    """Print one line to standard error."""
    print(" ".join(clean(message).splitlines()), file=sys.stderr)


def warn(warnings: Iterable[str]) -> None:
    """Print each distinct warning."""
    for warning in dict.fromkeys(warnings):
        say(f"warning: {warning}")


def emit(
    report: "str | RenderableType", output: Path | None = None, protect: Iterable[Path] = (), force: bool = False
) -> None:
    """Write a finished document, or draw a Rich renderable, to a file or standard output.

    `protect` names the inputs, which are never written over.
    """
    if output is None:
        _print(report)
    elif output.exists() and any(path.exists() and output.samefile(path) for path in protect):
        raise CompactAuditError(f"{output} is an input, and inputs are never changed. Pass another --output.")
    else:
        try:
            output.write_bytes((report if isinstance(report, str) else _draw(report, to_file=True)).encode())
        except OSError as error:
            raise CompactAuditError(f"Cannot write {output}: {error.strerror}. Pass another --output.") from error
        say(f"Wrote {output}")


def _print(report: "str | RenderableType") -> None:
    try:
        if isinstance(report, str):
            # Documents are UTF-8 whatever the console's encoding is.
            sys.stdout.flush()
            sys.stdout.buffer.write(report.encode())
            sys.stdout.buffer.flush()
        else:
            _draw(report, to_file=False)
    except (BrokenPipeError, SystemExit):
        # The reader has seen enough. Rich and Typer would exit with 1, which here means a finding.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _draw(report: "RenderableType", to_file: bool) -> str:
    from io import StringIO

    from rich.console import Console

    buffer = StringIO()
    console = Console(
        file=buffer if to_file else None,
        force_terminal=False if to_file else None,
        markup=False,
        emoji=False,
        highlight=False,
    )
    console.width = min(console.width, WIDTH) if console.is_terminal else WIDTH
    console.print(report)
    return buffer.getvalue()


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Show progress once work has taken long enough to need it: a bar on a terminal, else a line a task."""
    started = time.monotonic()
    announced: set[str] = set()
    with ExitStack() as stack:

        @cache
        def bar() -> "rich.progress.Progress":
            from rich.console import Console
            from rich.progress import Progress as Bar

            shown = stack.enter_context(Bar(console=Console(stderr=True), transient=True, redirect_stdout=False))
            shown.add_task("")
            return shown

        def report(task: str, done: int, total: int) -> None:
            waited = time.monotonic() - started
            if sys.stderr.isatty() and waited > _PATIENCE_SECONDS:
                bar().update(bar().task_ids[0], description=task, completed=done, total=total)
            elif waited > 6 * _PATIENCE_SECONDS and task not in announced:
                announced.add(task)
                say(f"{task}…")

        yield report
