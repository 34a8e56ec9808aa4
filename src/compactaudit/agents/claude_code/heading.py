"""What a file says about itself: its title and its project."""

from collections.abc import Iterable
from pathlib import Path

from compactaudit.agents.claude_code.speakers import command_in, split_user_text, voice_of
from compactaudit.agents.values import Json, as_dict, as_text, content_text
from compactaudit.agents.voices import TYPED, WRITTEN, Voice
from compactaudit.model import Compaction, Session
from compactaudit.text.masking import clean
from compactaudit.text.plain import one_line

_TELLING_WORDS, _TELLING_LETTERS = 3, 12


class Heading:
    """Gathers those facts from records in file order."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.project = ""
        """The launch folder, or where the project was moved to."""
        self.is_subagent: bool | None = None
        """Whether every message so far is a sidechain's. A main file can open with a few."""
        self._custom_title = self._ai_title = self._prompt = self._terse_prompt = self._task = ""

    def read(self, raw: Json) -> None:
        """Take in the next record."""
        kind = as_text(raw.get("type"))
        self.project = self.project or as_text(raw.get("cwd"))
        if kind in ("user", "assistant"):
            if self.is_subagent is None or raw.get("isSidechain") is False:
                self.is_subagent = bool(raw.get("isSidechain"))
            if kind == "user" and not self._prompt and not raw.get("isSidechain"):
                self._read_prompt(_prompt(raw, voice_of(raw)))
            elif kind == "user" and self.is_subagent:
                self._task = self._task or _prompt(raw, TYPED)
        elif kind == "custom-title":
            self._custom_title = as_text(raw.get("customTitle"))
        elif kind == "ai-title":
            self._ai_title = as_text(raw.get("aiTitle"))
        elif kind == "relocated":
            self.project = as_text(raw.get("relocatedCwd")) or self.project

    @property
    def is_complete(self) -> bool:
        """Whether the opening records have given the project, and a prompt that can stand as a title."""
        return bool(self._prompt and self.project)

    def is_main(self, raw: Json) -> bool:
        """Whether a record belongs to the file's own conversation. In a subagent's file, sidechain records do."""
        return not raw.get("isSidechain") or self.is_subagent is not False

    def session(self, compactions: Iterable[Compaction]) -> Session:
        """The session that the records so far describe."""
        title = self._custom_title or self._ai_title or self._prompt or self._terse_prompt or self._task
        project = clean(self.project) or None
        title = one_line(clean(title), 80)
        return Session(clean(self._path.stem), self._path, title or None, project, tuple(compactions))

    def _read_prompt(self, prompt: str) -> None:
        n_letters = sum(map(str.isalpha, prompt))
        is_bare_command = prompt.startswith("/") and " " not in prompt
        if (
            n_letters
            and not is_bare_command
            and (len(prompt.split()) >= _TELLING_WORDS or n_letters >= _TELLING_LETTERS)
        ):
            self._prompt = prompt
        elif n_letters:
            self._terse_prompt = self._terse_prompt or prompt


def _prompt(raw: Json, voice: Voice) -> str:
    """What a user-role record asks for, if anything. The harness's own commands, such as /model, ask for nothing."""
    text = content_text(as_dict(raw.get("message")).get("content"))
    if raw.get("isCompactSummary") or text.startswith(("<command-name>", "<bash-input>")):
        return ""
    spoken = (part.text for part in split_user_text(text, voice) if part.voice in (TYPED, WRITTEN))
    command = command_in(text) if voice is TYPED else ""
    return f"{command} {next(spoken, '')[:4000]}".lstrip("# ").strip()
