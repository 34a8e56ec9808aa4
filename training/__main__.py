"""Train the statement model: python -m training GIT_DIR... [--compare]."""

import argparse
from pathlib import Path

import orjson

from compactaudit.errors import CompactAuditError
from compactaudit.statements.finding.scorer import WEIGHTS_FILE
from compactaudit.statements.matching import likelihood
from training.comparison import APPROACHES, score, unseen
from training.corpus import examples_in, read_conversations, read_sentences, written_examples
from training.fitting import fit
from training.survival import cross_validate, fit_survival, real_cases, written_cases


def main() -> None:
    """Write the weights, or print how each approach scores."""
    parser = argparse.ArgumentParser(prog="python -m training", description="Train the statement model.")
    parser.add_argument(
        "repositories", nargs="+", type=Path, metavar="GIT_DIR", help="bare clones with the transcripts"
    )
    parser.add_argument("--compare", action="store_true", help="cross-validate each approach, and write nothing")
    arguments = parser.parse_args()
    repositories = [path.resolve() for path in arguments.repositories]
    try:
        conversations, single = read_conversations(repositories), list(read_sentences(repositories))
    except CompactAuditError as error:
        parser.exit(2, f"{error}\n")
    written = list(written_examples())
    groups, pairs = list(map(real_cases, conversations)), written_cases()
    if arguments.compare:
        for name, approach in APPROACHES.items():
            figures = score(unseen(approach, conversations, single, written))
            print(f"{name}: recall {figures.recall}, precision {figures.precision}, top five {figures.top}", flush=True)
        for name, extra in (("survival from real labels", []), ("survival with written pairs", pairs)):
            lost, kept = cross_validate(groups, extra)
            print(f"{name}: lost caught {lost}, kept confirmed {kept}")
    else:
        weights = fit([*(list(examples_in(conversation)) for conversation in conversations), *single], written)
        WEIGHTS_FILE.write_bytes(orjson.dumps(weights, option=orjson.OPT_APPEND_NEWLINE))
        survival = fit_survival([*(case for group in groups for case in group), *pairs])
        likelihood.WEIGHTS_FILE.write_bytes(orjson.dumps(survival._asdict(), option=orjson.OPT_APPEND_NEWLINE))
        print(f"Wrote {WEIGHTS_FILE} and {likelihood.WEIGHTS_FILE}.")


if __name__ == "__main__":
    main()
