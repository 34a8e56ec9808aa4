"""Rewrites a finished Claude Code session: in another agent's format, or as it stood before its last compaction."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import orjson

from compactaudit.agents.sessions import blocks_by_line, describe
from compactaudit.conversation.types import Block, Channel, Role
from compactaudit.model import Speaker
from tests.agents.writers import Codex, OpenCode, Pi, connect

WRITERS = {"pi": Pi, "codex": Codex, "opencode": OpenCode}


def convert(path: Path, source: Path, agent: str) -> None:
    """The same prose, tool calls and summaries, in a file of about the same size."""
    writer = WRITERS[agent](describe(source).project)
    for block in _blocks(source):
        _add(writer, block)
    # Real sessions of these agents are about 1% prose too. The padding stands for their reasoning and metadata.
    n_missing = source.stat().st_size - len(orjson.dumps(writer.records))
    padding = "x" * (n_missing // len(writer.records))
    for record in writer.records[1:]:
        record.get("info", record)["padding"] = padding
    if isinstance(writer, OpenCode):
        with closing(connect(path)) as connection:
            writer.insert(connection)
    else:
        writer.save(path)


def _blocks(session: Path) -> Iterator[Block]:
    for _, blocks in blocks_by_line(session):
        yield from blocks


def _add(writer: Pi | Codex | OpenCode, block: Block) -> None:
    call = block.call
    if block.speaker is Speaker.SUMMARY:
        writer.compact(block.text)
    elif block.is_spoken:
        say = writer.user if block.speaker is Speaker.USER else writer.assistant
        say(block.text)
    elif block.channel is not Channel.RESULT or not call:
        return
    elif call.role is not Role.WRITE:
        writer.shell(call.command or f"cat {call.path or '-'}", block.text, code=int(block.failed))
    elif "content" in call.arguments:
        writer.write(call.path, call.arguments["content"])
    else:
        writer.edit(call.path, call.arguments.get("old_string", ""), call.arguments.get("new_string", ""))


def undo_last_compaction(folder: Path, source: Path) -> None:
    """Write `session.jsonl` as the hooks of its last compaction see it, and `summary.txt` as they are given it."""
    folder.mkdir()
    data = source.read_bytes()
    boundary = data.rfind(b"\n", 0, data.rfind(b'"subtype":"compact_boundary"')) + 1
    (folder / "session.jsonl").write_bytes(data[:boundary])
    summaries = [block.text for block in _blocks(source) if block.speaker is Speaker.SUMMARY]
    (folder / "summary.txt").write_text(summaries[-1], encoding="utf-8")
