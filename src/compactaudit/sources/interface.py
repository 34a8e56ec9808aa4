"""What every source is: something that says which of these it held at this time."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from compactaudit.model import Evidence
from compactaudit.sources.query import Query


class Finding(NamedTuple):
    """What one source can say about one query. With nothing set, the source was searched and did not hold it."""

    held: Evidence | None = None
    later: Evidence | None = None
    """Where it was written down afterwards."""
    doubt: str | None = None
    """Why it might be held all the same."""
    rewritten: Evidence | None = None
    """A commit that holds it, authored before the moment and rebased after."""
    in_committed_note: Evidence | None = None
    """A commit in which a note had it. The note may have lost it since."""

    def filled_from(self, other: "Finding") -> "Finding":
        """This finding, with whatever it lacks taken from another."""
        return Finding._make([own or others for own, others in zip(self, other, strict=True)])


NOT_HELD = Finding()


class Source(Protocol):
    """Git, the notes or the disk. Making one reads nothing."""

    def look(self, queries: Sequence[Query]) -> Mapping[Query, Finding]:
        """A finding for each query. They come all at once, in order of their moments, so that a text is read once."""
