"""Looks names and statements up in the notes, as of a moment."""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from itertools import islice

from compactaudit.model import Evidence
from compactaudit.names.matching import Name, Reach
from compactaudit.sources.disk import Disk
from compactaudit.sources.git.history import as_datetime
from compactaudit.sources.notes.dating import Age, age_of
from compactaudit.sources.notes.shelf import Note, is_evidence
from compactaudit.sources.query import Finding, Query, Wanted
from compactaudit.sources.scan import Scan
from compactaudit.text.haystack import Haystack
from compactaudit.text.masking import clean

_FEW_NOTES = 12
_MOST_FOR_A_STATEMENT = 12


class NoteSearch:
    """One session's questions to its notes."""

    def __init__(self, notes: Sequence[Note], wanted: Sequence[Wanted], disk: Disk) -> None:
        self._notes, self._disk = notes, disk
        self._scan = Scan[int](wanted if notes else ())
        self._text = lru_cache(maxsize=256)(self._read)
        for number, note in enumerate(notes):
            self._scan.add(number, note.path.encode(errors="replace") + b"\n" + note.data)
        self._likeliest = lru_cache(maxsize=1)(self._likeliest_at)

    def _likeliest_at(self, moment: datetime | None) -> list[int]:
        """A rule may be noted in quite other words, so these notes are read whatever the scan says."""
        standing = [n for n, note in enumerate(self._notes) if _age(note, moment)[0] in (Age.THERE, Age.UNKNOWN)]
        if len(standing) <= _FEW_NOTES:
            return standing
        return [n for n in standing if self._notes[n].path.endswith(("CLAUDE.md", "AGENTS.md"))][:_FEW_NOTES]

    def find(self, query: Query) -> Finding:
        """What the notes held."""
        finding, wanted = Finding(), query.wanted
        numbers = self._scan.candidates(wanted) if self._notes else []
        if not isinstance(wanted, Name):
            # Later notes must not crowd out the ones that decide the fate.
            there = (each for each in numbers if _age(self._notes[each], query.moment.time)[0] is Age.THERE)
            likeliest = [*islice(there, _MOST_FOR_A_STATEMENT), *numbers[:_MOST_FOR_A_STATEMENT]]
            numbers = list(dict.fromkeys(likeliest + self._likeliest(query.moment.time)))
        for number in numbers:
            note = self._notes[number]
            age, time = _age(note, query.moment.time)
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
            if age is Age.LATER or self._disk.shows_written_after(wanted, note.path, query.moment.line):
                finding.later = finding.later or evidence
            else:
                finding.doubt = f"It is in {path}, which has changed since and cannot be dated."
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
    """`None` is for a version that had been replaced by then."""
    if moment is None:
        return Age.UNKNOWN, note.modified
    if not (note.version and note.versions):
        return age_of(note.data, note.modified or moment, moment)
    committed, seconds = as_datetime(note.version.time), moment.timestamp()
    if note.versions.stood(note.version, seconds):
        return Age.THERE, committed
    if note.modified and note.modified <= moment:
        return Age.THERE, note.modified
    if committed <= moment:
        return None, None
    return Age.UNKNOWN if note.version.authored <= seconds else Age.LATER, committed
