"""Times the hooks on real sessions: `python -m benchmarks.hooks FOLDER`."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.measure import COMPACTAUDIT
from benchmarks.transcripts import join_sessions
from compactaudit.agents.sessions import describe

_N_RUNS = 7
_MB = 1_000_000


def main(real: Path) -> None:
    """Print the median time of each hook, for a session of 4 MB and one of 100 MB that are about to be compacted."""
    sessions = [path for path in sorted(real.glob("*.jsonl")) if describe(path).compactions]
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        for size in (4 * _MB, 100 * _MB):
            transcript = home / "session.jsonl"
            summary = _write_session(transcript, sessions, size)
            print(f"{transcript.stat().st_size / _MB:.1f} MB")
            runs = [dict(_compaction(home, transcript, summary)) for _ in range(_N_RUNS)]
            for step in runs[0]:
                wall, cpu = (statistics.median(times) for times in zip(*(run[step] for run in runs), strict=True))
                print(f"  {step:<18}{wall * 1000:6.0f} ms, {cpu * 1000:6.0f} ms of CPU")


def _write_session(path: Path, sessions: Sequence[Path], size: int) -> str:
    """Join sessions, and keep this many bytes from before the last compaction. Returns its summary."""
    n_compactions = 1
    while not path.exists() or path.stat().st_size < size:
        join_sessions(path, sessions, n_compactions)
        n_compactions *= 2
    data = path.read_bytes()
    boundary = data.rfind(b"\n", 0, data.rfind(b'"subtype":"compact_boundary"')) + 1
    path.write_bytes(data[data.rfind(b"\n", 0, max(0, boundary - size)) + 1 : boundary])
    content = json.loads(data.splitlines()[-1])["message"]["content"]
    return content if isinstance(content, str) else content[0]["text"]


def _compaction(home: Path, transcript: Path, summary: str) -> Iterator[tuple[str, tuple[float, float]]]:
    """Each hook's name, with its wall and CPU seconds."""
    environment = dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA", "CLAUDE_CONFIG_DIR"), str(home))
    steps = {
        "UserPromptSubmit": {},
        "PreCompact": {"trigger": "auto"},
        "SubagentStop": {"last_assistant_message": f"<summary>{summary}</summary>"},
        "SessionStart": {"source": "compact"},
        "SessionEnd": {},
    }
    for name, fields in steps.items():
        event = {"hook_event_name": name, "session_id": "timed", "transcript_path": str(transcript), **fields}
        started, cpu_started = time.perf_counter(), _cpu_of_children()
        output = subprocess.check_output([*COMPACTAUDIT, "hook"], input=json.dumps(event).encode(), env=environment)
        yield name, (time.perf_counter() - started, _cpu_of_children() - cpu_started)
        if name == "SessionStart" and b"additionalContext" not in output:
            sys.exit(f"Nothing was restored: {output.decode()}")


def _cpu_of_children() -> float:
    times = os.times()
    return times.children_user + times.children_system


if __name__ == "__main__":
    main(Path(sys.argv[1]))
