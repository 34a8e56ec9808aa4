"""Decides which files are read in full, and which of them one worker reads together."""

import os
from collections.abc import Iterable
from pathlib import Path

from compactaudit.agents.sessions import describe, modified, open_transcript, size_of, stored_in
from compactaudit.errors import TranscriptError
from compactaudit.model import Options, Session
from compactaudit.survey.period import Period


def glance(path: Path) -> Session | str:
    """A file's compactions by a quick scan, or what is wrong with the file."""
    if not os.path.isfile(stored_in(path)):
        return f"{path} is not a regular file."
    try:
        session = describe(path)
        if not (session.compactions or session.project):
            # The quick scan judges nothing. The full reader says what is wrong with the file.
            list(open_transcript(path).sides())
    except TranscriptError as error:
        return str(error)
    return session


def is_wanted(session: Session, options: Options, period: Period) -> bool:
    """Whether a session may hold a compaction that the survey covers. Only a full reading dates some."""
    least = options.compaction if isinstance(options.compaction, int) else 1
    return any(each.time is None or period.holds(each.time) for each in session.compactions[least - 1 :])


def may_be_in(session: Session, period: Period) -> bool:
    """Whether a session was last written late enough to hold anything from the period."""
    return period.since is None or modified(session.path) >= period.since.timestamp()


def in_batches(sessions: Iterable[Session]) -> list[list[Path]]:
    """Files that share a compaction go together, so that it is audited once. The fullest file leads each batch.

    The largest batch comes first, so that no core is left with a long one at the end.
    """
    batch_of: dict[str, list[Session]] = {}
    for session in sessions:
        related = {each.path: each for own in session.compactions for each in batch_of.get(own.key, ())}
        batch = [*related.values(), session]
        batch_of.update((compaction.key, batch) for each in batch for compaction in each.compactions)
    batches = [
        [each.path for each in sorted(batch, key=lambda each: (-len(each.compactions), -size_of(each.path), each.path))]
        for batch in {id(batch): batch for batch in batch_of.values()}.values()
    ]
    return sorted(batches, key=lambda paths: (-sum(map(size_of, paths)), paths))
