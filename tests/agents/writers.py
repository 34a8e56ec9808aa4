"""Writes sessions as pi, Codex and OpenCode do. All three have the same verbs, so one story can be told in each."""

import json
import sqlite3
from contextlib import closing
from datetime import timedelta

from tests.builders import START

THREAD = "019e64eb-de21-7ff1-899b-c0285c68d125"
CODEX_FRAME = "Another language model started to solve this problem. Here is the summary that it produced:\n"


class _Writer:
    """`user`, `assistant`, `shell`, `write` and `edit` add to the conversation, and `compact` keeps its last turn."""

    def __init__(self, cwd):
        self.cwd = str(cwd)
        self.records = []

    @property
    def now(self):
        return START + timedelta(minutes=len(self.records))

    @property
    def call_id(self):
        return f"call_{len(self.records)}"

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps(record) + "\n" for record in self.records), encoding="utf-8")
        return path


class Pi(_Writer):
    name = "pi"

    def __init__(self, cwd, version=3):
        super().__init__(cwd)
        self.records.append({"type": "session", "version": version, "id": THREAD, "cwd": self.cwd})
        self.leaf = self.last_turn = None

    def add(self, kind, **fields):
        entry = {"type": kind, "id": f"{len(self.records):08x}", "parentId": self.leaf}
        self.records.append(entry | {"timestamp": self.now.isoformat()} | fields)
        self.leaf = entry["id"]
        return self.leaf

    def message(self, role, content, **fields):
        return self.add("message", message={"role": role, "content": content} | fields)

    def user(self, text):
        self.last_turn = self.message("user", [{"type": "text", "text": text}])
        return self.last_turn

    def assistant(self, text, **fields):
        return self.message("assistant", [{"type": "text", "text": text}], **fields)

    def tool(self, name, arguments, output, failed=False):
        call_id = self.call_id
        self.message("assistant", [{"type": "toolCall", "id": call_id, "name": name, "arguments": arguments}])
        return self.message("toolResult", [{"type": "text", "text": output}], toolCallId=call_id, isError=failed)

    def shell(self, command, output="", code=0):
        ending = f"\n\nCommand exited with code {code}" if code else ""
        self.tool("bash", {"command": command}, output + ending, failed=bool(code))

    def write(self, path, content):
        self.tool("write", {"path": path, "content": content}, "Wrote it.")

    def edit(self, path, old, new):
        self.tool("edit", {"path": path, "edits": [{"oldText": old, "newText": new}]}, "Replaced it.")

    def compact(self, summary, **fields):
        return self.add("compaction", **{"summary": summary, "firstKeptEntryId": self.last_turn} | fields)

    def install(self, home):
        return self.save(home / ".pi/agent/sessions/--shop--" / f"2026-01-01T10-00-00-000Z_{THREAD}.jsonl")


class Codex(_Writer):
    name = "Codex"

    def __init__(self, cwd, thread=THREAD, **meta):
        super().__init__(cwd)
        self.thread, self.typed = thread, []
        self.add("session_meta", id=thread, cwd=self.cwd, **meta)

    def add(self, kind, **payload):
        self.records.append({"timestamp": self.now.isoformat(), "type": kind, "payload": payload})

    @staticmethod
    def message(role, *texts):
        return {"type": "message", "role": role, "content": [{"type": "input_text", "text": text} for text in texts]}

    def user(self, text):
        self.typed.append(text)
        self.add("response_item", **self.message("user", text))
        self.add("event_msg", type="user_message", message=text)

    def assistant(self, text):
        self.add("event_msg", type="agent_message", message=text)
        self.add("response_item", **self.message("assistant", text))

    def tool(self, name, arguments, output):
        call_id = self.call_id
        self.add("response_item", type="function_call", name=name, arguments=json.dumps(arguments), call_id=call_id)
        self.add("response_item", type="function_call_output", call_id=call_id, output=output)

    def shell(self, command, output="", code=0, **arguments):
        header = f"Chunk ID: 1\nWall time: 0.1 seconds\nProcess exited with code {code}\nOutput:\n"
        self.tool("exec_command", {"cmd": command} | arguments, header + output)

    def patch(self, body, output="Exit code: 0\nOutput:\nSuccess. Updated the following files:\n"):
        call_id, patch = self.call_id, f"*** Begin Patch\n{body}\n*** End Patch\n"
        self.add("response_item", type="custom_tool_call", name="apply_patch", input=patch, call_id=call_id)
        self.add("response_item", type="custom_tool_call_output", call_id=call_id, output=output)

    def write(self, path, content):
        self.patch(f"*** Add File: {path}\n" + "\n".join(f"+{line}" for line in content.splitlines()))

    def edit(self, path, old, new):
        self.patch(f"*** Update File: {path}\n@@\n-{old}\n+{new}")

    def compact(self, summary, kept=None):
        """Without a summary, it is an encrypted one."""
        history = [self.message("user", text) for text in (self.typed[-1:] if kept is None else kept)]
        if summary:
            self.add("response_item", **self.message("assistant", summary))
            history.append(self.message("user", CODEX_FRAME + summary))
        else:
            history.append({"type": "compaction", "encrypted_content": "AAAA"})
        self.add("compacted", message=CODEX_FRAME + summary if summary else "", replacement_history=history)

    def install(self, home, time="10-00-00", suffix=""):
        name = f"rollout-2026-01-01T{time}-{self.thread}{suffix}.jsonl"
        return self.save(home / ".codex/sessions/2026/01/01" / name)


