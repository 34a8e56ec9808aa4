"""The disk as a source: the files that the transcript shows, other than the notes."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from compactaudit.names.matching import Reach
from compactaudit.sources.interface import Finding
from compactaudit.sources.query import Query
from compactaudit.sources.seen import SeenFiles


@dataclass
class DiskSource:
    """Today's disk is never read, since it cannot say what a file held then."""

    files: SeenFiles
    note_files: Container[str]

    def look(self, queries: Sequence[Query]) -> dict[Query, Finding]:
        """What the files held at each moment."""
        return {query: self._find(query) for query in queries}

    def _find(self, query: Query) -> Finding:
        return self.files.find(query.wanted, query.moment.line, Reach.NEAR, lambda path: path not in self.note_files)
