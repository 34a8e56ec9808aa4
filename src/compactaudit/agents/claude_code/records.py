"""From one JSON record to its links and its blocks of text."""

from dataclasses import dataclass

from compactaudit.agents import voices
from compactaudit.agents.claude_code import answers, speakers
from compactaudit.agents.claude_code.attachments import Skill, attached, attached_skills
from compactaudit.agents.claude_code.boundaries import is_summary
from compactaudit.agents.claude_code.replies import is_narration
from compactaudit.agents.claude_code.summaries import without_frame
from compactaudit.agents.claude_code.tools import Tools
from compactaudit.agents.reply_masking import ReplyMasker
from compactaudit.agents.values import Json, as_dict, as_list, as_text, content_text, strings_in
from compactaudit.agents.voices import Voice
from compactaudit.conversation.types import Block, Call, Role

_MEDIA = ("image", "document")
_CLEARED = "[Old tool result content cleared]"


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
    usage: object = None
    """What the reply in an assistant record cost, as recorded."""
    call_ids: tuple[str, ...] = ()
    """The calls that it makes, or has the results of."""
    cleared_ids: tuple[str, ...] = ()
    """The calls whose results it says were cleared from the context."""
    media: tuple[str, ...] = ()
    """`image` or `document`, for each that the user sent in it."""
    skills: tuple[Skill, ...] = ()
    """The skills whose instructions it holds."""
    instructions: tuple[str, ...] = ()
    """The texts of the instruction files that it loads."""
    attachment_type: str = ""

    @property
    def is_message(self) -> bool:
        """Whether it is a turn of the conversation, not bookkeeping."""
        return self.type in ("user", "assistant")

    @property
    def is_result(self) -> bool:
        """Whether it holds a tool's result."""
        return self.type == "user" and bool(self.call_ids)


def linked_record(line: int, raw: Json) -> Record:
    """A record with its place in the tree, and nothing of what it says."""
    parent = as_text(raw["parentUuid"]) if "parentUuid" in raw else None
    return Record(line, as_text(raw.get("type")), as_text(raw.get("uuid")), parent, [])


