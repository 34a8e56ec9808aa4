"""From the parts of an OpenCode message to its blocks of text."""

import re
from collections.abc import Iterator
from itertools import pairwise

from compactaudit.agents import voices
from compactaudit.agents.common.files import parsed_object
from compactaudit.agents.common.patches import parse_patch
from compactaudit.agents.common.recorder import Recorder
from compactaudit.agents.values import Json, as_dict, as_list, as_text
from compactaudit.conversation.activity import Action
from compactaudit.conversation.types import Block, Call, Role

NUMBERED_LINE = re.compile(r"\n(\d+)[:|] ?")
"""What the read tool puts before each line of a file."""

_ROLES = {
    "read": Role.READ,
    **dict.fromkeys(["write", "edit", "multiedit", "apply_patch", "patch"], Role.WRITE),
    **dict.fromkeys(["grep", "glob", "list", "lsp"], Role.SEARCH),
    **dict.fromkeys(["bash", "shell"], Role.SHELL),
    **dict.fromkeys(["question", "plan_exit"], Role.ASK),
}
_REFUSAL = re.compile(r"(?:Error: )?The user (?:rejected permission|dismissed this question)")
_FEEDBACK = "with the following feedback:"
_MENTION = "Called the Read tool with the following input: "
_CONTENT = re.compile(r"<(?:content|file)>\n")
_CONTENT_END = re.compile(
    r"\n\n?(?:\((?P<why>End of file|Showing lines|Output capped|File has more)|</(?:content|file)>)"
)
_MATCH = re.compile(r"^(?P<path>\S[^\n]*):$|^  Line \d+: (?P<text>.*)", re.MULTILINE)


def tool_blocks(recorder: Recorder, part: Json) -> list[Block]:
    """The call and the result that a tool part holds."""
    tool, state = as_text(part.get("tool")), as_dict(part.get("state"))
    arguments, role = as_dict(state.get("input")), _ROLES.get(tool, Role.OTHER)
    target = as_text(arguments.get("command" if role is Role.SHELL else "filePath"))
    call = recorder.call(as_text(part.get("callID")), tool, role, arguments, target)
    blocks = recorder.called(call)
    if state.get("status") == "completed":
        blocks += _result(recorder, call, as_text(state.get("output")), as_dict(state.get("metadata")))
    elif _REFUSAL.match(error := as_text(state.get("error"))):
        notice, _, words = error.partition(_FEEDBACK)
        blocks += recorder.refused(call, notice, words)
    elif error:
        blocks.append(recorder.block(voices.OUTPUT, error, call, failed=True))
    return blocks


def record_mentioned_files(recorder: Recorder, texts: list[str]) -> None:
    """Note the files that OpenCode read into a user's message. The text of each follows a line that names it."""
    for announcement, output in pairwise(texts):
        arguments = parsed_object(announcement.removeprefix(_MENTION)) if announcement.startswith(_MENTION) else {}
        if path := as_text(arguments.get("filePath")):
            _record_file(recorder, recorder.call("", "read", Role.READ, arguments, path), path, output)


def _result(recorder: Recorder, call: Call, output: str, metadata: Json) -> Iterator[Block]:
    arguments = call.arguments
    exit_code = metadata.get("exit", 0)
    voice = voices.HARNESS if call.role is Role.ASK else voices.OUTPUT
    yield recorder.block(voice, output, call, failed=bool(call.command) and exit_code != 0)
    if call.command and type(exit_code) is int:
        recorder.ran(call.command, output, exit_code, as_text(arguments.get("workdir")))
    elif call.path:
        _record_file(recorder, call, call.path, output)
    elif call.role is Role.WRITE:
        yield from recorder.patched(call, parse_patch(as_text(arguments.get("patchText"))))
    elif call.tool == "grep":
        _record_matches(recorder, output)
    elif call.tool == "todowrite":
        recorder.planned(arguments.get("todos"), "content")
    elif call.tool == "question":
        questions, answers = as_list(arguments.get("questions")), as_list(metadata.get("answers"))
        for question, given in zip(questions, answers, strict=False):
            yield from recorder.answered(as_dict(question), map(as_text, as_list(given)))


def _record_file(recorder: Recorder, call: Call, path: str, output: str) -> None:
    arguments = call.arguments
    if call.tool == "write":
        recorder.file_event(path, Action.WRITE, as_text(arguments.get("content")))
    elif call.changes_file:
        for edit in map(as_dict, as_list(arguments.get("edits")) or [arguments]):
            old, new = as_text(edit.get("oldString")), as_text(edit.get("newString"))
            replaces = Action.EDIT_ALL if edit.get("replaceAll") else Action.EDIT
            recorder.file_event(path, replaces if old else Action.WRITE, new, old)
    elif start := _CONTENT.search(output):
        end = _CONTENT_END.search(output, start.end())
        is_whole = end and end["why"] == "End of file" and arguments.get("offset") in (None, 0, 1)
        content = output[start.end() : end.start() if end else None]
        recorder.file_event(path, Action.READ if is_whole else Action.GLIMPSE, content)
    else:
        # A folder's listing and an image have no text of a file in them.
        recorder.file_event(path, Action.GLIMPSE, "" if output.startswith("<path>") else output)


def _record_matches(recorder: Recorder, output: str) -> None:
    by_file: dict[str, list[str]] = {}
    matches: list[str] = []
    for path, text in _MATCH.findall(output):
        if path:
            matches = by_file.setdefault(path, [])
        else:
            matches.append(text)
    for path, texts in by_file.items():
        if texts:
            recorder.file_event(path, Action.GLIMPSE, "\n".join(texts))
