"""Tells what a person typed from everything else that Codex sends in the user's role."""

import re
from collections.abc import Iterator

from compactaudit.agents import voices
from compactaudit.agents.values import Json, as_dict, as_list, as_text

INSTRUCTIONS = re.compile(r"# AGENTS\.md instructions(?: for (?P<folder>[^\n]+))?\n")
"""Opens the text of the instruction files that Codex loaded."""

_SUMMARY_OPENING = re.compile(r"\s*Another language model started to solve this problem[^\n:]{0,600}:")
_WRAPPED = re.compile(r"<(?P<tag>[a-z]+(?:_[a-z]+)+|skill)[ >]")
_HARNESS_TEXT = re.compile(
    r"</?image\b[^\n]*>$|Warning: (?:apply_patch was|The maximum number of|Your account was)"
    r"|The next image (?:is untrusted page evidence|was attached by the user)"
)
_BROWSER_COMMENT = re.compile(r"^Comment:\n(.*?)(?=\n\n#|\Z)", re.MULTILINE | re.DOTALL)
_TOOL_TAGS = ("user_shell_command", "subagent_notification")
_PLAN_OPENING = "PLEASE IMPLEMENT THIS PLAN:\n"
_REQUEST_HEADING = "## My request for Codex:"
_PLAN_TAG = re.compile(r"^</?proposed_plan>$", re.MULTILINE)


def is_summary(text: str) -> bool:
    """Whether a text opens as a plain summary does."""
    return bool(_SUMMARY_OPENING.match(text))


def without_frame(text: str) -> str:
    """A summary without the words that Codex puts before it."""
    opening = _SUMMARY_OPENING.match(text)
    return (text[opening.end() :] if opening else text).strip()


def split_message(message: Json, user: voices.Voice) -> Iterator[tuple[voices.Voice, str]]:
    """A message's texts and who speaks each. What nothing marks as Codex's own in the user's role is `user`'s."""
    role, content = message.get("role"), message.get("content")
    # Newer releases say where each part came from.
    kinds = as_list(as_dict(message.get("internal_chat_message_metadata_passthrough")).get("content_item_kinds"))
    for index, part in enumerate(as_list(content) or [{"text": content}]):
        text = as_text(as_dict(part).get("text")).strip()
        kind = as_text(kinds[index]) if index < len(kinds) else ""
        if role == "assistant":
            yield voices.WRITTEN, _PLAN_TAG.sub("", text)
        elif role == "user":
            yield from _split_user_text(text, kind, user)
        else:
            yield voices.HARNESS, text


def _split_user_text(text: str, kind: str, user: voices.Voice) -> Iterator[tuple[voices.Voice, str]]:
    wrapped = _WRAPPED.match(text)
    tag = wrapped["tag"] if wrapped and text.endswith(f"</{wrapped['tag']}>") and kind != "user.text" else ""
    if is_summary(text):
        yield voices.SUMMARY, without_frame(text)
    elif tag in _TOOL_TAGS:
        yield voices.OUTPUT, text
    elif tag or INSTRUCTIONS.match(text) or _HARNESS_TEXT.match(text) or ("." in kind and not kind.startswith("user.")):
        yield voices.HARNESS, text
    elif text.startswith(_PLAN_OPENING):
        # The user approved a plan, and the app sends the assistant's own words back.
        yield voices.WRITTEN, text.removeprefix(_PLAN_OPENING)
    else:
        editor_context, _, request = text.rpartition(_REQUEST_HEADING)
        for index, piece in enumerate(_BROWSER_COMMENT.split(editor_context)):
            yield (user if index % 2 else voices.HARNESS), piece
        yield user, request
