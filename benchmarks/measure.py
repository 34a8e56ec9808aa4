"""Runs whole processes in a scratch home, and measures their time and memory."""

import os
import select
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from compactaudit.errors import CompactAuditError

Command = Sequence[str | Path]

COMPACTAUDIT = (sys.executable, "-m", "compactaudit")

_MOST_RUNS = 3
_ENOUGH_SECONDS = 4.0
_SCREEN_KEYS = (b"j", b"d", b"n", b"j", b"k", b"u", b"r", b"\x1b[6~", b"\t", b"x") * 4
_QUIET_SECONDS = 0.25


class Run(NamedTuple):
    """What one process took, with the processes that it started."""

    seconds: float
    cpu_seconds: float | None = None
    mebibytes: float | None = None
    """The peak of the largest single process. Windows does not report it."""


class Home:
    """A scratch home, so that no run sees or changes the user's sessions, notes, labels or cache."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._environment = {k: v for k, v in os.environ.items() if not k.startswith(("XDG_", "GIT_", "RECEIPTS_"))}
        self._environment |= dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA", "CLAUDE_CONFIG_DIR"), str(folder))
        self.empty()

    def empty(self) -> None:
        """Forget every index and label."""
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir()

    def best(self, command: Command, cold: bool = False, **variables: str) -> Run:
        """The fastest of three runs, or of fewer when they are long. With `cold`, each starts with no index."""
        runs: list[Run] = []
        while len(runs) < _MOST_RUNS and sum(run.seconds for run in runs) < _ENOUGH_SECONDS:
            if cold:
                self.empty()
            runs.append(self.run(command, **variables))
        return min(runs)

    def run(self, command: Command, **variables: str) -> Run:
        """One run, with its output thrown away."""
        errors = self._folder / "errors.txt"
        with errors.open("wb") as stderr:
            started = time.perf_counter()
            process = subprocess.Popen(
                command, cwd=self._folder, env=self._environment | variables, stdout=subprocess.DEVNULL, stderr=stderr
            )
            if hasattr(os, "wait4"):
                _, status, usage = os.wait4(process.pid, 0)
                process.returncode = os.waitstatus_to_exitcode(status)
                peak = usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))
                run = Run(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak)
            else:
                process.wait()
                run = Run(time.perf_counter() - started)
        if process.returncode:
            said = errors.read_text(errors="replace").strip().rpartition("\n")[2]
            raise CompactAuditError(f"exit {process.returncode}: {said}")
        return run

    def key_times(self, command: Command) -> list[float]:
        """Run a full-screen program on a terminal of 120 by 40, and time each key until its redraw has ended."""
        if sys.platform == "win32":
            raise CompactAuditError("it needs a POSIX terminal")
        import termios

        ours, its = os.openpty()
        termios.tcsetwinsize(its, (40, 120))
        environment = self._environment | {"TERM": "xterm-256color", "COLUMNS": "120", "LINES": "40"}
        with subprocess.Popen(command, cwd=self._folder, env=environment, stdin=its, stdout=its, stderr=its) as process:
            try:
                shown = b""
                # This code switches to the full screen.
                while b"\x1b[?1049h" not in shown:
                    if process.poll() is not None:
                        raise CompactAuditError(f"the screen did not start: {shown.decode(errors='replace')[-200:]}")
                    shown += os.read(ours, 1 << 16) if select.select([ours], [], [], 1)[0] else b""
                _until_quiet(ours, 2.0)
                times = []
                for key in _SCREEN_KEYS:
                    pressed = time.perf_counter()
                    os.write(ours, key)
                    if drawn := _until_quiet(ours, _QUIET_SECONDS):
                        times.append(drawn - pressed)
            finally:
                process.kill()
                os.close(ours)
                os.close(its)
        if len(times) < len(_SCREEN_KEYS) / 2:
            raise CompactAuditError("most keys drew nothing in time")
        return times


def _until_quiet(terminal: int, seconds: float) -> float | None:
    """When the last output came, once there has been none for a while. The first may take longer."""
    last = None
    while select.select([terminal], [], [], seconds if last else 4 * seconds)[0]:
        os.read(terminal, 1 << 16)
        last = time.perf_counter()
    return last
