"""A search from start to end: which sessions, the cache, the hits."""

import os
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from compactaudit.agents.sessions import session_files, sessions_under
from compactaudit.model import Progress, no_progress
from compactaudit.search.index import Index
from compactaudit.search.passages import best_passage
from compactaudit.search.prose import Message, Origin
from compactaudit.search.ranking import rank
from compactaudit.search.updating import update
from compactaudit.system.folders import cache_folder, private_file
from compactaudit.text.masking import clean
from compactaudit.text.plain import one_line


class Hit(NamedTuple):
    """One message that answers a query."""

    path: Path
    origin: Origin
    message: Message
    """Its text is cut down to the passage."""
    reply: Message | None


def search(query: str, paths: Sequence[Path], everywhere: bool, progress: Progress = no_progress) -> list[Hit]:
    """The best hits."""
    files = sessions_under(paths)[0] if paths else session_files(None if everywhere else Path.cwd())
    files = [Path(os.path.realpath(file)) for file in files]
    with closing(Index(private_file(cache_folder() / "search.sqlite3"))) as index:
        index.prepare()
        update(index, files, progress)
        with index.searching(files):
            places, weights = rank(index, clean(query), 5)
            hits = []
            for place in places:
                stored, reply = index.at(place), index.next_from_user(place)
                assert stored
                message = stored.message._replace(text=best_passage(stored.message.text, weights))
                answer = reply.message._replace(text=one_line(reply.message.text, 200)) if reply else None
                hits.append(Hit(*index.source(place.file), message, answer if message.speaker == "assistant" else None))
            return hits
