"""From one JSON record to its links and its blocks of text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from compactaudit.agents.claude_code import speakers
from compactaudit.agents.claude_code.attachments import Attached, attached
from compactaudit.agents.claude_code.boundaries import is_summary
from compactaudit.agents.claude_code.speakers import Part, Voice
from compactaudit.agents.claude_code.tools import describe_call, record_attachment, record_result
from compactaudit.agents.values import Json, as_count, as_dict, as_list, as_text, content_text, strings_in
from compactaudit.conversation.activity import Activity
from compactaudit.conversation.shell import record_command
from compactaudit.conversation.types import Block, Call, Channel, Role
from compactaudit.model import Speaker
from compactaudit.text.paths import absolute

NUMBERED_LINE = re.compile(r"^ *(\d+)[→\t]", re.MULTILINE)
"""What the Read tool puts before each line of a file."""

_ROLES = {
    **dict.fromkeys(["Read", "NotebookRead"], Role.READ),
    **dict.fromkeys(["Write", "Edit", "MultiEdit", "NotebookEdit"], Role.WRITE),
    **dict.fromkeys(["Grep", "Glob", "LS", "LSP"], Role.SEARCH),
    **dict.fromkeys(["Bash", "PowerShell"], Role.SHELL),
    **dict.fromkeys(["AskUserQuestion", "ExitPlanMode", "exit_plan_mode"], Role.ASK),
}
_REQUEST_TOKENS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_ANSWER = re.compile(r'"([^"]{1,1000})"="([^"]{1,4000})"')
_MAX_OPEN_CALLS = 4096


@dataclass(slots=True, eq=False)
class Record:
    """A node of the conversation's tree."""

    line: int
    type: str
    uuid: str
    parent: str | None
    """Empty when the record says that it has none, `None` when it does not say."""
    blocks: list[Block]
    message_id: str = ""
    request_tokens: int = 0
    """The size of the request that an assistant record answers."""
    instructions: tuple[Attached, ...] = ()
    """The instruction files that an attachment record loads."""

    @property
    def is_message(self) -> bool:
        """Whether it is a turn of the conversation, not bookkeeping."""
        return self.type in ("user", "assistant")


