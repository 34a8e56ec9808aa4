"""The command: `python -m evaluation DATA [--clones FOLDER]`."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from compactaudit.errors import CompactAuditError
from evaluation.briefs import cross_validated
from evaluation.labels import read_labels
from evaluation.points import POINTS, read_labelled
from evaluation.printing import misses, table
from evaluation.replays import replay_trials
from evaluation.scores import Trial
from evaluation.trials import trials_of
from evaluation.wordings import invented_trials


def main(arguments: Sequence[str] | None = None) -> None:
    """Print the figures, after the misses if those are asked for."""
    parser = argparse.ArgumentParser(prog="python -m evaluation", description="Score audits against labels.")
    parser.add_argument("data", type=Path, help="a folder that has labels/, and the transcripts in real/")
    parser.add_argument("--clones", type=Path, help="a folder with a clone of each labelled project, named owner+name")
    parser.add_argument("--misses", action="store_true", help="list the misses too")
    options = parser.parse_args(arguments)
    try:
        # The user's own labels and reviews must not reach the figures.
        with TemporaryDirectory() as home, patch.dict(os.environ, HOME=home, XDG_DATA_HOME=home):
            trials = _trials(options.data, options.clones)
    except CompactAuditError as error:
        parser.exit(2, f"{error}\n")
    if options.misses:
        print(*misses(trials), "", sep="\n")
    print(table(trials))
    if not options.clones:
        print("\nThe brief is not scored without --clones (CLONES for make).")


def _trials(data: Path, clones: Path | None) -> list[Trial]:
    trials = [
        trial
        for file, labels in read_labels(data).items()
        for source in (trials_of, replay_trials)
        for trial in source(data / "real" / file, labels)
    ]
    trials += invented_trials()
    if clones:
        trials += cross_validated(list(read_labelled([POINTS, data / "labels" / "points.tsv"], clones)))
    return trials


if __name__ == "__main__":
    main()
