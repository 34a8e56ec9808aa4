"""Cuts a conversation into the rows that a keep-or-drop pass rules on."""

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from compactaudit.conversation.types import Block, Call, Channel
from compactaudit.model import Speaker
from compactaudit.text.masking import clean
from compactaudit.text.words import word_set

_LONGEST_ACKNOWLEDGEMENT = 60
_ASSENT = word_set("""
    ack agreed alright awesome carry certainly cheers continue cool done excellent fine go good got great k lgtm nice
    noted ok okay perfect proceed right sure thank thanks thx ty understood will y yeah yep yes yup
""")
_FILLER = word_set("ahead all and do going i is it keep ll looks lot much on please s so sounds that thing very you")


class Role(StrEnum):
    """What a row is."""

    USER = "user"
    ASSISTANT = "assistant"
    SUMMARY = "summary"
    THINKING = "thinking"
    TOOL = "tool"
    """A tool call with its result."""
    OUTPUT = "output"
    """Output with no call: an attachment, or a message from another agent."""
    HARNESS = "harness"


class Row(NamedTuple):
    """One message, or one tool call with its result. Prose is masked; everything else is raw."""

    number: int
    """Counted from 1."""
    role: Role
    blocks: tuple[Block, ...]

    @property
    def line(self) -> int:
        """The transcript line that it starts on."""
        return self.blocks[0].line

    @property
    def text(self) -> str:
        """All of its text."""
        return "\n".join(block.text for block in self.blocks)

    @property
    def call(self) -> Call | None:
        """The tool use, on a tool row."""
        return self.blocks[0].call if self.role is Role.TOOL else None

    @property
    def request(self) -> Block | None:
        """The block that holds a tool's arguments."""
        return self.blocks[0] if self.blocks[0].channel is Channel.CALL else None

    @property
    def result(self) -> Block | None:
        """The block that holds a tool's output."""
        return self.blocks[-1] if self.blocks[-1].channel in (Channel.RESULT, Channel.ATTACHMENT) else None

    @property
    def is_turn(self) -> bool:
        """Whether pins count it: the harness's text, thinking and attachments only accompany a turn."""
        return self.role in (Role.USER, Role.ASSISTANT, Role.SUMMARY, Role.TOOL)

    @property
    def is_acknowledgement(self) -> bool:
        """Whether it says nothing but yes, thanks or carry on."""
        block = self.blocks[0]
        if block.channel is not Channel.PROSE or block.question or len(block.text) > _LONGEST_ACKNOWLEDGEMENT:
            return False
        words = set(re.findall(r"[^\W_]+|\?", block.text.lower()))
        return words - _FILLER <= _ASSENT and (not words or not words.isdisjoint(_ASSENT))


def rows_of(blocks: Sequence[Block]) -> list[Row]:
    """The rows of a context, in order."""
    groups: list[list[Block]] = []
    awaiting: dict[str, list[Block]] = {}
    for block in blocks:
        if block.channel in (Channel.PROSE, Channel.CHOICE):
            groups.append([block._replace(text=clean(block.text))])
        elif block.call and block.channel is Channel.CALL:
            groups.append([block])
            awaiting[block.call.id] = groups[-1]
        elif block.call and block.call.id in awaiting:
            awaiting.pop(block.call.id).append(block)
        else:
            groups.append([block])
    return [Row(number, _role(group[0]), tuple(group)) for number, group in enumerate(groups, 1)]


def _role(block: Block) -> Role:
    if block.channel in (Channel.PROSE, Channel.CHOICE):
        return Role(block.speaker)
    if block.speaker is Speaker.HARNESS:
        return Role.HARNESS
    return Role.TOOL if block.call else Role.THINKING if block.channel is Channel.THINKING else Role.OUTPUT