class RecordReader:
    """Reads records in file order, pairing each result with its call and telling `activity` what tools did."""

    def __init__(self, activity: Activity) -> None:
        self._activity = activity
        self._calls: dict[str, Call] = {}
        self._line = 0
        self._timestamp: str | None = None

    def read(self, line: int, raw: Json) -> Record:
        """The record at a line."""
        kind = as_text(raw.get("type"))
        parent = as_text(raw["parentUuid"]) if "parentUuid" in raw else None
        record = Record(line, kind, as_text(raw.get("uuid")), parent, [])
        self._line, self._timestamp = line, as_text(raw.get("timestamp")) or None
        message = as_dict(raw.get("message"))
        if kind == "assistant":
            record.message_id = as_text(message.get("id"))
            if not raw.get("isApiErrorMessage") and message.get("model") != "<synthetic>":
                usage = as_dict(message.get("usage"))
                record.request_tokens = sum([as_count(usage.get(key)) or 0 for key in _REQUEST_TOKENS])
                record.blocks.extend(self._assistant(_parts(message)))
        elif kind == "user":
            record.blocks.extend(self._user(raw, _parts(message)))
        elif kind == "attachment":
            record.blocks.extend(self._attachment(as_dict(raw.get("attachment"))))
            record.instructions = tuple(each for each in attached(as_dict(raw.get("attachment"))) if each.instructions)
        elif kind == "queue-operation" or raw.get("subtype") == "local_command":
            text = content_text(raw.get("content"))
            record.blocks.extend(self._spoken(speakers.split_user_text(text, speakers.TYPED)))
        return record

    def _block(self, voice: Voice, text: str, call: Call | None = None, failed: bool = False) -> Block:
        return Block(self._line, voice[0], voice[1], text, call, failed, None, self._timestamp)

    def _spoken(self, parts: Iterable[Part]) -> list[Block]:
        return [self._block(voice, text)._replace(command=command) for voice, text, command in parts]

    def _assistant(self, parts: list[Json]) -> Iterator[Block]:
        for part in parts:
            kind = part.get("type")
            if kind == "tool_use":
                yield from self._call(part)
            elif kind == "text" and (text := as_text(part.get("text")).strip()):
                yield self._block(speakers.WRITTEN, text)
            elif kind == "thinking" and (text := as_text(part.get("thinking"))):
                yield self._block((Speaker.ASSISTANT, Channel.THINKING), text)

    def _call(self, part: Json) -> Iterator[Block]:
        tool, arguments = as_text(part.get("name")), as_dict(part.get("input"))
        role = _ROLES.get(tool, Role.OTHER)
        named = as_text(arguments.get("file_path") or arguments.get("notebook_path"))
        path = command = None
        if role in (Role.READ, Role.WRITE) and named:
            path = absolute(named, self._activity.cwd)
        elif role is Role.SHELL:
            command = as_text(arguments.get("command"))
        call = Call(as_text(part.get("id")), tool, role, arguments, path, command, NUMBERED_LINE)
        self._calls[call.id] = call
        if len(self._calls) > _MAX_OPEN_CALLS:
            del self._calls[next(iter(self._calls))]
        prose = ""
        if tool in ("ExitPlanMode", "exit_plan_mode"):
            prose = as_text(arguments.get("plan"))
        elif tool == "AskUserQuestion":
            prose = "\n".join(map(_question_text, as_list(arguments.get("questions"))))
        yield self._block((Speaker.ASSISTANT, Channel.CALL), "" if prose else "\n".join(strings_in(arguments)), call)
        if prose:
            yield self._block(speakers.WRITTEN, prose, call)

    def _user(self, raw: Json, parts: list[Json]) -> Iterator[Block]:
        if is_summary(raw):
            yield self._block(speakers.SUMMARY, speakers.without_frame(content_text(parts)))
            return
        for part in parts:
            if part.get("type") == "tool_result":
                yield from self._result(part, as_dict(raw.get("toolUseResult")))
            elif text := as_text(part.get("text")):
                yield from self._spoken(speakers.split_user_text(text, _voice_of(raw)))

    def _result(self, part: Json, extras: Json) -> list[Block]:
        call_id = as_text(part.get("tool_use_id"))
        call = self._calls.pop(call_id, None) or Call(call_id, "", Role.OTHER, {}, None, None)
        text = content_text(part.get("content"))
        failed = bool(part.get("is_error")) or text.startswith("<tool_use_error>")
        (voice, output, _), *others = speakers.split_result(text, failed)
        failed = failed or voice is speakers.HARNESS
        if not failed:
            record_result(self._activity, self._line, self._timestamp, call, output, extras)
        elif call.command and voice is speakers.OUTPUT:
            record_command(self._activity, self._line, self._timestamp, call.command, output, failed=True)
        if call.tool == "AskUserQuestion" and not failed:
            answers = as_dict(extras.get("answers")) or dict(_ANSWER.findall(output))
            return [self._block(speakers.HARNESS, output, call), *self._answers(call, answers)]
        result = self._block(voice, output, call, failed)._replace(refused=voice is speakers.HARNESS)
        return [result, *(self._about(call, block, failed) for block in self._spoken(others))]

    def _about(self, call: Call, block: Block, failed: bool) -> Block:
        if block.speaker is not Speaker.USER:
            return block
        return block._replace(question=describe_call(call, self._activity.cwd), failed=failed)

    def _answers(self, call: Call, answers: Json) -> Iterator[Block]:
        labels = {
            as_text(as_dict(option).get("label"))
            for question in as_list(call.arguments.get("questions"))
            for option in as_list(as_dict(question).get("options"))
        }
        for question, answer in sorted(answers.items()):
            if text := content_text(answer):
                picked = text in labels or labels.issuperset(re.split(", |\n", text))
                voice = (Speaker.USER, Channel.CHOICE) if picked else speakers.TYPED
                yield self._block(voice, text)._replace(question=question)

    def _attachment(self, attachment: Json) -> Iterator[Block]:
        if attachment.get("type") == "queued_command":
            typed = attachment.get("commandMode", "prompt") == "prompt"
            voice = _voice_of(attachment) if typed else speakers.OUTPUT
            yield from self._spoken(speakers.split_user_text(content_text(attachment.get("prompt")), voice))
        for each in attached(attachment):
            record_attachment(self._activity, self._line, self._timestamp, each)
            if text := f"{each.path}\n{each.text}".strip():
                yield self._block(speakers.HARNESS if each.instructions else (Speaker.TOOL, Channel.ATTACHMENT), text)


def _parts(message: Json) -> list[Json]:
    content = message.get("content")
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [{"type": "text", "text": part} if isinstance(part, str) else as_dict(part) for part in as_list(content)]


def _voice_of(raw: Json) -> Voice:
    """Who speaks the untagged text of a user-role record."""
    if raw.get("isMeta"):
        return speakers.HARNESS
    if raw.get("planContent"):
        return speakers.WRITTEN
    origin = as_dict(raw.get("origin")).get("kind")
    if origin is not None:
        return speakers.TYPED if origin == "human" else speakers.OUTPUT
    # Only other agents write to a subagent.
    return speakers.OUTPUT if raw.get("isSidechain") else speakers.TYPED


def _question_text(value: object) -> str:
    question = as_dict(value)
    options = [as_dict(option) for option in as_list(question.get("options"))]
    listed = [f"- {as_text(option.get('label'))}: {as_text(option.get('description'))}" for option in options]
    return "\n".join([as_text(question.get("question")), *listed])
