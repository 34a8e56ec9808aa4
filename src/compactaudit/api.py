"""The library's entry point, which the commands use too."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from compactaudit.agents.sessions import describe, find_session
from compactaudit.audit.items import extract, extract_without_passages
from compactaudit.audit.pipeline import audit_file
from compactaudit.errors import TranscriptError
from compactaudit.labelling import audit_judged
from compactaudit.model import Audit, Options, Progress, no_progress


def audit_session(
    session: str | Path | None = None,
    options: Options | None = None,
    progress: Progress = no_progress,
    parallel: bool = False,
    passages: bool = True,
) -> list[Audit]:
    """Audit a session, with its stored review and the user's labels applied.

    `session` is a file, a session id or its prefix. Left out, it is the newest compacted session of the project that
    the current folder is in. There is one audit for each compaction that `options` selects. With `parallel`, a long
    transcript's compactions are shared among processes, so the calling script needs a `__main__` guard. Without
    `passages`, the assistant's candidates are left out, which is quicker.
    """
    options = options or Options()
    path = find_session(session, compacted=options.needs_compaction)
    extractor = extract if passages else extract_without_passages
    if parallel and options.compaction == "all":
        from compactaudit.audit.parallel import audit_in_parallel

        return audit_judged(partial(audit_in_parallel, path, options, progress), options, extractor)
    return audit_judged(partial(audit_file, path, options, progress), options, extractor)


def trace_session(
    text: str, session: str | Path | None = None, options: Options | None = None, progress: Progress = no_progress
) -> list[Audit]:
    """Follow one name, sentence or item id through a session's compactions: by default, all of them.

    Each audit holds just that item, or none where it had not been said before that compaction. What was said
    only since the last one is followed into the live conversation.
    """
    from compactaudit.audit.trace import trace_text

    options = options or Options(compaction="all")
    try:
        path = find_session(session, compacted=options.needs_compaction)
    except TranscriptError:
        path = find_session(session, compacted=False)

    def trace(options: Options) -> list[Audit]:
        return audit_judged(partial(trace_text, text, path, options, progress), options, whole=False)

    if options.compaction != "all":
        return trace(options)
    audits = trace(options) if describe(path).compactions else []
    if any(audit.items for audit in audits):
        return audits
    live = trace(replace(options, compaction="next"))
    return [*audits, *live] if live[0].items or not audits else audits
