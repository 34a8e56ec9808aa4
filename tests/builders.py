"""Builds real transcript files and real git repositories for tests."""

import json
import os
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

START = datetime(2026, 3, 2, 9, 0, tzinfo=UTC)
"""When a built session starts. Each record takes one minute."""
BEFORE = START - timedelta(days=10)
AFTER = START + timedelta(days=3)


class Chat:
    """A transcript in the making. Each method appends records and returns the uuid of the last one."""

    def __init__(self, cwd, session_id="11111111-aaaa-4bbb-8ccc-000000000001", version="2.1.40"):
        self.cwd, self.session_id, self.version = str(cwd), session_id, version
        self.records, self.parent, self.now = [], None, START

    def add(self, kind, **fields):
        self.now += timedelta(minutes=1)
        record = {
            "type": kind,
            "uuid": f"{self.session_id[:8]}-{len(self.records) + 1}",
            "parentUuid": self.parent,
            "isSidechain": False,
            "cwd": self.cwd,
            "sessionId": self.session_id,
            "version": self.version,
            "timestamp": self.now.isoformat().replace("+00:00", "Z"),
        } | fields
        self.records.append(record)
        self.parent = record["uuid"]
        return self.parent

    def user(self, content, **fields):
        return self.add("user", message={"role": "user", "content": content}, **fields)

    def assistant(self, content, message_id=None, **fields):
        blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
        message = {"role": "assistant", "id": message_id or f"msg_{len(self.records)}", "content": blocks}
        return self.add("assistant", message=message, **fields)

    def tool(self, name, arguments, result="ok", error=False, **fields):
        call = f"toolu_{len(self.records)}"
        self.assistant([{"type": "tool_use", "id": call, "name": name, "input": arguments}])
        return self.user([{"type": "tool_result", "tool_use_id": call, "content": result, "is_error": error}], **fields)

    def read(self, path, text):
        numbered = "\n".join(f"{number:6}→{line}" for number, line in enumerate(text.split("\n"), 1))
        return self.tool("Read", {"file_path": f"{self.cwd}/{path}"}, numbered)

    def write(self, path, text, **more):
        return self.tool("Write", {"file_path": f"{self.cwd}/{path}", "content": text}, **more)

    def edit(self, path, old, new):
        return self.tool("Edit", {"file_path": f"{self.cwd}/{path}", "old_string": old, "new_string": new})

    def bash(self, command, output="", error=False):
        return self.tool("Bash", {"command": command}, output, error)

    def attach(self, kind, **fields):
        return self.add("attachment", attachment={"type": kind} | fields)

    def command(self, name, arguments=""):
        return self.user(f"<command-name>/{name}</command-name>\n<command-args>{arguments}</command-args>")

    def queue(self, operation, content=None):
        self.records.append({"type": "queue-operation", "operation": operation, "content": content})

    def compact(self, summary="We talked.", **metadata):
        self.add(
            "system",
            subtype="compact_boundary",
            parentUuid=None,
            logicalParentUuid=self.parent,
            compactMetadata={"trigger": "auto", "preTokens": 150_000} | metadata,
        )
        opening = "This session is being continued from a previous conversation that ran out of context.\n\n"
        return self.user(opening + summary, isCompactSummary=True)

    def save(self, path):
        path = Path(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps(record) + "\n" for record in self.records), encoding="utf-8")
        return path


class Repo:
    """A git repository whose commits are dated by the test."""

    def __init__(self, path, *init_options):
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)
        self.git("init", "-q", "-b", "main", *init_options)

    def git(self, *arguments, when=BEFORE, authored=None):
        env = os.environ | {"GIT_COMMITTER_DATE": when.isoformat(), "GIT_AUTHOR_DATE": (authored or when).isoformat()}
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *map(str, arguments)]
        return subprocess.run(command, cwd=self.path, env=env, check=True, capture_output=True).stdout.decode().strip()

    def commit(self, files, message="Change things", when=BEFORE, authored=None):
        """Commit files, given as path to text or bytes. `None` deletes one. Returns the hash."""
        for name, content in files.items():
            file = self.path / name
            if content is None:
                file.unlink()
            else:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content if isinstance(content, bytes) else content.encode())
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message, when=when, authored=authored)
        return self.git("rev-parse", "HEAD")
