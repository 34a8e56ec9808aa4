"""The command: `python -m training CLONES`. It rewrites the weights that the product ships."""

import argparse
from pathlib import Path

from compactaudit.errors import CompactAuditError
from compactaudit.statements.scoring import WEIGHTS
from evaluation.points import POINTS, read_labelled
from training.samples import samples_of
from training.weights import train


def main() -> None:
    """Fit the models on every labelled compaction."""
    parser = argparse.ArgumentParser(prog="python -m training", description="Fit the statement models.")
    parser.add_argument("clones", type=Path, help="a folder with a clone of each project, named owner+name")
    parser.add_argument("--points", type=Path, action="append", default=[POINTS], help="a further table of points")
    options = parser.parse_args()
    try:
        samples = [sample for each in read_labelled(options.points, options.clones) for sample in samples_of(each)]
    except CompactAuditError as error:
        parser.exit(2, f"{error}\n")
    train(samples, WEIGHTS)
    print(f"Fitted {len(samples):,} sentences into {WEIGHTS.stat().st_size // 1024:,} KiB.")


if __name__ == "__main__":
    main()
