"""Fits the weights in `matching/sentences/likelihood.py`: `python -m evaluation.fit DATA...`. Needs scikit-learn."""

import sys
from collections.abc import Iterator
from pathlib import Path

from sklearn.linear_model import LogisticRegression

from compactaudit.matching.sentences import Passages, Sentence
from compactaudit.matching.sentences.candidates import candidates
from compactaudit.matching.sentences.likelihood import Features, features
from compactaudit.matching.sentences.quotes import find_quote
from compactaudit.model import Kind
from compactaudit.safety import clean
from compactaudit.transcript.reader import Transcript
from evaluation.labels import HELD_OUT, read_labels

_LOST_WEIGHT = 3.0
"""How many kept statements one lost statement counts as. It sets the balance between the two kinds of error."""


def examples(data: Path) -> Iterator[tuple[Features, bool]]:
    """The decisions and rejections of the tuning files that the model would judge, and whether each was kept."""
    for file, labels in read_labels(data).items():
        if file in HELD_OUT:
            continue
        summary = Passages(clean(next(Transcript(data / "real" / file).stretches(1)).summary))
        for label in labels:
            if label.kind in (Kind.DECISION, Kind.REJECTED) and not find_quote(label.text, summary.haystack):
                sentence = Sentence(label.text, Kind(label.kind))
                if close := candidates(sentence.wording, summary, 1, 3):
                    yield features(sentence.wording, sentence.kind, summary, close), not label.lost


def main(folders: list[str]) -> None:
    """Print the two lines that hold the model."""
    measured, kept = zip(*(example for folder in folders for example in examples(Path(folder))), strict=True)
    model = LogisticRegression(C=3, class_weight={False: _LOST_WEIGHT, True: 1}).fit(measured, kept)
    print(f"WEIGHTS = {Features(*model.coef_[0].round(2).tolist())}\nBIAS = {model.intercept_[0]:.2f}")


if __name__ == "__main__":
    main(sys.argv[1:])
