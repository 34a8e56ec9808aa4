import json

import pytest

from compactaudit.agents.claude_code.locate import encoded
from tests.builders import Chat


class Sessions:
    """One project's sessions, filed as Claude Code files them, and the command run in its folder."""

    def __init__(self, home, run, folder):
        self.home, self.run, self.folder = home, run, folder

    def chat(self, *said, folder=None):
        """The user and the assistant speak in turn."""
        chat = Chat(folder or self.folder)
        for number, text in enumerate(said):
            (chat.assistant if number % 2 else chat.user)(text)
        return chat

    def save(self, chat, name="first"):
        return chat.save(self.home / ".claude" / "projects" / encoded(chat.cwd) / f"{name}.jsonl")

    def add(self, *said, name="first", folder=None):
        return self.save(self.chat(*said, folder=folder), name)

    def hits(self, query, *arguments):
        result = self.run("search", "--format", "json", *arguments, "--", query)
        hits = json.loads(result.out)["hits"]
        assert result.code == (0 if hits else 1)
        return hits

    def texts(self, query, *arguments):
        return [hit["text"] for hit in self.hits(query, *arguments)]

    def stored_bytes(self):
        """Everything that the program has written in the home folder."""
        files = [path for path in self.home.rglob("*") if path.is_file() and ".claude" not in path.parts]
        return b"".join(path.read_bytes() for path in files)


@pytest.fixture
def sessions(home, run, tmp_path, monkeypatch):
    folder = tmp_path / "shop"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return Sessions(home, run, folder)
