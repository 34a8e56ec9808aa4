"""A project, a session about it, and the audit of that session: the setting for tests of the whole pipeline."""

import os
from datetime import timedelta

from compactaudit.audit.pipeline import audit_file
from compactaudit.model import Family, Options
from tests.builders import BEFORE, START, Chat, Repo

DURING = START + timedelta(seconds=90)
"""After the session's first record and before any compaction."""


class Scene:
    """The repository starts with one commit, and the session with one prompt."""

    def __init__(self, folder, *init_options):
        self.folder = folder
        self.repo = Repo(folder / "shop", *init_options)
        self.first_commit = self.repo.commit({"README.md": "A shop.\n"})
        self.start(self.repo.path)

    def start(self, cwd):
        """Begin the session afresh in a folder."""
        self.chat = Chat(cwd)
        self.chat.user("Hello.")

    def say(self, *names):
        self.chat.assistant(f"We could use {', '.join(f'`{name}`' for name in names)} here.")

    def note(self, path, text, when=BEFORE):
        """Write a file outside git, last changed at a time."""
        file = self.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        os.utime(file, (when.timestamp(), when.timestamp()))
        return file

    def save(self):
        """Write the transcript, which ends in a compaction unless it already has one."""
        if not any(record.get("isCompactSummary") for record in self.chat.records):
            self.chat.compact()
        return self.chat.save(self.folder / "session.jsonl")

    def audit(self, **options):
        return audit_file(self.save(), Options(**options))[-1]

    def names(self, **options):
        return {item.text: item for item in self.audit(**options).items if item.family is Family.NAME}

    def fates(self, **options):
        return {text: item.fate for text, item in self.names(**options).items()}

    def item(self, name, **options):
        """Mention a name, and get its item."""
        self.say(name)
        return self.names(**options)[name]

    def fate(self, name, **options):
        return self.item(name, **options).fate
