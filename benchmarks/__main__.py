"""The command: `python -m benchmarks`."""

import argparse
import os
import platform
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.cases import Cases, Result
from benchmarks.inputs import Inputs
from benchmarks.measure import Home
from compactaudit.errors import CompactAuditError

_COLUMNS = {
    "Case": "<15",
    "Work": "<40",
    "Time": ">8",
    "CPU": ">8",
    "Peak": ">7",
    "Baseline": "<32",
    "Ratio": ">6",
    "Target": "<13",
    "Met": "<3",
}


def _folder(text: str) -> Path:
    if not os.path.isdir(text):
        raise argparse.ArgumentTypeError(f"{text} is not a folder")
    return Path(text).resolve()


def main(arguments: Sequence[str] | None = None) -> None:
    """Print a Markdown table, a line as each case ends. Exit with 1 if a case could not be run."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Time compactaudit against its targets.")
    parser.add_argument("--only", action="append", metavar="NAME", help="a case, or the start of several; repeatable")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the inputs (3 GB in all) here, and reuse them")
    parser.add_argument("--real", type=_folder, metavar="FOLDER", help="build the transcripts from these real ones")
    parser.add_argument("--repo", type=_folder, metavar="CLONE", help="use this in place of the 3,000 commits")
    options = parser.parse_args(arguments)
    with TemporaryDirectory(prefix="compactaudit-bench-") as scratch:
        inputs = Inputs((options.keep or Path(scratch)).resolve(), options.real, options.repo)
        cases = Cases(inputs, Home(Path(scratch, "home"))).by_name()
        for start in options.only or ():
            if not any(name.startswith(start) for name in cases):
                parser.error(f"no case starts with '{start}'. The cases are {', '.join(cases)}.")
        print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
        _print(list(_COLUMNS))
        _print(["-" * int(layout[1:]) for layout in _COLUMNS.values()])
        failed = False
        for name, case in cases.items():
            if name.startswith(tuple(options.only or [""])):
                try:
                    _print([name, *_cells(case())])
                except CompactAuditError as error:
                    print(f"{name} failed: {error}", file=sys.stderr)
                    failed = True
    if failed:
        sys.exit(1)


def _cells(result: Result) -> list[str]:
    seconds, cpu_seconds, mebibytes = result.run
    targets = [
        result.most_ratio and f"{result.most_ratio:g}x",
        result.most_mebibytes and f"{result.most_mebibytes} MiB",
    ]
    fixed = result.baseline.endswith((" s", " ms"))
    return [
        result.work,
        f"{seconds:.2f} s" if seconds >= 0.1 else f"{1000 * seconds:.0f} ms",
        f"{cpu_seconds:.2f} s" if cpu_seconds else "",
        f"{mebibytes:.0f} MiB" if mebibytes else "",
        result.baseline + ("" if fixed else f", {result.baseline_seconds:.2f} s"),
        f"{result.ratio:.2f}x",
        ", ".join(filter(None, targets)),
        {True: "yes", False: "NO", None: ""}[result.met],
    ]


def _print(cells: Sequence[str]) -> None:
    print("|", " | ".join(map(format, cells, _COLUMNS.values())), "|", flush=True)


if __name__ == "__main__":
    main()
