"""Every block of a file in line order, for checking what a cited line says."""

from collections.abc import Iterator
from pathlib import Path

from compactaudit.agents.claude_code.records import RecordReader
from compactaudit.agents.claude_code.tools import Tools
from compactaudit.agents.lines import Lines
from compactaudit.agents.values import as_text
from compactaudit.conversation.types import Block


def blocks_by_line(path: Path) -> Iterator[tuple[int, list[Block]]]:
    """Each record's line and blocks, whether or not it was in the context at a compaction."""
    tools = Tools()
    reader = RecordReader(tools)
    for line, raw in Lines(path):
        tools.activity.visit(line, as_text(raw.get("cwd")))
        yield line, reader.read(line, raw).blocks
