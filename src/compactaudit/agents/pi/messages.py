"""From one of pi's messages to its blocks of text."""

import re
from collections.abc import Iterator

from compactaudit.agents import voices
from compactaudit.agents.common.entries import Entry
from compactaudit.agents.common.recorder import Recorder
from compactaudit.agents.values import Json, as_count, as_dict, as_list, as_text, content_text
from compactaudit.conversation.activity import Action
from compactaudit.conversation.types import Block, Call, Role

_ROLES = {
    "read": Role.READ,
    **dict.fromkeys(["write", "edit"], Role.WRITE),
    **dict.fromkeys(["grep", "find", "ls"], Role.SEARCH),
    **dict.fromkeys(["bash", "powershell"], Role.SHELL),
}
_SKILL = re.compile(r'<skill name="(?P<name>[^"\n]+)" location="[^"\n]+">\n(?P<text>.*?)\n</skill>', re.DOTALL)
_FILE = re.compile(r'<file name="(?P<path>[^"\n]+)">(?P<text>.*?)</file>\n?', re.DOTALL)
_INSTRUCTIONS = re.compile(r'<project_instructions path="([^"\n]+)">\n')
_EXIT = re.compile(r"Command exited with code (\d{1,9})\s*$")
_MORE_TO_READ = re.compile(r"\[(?:Showing lines|\d+ more lines|Line \d+ is) |^Read image file")


class MessageReader:
    """Reads messages in file order, pairing each result with its call."""

    def __init__(self, recorder: Recorder, unknown: set[str]) -> None:
        self._recorder = recorder
        self._unknown = unknown
        self._calls: dict[str, Call] = {}

    def read(self, message: Json) -> Entry:
        """The entry for a message."""
        recorder, role, content = self._recorder, as_text(message.get("role")), message.get("content")
        entry = Entry(recorder.line, [])
        if role == "user":
            entry.blocks += self._typed(content_text(content))
            entry.n_images = sum(as_dict(part).get("type") == "image" for part in as_list(content))
        elif role == "assistant":
            usage = as_dict(message.get("usage"))
            entry.request_tokens = sum(as_count(usage.get(key)) or 0 for key in ("input", "cacheRead", "cacheWrite"))
            entry.blocks += self._written(content)
        elif role == "toolResult":
            entry.blocks.append(self._result(message))
        elif role == "bashExecution":
            entry.blocks += self._own_command(message)
        elif role in ("custom", "hookMessage"):
            entry.blocks += recorder.said(voices.OUTPUT, content_text(content))
        elif role == "system":
            self._system_prompt(content_text([*as_dict(message.get("sections")).values(), content]))
        else:
            self._unknown.add(f"{role or 'nameless'} message")
        return entry

    def _typed(self, text: str) -> Iterator[Block]:
        """What the user typed, apart from the skill and the files that pi put before it."""
        recorder, position, command = self._recorder, 0, None
        if skill := _SKILL.match(text):
            position, command = skill.end(), f"/skill:{skill['name']}"
            yield recorder.block(voices.HARNESS, skill["text"])
        while file := _FILE.match(text, position):
            position = file.end()
            recorder.file_event(file["path"], Action.GLIMPSE, file["text"])
            yield recorder.block(voices.ATTACHED, f"{file['path']}\n{file['text']}")
        yield from (block._replace(command=command) for block in recorder.said(voices.TYPED, text[position:]))

    def _written(self, content: object) -> Iterator[Block]:
        recorder = self._recorder
        yield from recorder.said(voices.WRITTEN, as_text(content))
        for part in map(as_dict, as_list(content)):
            if part.get("type") == "toolCall":
                tool, arguments = as_text(part.get("name")), as_dict(part.get("arguments"))
                role = _ROLES.get(tool, Role.OTHER)
                target = as_text(arguments.get("command" if role is Role.SHELL else "path")).removeprefix("@")
                call = recorder.call(as_text(part.get("id")), tool, role, arguments, target)
                self._calls[call.id] = call
                yield from recorder.called(call)
            else:
                yield from recorder.said(voices.THOUGHT, as_text(part.get("thinking")))
                yield from recorder.said(voices.WRITTEN, as_text(part.get("text")))

    def _result(self, message: Json) -> Block:
        recorder, call_id = self._recorder, as_text(message.get("toolCallId"))
        call = self._calls.pop(call_id, None) or recorder.call(
            call_id, as_text(message.get("toolName")), Role.OTHER, {}
        )
        output, failed = content_text(message.get("content")), bool(message.get("isError"))
        if call.command and not failed:
            recorder.ran(call.command, output, 0)
        elif call.command and (exited := _EXIT.search(output[-100:])):
            recorder.ran(call.command, output, int(exited[1]))
        elif call.path and not failed:
            self._record_file(call, call.path, output)
        elif call.tool == "grep" and not failed:
            recorder.searched(output, as_text(call.arguments.get("path")))
        return recorder.block(voices.OUTPUT, output, call, failed)

    def _record_file(self, call: Call, path: str, output: str) -> None:
        recorder, arguments = self._recorder, call.arguments
        if call.tool == "read":
            is_part = arguments.get("offset") or arguments.get("limit") or _MORE_TO_READ.search(output)
            recorder.file_event(path, Action.GLIMPSE if is_part else Action.READ, output)
        elif call.tool == "write":
            recorder.file_event(path, Action.WRITE, as_text(arguments.get("content")))
        else:
            for edit in map(as_dict, as_list(arguments.get("edits")) or [arguments]):
                recorder.file_event(path, Action.EDIT, as_text(edit.get("newText")), as_text(edit.get("oldText")))

    def _own_command(self, message: Json) -> Iterator[Block]:
        """A command that the user ran with `!`."""
        recorder, command, output = self._recorder, as_text(message.get("command")), as_text(message.get("output"))
        if (exit_code := as_count(message.get("exitCode"))) is not None:
            recorder.ran(command, output, exit_code)
        yield from (block._replace(command="!") for block in recorder.said(voices.TYPED, command))
        yield from recorder.said(voices.OUTPUT, output)

    def _system_prompt(self, prompt: str) -> None:
        pieces = _INSTRUCTIONS.split(prompt)
        for path, rest in zip(pieces[1::2], pieces[2::2], strict=True):
            self._recorder.loaded_instructions(path, rest.partition("</project_instructions>")[0])
