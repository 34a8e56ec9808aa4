"""Claude Code's tools, and what each call shows about the files, the to-do list and the work in the background."""

import posixpath
import re
from collections.abc import Iterable

from compactaudit.agents.claude_code.answers import PLAN_TOOLS, QUESTION_TOOL
from compactaudit.agents.claude_code.attachments import Attached
from compactaudit.agents.claude_code.jobs import Jobs
from compactaudit.agents.values import Json, as_dict, as_list, as_text
from compactaudit.agents.worktrees import Worktrees
from compactaudit.conversation.activity import Action, Activity
from compactaudit.conversation.shell import record_command, record_matches
from compactaudit.conversation.types import Call, Role, Task
from compactaudit.text.paths import absolute

_NUMBERED_LINE = re.compile(r"\n *(\d+)[→\t]")
"""What the Read tool puts before each line of a file."""
_ROLES = {
    **dict.fromkeys(["Read", "NotebookRead"], Role.READ),
    **dict.fromkeys(["Write", "Edit", "MultiEdit", "NotebookEdit"], Role.WRITE),
    **dict.fromkeys(["Grep", "Glob", "LS", "LSP"], Role.SEARCH),
    **dict.fromkeys(["Bash", "PowerShell"], Role.SHELL),
    **dict.fromkeys([QUESTION_TOOL, *PLAN_TOOLS], Role.ASK),
}
_MAX_OPEN_CALLS = 4096
_READ_LIMIT_LINES = 2000
_NOT_CONTENTS = ("<persisted-output>", "File unchanged since", "Wasted call")
_NEW_TASK = re.compile(r"Task #(\w+)")
_ENTERED = re.compile(r"worktree at “?(.{1,1000}?)”?(?: on branch|\. )")


class Tools:
    """Pairs each result with its call, and gathers what the calls did."""

    def __init__(self) -> None:
        self.activity = Activity(_NUMBERED_LINE)
        self.jobs = Jobs()
        self.worktrees = Worktrees()
        self.scheduled_prompts: set[str] = set()
        """What the assistant has arranged to be sent later, in the user's role."""
        self.fixed_line: int | None = None
        """The line that `activity` is given in place of each record's own."""
        self._calls: dict[str, Call] = {}
        self._entered = ""

    def open_call(self, part: Json) -> Call:
        """The call that a `tool_use` part makes."""
        tool, arguments = as_text(part.get("name")), as_dict(part.get("input"))
        role = _ROLES.get(tool, Role.OTHER)
        path = command = None
        if role is Role.SHELL:
            command = as_text(arguments.get("command"))
        elif role in (Role.READ, Role.WRITE):
            named = as_text(arguments.get("file_path") or arguments.get("notebook_path"))
            path = absolute(named, self.activity.cwd) if named else None
        call = Call(as_text(part.get("id")), tool, role, arguments, path, command, _NUMBERED_LINE)
        self._calls[call.id] = call
        if len(self._calls) > _MAX_OPEN_CALLS:
            del self._calls[next(iter(self._calls))]
        return call

    def close_call(self, call_id: str) -> Call:
        """The call that a result answers. One that is not in the file has only its id."""
        return self._calls.pop(call_id, None) or Call(call_id, "", Role.OTHER, {}, None, None)

    def note_result(
        self, line: int, timestamp: str | None, call: Call, output: str, extras: Json, failed: bool
    ) -> None:
        """Take in what a call that ran did. `extras` is the record's `toolUseResult`."""
        if not call.path:
            self.jobs.note_result(line, call, output, extras)
        line = self.fixed_line or line
        if call.command:
            record_command(self.activity, line, timestamp, call.command, output, failed)
            if not failed:
                self.worktrees.note_command(call.command)
        elif failed:
            return
        elif call.path and call.changes_file:
            _record_change(self.activity, line, timestamp, call, call.path)
        elif call.path:
            partial = call.arguments.get("offset") or call.arguments.get("limit") or output.startswith(_NOT_CONTENTS)
            whole = not partial and output.count("\n") < _READ_LIMIT_LINES - 1
            self.activity.add(call.path, line, timestamp, Action.READ if whole else Action.GLIMPSE, output)
        else:
            self._note_other(line, timestamp, call, output, extras)

    def _note_other(self, line: int, timestamp: str | None, call: Call, output: str, extras: Json) -> None:
        activity, arguments = self.activity, call.arguments
        match call.tool:
            case "Grep" if arguments.get("output_mode") == "content":
                record_matches(activity, line, timestamp, output, as_text(arguments.get("path")), activity.cwd)
            case "ExitPlanMode":
                plan = Attached(as_text(extras.get("plan")), as_text(extras.get("filePath")), True, instructions=True)
                self._note_file(line, timestamp, plan)
            case "TodoWrite" | "TaskCreate" | "TaskUpdate":
                _record_tasks(activity, line, call, output)
            case "EnterWorktree":
                printed = _ENTERED.search(output)
                self._entered = as_text(extras.get("worktreePath")) or (printed[1] if printed else "")
                self.worktrees.note(self._entered, in_use=True)
            case "ExitWorktree":
                self.worktrees.note(self._entered, in_use=False)
            case "CronCreate" | "ScheduleWakeup":
                self.scheduled_prompts.add(as_text(arguments.get("prompt")))

    def note_notice(self, text: str) -> None:
        """Take in a message from the harness or from another agent."""
        if self.jobs.running:
            self.jobs.note_notice(text)

    def note_attachment(self, line: int, timestamp: str | None, attachment: Json, texts: Iterable[Attached]) -> None:
        """Take in what the harness attached, and the texts that it holds."""
        if attachment.get("type") == "task_status":
            self.jobs.note_status(attachment)
        for each in texts:
            self._note_file(self.fixed_line or line, timestamp, each)

    def _note_file(self, line: int, timestamp: str | None, attached: Attached) -> None:
        if not attached.path:
            return
        path = absolute(attached.path, self.activity.cwd)
        self.activity.add(path, line, timestamp, Action.READ if attached.whole else Action.GLIMPSE, attached.text)
        if attached.instructions:
            self.activity.instruction_files.add(path)
        if attached.is_memory_index:
            self.activity.instruction_files.add(posixpath.dirname(path))


def _record_change(activity: Activity, line: int, timestamp: str | None, call: Call, path: str) -> None:
    arguments = call.arguments
    if call.tool == "Write":
        activity.add(path, line, timestamp, Action.WRITE, as_text(arguments.get("content")))
    elif call.tool == "NotebookEdit":
        activity.add(path, line, timestamp, Action.APPEND, as_text(arguments.get("new_source")))
    else:
        for edit in map(as_dict, as_list(arguments.get("edits")) or [arguments]):
            action = Action.EDIT_ALL if edit.get("replace_all") else Action.EDIT
            new, old = as_text(edit.get("new_string")), as_text(edit.get("old_string"))
            activity.add(path, line, timestamp, action, new, old)


def _record_tasks(activity: Activity, line: int, call: Call, output: str) -> None:
    arguments = call.arguments
    if call.tool == "TodoWrite":
        activity.tasks = {
            f"todo-{number}": Task(line, as_text(todo.get("content")))
            for number, todo in enumerate(map(as_dict, as_list(arguments.get("todos"))))
            if todo.get("status") != "completed"
        }
    elif call.tool == "TaskCreate" and (created := _NEW_TASK.match(output)):
        activity.tasks[created[1]] = Task(line, as_text(arguments.get("subject")))
    elif arguments.get("status") in ("completed", "deleted"):
        activity.tasks.pop(str(arguments.get("taskId")), None)
