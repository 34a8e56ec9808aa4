"""The packet that a reviewing model reads: the task, the numbered prose and the summary, all masked."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from compactaudit.conversation.types import BeforeAfter, Block
from compactaudit.model import Speaker
from compactaudit.text.masking import clean
from compactaudit.text.pastes import split_pastes
from compactaudit.text.plain import one_line

_PASTE_OPENING = 600
_QUESTION_LENGTH = 300
_HIDDEN = '(It is encrypted. Give the survival "dropped" unless a preserved message holds the point.)'


def write_packet(sides: BeforeAfter) -> str:
    """The packet for one compaction."""
    parts = [
        Path(__file__).with_name("task.txt").read_text(encoding="utf-8").strip(),
        "===== THE CONVERSATION =====",
        *_messages(sides.before),
        "===== THE SUMMARY =====",
        _HIDDEN if sides.summary_hidden else clean(sides.summary),
    ]
    if preserved := [str(block.line) for block in spoken(sides.preserved)]:
        parts += ["===== PRESERVED WORD FOR WORD =====", f"The messages on lines {', '.join(preserved)}."]
    return "\n\n".join(parts) + "\n"


def why_unreviewable(sides: BeforeAfter) -> str | None:
    """Why a model could not say what this compaction lost, if it could not."""
    opening = f"Compaction {sides.compaction.number} cannot be reviewed"
    if not spoken(sides.before):
        return f"{opening}: the transcript holds no message from before it."
    if not sides.after_known:
        return f"{opening}: the transcript does not record its summary. Pass --summary."
    return None


def spoken(blocks: Iterable[Block]) -> list[Block]:
    """The messages that a packet has: the user's and the assistant's own words."""
    return [block for block in blocks if block.is_spoken and block.speaker in (Speaker.USER, Speaker.ASSISTANT)]


def _messages(blocks: Iterable[Block]) -> Iterator[str]:
    for block in spoken(blocks):
        text = clean(block.text)
        if block.speaker is Speaker.USER:
            text = "".join(
                f"{part[:_PASTE_OPENING]}\n[the rest of a long paste]\n" if is_paste else part
                for part, is_paste in split_pastes(text)
            )
        asked = f", answering “{one_line(clean(block.question), _QUESTION_LENGTH)}”" if block.question else ""
        yield f"[line {block.line}, {block.speaker}{asked}]\n{text}"
