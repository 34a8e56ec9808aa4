"""Looks names and statements up in the notes, as of a moment."""

from collections.abc import Container, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import groupby, islice

from compactaudit.agents.sessions import INSTRUCTION_FILES
from compactaudit.model import Evidence
from compactaudit.names.matching import Name, Reach
from compactaudit.sources.git.history import as_datetime
from compactaudit.sources.interface import NOT_HELD, Finding
from compactaudit.sources.notes.dating import Age, age_of
from compactaudit.sources.notes.gathering import Note, is_evidence
from compactaudit.sources.prose import MOST_TEXTS, Prose
from compactaudit.sources.query import Query, Wanted
from compactaudit.sources.scan import Scan
from compactaudit.sources.seen import SeenFiles
from compactaudit.text.haystack import Haystack
from compactaudit.text.masking import clean

_MOST_FOR_A_STATEMENT = 12


class NoteSource:
    """The notes of one session. `note_files` are those that its transcript shows."""

    def __init__(self, notes: Sequence[Note], files: SeenFiles, note_files: Container[str]) -> None:
        self._notes, self._files, self._note_files = notes, files, note_files
        self._text = lru_cache(maxsize=MOST_TEXTS * 2)(self._read)
        self._age = lru_cache(maxsize=None)(self._age_at)
        self._prose = Prose[int](self._text)

    def look(self, queries: Sequence[Query]) -> dict[Query, Finding]:
        """What the notes held at each moment."""
        scan = Scan[int](query.wanted for query in queries)
        for number, note in enumerate(self._notes):
            scan.add(number, note.path.encode(errors="replace") + b"\n" + note.data)
        findings = {}
        for moment, group in groupby(queries, key=lambda query: query.moment):
            asked = list(group)
            self._age.cache_clear()
            if not all(isinstance(query.wanted, Name) for query in asked):
                self._prose.set_to(self._standing(moment.time))
            for query in asked:
                finding = self._find(query, self._candidates(query, scan.candidates(query.wanted)))
                finding = finding if finding.held else finding.filled_from(self._shown(query))
                findings[query] = self._prose.doubted(finding, query.wanted, lambda n: self._notes[n].path)
        return findings

    def _standing(self, time: datetime | None) -> list[int]:
        """The notes that stood at a time, or may have. Of very many, the instruction files and those in use."""
        standing = [n for n in range(len(self._notes)) if self._age(n, time)[0] in (Age.THERE, Age.UNKNOWN)]
        if len(standing) <= MOST_TEXTS:
            return standing
        paths = ((number, self._notes[number].path) for number in standing)
        return [number for number, path in paths if path.endswith(INSTRUCTION_FILES) or path in self._note_files]

    def _candidates(self, query: Query, scanned: list[int]) -> list[int]:
        if isinstance(query.wanted, Name):
            return scanned
        # Later notes must not crowd out the ones that decide the fate.
        there = (number for number in scanned if self._age(number, query.moment.time)[0] is Age.THERE)
        likeliest = [*islice(there, _MOST_FOR_A_STATEMENT), *scanned[:_MOST_FOR_A_STATEMENT]]
        return list(dict.fromkeys(likeliest + self._prose.candidates(query.wanted)))

    def _age_at(self, number: int, time: datetime | None) -> tuple[Age | None, datetime | None]:
        return _age(self._notes[number], time)

    def _shown(self, query: Query) -> Finding:
        """What the transcript shows the notes to have held."""
        shown = self._files.find(query.wanted, query.moment.reloaded_by, Reach.NOTES, self._note_files.__contains__)
        return shown._replace(held=shown.held and shown.held._replace(source="notes"))

    def _find(self, query: Query, numbers: list[int]) -> Finding:
        finding, wanted = NOT_HELD, query.wanted
        for number in numbers:
            note = self._notes[number]
            age, time = self._age(number, query.moment.time)
            is_news = (
                age is Age.THERE
                or (age is Age.LATER and not finding.later)
                or (age is Age.UNKNOWN and not finding.doubt)
            )
            if not is_news or not (excerpt := self._excerpt(wanted, number)):
                continue
            version = note.version if note.version and as_datetime(note.version.time) == time else None
            path = clean(version.path or "" if version else note.path)
            evidence = Evidence("notes", excerpt, path, version.commit if version else None, time=time)
            if age is Age.THERE:
                return Finding(held=evidence)
            if age is Age.LATER or self._files.shows_written_after(wanted, note.path, query.moment.line):
                finding = finding._replace(later=finding.later or evidence)
            else:
                finding = finding._replace(doubt=f"It is in {path}, which has changed since and cannot be dated.")
        return finding

    def _read(self, number: int) -> Haystack | None:
        note = self._notes[number]
        return Haystack.of_bytes(note.data) if is_evidence(note) else None

    def _excerpt(self, wanted: Wanted, number: int) -> str | None:
        if (text := self._text(number)) is None:
            return None
        is_file_name = isinstance(wanted, Name) and bool(wanted.full) and "." in wanted.core
        for haystack in [text, Haystack(self._notes[number].path)] if is_file_name else [text]:
            if match := wanted.find(haystack, Reach.NOTES):
                return haystack.excerpt(match)
        return None


def _age(note: Note, moment: datetime | None) -> tuple[Age | None, datetime | None]:
    """`None` is for a version that had been replaced by then, or that was gathered only for a later moment."""
    if moment is None:
        return Age.UNKNOWN, note.modified
    if not (note.version and note.versions):
        return age_of(note.data, note.modified or moment, moment)
    committed, seconds = as_datetime(note.version.time), moment.timestamp()
    if note.versions.stood(note.version, seconds):
        return Age.THERE, committed
    if note.modified and note.modified <= moment:
        return Age.THERE, note.modified
    if committed <= moment or not note.modified:
        return None, None
    return Age.UNKNOWN if note.version.authored <= seconds else Age.LATER, committed
