"""Every block of a file in line order, for checking what a cited line says."""

from collections.abc import Iterator
from pathlib import Path

from compactaudit.agents.claude_code.records import RecordReader
from compactaudit.agents.claude_code.tools import Tools
from compactaudit.agents.lines import Lines
from compactaudit.conversation.types import Block


def blocks_by_line(path: Path) -> Iterator[tuple[int, list[Block]]]:
    """Each record's line and blocks, whether or not it was in the context at a compaction."""
    reader = RecordReader(Tools())
    for line, raw in Lines(path):
        yield line, reader.read(line, raw).blocks
