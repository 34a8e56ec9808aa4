"""Trials, and the figures that they add up to."""

from collections.abc import Iterable
from enum import Enum
from math import sqrt
from typing import NamedTuple

from compactaudit.model import Share

_Z = 1.96


class Figure(Enum):
    """Each figure's title and target, in the order printed."""

    NAME_RECALL = "Name recall", 0.90
    NAME_SURVIVAL = "Name survival", 0.97
    IN_BRIEF = "Real losses in the brief", 0.65
    BASELINE = "Real losses in the last 6,000 characters of prose", None
    BARE = "Overruled points not handed back bare", None
    TYPED = "Typed rules and facts in the brief, when the summary keeps nothing", 0.90
    COUNTED = "Typed sentences counted in a headline that bind or inform", None
    RULES_COUNTED = "Typed standing rules counted in a headline", None
    LOST_CAUGHT = "Lost rules and facts called lost", None
    KEPT_CONFIRMED = "Kept rules and facts called kept", None
    UNRELATED = "Invented rules called lost by a real summary of other work", None
    POINTS_LOST = "Other real losses called lost", None
    POINTS_KEPT = "Other kept points called kept", None
    PLANTED = "Planted rule losses reported", 0.90
    STATEMENTS_LEFT = "Labelled statements left in the context", None
    INVENTED_FOUND = "Invented typed statements found", None
    INVENTED_IGNORED = "Invented small talk and requests passed over", None
    INVENTED_LOST = "Invented losses of a rule caught", None
    INVENTED_KEPT = "Invented rewordings of a rule confirmed", None

    def __init__(self, title: str, target: float | None) -> None:
        self.title, self.target = title, target

    @property
    def compares(self) -> bool:
        """Whether its parts are rivals tried on the same labels. They have no total, and their misses are not ours."""
        return self is Figure.STATEMENTS_LEFT


class Trial(NamedTuple):
    """One thing that the product got right or wrong."""

    figure: Figure
    passed: bool
    file: str
    line: int
    text: str
    part: str = ""
    """The row of the figure's breakdown that it counts in, if there is one."""
    detail: str = ""
    """What the product said."""


def share_of(trials: Iterable[Trial]) -> Share:
    """The trials passed, out of all."""
    outcomes = [trial.passed for trial in trials]
    return Share(sum(outcomes), len(outcomes))


def wilson(share: Share) -> tuple[float, float]:
    """The 95% Wilson score interval of a share."""
    part, whole = share
    if not whole:
        return 0.0, 1.0
    centre = (part + _Z**2 / 2) / (whole + _Z**2)
    margin = _Z * sqrt(part * (whole - part) / whole + _Z**2 / 4) / (whole + _Z**2)
    return max(centre - margin, 0.0), min(centre + margin, 1.0)
