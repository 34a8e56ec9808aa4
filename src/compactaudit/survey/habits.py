"""What the user keeps telling the agent: rules and facts from several sessions that no instruction file holds."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from compactaudit.model import Kind, Options, Session
from compactaudit.statements.cues import NEGATION
from compactaudit.statements.matching.meanings import meanings_of
from compactaudit.survey.instructions import Instructions
from compactaudit.survey.likeness import alike_groups
from compactaudit.survey.typed import Saying, Typed

_FULL_LENGTH = 30
"""A shorter wording is likely to be a fragment."""


class Occasion(NamedTuple):
    """One time that it was said."""

    saying: Saying
    session: Session
    family: int
    """The same for all the forks and copies of one session."""


class Habit(NamedTuple):
    """One rule or fact, said in several sessions."""

    line: str
    """One of the user's own sentences, ready for an instruction file."""
    kind: Kind
    occasions: list[Occasion]
    """One from each session, the earliest first."""
    is_checked: bool
    """Whether the projects' own instruction files could be read."""


def find_habits(files: Sequence[Typed], options: Options) -> list[Habit]:
    """The habits, those from the most sessions first."""
    occasions: dict[tuple[int, str], Occasion] = {}
    for family, typed in zip(_families(files), files, strict=True):
        for saying in typed.sayings:
            occasions.setdefault((family, saying.text), Occasion(saying, typed.session, family))
    said = sorted(occasions.values(), key=_in_time)
    instructions = Instructions(options)
    habits = []
    for numbers in alike_groups([each.saying.text for each in said], [each.family for each in said]):
        group = [said[number] for number in numbers]
        if habit := _habit(group, instructions):
            habits.append(habit)
    return sorted(habits, key=lambda habit: (-len(habit.occasions), habit.kind is not Kind.RULE, habit.line))


def _habit(group: Sequence[Occasion], instructions: Instructions) -> Habit | None:
    """What a group comes to, once the projects whose files hold it are left out."""
    sayings = [each.saying for each in group]
    if not (best := _most_typical(sayings)):
        return None
    sessions = {each.session.project: each.session for each in group}
    held = {project for project, session in sessions.items() if instructions.hold(best, sayings, session)}
    left = [each for each in group if each.session.project not in held]
    one_each = {each.family: each for each in reversed(left)}
    if len(one_each) < 2:
        return None
    return Habit(
        line=f"- {best.as_line}",
        kind=best.kind,
        occasions=sorted(one_each.values(), key=_in_time),
        is_checked=all(instructions.can_see(each.session) for each in left),
    )


def _most_typical(sayings: Sequence[Saying]) -> Saying | None:
    """The wording that is likeliest to bind, and says least that the others do not. A bare phrase makes no line."""
    terms = {saying: set(meanings_of(saying.text)) for saying in sayings}
    counts = Counter(term for saying in sayings for term in terms[saying])

    def worth(saying: Saying) -> float:
        n_unshared = sum(2 * counts[term] <= len(sayings) for term in terms[saying])
        return saying.weight**2 * min(len(saying.text), _FULL_LENGTH) / (2 + n_unshared)

    # A ban that was added on one occasion must not become a standing one.
    bans = [saying for saying in sayings if NEGATION.search(saying.text.lower())]
    fit = [saying for saying in sayings if saying.is_sentence and bans != [saying]]
    return max(fit, key=worth, default=None)


def _in_time(occasion: Occasion) -> tuple[float, str, int]:
    time = occasion.saying.time
    return time.timestamp() if time else 0.0, occasion.session.id, occasion.saying.line


def _families(files: Sequence[Typed]) -> list[int]:
    """For each file, the number of the first that shares a mark with it, directly or through others."""
    parents = list(range(len(files)))

    def root(number: int) -> int:
        while parents[number] != number:
            parents[number] = parents[parents[number]]
            number = parents[number]
        return number

    first_with: dict[str, int] = {}
    for number, typed in enumerate(files):
        for mark in typed.marks:
            low, high = sorted((root(first_with.setdefault(mark, number)), root(number)))
            parents[high] = low
    return [root(number) for number in range(len(files))]
