"""Picks the compactions that the options ask for, and readies each for the audit."""

import os
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from compactaudit.agents.interface import Transcript
from compactaudit.conversation.types import BeforeAfter, Block
from compactaudit.errors import CompactAuditError, SourceError, TranscriptError
from compactaudit.model import Options, Speaker
from compactaudit.sources.git.discover import named_checkout
from compactaudit.sources.query import Moment

_LARGEST_SUMMARY = 16 << 20


def check_inputs(options: Options) -> None:
    """Refuse a folder that is not there before any long work starts."""
    for folder in options.repos:
        named_checkout(folder)
    for folder in options.notes:
        if not os.path.exists(folder):
            raise SourceError(f"--notes {folder} does not exist. Pass a folder of notes.")


def selected_sides(transcript: Transcript, options: Options) -> Iterator[BeforeAfter]:
    """The compactions that `--compaction` names, with `--summary` in place of the stored one."""
    if options.summary and options.compaction == "all":
        raise CompactAuditError("--summary stands in for one summary. Pass --compaction a number or 'last'.")
    summary = transcript.bare_summary(_read_summary(options.summary)) if options.summary else None
    if options.compaction == "next":
        yield _with_summary(_live(transcript), summary or "")
        return
    found = False
    for sides in transcript.sides(options.compaction):
        found = True
        yield sides if summary is None else _with_summary(sides, summary)
    session = transcript.session
    if found:
        return
    if session.compactions:
        raise TranscriptError(
            f"There is no compaction {options.compaction}: {session.path} has {len(session.compactions)}. "
            "Pass a lower --compaction, or 'last'."
        )
    if summary is None:
        raise TranscriptError(_no_compaction(transcript))
    yield _with_summary(transcript.live(), summary)


def _no_compaction(transcript: Transcript) -> str:
    path, size = transcript.session.path, transcript.live().size
    if size and size.cleared_results:
        return (
            f"{path} has no compaction, but {size.cleared_results} tool result(s) were cleared from the context. "
            "The transcript still has them, and nothing that you or the assistant said was dropped."
        )
    return (
        f"{path} has no compaction. Run `compactaudit list` to find a session with one, "
        "or pass `--compaction next` to see what only this conversation holds."
    )


def _live(transcript: Transcript) -> BeforeAfter:
    # There is no compaction 0, so this reads to the end and rebuilds none.
    list(transcript.sides(0))
    sides = transcript.live()
    return sides._replace(compaction=sides.compaction._replace(is_live=True))


def _read_summary(file: Path) -> str:
    try:
        with file.open(encoding="utf-8-sig") as opened:
            text = opened.read(_LARGEST_SUMMARY + 1)
    except OSError as error:
        raise CompactAuditError(f"Cannot read --summary {file}: {error.strerror}. Pass a text file.") from error
    except UnicodeDecodeError as error:
        raise CompactAuditError(f"--summary {file} is not UTF-8 text. Save it as UTF-8.") from error
    if len(text) > _LARGEST_SUMMARY:
        raise CompactAuditError(f"--summary {file} is over 16 MiB. Pass the summary alone.")
    if "\0" in text:
        raise CompactAuditError(f"--summary {file} is not UTF-8 text. Save it as UTF-8.")
    return text


def _with_summary(sides: BeforeAfter, summary: str) -> BeforeAfter:
    size = sides.size
    if size:
        after = size.after_characters - size.summary_characters + len(summary)
        size = size._replace(summary_characters=len(summary), after_characters=after)
    # An empty file is a summary that kept nothing, which is not the same as an unknown one.
    return sides._replace(summary=summary or " ", summary_line=0, size=size, summary_hidden=False)


def masked(sides: BeforeAfter) -> BeforeAfter:
    """The stretch with the secrets in its earlier prose masked, so that no item can be one or quote one."""
    return sides._replace(before=tuple(map(Block.masked, sides.before)))


def moment_of(sides: BeforeAfter) -> Moment:
    """When a compaction happened."""
    compaction, following = sides.compaction, sides.following
    answered = next((block.line for block in following if block.speaker is Speaker.ASSISTANT), None)
    reloaded_by = answered or max([compaction.line, *(block.line for block in (*sides.attachments, *following))])
    # The live conversation has not been compacted yet, so whatever has been written down by now holds it.
    time = datetime.now(UTC) if compaction.is_live else compaction.time
    return Moment(time, compaction.line, reloaded_by)
