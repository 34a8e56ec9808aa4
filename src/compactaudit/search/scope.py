"""Which sessions a search looks at."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from compactaudit.agents.projects import within_project
from compactaudit.agents.sessions import exists, session_files, sessions_under
from compactaudit.errors import TranscriptError
from compactaudit.model import Progress
from compactaudit.search import archive


class Files(NamedTuple):
    """The transcripts to search, and the archived sessions that have none any more."""

    paths: list[Path]
    warnings: list[str]
    named: frozenset[Path] = frozenset()
    """The paths that the user gave."""


def project_files(folder: Path | None, progress: Progress) -> Files:
    """The sessions of the project that `folder` is in, or of every project."""
    live = [_real(path) for path in session_files(folder)]
    # No hook runs when a session is killed, or in another agent.
    unkept = archive.keep_sessions(live, progress)
    entries, unread = archive.orphans()
    if folder and entries:
        projects = within_project(folder, [entry.origin.project or "" for entry in entries])
        entries = [entry for entry in entries if entry.origin.project in projects]
    return Files([*live, *(entry.file for entry in entries)], [*unkept, *unread])


def named_files(paths: Sequence[Path]) -> Files:
    """The sessions that are, or were, at or under these paths."""
    entries, unread = archive.orphans()
    archived = []
    for path in paths:
        top = _real(path)
        under = [entry.file for entry in entries if entry.transcript.is_relative_to(top)]
        if not under and not exists(top):
            raise TranscriptError(f"No such file or folder: {path}. Put a query of several words in quotes.")
        archived += under
    named = [top for top in map(_real, paths) if exists(top)]
    found, complaints = sessions_under(named)
    return Files(list(dict.fromkeys([*map(_real, found), *archived])), [*complaints, *unread], frozenset(named))


def _real(path: Path) -> Path:
    return Path(os.path.realpath(os.path.expanduser(path)))
