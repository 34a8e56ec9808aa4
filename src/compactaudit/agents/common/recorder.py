"""Makes the blocks of the record being read, and tells `Activity` what its tools did."""

import re
import shlex
from collections.abc import Iterable, Sequence

from compactaudit.agents import voices
from compactaudit.agents.common.patches import FileChange
from compactaudit.agents.reply_masking import ReplyMasker
from compactaudit.agents.values import Json, as_dict, as_list, as_text, strings_in
from compactaudit.conversation.activity import Action, Activity
from compactaudit.conversation.shell import record_command, record_matches
from compactaudit.conversation.types import Block, Call, Role, Task
from compactaudit.text.masking import clean
from compactaudit.text.paths import absolute
from compactaudit.text.plain import one_line
from compactaudit.text.times import parse_time


class Recorder:
    """Everything that it makes belongs to the record last passed to `move_to`."""

    def __init__(self, activity: Activity, gutter: re.Pattern[str] | None) -> None:
        self._activity = activity
        self._gutter = gutter
        self._masker = ReplyMasker()
        self.line = 0
        self.timestamp: str | None = None
        """The record's own time, else the last one before it."""

    def move_to(self, line: int, timestamp: str | None) -> None:
        """Start on the next record."""
        self.line = line
        if time := parse_time(timestamp):
            self.timestamp = timestamp
            self._activity.started = self._activity.started or time

    def block(self, voice: voices.Voice, text: str, call: Call | None = None, failed: bool = False) -> Block:
        """A block of this record."""
        return Block(
            self.line, voice[0], voice[1], self._masker.masked(voice, text), call, failed, timestamp=self.timestamp
        )

    def said(self, voice: voices.Voice, text: str) -> list[Block]:
        """A block for the text, unless it is blank."""
        return [self.block(voice, text)] if (text := text.strip()) else []

    def call(self, call_id: str, tool: str, role: Role, arguments: Json, target: str = "") -> Call:
        """A use of a tool. `target` is a file tool's path, or a shell tool's command."""
        path = absolute(target, self._activity.cwd) if target and role in (Role.READ, Role.WRITE) else None
        command = target if role is Role.SHELL else None
        return Call(call_id, tool, role, arguments, path, command, self._gutter)

    def called(self, call: Call) -> list[Block]:
        """The blocks of a call. Questions put to the user are the assistant's prose."""
        questions = as_list(call.arguments.get("questions")) if call.role is Role.ASK else []
        if prose := "\n".join(map(question_text, questions)).strip():
            return [self.block(voices.CALLED, "", call), self.block(voices.WRITTEN, prose, call)]
        return [self.block(voices.CALLED, "\n".join(strings_in(call.arguments)), call)]

    def answered(self, question: Json, answers: Iterable[str]) -> list[Block]:
        """The options that the user picked for a question, and the words that they typed."""
        labels = {as_text(as_dict(option).get("label")) for option in as_list(question.get("options"))}
        asked = as_text(question.get("question"))
        return [
            self.block(voices.PICKED if answer in labels else voices.TYPED, answer)._replace(question=asked)
            for answer in answers
            if answer.strip()
        ]

    def refused(self, call: Call, notice: str, words: str = "") -> list[Block]:
        """The result of a call that the user turned down, and any words that they gave with it."""
        result = self.block(voices.HARNESS, notice, call, failed=True)._replace(refused=True)
        subject = call.command or (call.path or "").removeprefix(f"{self._activity.cwd}/")
        question = f"{call.tool}: {one_line(clean(subject), 200)}" if subject else call.tool
        return [result, *(each._replace(question=question, failed=True) for each in self.said(voices.TYPED, words))]

    def file_event(self, path: str, action: Action, text: str = "", old: str = "") -> None:
        """Note a read or a change of a file."""
        self._activity.add(absolute(path, self._activity.cwd), self.line, self.timestamp, action, text, old)

    def loaded_instructions(self, path: str, text: str) -> None:
        """Note an instruction file that the agent put in the context."""
        self.file_event(path, Action.GLIMPSE, text)
        self._activity.instruction_files.add(absolute(path, self._activity.cwd))

    def ran(self, command: str, output: str, exit_code: int, folder: str = "") -> None:
        """Note a shell command that ran to its end, in `folder` or else the working folder."""
        if folder and absolute(folder, self._activity.cwd) != self._activity.cwd:
            command = f"cd {shlex.quote(folder)}\n{command}"
        if exit_code:
            output = f"Exit code {exit_code}\n{output}"
        record_command(self._activity, self.line, self.timestamp, command, output, failed=bool(exit_code))

    def searched(self, output: str, target: str) -> None:
        """Note the `path:number:text` lines that a search of a file or a folder printed."""
        searched = absolute(target, self._activity.cwd)
        record_matches(self._activity, self.line, self.timestamp, output, searched if target else "", searched)

    def patched(self, call: Call, changes: Sequence[FileChange]) -> list[Block]:
        """Note a patch that was applied. A call names one file, so each file gets an empty result of its own."""
        results = []
        for change in changes:
            self._apply(change)
            path = absolute(change.moved_to or change.path, self._activity.cwd)
            results.append(self.block(voices.OUTPUT, "", call._replace(role=Role.WRITE, path=path, command=None)))
        return results

    def _apply(self, change: FileChange) -> None:
        if change.deleted:
            self.file_event(change.path, Action.DELETE)
        elif change.content is not None:
            self.file_event(change.path, Action.WRITE, change.content)
        for old, new in change.hunks:
            self.file_event(change.path, Action.EDIT if old else Action.APPEND, new, old)
        if change.moved_to:
            self.ran(shlex.join(["mv", change.path, change.moved_to]), "", 0)

    def planned(self, todos: object, text_key: str) -> None:
        """Note a to-do list, which replaces the last one."""
        self._activity.tasks = {
            f"todo-{number}": Task(self.line, as_text(todo.get(text_key)))
            for number, todo in enumerate(map(as_dict, as_list(todos)))
            if todo.get("status") not in ("completed", "cancelled")
        }


def question_text(value: object) -> str:
    """A question put to the user, with a line for each option."""
    question = as_dict(value)
    options = [as_dict(option) for option in as_list(question.get("options"))]
    listed = [f"- {as_text(option.get('label'))}: {as_text(option.get('description'))}" for option in options]
    return "\n".join([as_text(question.get("question")), *listed])
