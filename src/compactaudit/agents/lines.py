"""From a file's bytes to numbered JSON objects, with one salvage path for damaged lines."""

import json
import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from functools import cached_property, partial
from io import BufferedReader, FileIO
from pathlib import Path
from typing import NamedTuple

import orjson

from compactaudit.agents.values import Json
from compactaudit.errors import TranscriptError
from compactaudit.model import Progress, no_progress

MAX_LINE_BYTES = 128 << 20
"""The longest line, and the largest file saved as one JSON document."""

_HEAD_BYTES = 4096
_MAX_SALVAGE_TRIES = 2000
_OBJECT_START = re.compile(r'\{\s*"')
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_DOCUMENT_START = re.compile(rb'\s*(?:\[\s*\{\s*"|\{[ \t\r]*\n)')
_NOT_FILLER = re.compile(r"[^ \t\r\n,\[\]]")
_BARE_RECORD_TYPES = ("summary", "queue-operation", "file-history-snapshot", "relocated", "custom-title", "ai-title")
_DECODER = json.JSONDecoder(strict=False)


class Start(NamedTuple):
    """The start of a line in a file."""

    offset: int
    line: int


class Lines:
    """The objects in a transcript file, and the lines that were not whole."""

    def __init__(
        self, path: Path, progress: Progress = no_progress, *, prose_only: bool = False, start: Start | None = None
    ) -> None:
        self.path = path
        self.prose_only = prose_only
        """Only this file's spoken blocks are wanted, so a reader may leave out the rest."""
        self.damaged: list[int] = []
        """The lines of which something was skipped."""
        self._progress = progress
        self._start = start
        self._pipe: BufferedReader | None = None

    @cached_property
    def head(self) -> bytes:
        """The first few thousand bytes, which a pipe keeps for reading. Empty when the file cannot be read."""
        try:
            file = self._open()
            head = file.peek(64)[:_HEAD_BYTES]
        except OSError:
            return b""
        if file.seekable():
            file.close()
        else:
            self._pipe = file
        return head.removeprefix(BOM_UTF8)

    def _open(self) -> BufferedReader:
        return self._pipe or BufferedReader(FileIO(self.path), 1 << 16)

    def __iter__(self) -> Iterator[tuple[int, Json]]:
        try:
            yield from self._read()
        except OSError as error:
            raise TranscriptError(f"Cannot read {self.path}: {error.strerror}. Check the path.") from error

    def _read(self) -> Iterator[tuple[int, Json]]:
        size = self.path.stat().st_size
        with self._open() as file:
            self._pipe = None
            head = file.peek(64)[:_HEAD_BYTES]
            if head.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
                raise TranscriptError(f"{self.path} is saved as UTF-16. Save it as UTF-8.")
            if head.startswith(BOM_UTF8):
                file.read(len(BOM_UTF8))
            if is_document(head):
                self._refuse_if_long(size, "is one JSON document of")
                number = 0
                for line_number, record in self._salvage(file.read(MAX_LINE_BYTES), 1):
                    # Lines give the order of events, so records that share one are counted instead.
                    number = max(line_number, number + 1)
                    yield number, record
                return
            first_line = 1
            if self._start:
                file.seek(self._start.offset)
                first_line = self._start.line
            for number, line in enumerate(iter(partial(file.readline, MAX_LINE_BYTES + 1), b""), first_line):
                if not number % 2048 and size:  # A pipe has no size and no position.
                    self._progress("Reading the transcript", file.tell(), size)
                if len(line) > MAX_LINE_BYTES:
                    self._refuse_if_long(len(line), f"has a line ({number}) of")
                try:
                    value = orjson.loads(line)
                except orjson.JSONDecodeError:
                    value = None
                if type(value) is dict:
                    yield number, value
                else:
                    yield from self._salvage(line, number)

    def _refuse_if_long(self, size: int, what: str) -> None:
        if size > MAX_LINE_BYTES:
            raise TranscriptError(
                f"{self.path} {what} more than {MAX_LINE_BYTES >> 20} MiB, which is the limit. "
                "Pass a copy with one record a line and none that long."
            )

    def _salvage(self, data: bytes, first_line: int) -> Iterator[tuple[int, Json]]:
        for offset, value in salvage(data):
            if value is not None:
                yield first_line + offset, value
            elif self.damaged[-1:] != [first_line + offset]:
                self.damaged.append(first_line + offset)


def is_document(head: bytes) -> bool:
    """Whether a file that starts so is a JSON array or indented JSON, and not one record a line."""
    return bool(_DOCUMENT_START.match(head.removeprefix(BOM_UTF8)))


def salvage(data: bytes) -> Iterator[tuple[int, Json | None]]:
    """Each whole record in damaged or joined text, and `None` for each gap, with the number of newlines before it."""
    text = data.replace(b"\0", b"").replace(b"}\r{", b"}\n{").decode("utf-8-sig", errors="replace")
    position = done = newlines = failures = 0
    damage = None
    while failures < _MAX_SALVAGE_TRIES and (start := _OBJECT_START.search(text, position)):
        try:
            value, position = _DECODER.raw_decode(text, start.start())
            if _SURROGATE_ESCAPE.search(text, start.start(), position):
                value = json.loads(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
        except (ValueError, RecursionError):
            # Each failure may have read to the end, so a long text gets fewer tries.
            position, failures = start.end(), failures + 1 + (len(text) >> 19)
            continue
        if damage := damage or _NOT_FILLER.search(text, done, start.start()):
            # A cut record exposes its insides, which are objects too.
            lead = text[max(0, start.start() - 40) : start.start()]
            if not _is_record(value) or lead.rstrip().endswith('"message":'):
                continue
            yield newlines + text.count("\n", done, damage.start()), None
        newlines += text.count("\n", done, start.start())
        yield newlines, value
        newlines += text.count("\n", start.start(), position)
        done, damage = position, None
    if damage := _NOT_FILLER.search(text, done):
        yield newlines + text.count("\n", done, damage.start()), None


def _is_record(value: Json) -> bool:
    return "type" in value and ("parentUuid" in value or "sessionId" in value or value["type"] in _BARE_RECORD_TYPES)
