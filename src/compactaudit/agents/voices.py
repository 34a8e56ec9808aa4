"""Who speaks a piece of text, and how it reached the context."""

from compactaudit.conversation.types import Channel
from compactaudit.model import Speaker

Voice = tuple[Speaker, Channel]

TYPED: Voice = (Speaker.USER, Channel.PROSE)
PICKED: Voice = (Speaker.USER, Channel.CHOICE)
WRITTEN: Voice = (Speaker.ASSISTANT, Channel.PROSE)
THOUGHT: Voice = (Speaker.ASSISTANT, Channel.THINKING)
CALLED: Voice = (Speaker.ASSISTANT, Channel.CALL)
OUTPUT: Voice = (Speaker.TOOL, Channel.RESULT)
ATTACHED: Voice = (Speaker.TOOL, Channel.ATTACHMENT)
HARNESS: Voice = (Speaker.HARNESS, Channel.HARNESS)
SUMMARY: Voice = (Speaker.SUMMARY, Channel.PROSE)
