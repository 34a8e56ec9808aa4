"""The values that a survey's HTML page draws."""

from typing import NamedTuple

from compactaudit.model import Fate
from compactaudit.render.phrases import moment
from compactaudit.survey.figures import STUDY, Group, Spread, measured
from compactaudit.survey.run import Survey

_TONES = {"kept": "kept", "git": "git", "notes": "notes", "neither": "nowhere", "unchecked": "unchecked"}


class Segment(NamedTuple):
    """Part of a stacked bar."""

    tone: str
    length: int
    title: str


class Strip(NamedTuple):
    """One measure in every compaction."""

    measure: str
    tone: str
    spread: Spread
    dots: list[tuple[float, str]]
    """Each compaction's share, and what to call it."""


def beside_the_study(names: Group) -> dict[str, list[Segment]]:
    """Where the dropped names were, here and in the study."""
    shares = {measure: names.figures[measure].pooled for measure in (*STUDY, Fate.UNCHECKED.value)}
    return {
        "These sessions": [
            Segment(_TONES[measure], share.part, f"{measure} {share.percent}")
            for measure, share in shares.items()
            if share.part
        ],
        "The study": [Segment(_TONES[measure], n, f"{measure} {n}%") for measure, n in STUDY.items()],
    }


def strips(survey: Survey, group: Group) -> list[Strip]:
    """How each of a family's main shares varies."""
    compactions = [(moment(row.compaction.time), measured(row.known.only(group.family))) for row in survey.rows]
    found = []
    for measure, tone in _TONES.items():
        pooled, spread = group.figures[measure]
        if spread and (pooled.part or measure != Fate.UNCHECKED):
            values = [(when, *measures[measure]) for when, measures in compactions]
            dots = [(fraction, f"{when}: {share}") for when, share, fraction in values if fraction is not None]
            found.append(Strip(measure, tone, spread, dots))
    return found
