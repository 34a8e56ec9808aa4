"""What the agents count as notes in a project, beside the instruction files at its top."""

from compactaudit.agents.claude_code.notes import MEMORY_PATH, NESTED_FILES, NOTE_FOLDERS, imported_files

__all__ = ["MEMORY_PATH", "NESTED_FILES", "NOTE_FOLDERS", "imported_files"]
