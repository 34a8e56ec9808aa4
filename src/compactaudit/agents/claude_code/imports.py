"""Follows the `@path` imports of instruction files, as Claude Code does."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from compactaudit.text.markdown import frontmatter, without_code, without_withdrawn

_DEEPEST = 4
_LARGEST_FILE = 4 << 20
_IMPORT = re.compile(r"(?<![^\s*_\[>])@((?:\\ |[^\s\\*\]\0]){1,1000})")
_INDENTED = re.compile(r"(?: {4}|\t)")
_LIST_ENTRY = re.compile(r" {0,3}(?:[-*+]|\d{1,9}[.)]) ")


def read_text(path: Path) -> str:
    """An instruction file's text. One that cannot be read has none."""
    try:
        if not os.path.isfile(path):
            return ""
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return file.read(_LARGEST_FILE)
    except OSError:
        return ""


def imported_by(files: Iterable[Path]) -> list[Path]:
    """The files, of any type, that these take in, directly or through others."""
    found: dict[Path, None] = {}
    level = list(files)
    for _ in range(_DEEPEST):
        level = [path for path in dict.fromkeys(path for file in level for path in _imports(file)) if path not in found]
        found.update(dict.fromkeys(level))
    return list(found)


def _imports(file: Path) -> Iterator[Path]:
    text = read_text(file)
    if "@" not in text:
        return
    body = _without_indented_code(text[frontmatter(text).end :])
    for written in _IMPORT.findall(without_code(without_withdrawn(body))):
        name = os.path.expanduser(written.replace("\\ ", " ").partition("#")[0])
        # A sentence can end with an import.
        spellings = (os.path.normpath(file.parent / each) for each in (name, name.rstrip(".,;:!?)_")))
        if path := next(filter(os.path.isfile, spellings), None):
            yield Path(path)


def _without_indented_code(text: str) -> str:
    """A text without the indented blocks that are not part of a list or a paragraph."""
    kept = []
    in_list = in_paragraph = False
    for line in text.split("\n"):
        is_indented = bool(_INDENTED.match(line))
        if is_indented and not in_list and not in_paragraph:
            continue
        kept.append(line)
        in_paragraph = bool(line.strip()) and not line.startswith("#")
        if line.strip() and not line[0].isspace():
            in_list = False
        in_list = in_list or bool(_LIST_ENTRY.match(line))
    return "\n".join(kept)
