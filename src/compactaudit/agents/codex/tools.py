"""Codex's tool calls, their results, and what those show about files and commits."""

import re
import shlex
from dataclasses import dataclass, field
from urllib.parse import unquote

from compactaudit.agents import voices
from compactaudit.agents.common.files import parsed_object
from compactaudit.agents.common.patches import FileChange, hunks_of, parse_patch
from compactaudit.agents.common.recorder import Recorder
from compactaudit.agents.values import Json, as_dict, as_list, as_text, content_text
from compactaudit.conversation.types import Block, Call, Role
from compactaudit.text.paths import absolute

_ROLES = {
    **dict.fromkeys(["exec_command", "shell", "shell_command", "local_shell", "container.exec"], Role.SHELL),
    **dict.fromkeys(["grep_files", "list_dir"], Role.SEARCH),
    "apply_patch": Role.WRITE,
    "request_user_input": Role.ASK,
}
_HEADER = re.compile(r"(?:(?:Chunk ID|Wall time|Exit code|Process|Original token|Total output)[^\n]*\n){1,8}Output:\n?")
_EXIT_CODE = re.compile(r"(?:Exit code:|Process exited with code) (-?\d{1,10})")
_STILL_RUNNING = re.compile(r"Process running with session ID (\d+)")
_REFUSAL = re.compile(r"[^\n]{0,200}rejected by (?:the )?user")
_PATCH_COMMAND = re.compile(r"\s*apply_?patch\b")
_PATCH_APPLIED = "Success. Updated the following files"
_FILE_URL = re.compile(r"^file://(?:/(?=[A-Za-z]:))?")


@dataclass
class _Process:
    """A command, with what it has printed so far."""

    command: str
    folder: str
    output: list[str] = field(default_factory=list)


class Tools:
    """Reads calls and results in file order, pairing each result with its call."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._calls: dict[str, Call] = {}
        self._direct: set[str] = set()
        """The ids of the calls that the model made itself, and not from a script."""
        self._running: dict[str, _Process] = {}

    def call(self, item: Json) -> list[Block]:
        """The blocks of an item that calls a tool."""
        tool = as_text(item.get("name")) or as_text(item.get("type")).removesuffix("_call")
        given = item.get("arguments") or item.get("action") or item.get("input")
        arguments = as_dict(given) or parsed_object(as_text(given)) or {"input": as_text(given)}
        role = _ROLES.get(tool, Role.OTHER)
        command = _command_line(arguments.get("cmd") or arguments.get("command")) if role is Role.SHELL else ""
        call = self._recorder.call(as_text(item.get("call_id")), tool, role, arguments, command)
        self._calls[call.id] = call
        self._direct.add(call.id)
        return self._recorder.called(call)

    def result(self, item: Json) -> list[Block]:
        """The blocks of an item that holds a tool's output."""
        recorder, call_id = self._recorder, as_text(item.get("call_id"))
        call = self._calls.pop(call_id, None) or recorder.call(call_id, "", Role.OTHER, {})
        text = content_text(item.get("output"))
        header, output = _split_output(text)
        exited = _EXIT_CODE.search(header)
        if call.role in (Role.SHELL, Role.WRITE) and not header and _REFUSAL.match(text):
            return recorder.refused(call, text)
        if call.role is Role.ASK and (answers := as_dict(parsed_object(text).get("answers"))):
            return [recorder.block(voices.HARNESS, text, call), *self._answers(call, answers)]
        if call.role is Role.WRITE or _PATCH_COMMAND.match(call.command or ""):
            return self._patch_result(call, output)
        if call.command or call.tool == "write_stdin":
            self._follow_process(call, header, output)
        elif call.tool == "update_plan" and output.startswith("Plan updated"):
            recorder.planned(call.arguments.get("plan"), "step")
        failed = int(exited[1]) != 0 if exited else bool(call.command) and not header
        return [recorder.block(voices.OUTPUT, output, call, failed)]

    def nested(self, item: Json) -> list[Block]:
        """Take in a completed item. Only this shows a command or a patch that the model ran from a script."""
        recorder, call_id = self._recorder, as_text(item.get("id"))
        if call_id in self._direct:
            return []
        if item.get("type") == "CommandExecution" and type(exit_code := item.get("exit_code")) is int:
            folder = unquote(_FILE_URL.sub("", as_text(item.get("cwd"))))
            recorder.ran(_command_line(item.get("command")), as_text(item.get("aggregated_output")), exit_code, folder)
        elif item.get("type") == "FileChange" and item.get("status") == "completed":
            changes = [_file_change(path, as_dict(change)) for path, change in as_dict(item.get("changes")).items()]
            return recorder.patched(recorder.call(call_id, "apply_patch", Role.WRITE, {}), changes)
        return []

    def _answers(self, call: Call, answers: Json) -> list[Block]:
        blocks = []
        for question in map(as_dict, as_list(call.arguments.get("questions"))):
            given = as_list(as_dict(answers.get(as_text(question.get("id")))).get("answers"))
            blocks += self._recorder.answered(question, (as_text(each).removeprefix("user_note: ") for each in given))
        return blocks

    def _patch_result(self, call: Call, output: str) -> list[Block]:
        applied = _PATCH_APPLIED in output
        changes = parse_patch(call.command or as_text(call.arguments.get("input"))) if applied else []
        if folder := as_text(call.arguments.get("workdir")):
            changes = [change._replace(path=absolute(change.path, folder)) for change in changes]
        return [self._recorder.block(voices.OUTPUT, output, call, not applied), *self._recorder.patched(call, changes)]

    def _follow_process(self, call: Call, header: str, output: str) -> None:
        """A slow command goes on in the background, and the model polls it with `write_stdin` until it ends."""
        if call.command:
            process = _Process(call.command, as_text(call.arguments.get("workdir")))
        elif polled := self._running.pop(str(call.arguments.get("session_id")), None):
            process = polled
        else:
            return
        process.output.append(output)
        if exited := _EXIT_CODE.search(header):
            self._recorder.ran(process.command, "".join(process.output), int(exited[1]), process.folder)
        elif running := _STILL_RUNNING.search(header):
            self._running[running[1]] = process


def _command_line(command: object) -> str:
    """A command that is given as a line, or as a list of words such as `["bash", "-lc", "ls"]`."""
    words = [as_text(word) for word in as_list(command)]
    if len(words) > 2 and words[-2] in ("-lc", "-c", "-Command"):
        return words[-1]
    if words[:1] == ["apply_patch"]:
        return "\n".join(words)
    return as_text(command) or shlex.join(words)


def _split_output(text: str) -> tuple[str, str]:
    """What Codex says about a command, and what the command printed. Older releases put both in JSON."""
    if header := _HEADER.match(text):
        return header[0], text[header.end() :]
    wrapped = parsed_object(text) if text.startswith("{") else {}
    if "exit_code" in (metadata := as_dict(wrapped.get("metadata"))):
        return f"Exit code: {metadata['exit_code']}", as_text(wrapped.get("output"))
    return "", text


def _file_change(path: str, change: Json) -> FileChange:
    if change.get("type") == "add":
        return FileChange(path, content=as_text(change.get("content")))
    hunks = hunks_of(as_text(change.get("unified_diff")))
    moved_to = as_text(change.get("move_path"))
    return FileChange(path, hunks=hunks, moved_to=moved_to, deleted=change.get("type") == "delete")
