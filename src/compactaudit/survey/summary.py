"""The top of a survey's report: what to do, the breakdown, and the sessions and kinds that lose most."""

from collections.abc import Sequence
from typing import NamedTuple

from compactaudit.model import Family, Fate, Item, Kind, Session, Tally
from compactaudit.render.breakdown import by_kind
from compactaudit.render.phrases import counted, days
from compactaudit.render.sessions import short_ids
from compactaudit.survey.habits import Habit
from compactaudit.survey.rows import Row, pooled
from compactaudit.survey.run import Survey

HABITS_TITLE = "What you keep telling it"
RANKING_NOTE = "Counts are of what was dropped and in neither git nor the notes. Unchecked items may be losses too."


class Section(NamedTuple):
    """One of the totals that are kept apart."""

    title: str
    explanation: str
    tally: Tally


class Ranked(NamedTuple):
    """One session's compactions together."""

    id: str
    session: Session
    project: str
    day: str
    n_compactions: int
    statements: Tally
    """Reviewed points included."""
    names: Tally
    lost: list[Item]

    @property
    def n_unchecked(self) -> int:
        """The items that may be losses too."""
        return (self.statements + self.names).count(Fate.UNCHECKED)

    @property
    def may_have_lost(self) -> bool:
        """Whether anything was dropped that git or the notes are not known to have held."""
        return bool(self.statements.neither.part or self.names.neither.part or self.n_unchecked)


def scope(survey: Survey) -> str:
    """How much was surveyed."""
    rows = survey.rows
    sessions = counted(len({row.session.path for row in rows}), "session")
    projects = counted(len({row.project for row in rows}), "project")
    return f"{counted(len(rows), 'compaction')} in {sessions} of {projects}"


def subtitle(survey: Survey) -> list[str]:
    """Whose sessions they were, and when."""
    agents = sorted({row.session.agent for row in survey.rows})
    return [*agents, *filter(None, [days(row.compaction.time for row in survey.rows)])]


def habits_advice(survey: Survey, quotes: bool) -> str:
    """What to do about the habits."""
    if not (habits := survey.habits):
        return "No rule or fact was found that you typed in several sessions and no instruction file holds."
    found = f"You typed {counted(len(habits), 'rule or fact', 'rules or facts')} in several sessions"
    them = "them" if habits[1:] else "it"
    if all(habit.is_checked for habit in habits):
        found += f", and no instruction file holds {them}."
    else:
        found += ". Not every project's instruction files could be read: pass --repo."
    return f"{found} If still true, add to CLAUDE.md or AGENTS.md:" if quotes else f"{found} --quotes shows {them}."


def habit_record(habit: Habit) -> str:
    """How often and when it was said."""
    span = days(each.saying.time for each in habit.occasions)
    return ", ".join(filter(None, (counted(len(habit.occasions), "session"), span)))


def sections(survey: Survey) -> list[Section]:
    """The user's statements, the reviewed points and the names, where there are any."""
    known = pooled(row.known for row in survey.rows)
    n_reviewed = sum(row.reviewed is not None for row in survey.rows)
    found = [
        Section("Statements", "your words and context items", known.only(Family.STATEMENT)),
        Section(
            "Reviewed points",
            f"model-labelled, {counted(n_reviewed, 'compaction')}",
            pooled(row.reviewed for row in survey.rows),
        ),
        Section("Names", "files, functions, flags, terms", known.only(Family.NAME)),
    ]
    return [section for section in found if section.tally.total]


def notices(survey: Survey) -> list[str]:
    """What limits the figures. Nothing here names a file."""
    rows = survey.rows
    n_unchecked = sum(section.tally.count(Fate.UNCHECKED) for section in sections(survey))
    found = [
        (
            sum(row.reviewed is None for row in rows),
            "compaction",
            "had no review: the assistant's reasoning is not judged.",
        ),
        (n_unchecked, "item", "could not be checked; none of those counts as lost."),
        (sum(row.size is None for row in rows), "compaction", "had nothing recorded before it, and so no figures."),
        (sum(row.summary_hidden for row in rows), "compaction", "had an encrypted summary, and so no figures."),
        (survey.n_copies, "copied compaction", "in forked or resumed files did not count again."),
        (len(survey.skipped), "file", "could not be read."),
    ]
    return [f"{counted(n, noun)} {rest}" for n, noun, rest in found if n]


def ranked_sessions(rows: Sequence[Row]) -> list[Ranked]:
    """The sessions, by the statements and then the names that neither git nor the notes held."""
    ids = short_ids([row.session.id for row in rows])
    by_session: dict[object, list[Row]] = {}
    for row in rows:
        if row.has_figures:
            by_session.setdefault(row.session.path, []).append(row)
    ranked = [_ranked(own, ids[own[0].session.id]) for own in by_session.values()]
    return sorted(ranked, key=lambda each: (-each.statements.neither.part, -each.names.neither.part, -each.n_unchecked))


def _ranked(rows: Sequence[Row], short_id: str) -> Ranked:
    last = rows[-1]
    tally = pooled(part for row in rows for part in (row.known, row.reviewed))
    return Ranked(
        id=short_id,
        session=last.session,
        project=last.project,
        day=days([last.compaction.time]) or "-",
        n_compactions=len(rows),
        statements=tally.only(Family.STATEMENT),
        names=tally.only(Family.NAME),
        lost=sorted(
            (item for row in rows for item in row.lost), key=lambda item: (item.family is Family.NAME, -item.weight)
        ),
    )


def ranked_kinds(rows: Sequence[Row]) -> list[tuple[Kind, Tally]]:
    """The kinds that lose anything, by how many of them neither git nor the notes held."""
    kinds = by_kind(pooled(row.known for row in rows)).items()
    return sorted((each for each in kinds if each[1].neither.part), key=lambda each: -each[1].neither.part)
