"""The instruction files that a session's agent would load today."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

from compactaudit.agents.notes import NESTED_FILES
from compactaudit.agents.sessions import INSTRUCTION_FILES
from compactaudit.model import Options, Session
from compactaudit.sources.git.runner import Git
from compactaudit.sources.notes.places import files_in, own_places, project_places, with_imports
from compactaudit.statements.matching import Passages, Sentence, compare
from compactaudit.survey.typed import Saying
from compactaudit.system.checkouts import find_checkout

_LARGEST = 1 << 18
_NOT_LOADED = {"plans", "adr", "decisions", "DECISIONS.md"}
"""Notes that an agent reads only when it is sent to them."""


class Instructions:
    """Reads each project's files once."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._read = cache(lambda text: (Passages(text), _as_words(text)))
        self._of_project: dict[tuple[str, str | None], list[tuple[Passages, str]]] = {}

    def can_see(self, session: Session) -> bool:
        """Whether the project's own files are within reach."""
        return bool(self._folders(session))

    def hold(self, best: Saying, wordings: Iterable[Saying], session: Session) -> bool:
        """Whether one of the files says what the best wording says, or has any of the wordings as it stands."""
        key = session.agent, session.project
        if key not in self._of_project:
            self._of_project[key] = [self._read(text) for text in dict.fromkeys(self._texts(session))]
        sentence = Sentence(best.text, best.kind, is_typed=True)
        texts = {_as_words(saying.as_line) for saying in wordings if saying.is_sentence}
        return any(
            not compare(sentence, passages).survival.lost or any(text in words for text in texts)
            for passages, words in self._of_project[key]
        )

    def _folders(self, session: Session) -> list[Path]:
        launched_in = [Path(session.project)] if session.project and os.path.isdir(session.project) else []
        return [*self._options.repos, *launched_in]

    def _texts(self, session: Session) -> Iterator[str]:
        folders = self._folders(session)
        checkouts = list(filter(None, map(find_checkout, folders)))
        places = list(project_places([*folders, *(each.root for each in checkouts if each.root)]))
        if self._options.own_notes:
            places += own_places(session.path, filter(None, [session.project]))
        loaded = [place for place in places if place.name not in _NOT_LOADED]
        for place in with_imports([*loaded, *self._options.notes]):
            for file in files_in(place, unreadable=[]):
                if file.endswith((".md", ".txt")):
                    with suppress(OSError), open(file, encoding="utf-8", errors="replace") as opened:
                        yield opened.read(_LARGEST)
        for checkout in checkouts:
            if checkout.root is None:
                yield from _committed(checkout.git_dir)


def _as_words(text: str) -> str:
    return " ".join(text.lower().split()).rstrip(".!")


def _committed(git_dir: Path) -> Iterator[str]:
    """The instruction files at the head of a bare repository."""
    with closing(Git(git_dir)) as git:
        for name in (*INSTRUCTION_FILES, *NESTED_FILES):
            if data := git.read(f"HEAD:{name}".encode()):
                yield data[:_LARGEST].decode(errors="replace")
