"""Installs and runs session-handover, another program that compares a summary with what it replaced."""

import shutil
import subprocess
import sys
import venv
from pathlib import Path

from benchmarks.joining import count_compactions
from benchmarks.measure import Home, Run

NAME, VERSION = "session-handover", "0.5.0"


def install(folder: Path) -> None:
    """Put it in a virtual environment of its own."""
    venv.create(folder, with_pip=True)
    pip = [_python(folder), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "--only-binary=:all:", f"{NAME}=={VERSION}"], check=True, stdout=sys.stderr)


def audit(home: Home, installed: Path, session: Path) -> Run:
    """Its audit of every compaction of a session."""
    # It takes no path and reads every session that it finds, so it must find only this one.
    projects = home.folder / ".claude" / "projects"
    projects.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(session, projects / "session.jsonl")
    run = home.best([_python(installed), "-m", "session_handover.cli", "audit-compact"])
    # It exits with 0 even when it could read nothing.
    home.expect(f"boundary {count_compactions(session)}: extracted=")
    return run


def _python(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
