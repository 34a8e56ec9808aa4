"""Reads a Markdown note, ours or a person's own: is it a decision, does it name an alternative, what does it cite?

Frontmatter is scanned line by line, since notes that other tools accept are often not valid YAML.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import yaml

from compactaudit.rescue.quotes import COMMENT_MARK, SESSION_RECEIPT, Quote, cited, find_quotes
from compactaudit.text.markdown import blanked, code_spans, frontmatter

_LARGEST_NOTE = 2 << 20
_LONGEST_LINE = 8000
_SKIPPED_FOLDERS = frozenset({".git", ".state", ".specstory", ".venv", "node_modules", "sessions"})
_LISTING = re.compile(r"(?:memory|readme|index(?:-.*)?|(?:.*[-_])?template)\.md", re.I)
_DECISION_PLACE = re.compile(r"(?:^|/)(?:(?:adrs?|decisions)/(?:memory/)?|(?:decisions?|adr)(?=[-_.\d]))[^/]*$", re.I)
_FIELD = re.compile(r"\s*(?P<key>[\w-]+):\s*(?P<value>.*)")
_LEAD = r"^[\s>*_-]*(?:{})[*_]*:[*_ ]*"
_DECISION_LINE = re.compile(
    _LEAD.format("decision|decided|rejected") + r"|^#+ (?:decision\b|adr\b)|^(?:we|I) (?:decided (?:to|on)|chose)\b",
    re.I,
)
_EVIDENCE_LINE = re.compile(_LEAD.format("receipts?|evidence|sources?"), re.I)
_ALTERNATIVES = r"(?:rejected|(?:considered |other )?(?:alternatives?|options))(?: \w+){0,2}"
_ALTERNATIVES_LEAD = re.compile(_LEAD.format(_ALTERNATIVES) + rf"|^#+ {_ALTERNATIVES}:?\s*$", re.I)
_ALTERNATIVE_IN_PROSE = re.compile(
    r"\b(?:instead of|rather than|(?:decided|chose) against|ruled out|(?:we|I|was|were) (?:also )?rejected"
    r"|(?:chose|chosen|picked|prefer(?:red)?) [^.\n]{0,80}\bover|no (?:other option|alternative)s?)\b",
    re.I,
)
_OTHER_LEAD = re.compile(r"#|[*_]*[A-Z][\w ]{0,20}[*_]*:")
_PLACEHOLDER = re.compile(r"[\W_]*(?:tbd|todo|tbc)?[\W_]*", re.I)
_NO_EVIDENCE = re.compile(r"[\W_]*(?:none\b.*|n/a|tbd|todo|tbc)?[\W_]*", re.I)
_PATH = r"[^\s`'\"<>,;()\[\]]*[^\s`'\"<>,;()\[\].:]"
_CITATION = re.compile(
    rf"""(?P<url>https?://\S+|\burl:\S+) | \b(?-x:{SESSION_RECEIPT.pattern})
      | \bcommit(?::[ ]?|[ ]`?(?=[a-f]*\d))(?P<commit>[0-9a-fA-F]{{7,64}})\b
      | \bfile:(?!//)(?P<file>`[^`]+`|{_PATH}) | \]\((?!\w+:|[\#/])(?P<link>[^\s)]+)\)
      | (?P<label>\b(?:run|query|tx|job|pr|issue|ticket):[\w\#]\S*|(?i:\b(?:pr|issue|ticket)[ ]?\#?\d+))
      | (?<![\w-])(?P<hash>(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{{7,40}})(?![\w-])
      | (?<![\w./~-])(?P<path>[\w.~-]*(?:/[\w.-]+)*\w\.[A-Za-z]\w{{0,9}}(?:(?:\#L|:)\d+)?)""",
    re.VERBOSE,
)


class Citation(NamedTuple):
    """Something that a note offers as evidence."""

    line: int
    kind: str
    """`commit`, `file`, `session`, or `other` for what cannot be checked offline."""
    target: str = ""
    firm: bool = True
    """False for a hash or path that is merely mentioned. It counts if it is real, and is no fault if not."""
    quote: Quote | None = None
    time: str | None = None


class Entry(NamedTuple):
    """One note, or one section of a decision log."""

    line: int
    is_decision: bool
    names_alternative: bool
    citations: list[Citation]


class Reading(NamedTuple):
    """What lint needs of one file."""

    entries: list[Entry]
    transcript: str | None
    """Where the note says that its session's file is."""
    headline: tuple[int, str] | None
    """The description with its line, when the whole of it is in curly quotation marks."""


def markdown_files(folder: Path) -> Iterator[Path]:
    """The notes under a folder, in order. Listings, templates and copies of conversations are left out."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(set(folders) - _SKIPPED_FOLDERS)
        yield from (path for name in sorted(names) if is_note(path := Path(parent, name)))


def is_note(path: Path) -> bool:
    """Whether a file is Markdown and neither a listing nor a template."""
    is_listing = _LISTING.fullmatch(path.name) and not path.name.startswith(("decision_", "feedback_", "project_"))
    return path.suffix.lower() == ".md" and not is_listing and path.is_file()


def read_note(path: Path) -> str:
    """A note's text."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(_LARGEST_NOTE)


def parse_note(path: Path) -> Reading:
    """Read a file. A note that is retired, or is no decision and lists no receipts, has no entries."""
    text = read_note(path)
    head = text[: frontmatter(text).end]
    rest = text[len(head) :]
    text = head + blanked(rest, code_spans(rest))
    lines = [(number, line[:_LONGEST_LINE]) for number, line in enumerate(text.split("\n"), 1)]
    n_head = len(head.rstrip().split("\n")) if head else 0
    fields, receipts = _frontmatter(lines[:n_head])
    values = {key: value for key, (_, value) in fields.items()}
    if values.get("status", "").lower().startswith(("retired", "superseded", "deprecated")):
        return Reading([], None, None)
    body = [(number, line) for number, line in lines[n_head:] if line.strip()]
    if "type" in values and values["type"] != "project":
        is_decision = values["type"].lower() in ("decision", "adr")
    else:
        is_decision = any(_DECISION_LINE.match(line) for _, line in body)
    is_decision = is_decision or bool(_DECISION_PLACE.search(path.absolute().as_posix()))
    entries = [
        Entry(
            start,
            is_decision,
            _names_alternative([line for _, line in part]) or "rejected" in fields or "alternatives" in fields,
            [*receipts, *(found for number, line in part for found in _citations(number, line))],
        )
        for start, part in (_sections(body) if path.name.lower() == "decisions.md" else [(1, body)])
    ]
    has_receipts = receipts or any(_EVIDENCE_LINE.match(line) or any(find_quotes(line)) for _, line in body)
    number, description = fields.get("description", (0, ""))
    headline = (number, description[1:-1]) if re.fullmatch("“.+”", description) else None
    return Reading(entries if is_decision or has_receipts else [], values.get("transcript"), headline)


def _frontmatter(lines: list[tuple[int, str]]) -> tuple[dict[str, tuple[int, str]], list[Citation]]:
    """Each key's line and value, however it is nested, and the receipts."""
    fields: dict[str, tuple[int, str]] = {}
    receipts: list[Citation] = []
    in_receipts = False
    for number, line in lines[1:-1]:
        if field := _FIELD.match(line):
            fields.setdefault(field["key"], (number, _scalar(field["value"])))
            in_receipts = field["key"] in ("receipts", "evidence")
        listed = field["value"].strip() if field else line.strip().removeprefix("- ")
        for each in (listed[1:-1].split(",") if listed.startswith("[") else [listed]) if in_receipts else ():
            receipts += _listed_receipt(number, _scalar(each))
    return fields, receipts


def _listed_receipt(number: int, receipt: str) -> list[Citation]:
    """One entry of the frontmatter's receipts. A file's name may have spaces there."""
    kind, _, target = (part.strip() for part in receipt.partition(":"))
    if kind == "file" and "`" not in target:
        target = f"`{target}`"
    return _citations(number, f"Receipts: {kind}:{target}" if kind in ("file", "commit") else f"Receipts: {receipt}")


def _scalar(value: str) -> str:
    value = value.strip()
    if value.startswith(("'", '"')):
        with suppress(yaml.YAMLError, ValueError):
            return str(yaml.safe_load(value))
    return value


def _sections(body: list[tuple[int, str]]) -> list[tuple[int, list[tuple[int, str]]]]:
    """A log's decisions, each under a second-level heading."""
    starts = [index for index, (_, line) in enumerate(body) if line.startswith("## ")]
    sections = [(body[start][0], body[start:end]) for start, end in zip(starts, [*starts[1:], None], strict=False)]
    return sections or [(1, body)]


def _names_alternative(lines: list[str]) -> bool:
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if lead := _ALTERNATIVES_LEAD.match(line):
            # A heading or a bare label is followed by its options, unless the next part of the note starts.
            goes_on = following.startswith("###") if line.startswith("#") else False
            listed = following if goes_on or not _OTHER_LEAD.match(following) else ""
            if not _PLACEHOLDER.fullmatch(line[lead.end() :].strip() or listed):
                return True
        elif _ALTERNATIVE_IN_PROSE.search(line):
            return True
    return False


def _citations(number: int, line: str) -> list[Citation]:
    if line.endswith(COMMENT_MARK):
        return []
    quotes = list(find_quotes(line))
    found = [Citation(number, "session", quote=quote, time=time) for quote, time, _ in quotes]
    # What a quote mentions is not the note's own claim.
    for *_, place in reversed(quotes):
        line = line[: place.start] + line[place.stop :]
    lead = _EVIDENCE_LINE.match(line)
    # A ticket or a build can look like a hash or a path, so a bare one is a claim only as a whole entry of a list.
    entries = {each.strip(" `.") for each in re.split("[,;]", line[lead.end() :])} if lead else set()
    for match in _CITATION.finditer(line):
        if match["session"]:
            found.append(Citation(number, "session", quote=cited(match)))
        elif commit := match["commit"] or match["hash"]:
            found.append(Citation(number, "commit", commit.lower(), bool(match["commit"]) or commit in entries))
        elif path := match["file"] or match["path"] or unquote(match["link"] or ""):
            firm = not match["path"] or ("/" in path and path in entries)
            found.append(Citation(number, "file", path.strip("`"), firm))
        else:
            found.append(Citation(number, "other"))
    if lead and not any(each.firm for each in found) and not _NO_EVIDENCE.fullmatch(line[lead.end() :]):
        found.append(Citation(number, "other"))
    return found
