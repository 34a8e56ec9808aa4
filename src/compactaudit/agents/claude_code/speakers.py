"""Tells what a person typed from everything else that arrives in the user's role."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from compactaudit.conversation.types import Channel
from compactaudit.model import Speaker

Voice = tuple[Speaker, Channel]


class Part(NamedTuple):
    """A piece of a user-role text."""

    voice: Voice
    text: str
    command: str | None = None
    """The command that typed words were given to."""


TYPED: Voice = (Speaker.USER, Channel.PROSE)
WRITTEN: Voice = (Speaker.ASSISTANT, Channel.PROSE)
OUTPUT: Voice = (Speaker.TOOL, Channel.RESULT)
HARNESS: Voice = (Speaker.HARNESS, Channel.HARNESS)
SUMMARY: Voice = (Speaker.SUMMARY, Channel.PROSE)

_VOICE_OF_TAG = {
    **dict.fromkeys(["command-args", "bash-input", "user-memory-input"], TYPED),
    **dict.fromkeys(["bash-stdout", "bash-stderr", "ide_selection"], OUTPUT),
    **dict.fromkeys(["task-notification", "agent-notification", "bash-notification", "teammate-message"], OUTPUT),
    **dict.fromkeys(
        [
            "system-reminder",
            "system_instruction",
            "local-command-stdout",
            "local-command-stderr",
            "local-command-caveat",
            "command-name",
            "command-message",
            "ide_opened_file",
            "ide_diagnostics",
            "user-prompt-submit-hook",
            "session-start-hook",
            "post-tool-use-hook",
            "command-contents",
            "available-deferred-tools",
        ],
        HARNESS,
    ),
}
_COMMAND_OF_TAG = {"bash-input": "!", "user-memory-input": "#"}
_COMMAND_NAME = re.compile(r"<command-name>/?([^<\s]{1,200})")
_OPENING_TAG = re.compile(rf"<({'|'.join(_VOICE_OF_TAG)})(?: [^<>]{{0,2000}}+)?>")
_MARKER = re.compile(
    r"\[Request interrupted by user[^\]]{0,40}\]|\[Image(?: #\d+|: [^\[\]]{0,300}+)\]|</?pasted_content[^<>]{0,200}+>"
)
_HARNESS_OPENING = re.compile(
    r"""Caveat:\ The\ messages\ below | Base\ directory\ for\ this\ skill: | Operation\ stopped\ by\ hook
      | [A-Z][\w:]{1,60}\ (?:hook\ feedback|operation\ blocked\ by\ hook): | Unknown\ (?:skill|slash\ command):
      | Your\ response\ was\ cut\ off\ because | Output\ token\ limit\ hit | Tool\ loaded\.$ | \{"task_id":""",
    re.VERBOSE,
)
_NOTIFICATION_TRAILER = re.compile(r"\s*(?:Full transcript available at|Read the output file to retrieve)[^\n]*")
_PRUNED = re.compile(r"^\[tool_(?:use |result)|\[fast-jev-compaction truncated|elided by jev-compact", re.MULTILINE)
_FLATTENED_TOOL = re.compile(r"\[tool_(?:use |result)")
_PLAN_OPENING = "Implement the following plan:"
_REMINDER = "<system-reminder>"
_FEEDBACK = "the user said:"
_REFUSAL_OPENINGS = ("The user doesn't want to", "Permission for this tool use was denied", "The user rejected")
_CANNED_FEEDBACK = ("The user wants to clarify", "The user has indicated")

_SUMMARY_OPENING = re.compile(
    r"\s*This session is being continued[^\n.]{0,200}\.?"
    r"(?: The (?:summary below covers|conversation is summarized)[^\n.:]{0,200}[.:])?"
)
_CLOSING = re.compile(
    r"If you need specific details from before (?:compaction|exiting plan mode)[^\n]*"
    r"|(?:Please c|^C)ontinue the conversation from where[^\n]*"
    r"|^Recent messages are preserved verbatim\.|^You can read the full transcript at[^\n]*",
    re.MULTILINE,
)


def split_user_text(text: str, voice: Voice) -> Iterator[Part]:
    """Split a user-role text at the harness's tags. What lies outside them is spoken in `voice`."""
    if _HARNESS_OPENING.match(text) or _FLATTENED_TOOL.match(text):
        voice = HARNESS
    elif voice is TYPED and text.startswith("This session is being continued from a previous conversation"):
        # Without its flag it marks no compaction, but the words are still a summariser's.
        yield Part(SUMMARY, without_frame(text))
        return
    position = 0
    unclosed = set()
    for tag in _OPENING_TAG.finditer(text):
        if tag.start() < position or tag[1] in unclosed:
            continue
        end = text.find(f"</{tag[1]}>", tag.end())
        if end < 0 and (tag.start() or text.startswith(" ", tag.end())):
            unclosed.add(tag[1])
            continue
        # A message that opens with a tag and never closes it was cut short.
        end = len(text) if end < 0 else end
        yield from _untagged(text[position : tag.start()], voice)
        inner = _VOICE_OF_TAG[tag[1]]
        if body := text[tag.end() : end].strip():
            yield Part(voice, body, _command_of(tag[1], text)) if inner is TYPED else Part(inner, body)
        position = end + len(tag[1]) + 3
        if trailer := _NOTIFICATION_TRAILER.match(text, position):
            position = trailer.end()
    yield from _untagged(text[position:], voice)


def _command_of(tag: str, text: str) -> str:
    name = _COMMAND_NAME.search(text)
    return _COMMAND_OF_TAG.get(tag) or f"/{name[1] if name else ''}"


def _untagged(text: str, voice: Voice) -> Iterator[Part]:
    text = _MARKER.sub("", text).strip()
    if voice is not HARNESS and text.startswith(_PLAN_OPENING + "\n\n#"):
        voice = WRITTEN
    if voice is WRITTEN:
        text = without_frame(text.removeprefix(_PLAN_OPENING))
    if text:
        yield Part(voice, text)


def split_result(text: str, failed: bool) -> Iterator[Part]:
    """Split a tool result into the output, the harness's reminders, and any words that the user refused it with.

    The first part always stands for the result itself, even when it is empty.
    """
    first, *tagged = text.split(_REMINDER)
    pieces, reminders = [first], []
    for part in tagged:
        reminder, closed, rest = part.partition("</system-reminder>")
        pieces.append(rest if closed else _REMINDER + part)
        reminders += [reminder] if closed else []
    output = "".join(pieces)
    if output.startswith(_REFUSAL_OPENINGS) and (failed or _FEEDBACK in output):
        notice, _, feedback = output.partition(_FEEDBACK)
        feedback = feedback.partition("\n\nNote: The user's next message")[0].strip()
        yield Part(HARNESS, notice)
        if feedback:
            yield Part(HARNESS if feedback.startswith(_CANNED_FEEDBACK) else TYPED, feedback)
    else:
        yield Part(OUTPUT, output)
    for reminder in reminders:
        yield Part(HARNESS, reminder)


def is_pruned(text: str) -> bool:
    """Whether a keep-or-drop plugin wrote this text."""
    return ("[tool_" in text or "jev-compact" in text) and bool(_PRUNED.search(text))


def without_frame(text: str) -> str:
    """A summary or a resent plan without the harness's opening and closing words."""
    opening = _SUMMARY_OPENING.match(text)
    body = text[opening.end() :] if opening else text
    return (body[:-1500] + _CLOSING.sub("", body[-1500:])).strip()
