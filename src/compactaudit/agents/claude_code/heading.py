"""What a file says about itself: whose format it is, its title and its project."""

from collections.abc import Iterable
from pathlib import Path

from compactaudit.agents.claude_code.speakers import TYPED, split_user_text
from compactaudit.agents.values import Json, as_dict, as_text, content_text
from compactaudit.errors import TranscriptError
from compactaudit.model import Compaction, Session, Speaker
from compactaudit.text.masking import clean
from compactaudit.text.plain import one_line

_OTHER_AGENTS = {"session_meta": "Codex CLI", "response_item": "Codex CLI", "session": "pi", "message": "pi"}


class Heading:
    """Gathers those facts from records in file order."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.project = ""
        """The launch folder, or where the project was moved to."""
        self.first_prompt = ""
        self.is_subagent: bool | None = None
        """Whether every message so far is a sidechain's. A main file can open with a few."""
        self._custom_title = self._ai_title = self._task = self._other_agent = ""

    def read(self, raw: Json) -> None:
        """Take in the next record."""
        kind = as_text(raw.get("type"))
        self.project = self.project or as_text(raw.get("cwd"))
        if kind in ("user", "assistant"):
            if self.is_subagent is None or raw.get("isSidechain") is False:
                self.is_subagent = bool(raw.get("isSidechain"))
            if kind == "user" and not self.first_prompt and not raw.get("isSidechain"):
                self.first_prompt = _prompt(raw)
            elif kind == "user" and self.is_subagent:
                self._task = self._task or _prompt(raw)
        elif kind == "custom-title":
            self._custom_title = as_text(raw.get("customTitle"))
        elif kind == "ai-title":
            self._ai_title = as_text(raw.get("aiTitle"))
        elif kind == "relocated":
            self.project = as_text(raw.get("relocatedCwd")) or self.project
        elif kind in _OTHER_AGENTS:
            self._other_agent = self._other_agent or _OTHER_AGENTS[kind]

    def is_main(self, raw: Json) -> bool:
        """Whether a record belongs to the file's own conversation. In a subagent's file, sidechain records do."""
        return not raw.get("isSidechain") or self.is_subagent is not False

    def check_is_claude_code(self) -> None:
        """Refuse another agent's transcript, and the summariser's own exchange."""
        if self._other_agent and self.is_subagent is None:
            raise TranscriptError(
                f"{self._path} is a {self._other_agent} session, which compactaudit cannot read. "
                "Pass a Claude Code transcript."
            )
        if self._path.name.startswith("agent-acompact-"):
            raise TranscriptError(f"{self._path} is the summariser's own exchange. Pass its session instead.")

    def session(self, compactions: Iterable[Compaction]) -> Session:
        """The session that the records so far describe."""
        title = one_line(clean(self._custom_title or self._ai_title or self.first_prompt or self._task), 80)
        project = clean(self.project) or None
        return Session(clean(self._path.stem), self._path, title or None, project, tuple(compactions))


def _prompt(raw: Json) -> str:
    """What a user-role record asks for, if anything."""
    if raw.get("isMeta") or raw.get("isCompactSummary"):
        return ""
    parts = split_user_text(content_text(as_dict(raw.get("message")).get("content")), TYPED)
    spoken = (text for (speaker, _), text, _ in parts if speaker in (Speaker.USER, Speaker.ASSISTANT))
    return next(spoken, "")[:4000].lstrip("# ")
