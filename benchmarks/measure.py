"""Runs whole processes in a scratch home, and measures their time and memory."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from compactaudit.errors import CompactAuditError

Command = Sequence[str | Path]

COMPACTAUDIT = (sys.executable, "-m", "compactaudit")

_MOST_RUNS = 3
_ENOUGH_SECONDS = 4.0
_SETTINGS = ("XDG_", "GIT_", "RECEIPTS_", "CODEX_", "OPENCODE_", "PI_", "SESSION_HANDOVER_")
"""Variables that start so could lead a program out of the scratch home."""


class Run(NamedTuple):
    """What one process took, with the processes that it started."""

    seconds: float
    cpu_seconds: float | None = None
    mebibytes: float | None = None
    """The peak of the largest single process, where that is known."""


def fastest(attempt: Callable[[], Run]) -> Run:
    """The fastest of three runs, or of fewer when they are long."""
    runs: list[Run] = []
    while len(runs) < _MOST_RUNS and sum(run.seconds for run in runs) < _ENOUGH_SECONDS:
        runs.append(attempt())
    return min(runs, key=lambda run: run.seconds)


class Home:
    """A scratch home, so that no run sees or changes the user's sessions, notes, labels or cache."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith(_SETTINGS)}
        self.environment |= dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA", "CLAUDE_CONFIG_DIR"), str(folder))
        # An installed program has its bytecode.
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)
        self._input, self._output, self._errors = (folder / f"{name}.txt" for name in ("input", "output", "errors"))
        self.empty()

    def empty(self) -> None:
        """Forget every index, label and review."""
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir()

    @property
    def output(self) -> str:
        """What the last run printed."""
        return self._output.read_text(encoding="utf-8", errors="replace")

    def expect(self, text: str) -> None:
        """Fail unless the last run printed this, so that a run that did nothing is not taken for a fast one."""
        with self._output.open(encoding="utf-8", errors="replace") as lines:
            if not any(text in line for line in lines):
                raise CompactAuditError(f"the output lacks '{text}'")

    def best(self, command: Command, *, cold: bool = False, **variables: str) -> Run:
        """A command's fastest run. With `cold`, each starts with no index."""

        def attempt() -> Run:
            if cold:
                self.empty()
            return self.run(command, **variables)

        return fastest(attempt)

    def run(self, command: Command, *, given: bytes = b"", **variables: str) -> Run:
        """One run, with `given` on its standard input."""
        self._input.write_bytes(given)
        environment = self.environment | variables
        with self._input.open("rb") as stdin, self._output.open("wb") as stdout, self._errors.open("wb") as stderr:
            started = time.perf_counter()
            process = subprocess.Popen(
                command, cwd=self.folder, env=environment, stdin=stdin, stdout=stdout, stderr=stderr
            )
            run = _finished(process, started)
        if process.returncode:
            said = self._errors.read_text(errors="replace").strip().rpartition("\n")[2]
            raise CompactAuditError(f"exit {process.returncode}: {said}")
        return run


def _finished(process: subprocess.Popen[bytes], started: float) -> Run:
    if sys.platform == "win32":
        process.wait()
        return Run(time.perf_counter() - started)
    import resource

    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    peak = usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))
    # A child's peak starts at its parent's, so a smaller one cannot be seen.
    is_known = usage.ru_maxrss > resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return Run(seconds, usage.ru_utime + usage.ru_stime, peak if is_known else None)
