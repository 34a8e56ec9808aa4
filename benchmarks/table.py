"""Prints results as a Markdown table, a line at a time."""

from collections.abc import Sequence
from typing import NamedTuple

from benchmarks.baselines import Baseline
from benchmarks.measure import Run

_COLUMNS = {
    "Case": "<18",
    "Work": "<36",
    "Time": ">7",
    "CPU": ">7",
    "Peak": ">7",
    "Baseline": "<18",
    "Ratio": ">6",
    "Target": "<14",
}


class Result(NamedTuple):
    """One line of the table."""

    work: str
    run: Run
    baseline: Baseline | None = None
    target: str = ""
    """A ratio to the baseline, a time or a peak. It is the most allowed, unless it says otherwise."""


def print_heading() -> None:
    """Print the names of the columns."""
    _print(list(_COLUMNS))
    _print(["-" * int(layout[1:]) for layout in _COLUMNS.values()])


def print_result(name: str, result: Result) -> None:
    """Print one case."""
    run, baseline = result.run, result.baseline
    _print(
        [
            name,
            result.work,
            _time(run.seconds),
            _time(run.cpu_seconds) if run.cpu_seconds else "",
            f"{run.mebibytes:.0f} MiB" if run.mebibytes else "",
            f"{baseline.name}, {_time(baseline.seconds)}" if baseline else "",
            f"{run.seconds / baseline.seconds:.1f}x" if baseline else "",
            result.target,
        ]
    )


def _time(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.1 else f"{1000 * seconds:.0f} ms"


def _print(cells: Sequence[str]) -> None:
    print("|", " | ".join(map(format, cells, _COLUMNS.values())), "|", flush=True)
