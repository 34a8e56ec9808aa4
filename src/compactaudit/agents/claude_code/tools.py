"""What each successful tool call shows about the files on disk and the to-do list."""

import re

from compactaudit.agents.claude_code.attachments import Attached
from compactaudit.agents.values import Json, as_dict, as_list, as_text, strings_in
from compactaudit.conversation.activity import Action, Activity
from compactaudit.conversation.shell import record_command, record_matches
from compactaudit.conversation.types import Call, Task
from compactaudit.text.masking import clean
from compactaudit.text.paths import absolute
from compactaudit.text.plain import one_line

_READ_LIMIT_LINES = 2000
_NOT_CONTENTS = ("<persisted-output>", "File unchanged since", "Wasted call")
_NEW_TASK = re.compile(r"Task #(\w+)")


def describe_call(call: Call, cwd: str) -> str:
    """One line that says what a call would do."""
    if call.path:
        return f"{call.tool} {call.path.removeprefix(cwd + '/')}"
    if plan := as_text(call.arguments.get("plan")).strip():
        return "Plan: " + one_line(clean(plan.partition("\n")[0]), 200).lstrip("# ").removeprefix("Plan: ")
    detail = one_line(clean(call.command or " ".join(strings_in(call.arguments))), 200)
    return f"{call.tool}: {detail}" if detail else call.tool


def record_result(activity: Activity, line: int, timestamp: str | None, call: Call, output: str, extras: Json) -> None:
    """Tell `activity` what a call that succeeded did. `extras` is the record's `toolUseResult`."""
    arguments = call.arguments
    if call.command:
        record_command(activity, line, timestamp, call.command, output)
    elif call.path and not call.changes_file:
        partial = arguments.get("offset") or arguments.get("limit") or output.startswith(_NOT_CONTENTS)
        whole = not partial and output.count("\n") < _READ_LIMIT_LINES - 1
        activity.add(call.path, line, timestamp, Action.READ if whole else Action.GLIMPSE, output)
    elif call.path:
        _record_change(activity, line, timestamp, call, call.path)
    elif call.tool == "Grep" and arguments.get("output_mode") == "content":
        record_matches(activity, line, timestamp, output, as_text(arguments.get("path")), activity.cwd)
    elif call.tool == "ExitPlanMode" and (plan_file := as_text(extras.get("filePath"))):
        record_attachment(activity, line, timestamp, Attached(as_text(extras.get("plan")), plan_file, True, True))
    elif call.tool in ("TodoWrite", "TaskCreate", "TaskUpdate"):
        _record_tasks(activity, line, call, output)


def record_attachment(activity: Activity, line: int, timestamp: str | None, attached: Attached) -> None:
    """Tell `activity` about a file that the harness read."""
    if attached.path:
        path = absolute(attached.path, activity.cwd)
        activity.add(path, line, timestamp, Action.READ if attached.whole else Action.GLIMPSE, attached.text)
        if attached.instructions:
            activity.instruction_files.add(path)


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
