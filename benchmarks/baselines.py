"""The plain work that a case is compared with. It is timed in the same run, so ratios carry over between machines."""

import os
import sys
from pathlib import Path
from typing import NamedTuple

from benchmarks.measure import Home

_PARSE = """
import sys, orjson
for path in sys.argv[1:]:
    if path.endswith(".db"):
        import sqlite3
        rows = sqlite3.connect(path).execute("SELECT data FROM message UNION ALL SELECT data FROM part")
        records = (data for data, in rows)
    else:
        records = open(path, "rb")
    for record in records:
        try:
            orjson.loads(record)
        except ValueError:
            pass
"""


class Baseline(NamedTuple):
    """A time to divide by."""

    name: str
    seconds: float


def floor(home: Home, *files: Path) -> Baseline:
    """Parsing every record of these transcripts or OpenCode databases."""
    return Baseline("floor", home.best([sys.executable, "-c", _PARSE, *files]).seconds)


def imports(home: Home) -> Baseline:
    """Starting Python and loading the libraries of a plain audit."""
    command = [sys.executable, "-c", "import typer, rich.console, orjson, rapidfuzz, git"]
    return Baseline("imports", home.best(command).seconds)


def git_log(home: Home, repository: Path) -> Baseline:
    """Printing every change of a history."""
    # Branches of stored transcripts are not indexed, so they would flatter the ratio.
    left_out = ("--exclude=refs/heads/entire/*", "--exclude=refs/remotes/*/entire/*")
    command = ["git", "-C", repository, "log", "-p", "-U0", f"--output={os.devnull}", *left_out, "--all"]
    return Baseline("git log", home.best(command).seconds)
