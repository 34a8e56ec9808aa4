"""What is timed, what it is compared with, and the target."""

import sys
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

from benchmarks.inputs import Inputs
from benchmarks.measure import COMPACTAUDIT, Command, Home, Run

_FLOOR = """
import sys, orjson
for path in sys.argv[1:]:
    for line in open(path, "rb"):
        try:
            orjson.loads(line)
        except ValueError:
            pass
"""
_FORMATS = ("json", "markdown", "csv", "html")


class Result(NamedTuple):
    """One line of the table."""

    work: str
    run: Run
    baseline: str
    baseline_seconds: float
    most_ratio: float | None = None
    most_mebibytes: int | None = None

    @property
    def ratio(self) -> float:
        """The time, as a multiple of the baseline's."""
        return self.run.seconds / self.baseline_seconds

    @property
    def met(self) -> bool | None:
        """Whether it is within its targets, if it has any."""
        if self.most_ratio is None:
            return None
        return self.ratio <= self.most_ratio and (self.run.mebibytes or 0) <= (self.most_mebibytes or sys.maxsize)


class Cases:
    """Each method that returns a result is a case. Runs that several cases need are made once."""

    def __init__(self, inputs: Inputs, home: Home) -> None:
        self._inputs, self._home = inputs, home

    def by_name(self) -> dict[str, Callable[[], Result]]:
        """Every case, the quick ones first."""
        inputs, beside = self._inputs, self._beside_audit
        return {
            "audit": self._audit,
            "first-run": self._first_run,
            "trace": partial(beside, "trace", "the tests"),
            "rescue": partial(beside, "rescue"),
            "replay": partial(beside, "replay"),
            "scope-all": partial(beside, "audit", "--scope", "all"),
            **{f"format-{name}": partial(beside, "audit", "--format", name) for name in _FORMATS},
            "notes-versioned": lambda: beside("audit", "--notes", inputs.notes(10_000), work="10,000 notes under git"),
            "notes-plain": lambda: beside("audit", "--notes", inputs.notes(10_000, False), work="10,000 plain notes"),
            "label": self._label,
            "long-all": self._long_all,
            "long-last": self._long_last,
            **{f"long-{name}": partial(self._long_format, name) for name in _FORMATS},
            "survey": self._survey,
            "list": self._list,
            "gigabyte": self._gigabyte,
            "huge-first": self._huge_first,
            "huge-later": self._huge_later,
        }

    def _command(self, *arguments: str | Path) -> Command:
        return (*COMPACTAUDIT, *arguments, "--repo", self._inputs.repository)

    def _warm(self, *arguments: str | Path) -> Run:
        """A command's time once the history and the notes are indexed."""
        notes = arguments[arguments.index("--notes") :][:2] if "--notes" in arguments else ()
        self._home.run(self._command("audit", self._inputs.session, *notes))
        return self._home.best(self._command(*arguments))

    def _long(self, n_compactions: int, *arguments: str) -> Run:
        inputs = self._inputs
        return self._warm("audit", inputs.long_session(n_compactions), "--notes", inputs.notes(200), *arguments)

    def _floor(self, *files: Path) -> float:
        return self._home.best([sys.executable, "-c", _FLOOR, *files]).seconds

    def _git_log(self, repository: Path) -> float:
        # Branches of stored transcripts are not indexed, so they would flatter the ratio.
        left_out = ("--exclude=refs/heads/entire/*", "--exclude=refs/remotes/*/entire/*")
        return self._home.best(["git", "-C", repository, "log", "-p", "-U0", *left_out, "--all"]).seconds

    @cached_property
    def _imports(self) -> float:
        return self._home.best([sys.executable, "-c", "import typer, rich.console, orjson, rapidfuzz, git"]).seconds

    @cached_property
    def _plain_audit(self) -> Run:
        return self._warm("audit", self._inputs.session)

    @cached_property
    def _long_audit(self) -> Run:
        return self._long(50, "--compaction", "all")

    def _audit(self) -> Result:
        return Result(
            f"{_size(self._inputs.session)}, history indexed", self._plain_audit, "imports", self._imports, 2.5
        )

    def _first_run(self) -> Result:
        run = self._home.best(self._command("audit", self._inputs.session), cold=True)
        allowed = 2.5 * self._imports + 3 * self._git_log(self._inputs.repository)
        return Result(f"{_size(self._inputs.session)}, no index", run, "2.5 imports + 3 git log", allowed, 1)

    def _beside_audit(self, *arguments: str | Path, work: str = "") -> Result:
        run = self._warm(*arguments, self._inputs.session)
        return Result(work or " ".join(map(str, arguments)), run, "audit", self._plain_audit.seconds)

    def _label(self) -> Result:
        times = self._home.key_times(self._command("label", self._inputs.residue))
        work = f"5,000 items, 95% of keys (median {1000 * median(times):.0f} ms)"
        return Result(work, Run(quantiles(times, n=20, method="inclusive")[-1]), "50 ms", 0.05, 1)

    def _long_all(self) -> Result:
        session = self._inputs.long_session(50)
        return Result(f"{_size(session)}, 50 compactions", self._long_audit, "floor", self._floor(session), 9, 200)

    def _long_last(self) -> Result:
        session = self._inputs.long_session(50)
        return Result(f"{_size(session)}, the last one", self._long(50), "floor", self._floor(session), 5)

    def _long_format(self, name: str) -> Result:
        run = self._long(50, "--compaction", "all", "--format", name)
        return Result(f"50 compactions as {name}", run, "long-all", self._long_audit.seconds)

    def _survey(self) -> Result:
        files = self._inputs.surveyed
        return Result(
            f"{len(files)} sessions, {_size(*files)}", self._warm("survey", *files), "floor", self._floor(*files), 10
        )

    def _list(self) -> Result:
        folder = self._inputs.config_folder
        files = sorted(folder.rglob("*.jsonl"))
        floor = self._floor(*files)
        run = self._home.best((*COMPACTAUDIT, "list", "--all-projects"), cold=True, CLAUDE_CONFIG_DIR=str(folder))
        return Result(f"{len(files)} files, {_size(*files)}", run, "floor", floor, 0.5)

    def _gigabyte(self) -> Result:
        work = f"{_size(self._inputs.long_session(500))}, 500 compactions"
        return Result(work, self._long(500, "--compaction", "all"), "long-all", self._long_audit.seconds, 12, 500)

    def _huge_command(self) -> Command:
        return (*COMPACTAUDIT, "audit", self._inputs.generated_session, "--repo", self._inputs.huge_repository)

    def _huge_first(self) -> Result:
        run = self._home.best(self._huge_command(), cold=True)
        return Result("100,000 commits, no index", run, "git log", self._git_log(self._inputs.huge_repository), 3, 500)

    def _huge_later(self) -> Result:
        self._home.run(self._huge_command())
        return Result("100,000 commits, indexed", self._home.best(self._huge_command()), "1.5 s", 1.5, 1, 500)


def _size(*files: Path) -> str:
    megabytes = sum(path.stat().st_size for path in files) / 1e6
    return f"{megabytes:,.{1 if megabytes < 10 else 0}f} MB"
