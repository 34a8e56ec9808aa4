"""Takes a summary out of the words that the harness puts around it."""

import re

OPENING_WORDS = "This session is being continued from a previous conversation"

_OPENING = re.compile(
    r"\s*This session is being continued[^\n.]{0,200}\.?"
    r"(?: The (?:summary below covers|conversation is summarized)[^\n.:]{0,200}[.:])?"
    r"(?:\s*<system-reminder>(?s:.{0,20000}?)</system-reminder>)*"
)
_CLOSING = re.compile(
    r"If you need specific details from before (?:compaction|exiting plan mode)[^\n]*"
    r"|(?:Please c|^C)ontinue the conversation from where[^\n]*"
    r"|^(?:The messages after this summary|You can read the full transcript at|If this plan can be broken down)[^\n]*"
    r"|^Recent messages are preserved verbatim\.",
    re.MULTILINE,
)
_SUMMARY_BLOCK = re.compile(r"\A\s*<summary>|^<summary>$", re.MULTILINE)
_CLOSING_LENGTH = 2500


def without_frame(text: str) -> str:
    """A summary or a resent plan without the harness's opening and closing words."""
    opening = _OPENING.match(text)
    body = text[opening.end() :] if opening else text
    return (body[:-_CLOSING_LENGTH] + _CLOSING.sub("", body[-_CLOSING_LENGTH:])).strip()


def bare_summary(text: str) -> str:
    """What reaches the context of a stored summary, or of the summariser's raw reply, whose analysis does not."""
    if _OPENING.match(text):
        return without_frame(text)
    reply = text.partition("</analysis>")[2] if text.lstrip().startswith("<analysis>") else text
    if block := _SUMMARY_BLOCK.search(reply):
        return reply[block.end() :].rsplit("</summary>", 1)[0].strip()
    return without_frame(text)
