"""A survey's row: what is left of an audit once its text is put aside."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, Self

from compactaudit.model import Audit, Compaction, Fate, Item, Session, Size, Tally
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
    lost: tuple[Item, ...]
    """The most important items held nowhere. Reports leave these out unless they are asked for."""

    @classmethod
    def of(cls, audit: Audit) -> Self:
        """The row for an audit."""
        lost = [item for item in audit.having(Fate.NOWHERE) if not (item.label and item.label.harmless)]
        return cls(
            audit.session,
            _project_folder(audit.session.project),
            audit.compaction,
            audit.size,
            audit.tally,
            tuple(lost[:_MOST_QUOTES]),
        )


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
