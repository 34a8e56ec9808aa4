"""What a compaction can drop that is no sentence: images, documents, skills, and jobs that are still running."""

from collections.abc import Iterable, Iterator, Sequence

from compactaudit.agents.claude_code.jobs import Job
from compactaudit.agents.claude_code.records import Record
from compactaudit.conversation.types import Channel, Recorded
from compactaudit.model import Kind, Speaker
from compactaudit.text.masking import clean
from compactaudit.text.plain import one_line

_WORDS_LENGTH = 50


def dropped_media(dropped: Iterable[Record]) -> Iterator[Recorded]:
    """The images and documents that the user sent in these records. No summary can hold one."""
    for record in dropped:
        for sort in dict.fromkeys(record.media):
            count = record.media.count(sort)
            sent = "the user sent it" if count == 1 else f"the user sent {count}"
            typed = " ".join(block.text for block in record.blocks if block.speaker is Speaker.USER)
            words = f" with “{one_line(clean(typed), _WORDS_LENGTH)}”" if typed else ""
            text = f"{sort.capitalize()}: {sent} on line {record.line}{words}"
            yield Recorded(record.line, Kind.PASTE, Speaker.USER, text)


def dropped_skills(dropped: Iterable[Record], kept: Iterable[Record]) -> Iterator[Recorded]:
    """The skills whose instructions were in the context and did not come back, or came back only in part."""
    # A plugin's skill can be called with or without the plugin's name.
    loaded = {skill.name.rpartition(":")[2]: (record.line, skill) for record in dropped for skill in record.skills}
    back = {skill.name.rpartition(":")[2]: skill for record in kept for skill in record.skills}
    for name, (line, skill) in loaded.items():
        if name not in back:
            yield Recorded(line, Kind.PASTE, Speaker.TOOL, f"Skill: {skill.name} was not loaded again")
        elif skill.is_whole and not back[name].is_whole:
            yield Recorded(line, Kind.PASTE, Speaker.TOOL, f"Skill: only the start of {skill.name} was loaded again")


def running_jobs(jobs: Sequence[Job], context: Sequence[Record]) -> Iterator[Recorded]:
    """The jobs that the model knew of: it had started them, or the previous compaction had told it of them."""
    blocks = [block for record in context for block in record.blocks] if jobs else []
    lines = {block.line for block in blocks}
    told = "\n".join(b.text for b in blocks if b.speaker is Speaker.SUMMARY or b.channel is Channel.ATTACHMENT)
    for job in jobs:
        if job.line in lines or job.id in told:
            description = one_line(clean(job.description), 200)
            sort = "Running agent" if job.is_agent else "Running command"
            # A summary calls the teammate "code-reviewer" by that name, or "Code Reviewer".
            names = (job.name, job.name.replace("-", " "))
            marks = (*names, description) if " " in description else names
            yield Recorded(job.line, Kind.OPEN, Speaker.ASSISTANT, f"{sort}: {description} ({job.name})", marks)
