"""The command: `python -m benchmarks`."""

import argparse
import os
import platform
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.cases import Case, Cases
from benchmarks.inputs import Inputs
from benchmarks.measure import Home
from benchmarks.table import print_heading, print_result
from compactaudit.errors import CompactAuditError


def main(arguments: Sequence[str] | None = None) -> None:
    """Print a Markdown table, a line as each case ends. Exit with 1 if a case could not be run."""
    parser = _parser()
    options = parser.parse_args(arguments)
    with TemporaryDirectory(prefix="compactaudit-bench-") as scratch:
        inputs = Inputs((options.keep or Path(scratch)).resolve(), options.real, options.repo)
        cases = Cases(inputs, Home(Path(scratch, "home")))
        offered = cases.usual() | (cases.huge() if options.huge or options.only else {})
        starts = tuple(options.only or [""])
        for start in starts:
            if not any(name.startswith(start) for name in offered):
                parser.error(f"no case starts with '{start}'. The cases are {', '.join(offered)}.")
        print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
        print_heading()
        outcomes = [_run(name, case) for name, case in offered.items() if name.startswith(starts)]
    if not all(outcomes):
        sys.exit(1)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Time compactaudit against its targets.")
    parser.add_argument("--only", action="append", metavar="NAME", help="a case, or the start of several; repeatable")
    parser.add_argument("--huge", action="store_true", help="add the audits of 1 GB and of 100,000 commits")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the inputs (2 to 3 GB) here, and reuse them")
    parser.add_argument("--real", type=_folder, metavar="FOLDER", help="build the transcripts from these real ones")
    parser.add_argument("--repo", type=_folder, metavar="CLONE", help="use this in place of the 3,000 commits")
    return parser


def _folder(text: str) -> Path:
    if not os.path.isdir(text):
        raise argparse.ArgumentTypeError(f"{text} is not a folder")
    return Path(text).resolve()


def _run(name: str, case: Case) -> bool:
    try:
        print_result(name, case())
    except CompactAuditError as error:
        print(f"{name} failed: {error}", file=sys.stderr)
        return False
    return True


if __name__ == "__main__":
    main()
