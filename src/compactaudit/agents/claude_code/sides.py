"""Rebuilds what the model had on each side of a compaction."""

from collections.abc import Iterator, Sequence

from compactaudit.agents.claude_code.losses import dropped_media, dropped_skills, running_jobs
from compactaudit.agents.claude_code.notes import LaunchFiles
from compactaudit.agents.claude_code.records import Record
from compactaudit.agents.claude_code.replies import request_sizes
from compactaudit.agents.claude_code.segments import Segment, blocks_of
from compactaudit.agents.claude_code.speakers import COMPACT
from compactaudit.agents.common.files import bridged_warnings
from compactaudit.conversation.types import BeforeAfter, Block, Channel, Recorded, characters_in
from compactaudit.model import Compaction, Size, Speaker
from compactaudit.text.masking import clean
from compactaudit.text.plain import one_line

_REQUEST_LENGTH = 1000


def build_sides(compaction: Compaction, earlier: Segment, later: Segment) -> BeforeAfter:
    """The two sides of the compaction that lies between two complete segments."""
    context = earlier.context()
    everything = blocks_of(context)
    before = tuple(map(_muted_if_ours, _without_cleared(everything, earlier.cleared)))
    preserved = _without_cleared(blocks_of(later.preserved), earlier.cleared) + blocks_of(later.copies)
    attachments = tuple(b for b in blocks_of(later.opening_attachments()) if b.channel is Channel.ATTACHMENT)
    # A brief that missed the first request comes with a later prompt.
    late_briefs = tuple(b for b in blocks_of(later.records[len(later.opening()) :]) if b.is_brief)
    summary = later.summary.blocks[0].text if later.summary and later.summary.blocks else ""
    resumed = later.copies[-1].line if later.copies else 0
    following = [record for record in later.chain.records if record.line > resumed]
    size = Size(
        messages=len({record.message_id or record for record in context if record.is_message}),
        characters=characters_in(before),
        summary_characters=len(summary),
        after_characters=len(summary) + characters_in(preserved) + characters_in(attachments),
        cleared_results=len(everything) - len(before),
    )
    known = any(record.is_message for record in context)
    return BeforeAfter(
        compaction=compaction._replace(
            tokens_before=compaction.tokens_before or _last_request(context),
            tokens_after=_first_request(following),
            request=_request(earlier, later),
        ),
        before=before,
        summary=summary,
        summary_line=later.summary.line if later.summary else 0,
        preserved=preserved,
        attachments=attachments + late_briefs,
        following=blocks_of(following),
        size=size if known else None,
        tasks=earlier.end.tasks,
        warnings=tuple(_warnings(known, earlier.chain.n_bridged, size.cleared_results)),
        earlier=earlier.said_before,
        recorded=tuple(_recorded(context, before, earlier, later)),
        reloaded=_reloaded(context, later),
        is_reloaded=LaunchFiles(earlier.end.launched),
    )


def _without_cleared(blocks: tuple[Block, ...], cleared: set[str]) -> tuple[Block, ...]:
    if not cleared:
        return blocks
    return tuple(b for b in blocks if not (b.channel is Channel.RESULT and b.call and b.call.id in cleared))


def _muted_if_ours(block: Block) -> Block:
    """What our hook gave the agent quotes the conversation, and is not a new part of it."""
    return block._replace(speaker=Speaker.HARNESS, channel=Channel.HARNESS) if block.is_brief else block


def _first_request(records: Sequence[Record]) -> int | None:
    return next((sizes[0] for record in records if (sizes := request_sizes(record.usage))), None)


def _last_request(records: Sequence[Record]) -> int | None:
    return next((sizes[-1] for record in reversed(records) if (sizes := request_sizes(record.usage))), None)


def _request(earlier: Segment, later: Segment) -> str | None:
    """What the user asked the compaction to keep. The command is recorded just after it, or else just before."""
    if not later.opener or later.opener.metadata.get("trigger") == "auto":
        return None
    last_message = [record for record in earlier.records if record.is_message][-1:]
    typed = (block.text for block in blocks_of([*later.opening(), *last_message]) if block.command == COMPACT)
    return one_line(clean(later.opener.request or next(typed, "")), _REQUEST_LENGTH) or None


def _warnings(known: bool, n_bridged: int, n_cleared: int) -> Iterator[str]:
    if not known:
        yield "This file starts at the compaction, so what came before is unknown. Audit the earlier file."
    yield from bridged_warnings(n_bridged)
    if n_cleared:
        yield f"{n_cleared} tool result(s) had already been cleared from the context. The transcript still has them."


def _recorded(context: list[Record], before: Sequence[Block], earlier: Segment, later: Segment) -> Iterator[Recorded]:
    end = earlier.end
    preserved = set(later.preserved)
    dropped = [record for record in context if record not in preserved]
    copied = {_texts(record) for record in later.copies if record.media}
    yield from dropped_media(each for each in dropped if each.media and _texts(each) not in copied)
    # A compaction attaches the skills and the running agents again. Where that is not recorded, no loss is known.
    is_recorded = end.records_attachments or later.end.records_attachments
    jobs = [job for job in end.jobs if is_recorded or not job.is_attached_again]
    yield from running_jobs(jobs, context)
    if is_recorded and later.summary:
        yield from dropped_skills(dropped, [*later.opening_attachments(), *later.preserved])
    if worktree := end.worktrees.current(before, end.launched, end.cwd):
        yield worktree


def _texts(record: Record) -> tuple[str, ...]:
    return tuple(block.text for block in record.blocks)


def _reloaded(context: Sequence[Record], later: Segment) -> tuple[str, ...] | None:
    """The instruction files in the context after the compaction, if the transcript records them."""
    after = [*later.preserved, *later.opening_attachments()]
    # They are attached with the next request, so none can be missed before there is a reply.
    has_reply = any(record.type == "assistant" for record in later.records)
    if any(record.attachment_type == "instructions" for record in [*after, *(context if has_reply else ())]):
        return tuple(text for record in after for text in record.instructions)
    return None
