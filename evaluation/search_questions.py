"""Model-written questions about public sessions, and those sessions as files."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from compactaudit.model import no_progress
from compactaudit.search.index import Index
from compactaudit.search.prose import Message, read_prose
from compactaudit.search.updating import update
from evaluation.repositories import read_blob

TUNING = frozenset(
    {"entireio/cli", "jakobtfaber/dsa110-FLITS", "pc035860/cee", "ravencloak-org/Raven", "roo-oliv/monodreams"}
)
"""The ranking was designed and fitted on these projects alone."""

QUESTIONS = Path(__file__).with_name("questions.tsv")


class Question(NamedTuple):
    """A question, and the messages that answer it."""

    text: str
    session: Path
    answers: Sequence[Message]

    def is_answer(self, message: Message) -> bool:
        """Whether a message is on one of the labelled lines, or is a fork's copy of one."""
        return any((message.time, message.text) == (answer.time, answer.text) for answer in self.answers)


class Project(NamedTuple):
    """One repository's sessions, indexed."""

    name: str
    sessions: list[Path]
    index: Index
    questions: list[Question]


def projects(folder: Path, table: Path = QUESTIONS, only: frozenset[str] | None = None) -> Iterator[Project]:
    """Each project in turn, read from the git directory `folder/OWNER+NAME/repo`.

    A row with no question names a session that is only searched.
    """
    with table.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    for name in sorted(only or {row["repo"] for row in rows}):
        own = [row for row in rows if row["repo"] == name]
        with TemporaryDirectory() as scratch, closing(Index(":memory:")) as index:
            sessions = _extract(folder, name, sorted({row["blob"] for row in own}), Path(scratch))
            index.prepare()
            update(index, list(sessions.values()), no_progress)
            questions = [_question(row, sessions[row["blob"]]) for row in own if row["question"]]
            yield Project(name, list(sessions.values()), index, questions)


def _extract(clones: Path, project: str, blobs: Sequence[str], into: Path) -> dict[str, Path]:
    sessions = {blob: into / f"{blob}.jsonl" for blob in blobs}
    for blob, path in sessions.items():
        path.write_bytes(read_blob(clones, project, blob))
    return sessions


def _question(row: dict[str, str], session: Path) -> Question:
    lines = set(map(int, row["lines"].split(",")))
    return Question(row["question"], session, [each for each in read_prose(session).messages if each.line in lines])
