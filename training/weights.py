"""Fits every model into a file, and puts that file's models in use."""

from collections.abc import Sequence
from pathlib import Path

import orjson

from compactaudit.statements import scoring
from compactaudit.statements.finding import earlier, typed
from compactaudit.statements.matching import compare
from training.examples import fit_models, fit_rarity
from training.samples import Sample

_UNFITTED = dict.fromkeys(("point", "lacking", "lost", "keeps", "binds", "rule"), (0, (), {})) | {"kinds": {}}


def train(samples: Sequence[Sample], file: Path) -> None:
    """Overlap is weighed by rarity, so the rarity is put in use before the rest is fitted."""
    rarity = {"rarity": fit_rarity(samples)}
    file.write_bytes(orjson.dumps(rarity | _UNFITTED))
    use(file)
    file.write_bytes(orjson.dumps(rarity | fit_models(samples)) + b"\n")
    use(file)


def use(file: Path) -> None:
    """Make the product use these models, in this process."""
    scoring.WEIGHTS = file
    for cached in (scoring.models, typed.weigh_typed, earlier.sentence_weights, compare):
        cached.cache_clear()
