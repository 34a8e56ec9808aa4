"""Turns labelled compactions and written sentences into what each model learns from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import log
from pathlib import Path
from typing import Any

from compactaudit.model import Kind, Speaker
from compactaudit.statements.finding.features import words_in
from compactaudit.statements.finding.typed import binding_measures
from compactaudit.statements.matching.meanings import weighted
from evaluation.invented import read_invented
from training.fitting import Example, common_words, fit
from training.rewordings import fit_keeps
from training.samples import Sample

_WRITTEN = [
    entry for name in ("examples.txt", "wordings/mixed.txt") for entry in read_invented(Path(__file__).parent / name)
]
_KINDS = (Kind.FACT, Kind.DECISION, Kind.REJECTED, Kind.FINDING, Kind.OPEN)
_RARE = 1 / 3000
"""A term in fewer than this share of sentences tells as much as any."""
_OVERRULED_WEIGHT = 3.0
_WRITTEN_WEIGHTS = {True: 1.5, False: 5.0}
"""Most written examples bind, and most of what people really type does not."""


def fit_rarity(samples: Sequence[Sample]) -> dict[str, float]:
    """How much each common term tells."""
    common = common_words([Example(each.project, False, words=each.described.terms) for each in samples])
    counts = Counter(term for each in samples for term in set(each.described.terms) if term in common)
    shares = {term: count / len(samples) for term, count in sorted(counts.items())}
    return {term: round(log(share) / log(_RARE), 2) for term, share in shares.items() if share > _RARE}


def fit_models(samples: Sequence[Sample]) -> dict[str, Any]:
    """Every model but the rarity, which must be in use already."""
    standing = [each for each in samples if each.point and each.point.stands]
    overlaps = [each.summary.overlap(each.described.terms, weighted(each.described.terms)) for each in standing]
    lost = [
        Example(each.project, each.point.is_loss, overlap) for each, overlap in zip(standing, overlaps, strict=True)
    ]
    lacking = [
        example._replace(measures=(*example.measures, *each.described.place))
        for each, example in zip(standing, lost, strict=True)
        if not each.is_typed
    ]
    return {
        "point": fit([_as_point(each) for each in samples if not each.is_typed], strength=1),
        "lacking": fit(lacking, strength=0.5),
        "lost": fit(lost, strength=3),
        "keeps": fit_keeps([each for each in samples if each.is_typed]),
        "binds": fit(list(_typed(samples, {Kind.RULE, *_KINDS})), strength=5),
        "rule": fit(list(_typed(samples, {Kind.RULE})), strength=5),
        "kinds": {kind.value: fit(list(_of_kind(standing, kind)), strength=6) for kind in _KINDS},
    }


def _as_point(sample: Sample) -> Example:
    stands = bool(sample.point and sample.point.stands)
    weight = _OVERRULED_WEIGHT if sample.point and not stands else 1.0
    return Example(sample.project, stands, sample.described.place, sample.described.words, weight)


def _typed(samples: Sequence[Sample], wanted: set[Kind]) -> Iterator[Example]:
    for each in filter(lambda each: each.is_typed, samples):
        text = each.described.said.cut.text
        yield Example(
            each.project, bool(each.kinds & wanted), binding_measures(text, each.message_length), words_in(text)
        )
    for text, kind in ((each.text, each.kind) for each in _WRITTEN if each.speaker is Speaker.USER):
        measures = binding_measures(text, len(text))
        yield Example(text, kind in wanted, measures, words_in(text), _WRITTEN_WEIGHTS[bool(kind)])


def _of_kind(standing: Sequence[Sample], kind: Kind) -> Iterator[Example]:
    yield from (Example(each.project, each.point.kind is kind, words=each.described.words) for each in standing)
    yield from (Example(each.text, each.kind is kind, words=words_in(each.text)) for each in _WRITTEN if each.kind)
