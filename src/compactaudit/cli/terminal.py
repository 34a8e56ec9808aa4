"""Results go to standard output or a file. Progress and warnings go to standard error."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from compactaudit.errors import CompactAuditError
from compactaudit.model import Progress
from compactaudit.text.masking import clean

if TYPE_CHECKING:
    import rich.progress
    from rich.console import Console, RenderableType

WIDTH = 80
_PATIENCE_SECONDS = 0.5


def say(message: str) -> None:
    """Print one line to standard error. If that cannot be written, the work goes on without it."""
    if sys.stderr is None:
        return
    try:
        print(" ".join(clean(message).splitlines()), file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)


def warn(warnings: Iterable[str]) -> None:
    """Print each distinct warning."""
    for warning in dict.fromkeys(warnings):
        say(f"warning: {warning}")


def emit(
    report: "str | RenderableType", output: Path | None = None, protect: Iterable[Path] = (), force: bool = False
) -> None:
    """Write a finished document, or draw a Rich renderable, to a file or standard output.

    `protect` names the inputs, which are never written over. `force` replaces any other file.
    """
    if output is None or str(output) == "-" or _is_standard_output(output):
        _print(report)
        return
    if output.exists() and any(path.exists() and output.samefile(path) for path in protect):
        raise CompactAuditError(f"{output} is an input, and inputs are never changed. Pass another --output.")
    document = (report if isinstance(report, str) else _drawn(report)).encode()
    try:
        if output.exists() and not output.is_file():
            # A pipe or a device is written to, never replaced.
            with suppress(BrokenPipeError):
                output.write_bytes(document)
        else:
            from compactaudit.cli.output import save_report

            save_report(output, document, force)
            say(f"Wrote {output}")
    except OSError as error:
        raise CompactAuditError(f"Cannot write {output}: {error.strerror}. Pass another --output.") from error


def _is_standard_output(path: Path) -> bool:
    """Whether a path is `/dev/stdout`, or the file that the shell has already opened as that."""
    try:
        return os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno()))
    except OSError:
        return False


def _print(report: "str | RenderableType") -> None:
    try:
        if isinstance(report, str):
            # Documents are UTF-8 whatever the console's encoding is.
            sys.stdout.flush()
            sys.stdout.buffer.write(report.encode())
        else:
            _console(None).print(report)
        sys.stdout.flush()
    except (BrokenPipeError, SystemExit):
        # The reader has seen enough. Rich and Typer would exit with 1, which here means a finding.
        _discard(sys.stdout)
    except OSError as error:
        _discard(sys.stdout)
        raise CompactAuditError(f"Cannot write the result: {error.strerror}.") from error


def flush_output() -> None:
    """Write what is still buffered, such as Typer's help, or give it up."""
    try:
        print(end="", flush=True)
    except OSError:
        _discard(sys.stdout)


def _discard(stream: TextIO) -> None:
    """Send the rest of a broken stream nowhere. Python would otherwise fail on it again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _console(file: TextIO | None) -> "Console":
    """A console on standard output, or without colour on a file."""
    from rich.console import Console

    console = Console(file=file, force_terminal=False if file else None, markup=False, emoji=False, highlight=False)
    console.width = min(console.width, WIDTH) if console.is_terminal else WIDTH
    return console


def _drawn(report: "RenderableType") -> str:
    buffer = StringIO()
    _console(buffer).print(report)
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
            if sys.stderr and sys.stderr.isatty() and waited > _PATIENCE_SECONDS:
                bar().update(bar().task_ids[0], description=task, completed=done, total=total)
            elif waited > 6 * _PATIENCE_SECONDS and task not in announced:
                announced.add(task)
                say(f"{task}…")

        yield report
