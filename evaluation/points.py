"""Model-labelled points, and the compactions that they are about. Labels hold no text: it is read from git."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import orjson

from compactaudit.agents.interface import Transcript
from compactaudit.agents.sessions import open_transcript
from compactaudit.audit.selection import masked
from compactaudit.conversation.types import BeforeAfter
from compactaudit.errors import CompactAuditError
from compactaudit.model import Kind
from compactaudit.text.masking import clean
from evaluation.repositories import read_blob

POINTS = Path(__file__).with_name("points.tsv")
_TYPED = Path(__file__).with_name("typed.tsv")
"""Of all the sentences that the users typed in those compactions, the ones that still bind or inform."""

_Rows = dict[tuple[str, str], dict[int, list[dict[str, str]]]]
"""By repository and blob, then by compaction."""

_WORD = re.compile("[\u2e80-\U0002ffff]|[^\\W\u2e80-\U0002ffff]+")


class Quote(NamedTuple):
    """One place where a point is made."""

    line: int
    text: str


class Point(NamedTuple):
    """Something that a colleague taking over would need to know, or that was overruled."""

    kind: Kind
    stands: bool
    kept: bool
    quotes: list[Quote]

    @property
    def is_loss(self) -> bool:
        """Whether it is a real loss."""
        return self.stands and not self.kept

    def is_in(self, runs: set[tuple[str, ...]]) -> bool:
        """Whether a text with these three-word runs holds it: it has half of those of one quote."""
        return any(2 * len(own & runs) >= len(own) > 0 for own in (runs_of(quote.text) for quote in self.quotes))


class Labelled(NamedTuple):
    """One compaction and its points."""

    project: str
    blob: str
    transcript: Transcript
    sides: BeforeAfter
    points: list[Point]
    typed: dict[Quote, Kind]


def runs_of(text: str, shorter: bool = False) -> set[tuple[str, ...]]:
    """A text's runs of three words, or the whole of a shorter text. `shorter` adds every run of one and two."""
    words = _WORD.findall(text.lower())
    lengths = (1, 2, 3) if shorter else (min(len(words), 3) or 1,)
    return {tuple(words[start : start + n]) for n in lengths for start in range(len(words) - n + 1)}


def read_labelled(tables: Iterable[Path], clones: Path) -> Iterator[Labelled]:
    """The compactions that these tables of points name. `clones` is a folder of their repositories."""
    point_rows, typed_rows = _rows(tables), _rows([_TYPED])
    for (project, blob), compactions in sorted(point_rows.items()):
        data = read_blob(clones, project, blob)
        lines = data.split(b"\n")
        with TemporaryDirectory() as folder:
            path = Path(folder, f"{blob}.jsonl")
            path.write_bytes(data)
            transcript = open_transcript(path)
            for sides in transcript.sides():
                if own := compactions.get(sides.compaction.number):
                    points = [_point(row, lines) for row in own if row["spans"]]
                    binding = typed_rows[project, blob][sides.compaction.number]
                    typed = {quote: Kind(row["kind"]) for row in binding for quote in _quotes(row, lines)}
                    yield Labelled(project, blob, transcript, masked(sides), points, typed)


def _rows(tables: Iterable[Path]) -> _Rows:
    rows: _Rows = defaultdict(lambda: defaultdict(list))
    for table in tables:
        try:
            with table.open(encoding="utf-8", newline="") as file:
                for row in csv.DictReader(file, delimiter="\t"):
                    rows[row["repo"], row["blob"]][int(row.get("compaction", 1))].append(row)
        except OSError as error:
            raise CompactAuditError(f"Cannot read {table}: {error.strerror}.") from error
    return rows


def _point(row: dict[str, str], lines: list[bytes]) -> Point:
    return Point(Kind(row["kind"]), row["status"] == "stands", row["survival"] == "kept", list(_quotes(row, lines)))


def _quotes(row: dict[str, str], lines: list[bytes]) -> Iterator[Quote]:
    for span in row["spans"].split():
        line, start, end = map(int, span.split(":"))
        yield Quote(line, clean("\n".join(_strings(orjson.loads(lines[line - 1])))[start:end]))


def _strings(value: object) -> Iterator[str]:
    """The strings of a record in the order written, which is how a span counts."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)
