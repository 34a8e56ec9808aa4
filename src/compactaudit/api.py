"""The library's entry point, which the commands use too."""

from pathlib import Path

from compactaudit.audit import audit_file
from compactaudit.labelling import apply_labels
from compactaudit.model import Audit, Options, Progress, no_progress
from compactaudit.transcript.locate import find_session


def audit_session(
    session: str | Path | None = None, options: Options | None = None, progress: Progress = no_progress
) -> list[Audit]:
    """Audit a session, with the user's stored labels applied.

    `session` is a file, a session id or its prefix. Left out, it is the newest compacted session of the project that
    the current folder is in. There is one audit for each compaction that `options` selects.
    """
    options = options or Options()
    path = find_session(session, compacted=options.summary is None)
    return apply_labels(audit_file(path, options, progress), options)
