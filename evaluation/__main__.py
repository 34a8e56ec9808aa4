"""The command: `python -m evaluation DATA`."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from compactaudit.errors import CompactAuditError
from evaluation.labels import HELD_OUT, read_labels
from evaluation.printing import misses, table
from evaluation.replays import replay_trials
from evaluation.trials import trials_of
from evaluation.wordings import invented_trials


def main(arguments: Sequence[str] | None = None) -> None:
    """Print the misses, then the figures."""
    parser = argparse.ArgumentParser(prog="python -m evaluation", description="Score audits against labels.")
    parser.add_argument("data", type=Path, help="a folder that has labels/labels.jsonl, and the transcripts in real/")
    parser.add_argument("--misses", choices=["tuning", "all", "none"], default="tuning", help="whose misses to list")
    parser.add_argument("--tuning-only", action="store_true", help="leave the held-out files unscored")
    options = parser.parse_args(arguments)
    try:
        trials = [
            trial
            for file, labels in read_labels(options.data).items()
            if not (options.tuning_only and file in HELD_OUT)
            for source in (trials_of, replay_trials)
            for trial in source(options.data / "real" / file, labels)
        ]
    except CompactAuditError as error:
        parser.exit(2, f"{error}\n")
    trials += () if options.tuning_only else invented_trials()
    if options.misses != "none":
        listed = [trial for trial in trials if options.misses == "all" or trial.file not in HELD_OUT]
        print(*misses(listed), "", sep="\n")
    print(table(trials))
    print("\nEach cell is the share, then its count and its 95% Wilson interval.")


if __name__ == "__main__":
    main()
