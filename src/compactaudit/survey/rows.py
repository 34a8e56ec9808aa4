"""A survey's row: what is left of an audit once its text is put aside."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, Self

from compactaudit.model import Audit, Compaction, Fate, Item, Session, Size, Tally
from compactaudit.render.losses import is_settled, is_words, known_items
from compactaudit.system.checkouts import find_checkout
from compactaudit.text.masking import clean

UNKNOWN = "unknown"

_MOST_QUOTES = 3
_WORKTREE = re.compile(r"(?:/\.claude/worktrees|/\.worktrees?|[-._]worktrees?)/.*")


class Row(NamedTuple):
    """One compaction."""

    session: Session
    project: str
    """The project's folder, until `in_order` shortens it to a name."""
    compaction: Compaction
    size: Size | None
    """`None` when no file holds what came before it."""
    tally: Tally
    """Every item, candidates included."""
    known: Tally
    """What the figures count, apart from reviewed points. It is empty when the summary is encrypted."""
    reviewed: Tally | None
    """The points of a review, where there was one."""
    summary_hidden: bool
    lost: tuple[Item, ...]
    """The most important known items held nowhere. Reports leave these out unless they are asked for."""

    @property
    def has_figures(self) -> bool:
        """Whether both sides of the compaction could be read."""
        return self.size is not None and not self.summary_hidden

    @classmethod
    def of(cls, audit: Audit) -> Self:
        """The row for an audit."""
        known = [] if audit.summary_hidden else known_items([audit])
        lost = [item for item in known if item.fate is Fate.NOWHERE and not is_settled(item)]
        return cls(
            session=audit.session,
            project=_project_folder(audit.session.project),
            compaction=audit.compaction,
            size=audit.size,
            tally=audit.tally,
            known=Tally.of(item for item in known if not (audit.reviewed and is_words(item))),
            reviewed=Tally.of(filter(is_words, known)) if audit.reviewed else None,
            summary_hidden=audit.summary_hidden,
            lost=tuple(lost[:_MOST_QUOTES]),
        )


def pooled(tallies: Iterable[Tally | None]) -> Tally:
    """The sum of those that exist."""
    return sum(filter(None, tallies), Tally.of(()))


def standing(compaction: Compaction, size: Size | None) -> tuple[int, int]:
    """Ranks the copies of a compaction in forked and resumed files. The one with the most history stands for all."""
    return size.messages if size else 0, compaction.number


def in_order(rows: Iterable[Row]) -> list[Row]:
    """The rows from oldest to newest, each project named by its folder, and numbered if that name is taken."""
    never = datetime.max.replace(tzinfo=UTC)
    rows = sorted(rows, key=lambda row: (row.compaction.time or never, row.session.path, row.compaction.number))
    names = {}
    taken: Counter[str] = Counter()
    for folder in dict.fromkeys(row.project for row in rows):
        name = folder.rpartition("/")[2] or UNKNOWN
        taken[name] += 1
        names[folder] = name if taken[name] == 1 else f"{name} ({taken[name]})"
    return [row._replace(project=names[row.project]) for row in rows]


def _project_folder(launched_in: str | None) -> str:
    """Subfolders and worktrees of one repository are one project."""
    if launched_in and os.path.isdir(launched_in) and (checkout := find_checkout(Path(launched_in))):
        folder = clean(checkout.main_root.as_posix())
    else:
        folder = _WORKTREE.sub("", (launched_in or "").replace("\\", "/")).rstrip("/")
    # A home folder's name is a person's.
    return re.sub(r"^((?:\w:)?/(?:home|Users)/[^/]+)$", r"\1/~", folder)
