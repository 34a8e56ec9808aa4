"""The command: `python -m evaluation.search FOLDER`. Scores search's ranking beside plain BM25."""

import argparse
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from compactaudit.errors import CompactAuditError
from compactaudit.search.prose import Message, read_prose
from compactaudit.search.query import look_up
from compactaudit.search.ranking import rank
from evaluation.search_questions import QUESTIONS, TUNING, Project, Question, projects

_TOPS = (1, 5, 10)


def ranked(project: Project, sessions: Sequence[Path], question: Question) -> list[Message]:
    """What `compactaudit search` gives."""
    with project.index.searching(sessions):
        return [stored.message for stored in rank(project.index, look_up(project.index, question.text))]


def plain_bm25(messages: Sequence[Message], question: Question) -> list[Message]:
    """What FTS5's own BM25 gives for any of the question's words, with the Porter stemmer and a message to a row."""
    distinct = list({(message.time, message.text): message for message in messages}.values())
    words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", question.text))
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE VIRTUAL TABLE said USING fts5 (text, tokenize = porter)")
        database.executemany("INSERT INTO said VALUES (?)", [(message.text,) for message in distinct])
        rows = database.execute("SELECT rowid FROM said WHERE said MATCH ? ORDER BY rank LIMIT ?", [words, max(_TOPS)])
        return [distinct[row - 1] for (row,) in rows]


def places_of_answers(all_projects: Iterable[Project]) -> dict[tuple[str, str, str], list[int | None]]:
    """Where each question's first answer was ranked, by the kind of project, what was searched, and the method."""
    places = defaultdict(list)
    for project in all_projects:
        part = "tuning" if project.name in TUNING else "held out"
        messages = {session: read_prose(session).messages for session in project.sessions}
        for question in project.questions:
            for scope, sessions in {"project": project.sessions, "session": [question.session]}.items():
                found = {
                    "search": ranked(project, sessions, question),
                    "plain BM25": plain_bm25([each for session in sessions for each in messages[session]], question),
                }
                for method, hits in found.items():
                    answers = (place for place, hit in enumerate(hits, 1) if question.is_answer(hit))
                    places[part, scope, method].append(next(answers, None))
    return places


def table(places: Mapping[tuple[str, str, str], Sequence[int | None]]) -> str:
    """The share of questions that are answered in the top few hits."""
    rows = [["projects", "searched", "method", *(f"top {top}" for top in _TOPS)]]
    for key, own in sorted(places.items()):
        counts = [sum(place is not None and place <= top for place in own) for top in _TOPS]
        rows.append([*key, *(f"{count / len(own):.0%} {count}/{len(own)}" for count in counts)])
    return "\n".join("".join(cell.ljust(14) for cell in row).rstrip() for row in rows)


def main(arguments: Sequence[str] | None = None) -> None:
    """Print the figures."""
    parser = argparse.ArgumentParser(prog="python -m evaluation.search", description="Score search's ranking.")
    parser.add_argument("folder", type=Path, help="holds each repository's git directory as OWNER+NAME/repo")
    parser.add_argument("--questions", type=Path, default=QUESTIONS, help="a table of repo, blob, lines and question")
    options = parser.parse_args(arguments)
    try:
        print(table(places_of_answers(projects(options.folder, options.questions))))
    except CompactAuditError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
