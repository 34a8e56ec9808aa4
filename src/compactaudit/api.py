"""The library's entry point, which the commands use too."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from compactaudit.agents.sessions import find_session
from compactaudit.audit.pipeline import audit_file
from compactaudit.labelling import apply_labels, audit_judged
from compactaudit.model import Audit, Options, Progress, no_progress


def audit_session(
    session: str | Path | None = None,
    options: Options | None = None,
    progress: Progress = no_progress,
    parallel: bool = False,
) -> list[Audit]:
    """Audit a session, with the user's stored labels applied.

    `session` is a file, a session id or its prefix. Left out, it is the newest compacted session of the project that
    the current folder is in. There is one audit for each compaction that `options` selects. With `parallel`, a long
    transcript's compactions are shared among processes, so the calling script needs a `__main__` guard.
    """
    options = options or Options()
    path = find_session(session, compacted=options.needs_compaction)
    if parallel and options.compaction == "all":
        from compactaudit.audit.parallel import audit_in_parallel

        return apply_labels(audit_in_parallel(path, options, progress), options)
    return audit_judged(partial(audit_file, path, options, progress), options)


def trace_session(
    text: str, session: str | Path | None = None, options: Options | None = None, progress: Progress = no_progress
) -> list[Audit]:
    """Follow one name, sentence or item id through a session's compactions: by default, all of them.

    Each audit holds just that item, or none where it had not been said before that compaction.
    """
    from compactaudit.audit.trace import trace_text

    options = options or Options(compaction="all")
    audits = trace_text(text, find_session(session, compacted=options.needs_compaction), options, progress)
    # Items that the user added by hand come after the traced one, and are not wanted here.
    return [
        replace(labelled, items=labelled.items[: len(audit.items)])
        for audit, labelled in zip(audits, apply_labels(audits, options), strict=True)
    ]
