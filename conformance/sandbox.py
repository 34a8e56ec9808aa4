"""A home, a project and a model of one scenario's own, and Claude Code run without a terminal."""

import json
import os
import subprocess
import sys
import uuid
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from conformance.model import Model, Step

API_KEY = "scripted-model-needs-no-key"
PATIENCE_SECONDS = 60


class Mismatch(Exception):
    """Something is not as expected. The message says what."""


class Sandbox(ExitStack):
    """One session of Claude Code that can reach nothing of the user's. compactaudit is not on its PATH."""

    def __init__(self, program: Path, folder: Path) -> None:
        super().__init__()
        self.program = program
        self.folder = folder
        self.config = folder / "home of dev" / ".claude"
        self.project = folder / "ledger project"
        self.session = str(uuid.uuid4())
        self.flags: list[str] = []
        """Further arguments for Claude Code."""
        self.model = Model()
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.config.parent),
            "TMPDIR": str(folder / "tmp"),
            "CLAUDE_CODE_TMPDIR": str(folder / "tmp"),
            "XDG_RUNTIME_DIR": str(folder / "tmp"),
            "CLAUDE_CONFIG_DIR": str(self.config),
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{self.model.server_port}",
            "ANTHROPIC_API_KEY": API_KEY,
        }
        self._has_begun = False

    def __enter__(self) -> Self:
        self.callback(self.model.server_close)
        self.callback(self.model.shutdown)
        for folder in (self.config, self.project, self.folder / "tmp"):
            folder.mkdir(mode=0o700, parents=True)
        permissions = {"defaultMode": "default", "allow": ["Agent", "Bash", "Read", "Skill"]}
        self.write_json(self.config / "settings.json", {"permissions": permissions})
        return self

    def write_json(self, path: Path, value: object) -> None:
        """Write one of Claude Code's files."""
        path.write_text(json.dumps(value, indent=2), "utf-8")

    def run(self, *command: str | Path, check: bool = True) -> subprocess.CompletedProcess[str]:
        """Run a program in the project's folder."""
        done = subprocess.run(
            command,
            cwd=self.project,
            env=self.environment,
            input="",
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE_SECONDS,
        )
        if check and done.returncode:
            name = " ".join([Path(command[0]).name, *map(str, command[1:])])
            raise Mismatch(f"`{name}` exited with {done.returncode}: {(done.stderr or done.stdout).strip()[-400:]}")
        return done

    def compactaudit(self, *arguments: str, check: bool = True) -> subprocess.CompletedProcess[str]:
        """Run the program under test."""
        return self.run(sys.executable, "-m", "compactaudit", *arguments, check=check)

    def send(self, prompt: str, *replies: Step) -> None:
        """Send a prompt, and wait until the model has given these replies."""
        self.model.script.extend(replies)
        session_flag = "--resume" if self._has_begun else "--session-id"
        self._has_begun = True
        self.run(self.program, "--print", prompt, session_flag, self.session, *self.flags)
        if self.model.script:
            raise Mismatch(f"Claude Code stopped {len(self.model.script)} request(s) early after '{prompt}'")
