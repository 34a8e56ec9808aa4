"""The list of sessions and their compactions."""

from collections.abc import Sequence

from compactaudit.model import Compaction, Session
from compactaudit.render.page import Document, Page, Span
from compactaudit.render.phrases import counted, moment, token_change

_SHORTEST_ID = 8


def render_sessions(sessions: Sequence[Session], all_projects: bool) -> Document:
    """Each session's id, agent and title, and a line for each compaction. `all_projects` adds the projects' folders."""

    def fill(page: Page) -> None:
        ids = short_ids([session.id for session in sessions])
        compacted = [session for session in sessions if session.compactions]
        total = counted(sum(len(session.compactions) for session in compacted), "compaction")
        page.write((f"{counted(len(sessions), 'session')}, {len(compacted):,} compacted, {total}", "bold"))
        for session in sessions:
            title: Span = session.title or ("(no title)", "dim")
            page.gap()
            page.write((f"{ids[session.id]} ", "bold"), (f"{session.agent} · ", "dim"), title, most=2)
            if all_projects and session.project:
                page.write((session.project, "dim"), indent=2)
            if session.compactions:
                page.table([_row(each) for each in session.compactions], "><<<")
            else:
                page.write(("not compacted", "dim"), indent=2)
        if compacted:
            page.heading("Next")
            page.write(f"compactaudit audit {ids[compacted[0].id]}", indent=2)

    return Document(fill)


def _row(compaction: Compaction) -> list[Span]:
    trigger = (compaction.trigger or "-")[:12].ljust(len("manual"))
    return [(str(compaction.number), "dim"), moment(compaction.time), trigger, token_change(compaction)]


def short_ids(ids: Sequence[str]) -> dict[str, str]:
    """The shortest prefix of each id that no other shares."""
    ordered = sorted(set(ids))
    short = {}
    for index, id_ in enumerate(ordered):
        neighbours = [*ordered[max(index - 1, 0) : index], *ordered[index + 1 : index + 2]]
        length = _SHORTEST_ID
        while length < len(id_) and any(other.startswith(id_[:length]) for other in neighbours):
            length += 1
        short[id_] = id_[:length] if len(id_) > 2 * _SHORTEST_ID else id_
    return short
