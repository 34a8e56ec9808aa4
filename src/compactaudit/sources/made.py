"""Commits that the transcript shows being made, and that a squash or a lost repository has taken from us."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from compactaudit.conversation.activity import Activity, MadeCommit
from compactaudit.model import Evidence
from compactaudit.names.matching import Reach
from compactaudit.sources.git.history import History
from compactaudit.sources.interface import NOT_HELD, Finding
from compactaudit.sources.notes.places import is_note_path
from compactaudit.sources.query import Query
from compactaudit.sources.scan import Scan
from compactaudit.sources.seen import SeenFiles
from compactaudit.text.haystack import Haystack
from compactaudit.text.masking import clean
from compactaudit.text.paths import is_under
from compactaudit.text.times import parse_time

_USUALLY_IGNORED = re.compile(r"/\.(?!github/)|[./]local[./]|/(?:node_modules|dist|build|target|tmp|scratch)/|\.log$")


@dataclass
class MadeCommits:
    """Only those that no repository has: git itself answers for the others."""

    activity: Activity
    histories: Sequence[History]
    files: SeenFiles

    def look(self, queries: Sequence[Query]) -> dict[Query, Finding]:
        """What the hashes, messages and files of the commits made by each moment held."""
        if not self._commits:
            return dict.fromkeys(queries, NOT_HELD)
        messages = Scan[MadeCommit](query.wanted for query in queries)
        for made in self._commits:
            messages.add(made, made.message.encode())
        return {query: Finding(self._find(query, messages)) for query in queries}

    @cached_property
    def _commits(self) -> list[MadeCommit]:
        return [made for made in self.activity.commits if not any(each.has(made.hash) for each in self.histories)]

    def _find(self, query: Query, messages: Scan[MadeCommit]) -> Evidence | None:
        wanted, line = query.wanted, query.moment.line
        for made in messages.candidates(wanted):
            if made.line < line and (match := wanted.find(message := Haystack(made.message), Reach.NEAR)):
                return _evidence(made, message.excerpt(match), None)
        for path, sightings in self.files.sightings(wanted, line):
            commits = [made for made in self._commits if made.line < line and self._includes(made, path)]
            first_after_each = (next((made for made in commits if made.line >= at), None) for at in sightings)
            for made in dict.fromkeys(filter(None, first_after_each)):
                if excerpt := self.files.excerpt(wanted, path, made.line, Reach.NEAR):
                    return _evidence(made, excerpt, clean(path))
        return None

    def _includes(self, made: MadeCommit, path: str) -> bool:
        if is_note_path(path):
            return False
        folder = next((folder for folder in made.folders if is_under(path, folder)), None)
        return path in made.named or (
            folder is not None
            and not _USUALLY_IGNORED.search(path, len(folder))
            and any(event.is_change and event.line <= made.line for event in self.activity.files[path])
        )


def _evidence(made: MadeCommit, excerpt: str, path: str | None) -> Evidence:
    return Evidence("transcript", excerpt, path, made.hash, made.line, parse_time(made.timestamp))