class RecordReader:
    """Reads records in file order, and tells `tools` of each call, result and attachment."""

    def __init__(self, tools: Tools) -> None:
        self.inherited = False
        """The records are those of the session that this one was forked from."""
        self.unknown: set[str] = set()
        """The forms of message that were not understood."""
        self.has_read_prompt = False
        self._tools = tools
        self._masker = ReplyMasker()
        self._record = Record(0, "", "", None, [])
        self._timestamp: str | None = None
        self._invoked = ""
        """The skill or command whose instructions the next message may hold."""
        self._may_be_built_in = False

    def read(self, line: int, raw: Json) -> Record:
        """The record at a line."""
        record = self._record = linked_record(line, raw)
        kind = record.type
        self._timestamp = as_text(raw.get("timestamp")) or None
        if kind == "assistant":
            self._assistant(raw, as_dict(raw.get("message")))
        elif kind == "user":
            message = as_dict(raw.get("message"))
            if message.keys() - {"role"} and "content" not in message:
                self.unknown.add("user message without content")
            self._user(raw, _parts(message.get("content")))
        elif kind == "attachment":
            self._attachment(as_dict(raw.get("attachment")))
        elif kind == "queue-operation" or raw.get("subtype") == "local_command":
            self._add_text(content_text(raw.get("content")), speakers.voice_of(raw))
        elif raw.get("subtype") == "microcompact_boundary":
            cleared = as_dict(raw.get("microcompactMetadata")).get("compactedToolIds")
            record.cleared_ids = tuple(map(as_text, as_list(cleared)))
        return record

    def _add(
        self,
        voice: Voice,
        text: str,
        call: Call | None = None,
        *,
        failed: bool = False,
        question: str | None = None,
        refused: bool = False,
        command: str | None = None,
    ) -> None:
        record, (speaker, channel) = self._record, voice
        block = Block(
            record.line,
            speaker,
            channel,
            self._masker.masked(voice, text, question),
            call,
            failed,
            question,
            self._timestamp,
            refused,
            command,
            self.inherited,
        )
        record.blocks.append(block)

    def _add_text(self, text: str, voice: Voice, result: Block | None = None) -> None:
        """Add a user-role text. What was typed beside a result was said in approving or refusing its call."""
        for part in speakers.split_user_text(text, voice):
            question, failed = part.question, False
            if part.voice is not voices.TYPED:
                self._tools.note_notice(part.text)
            elif result and result.call:
                question, failed = answers.describe_call(result.call, self._tools.activity.cwd), result.refused
            self._add(part.voice, part.text, failed=failed, question=question, command=part.command)

    def _assistant(self, raw: Json, message: Json) -> None:
        self._record.message_id, self._invoked = as_text(message.get("id")), ""
        if raw.get("isApiErrorMessage") or message.get("model") == "<synthetic>":
            return
        self._record.usage = message.get("usage")
        for part in _parts(message.get("content")):
            kind = part.get("type")
            if kind == "tool_use":
                self._call(self._tools.open_call(part))
            elif kind == "text" and (text := as_text(part.get("text")).strip()):
                self._add(voices.WRITTEN, text)
            elif kind == "thinking" and (text := as_text(part.get("thinking"))):
                self._add(voices.WRITTEN if is_narration(part) else voices.THOUGHT, text)

    def _call(self, call: Call) -> None:
        self._record.call_ids += (call.id,)
        if call.role is Role.ASK and (prose := answers.put_to_user(call)):
            self._add(voices.CALLED, "", call)
            self._add(voices.WRITTEN, prose, call)
        else:
            self._add(voices.CALLED, "\n".join(strings_in(call.arguments)), call)

    def _user(self, raw: Json, parts: list[Json]) -> None:
        if is_summary(raw):
            self._add(voices.SUMMARY, without_frame(content_text(parts)))
            return
        result = None
        for part in parts:
            if part.get("type") == "tool_result":
                result = self._result(part, as_dict(raw.get("toolUseResult")))
            else:
                self._sent(raw, part, result)

    def _sent(self, raw: Json, part: Json, result: Block | None = None) -> None:
        """Add a part of a message that is no tool's result."""
        voice, text = speakers.voice_of(raw), as_text(part.get("text"))
        if part.get("type") in _MEDIA and voice is voices.TYPED:
            self._record.media += (part["type"],)
        if not text:
            if part.get("type") not in ("text", *_MEDIA):
                self.unknown.add(f"{as_text(part.get('type')) or 'nameless'} part")
            return
        self.has_read_prompt = True
        if (
            raw.get("isMeta")
            and self._invoked
            and (text.startswith(speakers.SKILL_OPENING) or not self._may_be_built_in)
        ):
            self._record.skills += (Skill(self._invoked),)
        # A command that runs in the harness, such as /model, is recorded with its name first and loads nothing.
        self._may_be_built_in = not text.startswith("<command-message>")
        self._invoked = speakers.command_in(text).removeprefix("/") if text.startswith("<command-") else ""
        if text in self._tools.scheduled_prompts and "origin" not in raw:
            voice = voices.HARNESS
        self._add_text(text, voice, result)

    def _result(self, part: Json, extras: Json) -> Block:
        record, tools = self._record, self._tools
        call = tools.close_call(as_text(part.get("tool_use_id")))
        record.call_ids += (call.id,)
        output, reminders = speakers.split_reminders(content_text(part.get("content")))
        failed = bool(part.get("is_error")) or output.startswith("<tool_use_error>")
        refused = answers.is_refusal(output, failed)
        said: list[answers.Answer] = []
        voice = voices.OUTPUT
        if refused:
            voice, (output, said) = voices.HARNESS, answers.split_refusal(call, output, tools.activity.cwd)
        elif output == _CLEARED:
            record.cleared_ids += (call.id,)
        else:
            tools.note_result(record.line, self._timestamp, call, output, extras, failed)
        if call.role is Role.ASK and not (failed or refused):
            said = answers.answers_in(call, output, extras)
            voice = voices.HARNESS if call.tool == answers.QUESTION_TOOL else voice
        elif call.tool == "Skill" and output.startswith("Launching skill"):
            record.skills += (Skill(as_text(call.arguments.get("skill") or call.arguments.get("command")).lstrip("/")),)
        self._add(voice, output, call, failed=failed or refused, refused=refused)
        result = record.blocks[-1]
        for question, text, picked, refuses in said:
            self._add(voices.PICKED if picked else voices.TYPED, text, failed=refuses, question=question)
        for reminder in reminders:
            tools.note_notice(reminder)
            self._add(voices.HARNESS, reminder)
        return result

    def _attachment(self, attachment: Json) -> None:
        record = self._record
        record.attachment_type = as_text(attachment.get("type"))
        if record.attachment_type == "queued_command":
            is_prompt = attachment.get("commandMode", "prompt") == "prompt"
            for part in _parts(attachment.get("prompt")):
                if is_prompt:
                    self._sent(attachment, part)
                else:
                    self._add_text(as_text(part.get("text")), voices.OUTPUT)
        record.skills += attached_skills(attachment)
        texts = list(attached(attachment))
        self._tools.note_attachment(record.line, self._timestamp, attachment, texts)
        for each in texts:
            if each.instructions and record.attachment_type in ("instructions", "nested_memory", "file"):
                record.instructions += (each.text,)
            if text := f"{each.path}\n{each.text}".strip():
                self._add(voices.HARNESS if each.instructions else voices.ATTACHED, text)


def _parts(content: object) -> list[Json]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [part if isinstance(part, dict) else {"type": "text", "text": part} for part in as_list(content)]
