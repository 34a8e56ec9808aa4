"""Times the keys of the labelling screen, on a terminal of its own."""

import os
import select
import subprocess
import sys
import time

from benchmarks.measure import Command, Home
from compactaudit.errors import CompactAuditError

_KEYS = (b"j", b"d", b"n", b"j", b"k", b"u", b"r", b"\x1b[6~", b"\t", b"x") * 4
_FULL_SCREEN = b"\x1b[?1049h"
_QUIET_SECONDS = 0.25


def key_times(home: Home, command: Command) -> list[float]:
    """Run a full-screen program on a terminal of 120 by 40, and time each key until its redraw has ended."""
    if sys.platform == "win32":
        raise CompactAuditError("it needs a POSIX terminal")
    import termios

    ours, its = os.openpty()
    termios.tcsetwinsize(its, (40, 120))
    environment = home.environment | {"TERM": "xterm-256color", "COLUMNS": "120", "LINES": "40"}
    with subprocess.Popen(command, cwd=home.folder, env=environment, stdin=its, stdout=its, stderr=its) as process:
        try:
            shown = b""
            while _FULL_SCREEN not in shown:
                if process.poll() is not None:
                    raise CompactAuditError(f"the screen did not start: {shown.decode(errors='replace')[-200:]}")
                shown += os.read(ours, 1 << 16) if select.select([ours], [], [], 1)[0] else b""
            _until_quiet(ours, 2.0)
            times = []
            for key in _KEYS:
                pressed = time.perf_counter()
                os.write(ours, key)
                if drawn := _until_quiet(ours, _QUIET_SECONDS):
                    times.append(drawn - pressed)
        finally:
            process.kill()
            os.close(ours)
            os.close(its)
    if len(times) < len(_KEYS) / 2:
        raise CompactAuditError("most keys drew nothing in time")
    return times


def _until_quiet(terminal: int, seconds: float) -> float | None:
    """When the last output came, once there has been none for a while. The first may take longer."""
    last = None
    while select.select([terminal], [], [], seconds if last else 4 * seconds)[0]:
        os.read(terminal, 1 << 16)
        last = time.perf_counter()
    return last
