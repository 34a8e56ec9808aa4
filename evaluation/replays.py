"""Scores each pruning policy of `replay` against the labels, which the policies never see."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from compactaudit.agents.sessions import open_transcript
from compactaudit.replay.policies import Policy, Rules
from compactaudit.replay.pruning import prune
from evaluation.labels import Labelled, words_of
from evaluation.scores import Figure, Trial

_REAL = "the real summary"


def replay_trials(path: Path, labels: Sequence[Labelled]) -> Iterator[Trial]:
    """Whether each labelled statement is left by the real summary, as labelled, and by each policy.

    A policy only cuts, so it keeps a statement when what is left of the statement's own line has all its words.
    """
    [sides] = open_transcript(path).sides(1)
    left = {pruning.rules.policy: pruning.left for pruning in prune(sides, [Rules(policy) for policy in Policy])}
    for label in labels:
        if label.kind == "name":
            continue
        outcomes = {_REAL: not label.lost}
        for policy, blocks in left.items():
            text = "\n".join(block.text for block in blocks if block.line == label.line)
            outcomes[f"the {policy} policy"] = words_of(label.text) <= words_of(text)
        for part, kept in outcomes.items():
            yield Trial(Figure.STATEMENTS_LEFT, kept, label.file, label.line, label.text, part)
