"""Writes the demo's transcript and git histories from sample_sessions/story.txt, by acting the story out.

A directive is a line `@name argument`, and the lines up to the next one are its body. Each is a method of `Stage`.
Files and commits are real, so what the transcript shows always agrees with the histories.
"""

import json
import os
import posixpath
import re
import subprocess
import tempfile
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent / "sample_sessions"
SESSION = "5a3b1e00-0000-4000-8000-000000000001"
CWD = "/sample/hookrelay"
OPENING = (
    "This session is being continued from a previous conversation that ran out of context. "
    "The summary below covers the earlier portion of the conversation.\n\nSummary:\n"
)
PROMPT_TOKENS = 18_000


class Stage:
    """A project, its notes and the transcript of the work on them."""

    def __init__(self, root):
        self.project, self.notes = root / "hookrelay", root / "notes"
        self.now = datetime(2026, 3, 2, 1, 0, tzinfo=UTC)
        self.records = [{"type": "ai-title", "aiTitle": "Invented sample: webhook retries", "sessionId": SESSION}]
        self.parent, self.tokens, self.touched, self.side_commit = None, PROMPT_TOKENS, set(), None
        for folder in (self.project, self.notes):
            folder.mkdir()
            self._git("init", "-b", "main", cwd=folder)

    def _git(self, *arguments, cwd=None, authored=None, check=True):
        env = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        for role, time in (("AUTHOR", authored or self.now), ("COMMITTER", self.now)):
            identity = {"NAME": "Sample", "EMAIL": "sample@example.com", "DATE": time.isoformat()}
            env |= {f"GIT_{role}_{key}": value for key, value in identity.items()}
        done = subprocess.run(["git", *arguments], cwd=cwd or self.project, env=env, check=check, capture_output=True)
        return done.stdout.decode()

    def _record(self, kind, seconds, **fields):
        self.now += timedelta(seconds=seconds)
        self.tokens += len(json.dumps(fields)) // 4
        name = str(uuid.uuid5(uuid.UUID(SESSION), str(len(self.records))))
        header = {"type": kind, "uuid": name, "parentUuid": self.parent, "isSidechain": False, "sessionId": SESSION}
        setting = {
            "cwd": CWD,
            "gitBranch": "main",
            "version": "2.1.112",
            "timestamp": f"{self.now:%Y-%m-%dT%H:%M:%S}.000Z",
        }
        self.records.append(header | setting | fields)
        self.parent = name

    def _reply(self, block):
        message = {"role": "assistant", "id": f"msg_{len(self.records):04}", "content": [block]}
        self._record("assistant", 19, message=message | {"usage": {"input_tokens": self.tokens}})

    def _tool(self, name, result, path=None, failed=False, **arguments):
        call = f"toolu_{len(self.records):04}"
        if path:
            arguments["file_path"] = posixpath.normpath(f"{CWD}/{path}")
        self._reply({"type": "tool_use", "id": call, "name": name, "input": arguments})
        block = {"type": "tool_result", "tool_use_id": call, "content": result.rstrip("\n"), "is_error": failed}
        self._record("user", 4, message={"role": "user", "content": [block]})

    def _text(self, path):
        return (self.project / path).read_text(encoding="utf-8")

    def file(self, path, body):
        """Write a file outside the conversation. An empty body deletes it."""
        target = self.project / path
        target.parent.mkdir(parents=True, exist_ok=True)
        if body:
            target.write_bytes(f"{body}\n".encode())
        else:
            target.unlink()

    def offstage(self, message, _, cwd=None):
        """Commit the whole project outside the conversation."""
        self._git("add", "-A", cwd=cwd)
        self._git("commit", "-m", message, cwd=cwd)

    def offstage_notes(self, message, _):
        """Commit the notes outside the conversation."""
        self.offstage(message, "", self.notes)

    def rebased(self, argument, body):
        """Author a file now on another branch, in a commit that is rebased after the session: `PATH MESSAGE`."""
        self.side_commit = (*argument.split(" ", 1), body, self.now)

    def wait(self, minutes, _):
        """Let time pass."""
        self.now += timedelta(minutes=int(minutes))

    def user(self, text, body):
        """The user types."""
        self._record("user", 140, message={"role": "user", "content": text or body})

    def say(self, text, body):
        """The assistant writes."""
        self._reply({"type": "text", "text": text or body})

    def read(self, path, _):
        """The assistant reads a file."""
        lines = enumerate(self._text(path).splitlines(), 1)
        self._tool("Read", "\n".join(f"{number:6}→{line}" for number, line in lines), path)

    def grep(self, pattern, _):
        """The assistant searches the project."""
        found = self._git("grep", "-nF", pattern, check=False)
        self._tool("Grep", found or "No matches found", pattern=re.escape(pattern), output_mode="content")

    def write(self, path, body):
        """The assistant writes a file."""
        self.file(path, body)
        self.touched.add(path)
        self._tool("Write", "File created successfully.", path, content=f"{body}\n")

    def edit(self, path, body):
        """The assistant replaces the text above a line `=>` with the text below it."""
        old, new = body.split("\n=>\n")
        if self._text(path).count(old) != 1:
            raise SystemExit(f"{path} does not hold exactly one {old!r}")
        self.file(path, self._text(path).replace(old, new).rstrip("\n"))
        self.touched.add(path)
        self._tool("Edit", "The file has been updated successfully.", path, old_string=old, new_string=new)

    def run(self, command, output):
        """The assistant runs a command. `git` and `rm` really happen; the output of any other is the body."""
        program, *arguments = command.split()
        if program == "git":
            output = self._git(*arguments)
        elif program == "rm":
            self.file(arguments[0], "")
        self._tool("Bash", output, failed=" failed" in output, command=command)

    def commit(self, message, _):
        """The assistant commits what it changed, except for scratch files."""
        paths = sorted(p for p in self.touched if not p.startswith((".", "scratch/")) and (self.project / p).exists())
        self.touched.clear()
        self._git("add", *paths)
        command = f'git add {" ".join(paths)} && git commit -m "{message}"'
        self._tool("Bash", self._git("commit", "-m", message), command=command)

    def compact(self, attached, summary):
        """The user compacts. The body is the summary, and the argument a file that is attached again."""
        metadata = {"trigger": "manual", "preTokens": self.tokens}
        last, self.parent, self.tokens = self.parent, None, PROMPT_TOKENS
        self._record("system", 95, subtype="compact_boundary", logicalParentUuid=last, compactMetadata=metadata)
        self._record("user", 0, isCompactSummary=True, message={"role": "user", "content": OPENING + summary})
        self._record("user", 0, message={"role": "user", "content": "<command-name>/compact</command-name>"})
        if attached:
            content = {"type": "text", "file": {"filePath": f"{CWD}/{attached}", "content": self._text(attached)}}
            self._record(
                "attachment", 0, attachment={"type": "file", "filename": f"{CWD}/{attached}", "content": content}
            )

    def save(self, folder):
        """Finish the side branch a day later, and write the transcript and both histories."""
        path, message, body, authored = self.side_commit
        self.now += timedelta(days=1)
        self._git("switch", "-c", "metrics")
        self.file(path, body)
        self._git("add", path)
        self._git("commit", "-m", message, authored=authored)
        lines = (json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n" for record in self.records)
        (folder / "sample.jsonl").write_bytes("".join(lines).encode())
        for repository in (self.project, self.notes):
            stream = self._git("fast-export", "--all", cwd=repository)
            (folder / f"{repository.name}.fast-import").write_bytes(stream.encode())


def main(folder=FOLDER):
    """Act the story out, and write the results to a folder."""
    story = (FOLDER / "story.txt").read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as root:
        stage = Stage(Path(root))
        for scene in story.split("\n@")[1:]:
            heading, _, body = scene.partition("\n")
            name, _, argument = heading.partition(" ")
            getattr(stage, name.replace("-", "_"))(argument, body.rstrip("\n"))
        stage.save(folder)


if __name__ == "__main__":
    main()
