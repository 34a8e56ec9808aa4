"""Tells what a person typed from everything else that arrives in the user's role."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from compactaudit.agents.claude_code.answers import describe_plan
from compactaudit.agents.claude_code.summaries import OPENING_WORDS, without_frame
from compactaudit.agents.values import Json, as_dict
from compactaudit.agents.voices import HARNESS, OUTPUT, SUMMARY, TYPED, WRITTEN, Voice

COMPACT = "/compact"
"""The command whose arguments are a request to the summariser, and no part of the conversation."""
SKILL_OPENING = "Base directory for this skill:"

_COMMAND_OF_TAG = {"command-args": "/", "bash-input": "!", "user-memory-input": "#"}
_OUTPUT_TAGS = (
    *("bash-stdout", "bash-stderr", "ide_selection"),
    *("task-notification", "agent-notification", "bash-notification"),
    *("teammate-message", "agent-message", "cross-session-message"),
)
_HARNESS_TAGS = (
    *("system-reminder", "system_instruction", "system-instruction", "scheduled-task", "available-deferred-tools"),
    *("local-command-stdout", "local-command-stderr", "local-command-caveat"),
    *("command-name", "command-message", "command-contents", "ide_opened_file", "ide_diagnostics"),
    *("user-prompt-submit-hook", "session-start-hook", "post-tool-use-hook"),
)
_PASTE_TAG = "pasted_content"
_TAGS = (*_COMMAND_OF_TAG, *_OUTPUT_TAGS, *_HARNESS_TAGS, _PASTE_TAG)
_OPENING_TAG = re.compile(rf"<({'|'.join(_TAGS)})(?: [^<>]{{0,2000}}+)?>")
_COMMAND_NAME = re.compile(r"<command-name>/?([^<\s]{1,200})")
_BARE_COMPACT = re.compile(rf"{COMPACT}(?:\s|$)")
_MARKER = re.compile(
    r"\[Request interrupted by user[^\]]{0,40}\]|\[Image(?: #\d+|: [^\[\]]{0,300}+)\]"
    rf"|</?(?:{_PASTE_TAG}|user_query)(?: [^<>]{{0,200}}+)?>"
)
_HARNESS_OPENING = re.compile(
    r"""Caveat:\ The\ messages\ below | Operation\ stopped\ by\ hook
      | [A-Z][\w:]{1,60}\ (?:hook\ feedback|operation\ blocked\ by\ hook): | Unknown\ (?:skill|slash\ command):\ \S+$
      | Your\ response\ was\ cut\ off\ because | Output\ token\ limit\ hit | Tool\ loaded\.$ | \{"task_id":
      | Another\ Claude\ session\ sent\ a\ message | \[SYSTEM\ NOTIFICATION | \[tool_(?:use\ |result)""",
    re.VERBOSE,
)
_NOTIFICATION_TRAILER = re.compile(r"\s*(?:Full transcript available at|Read the output file to retrieve)[^\n]*")
_PRUNED = re.compile(r"^\[tool_(?:use |result)|\[fast-jev-compaction truncated|elided by jev-compact", re.MULTILINE)
_PLAN_OPENING = "Implement the following plan:"
_PLAN_FEEDBACK = "\nUser feedback on this plan:"
_REMINDER = "<system-reminder>"


class Part(NamedTuple):
    """A piece of a user-role text."""

    voice: Voice
    text: str
    command: str | None = None
    """The command that the words were given to."""
    question: str | None = None
    """What they answer."""


def voice_of(raw: Json) -> Voice:
    """Who speaks the untagged text of a user-role record, or of a queued message."""
    if raw.get("isMeta") or raw.get("scheduledTaskId") or raw.get("turnOrigin") == "scheduled":
        return HARNESS
    if raw.get("planContent"):
        return WRITTEN
    origin = as_dict(raw.get("origin")).get("kind")
    if origin is not None:
        return TYPED if origin == "human" else OUTPUT
    # Only other agents write to a subagent.
    return OUTPUT if raw.get("isSidechain") or raw.get("promptSource") == "system" else TYPED


def command_in(text: str) -> str:
    """The slash command that a user-role text records, if any."""
    name = _COMMAND_NAME.search(text)
    return f"/{name[1]}" if name else ""


def split_user_text(text: str, voice: Voice) -> Iterator[Part]:
    """Split a user-role text at the harness's tags. What lies outside them is spoken in `voice`."""
    if _HARNESS_OPENING.match(text) or text.startswith(SKILL_OPENING):
        voice = HARNESS
    elif voice is TYPED and text.startswith(OPENING_WORDS):
        # Without its flag it marks no compaction, but the words are still a summariser's.
        yield Part(SUMMARY, without_frame(text))
        return
    elif _BARE_COMPACT.match(text):
        yield Part(HARNESS, text.removeprefix(COMPACT).strip(), COMPACT)
        return
    position = 0
    slash_command = command_in(text)
    for tag, end in _tagged_spans(text):
        yield from _untagged(text[position : tag.start()], voice)
        if body := text[tag.end() : end].strip():
            yield _tagged(tag[1], body, voice, slash_command)
        position = end + len(f"</{tag[1]}>")
        if trailer := _NOTIFICATION_TRAILER.match(text, position):
            position = trailer.end()
    yield from _untagged(text[position:], voice)


def _tagged_spans(text: str) -> Iterator[tuple[re.Match[str], int]]:
    """Each of the harness's opening tags, and where its body ends. What was pasted may quote them, and has none."""
    position = 0
    unclosed = set()
    for tag in _OPENING_TAG.finditer(text):
        name = tag[1]
        if tag.start() < position or name in unclosed or _is_mentioned(tag):
            continue
        end = text.find(f"</{name}" if name == _PASTE_TAG else f"</{name}>", tag.end())
        if end < 0 and (tag.start() or text.startswith(" ", tag.end())):
            unclosed.add(name)
            continue
        # A message that opens with a tag and never closes it was cut short.
        position = len(text) if end < 0 else end
        if name != _PASTE_TAG:
            yield tag, position


def _is_mentioned(tag: re.Match[str]) -> bool:
    """Whether a tag is a word in somebody's sentence, or in a code span. The harness's own hug their text."""
    before, after = tag.string[max(tag.start() - 2, 0) : tag.start()], tag.string[tag.end() : tag.end() + 1]
    return before.endswith("`") or (after == " " and before.endswith(" ") and before[0].isalpha())


def _tagged(tag: str, body: str, voice: Voice, slash_command: str) -> Part:
    if tag not in _COMMAND_OF_TAG:
        return Part(OUTPUT if tag in _OUTPUT_TAGS else HARNESS, body)
    command = slash_command or _COMMAND_OF_TAG[tag]
    return Part(HARNESS if command == COMPACT else voice, _MARKER.sub("", body).strip(), command)


def _untagged(text: str, voice: Voice) -> Iterator[Part]:
    text = _MARKER.sub("", text).strip()
    if voice is WRITTEN or (voice is not HARNESS and text.startswith(_PLAN_OPENING + "\n\n#")):
        plan, _, feedback = text.removeprefix(_PLAN_OPENING).partition(_PLAN_FEEDBACK)
        if plan := without_frame(plan):
            yield Part(WRITTEN, plan)
        if feedback := feedback.strip():
            yield Part(TYPED, feedback, question=describe_plan(plan))
    elif text:
        yield Part(voice, text)


def split_reminders(text: str) -> tuple[str, list[str]]:
    """A tool's own output, and the reminders that the harness put into it."""
    if _REMINDER not in text:
        return text, []
    first, *tagged = text.split(_REMINDER)
    pieces, reminders = [first], []
    for part in tagged:
        reminder, closed, rest = part.partition("</system-reminder>")
        pieces.append(rest if closed else _REMINDER + part)
        if closed:
            reminders.append(reminder)
    return "".join(pieces), reminders


def is_pruned(text: str) -> bool:
    """Whether a keep-or-drop plugin wrote this text."""
    return ("[tool_" in text or "jev-compact" in text) and bool(_PRUNED.search(text))