class OpenCode(_Writer):
    name = "OpenCode"

    def __init__(self, cwd, session_id="ses_1323f8b00ffeJtUGxPrl30VJIb", **info):
        super().__init__(cwd)
        self.info = {"id": session_id, "directory": self.cwd, "title": "New session - 2026", "version": "1.19.6"} | info
        self.last_turn = None

    @property
    def milliseconds(self):
        return int(self.now.timestamp() * 1000)

    def add(self, role, *parts, **fields):
        info = {"id": f"msg_{len(self.records):06}", "role": role, "time": {"created": self.milliseconds}}
        self.records.append({"info": info | fields, "parts": list(parts)})
        return info["id"]

    def user(self, text, *parts):
        self.last_turn = self.add("user", {"type": "text", "text": text}, *parts, summary={"diffs": []})
        return self.last_turn

    def assistant(self, text, **fields):
        return self.add("assistant", {"type": "step-start"}, {"type": "text", "text": text}, **fields)

    def tool(self, name, arguments, **state):
        state = {"status": "error" if "error" in state else "completed", "input": arguments} | state
        return self.add("assistant", {"type": "tool", "tool": name, "callID": self.call_id, "state": state})

    def shell(self, command, output="", code=0):
        self.tool("bash", {"command": command}, output=output, metadata={"exit": code})

    def write(self, path, content):
        self.tool("write", {"filePath": path, "content": content}, output="Wrote it.")

    def edit(self, path, old, new):
        self.tool("edit", {"filePath": path, "oldString": old, "newString": new}, output="Edited it.")

    def compact(self, summary, request=None, **fields):
        asked = self.add(
            "user", {"type": "compaction", "auto": True, "tail_start_id": self.last_turn} | (request or {})
        )
        self.assistant(summary, **{"summary": True, "parentID": asked, "finish": "stop"} | fields)

    def save(self, path):
        """Write what `opencode export` prints."""
        path.write_text(json.dumps({"info": self.info, "messages": self.records}, indent=2), encoding="utf-8")
        return path

    def install(self, home):
        file = home / ".local/share/opencode/opencode.db"
        with closing(connect(file)) as connection:
            self.insert(connection)
        return file / self.info["id"]

    def insert(self, connection):
        """Put the session in a database, in place of any earlier state of it."""
        info, session_id = self.info, self.info["id"]
        session = (session_id, info.get("parentID"), self.cwd, info["title"], info["version"], self.milliseconds)
        with connection:
            connection.execute("REPLACE INTO session VALUES (?, ?, ?, ?, ?, ?)", session)
            for message in self.records:
                data = dict(message["info"])
                name, time = data.pop("id"), data["time"]["created"]
                row = (name, session_id, time, time, json.dumps(data))
                connection.execute("REPLACE INTO message VALUES (?, ?, ?, ?, ?)", row)
                for number, part in enumerate(message["parts"]):
                    row = (f"prt_{name}_{number:03}", name, session_id, json.dumps(part))
                    connection.execute("REPLACE INTO part VALUES (?, ?, ?, ?)", row)


def connect(file):
    """A database with the columns of OpenCode's that are read."""
    file.parent.mkdir(parents=True, exist_ok=True)
    connection = sqlite3.connect(file)
    connection.executescript(
        """PRAGMA journal_mode = WAL;
        CREATE TABLE IF NOT EXISTS session (id PRIMARY KEY, parent_id, directory, title, version, time_updated);
        CREATE TABLE IF NOT EXISTS message (id, session_id, time_created, time_updated, data, UNIQUE (session_id, id));
        CREATE TABLE IF NOT EXISTS part (id, message_id, session_id, data, UNIQUE (session_id, id));
        CREATE INDEX IF NOT EXISTS part_message_id_id_idx ON part (message_id, id);
        CREATE TABLE IF NOT EXISTS session_message (session_id, type);"""
    )
    return connection


WRITERS = (Pi, Codex, OpenCode)
