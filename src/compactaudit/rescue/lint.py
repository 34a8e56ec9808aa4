"""Checks decision notes: each names an alternative and cites evidence, and the evidence is real."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from compactaudit.errors import CompactAuditError
from compactaudit.rescue.cited_lines import read_cited
from compactaudit.rescue.evidence import CANNOT_CHECK, Fault, Project
from compactaudit.rescue.quotes import Quote
from compactaudit.rescue.reading import Citation, Entry, Reading, is_note, markdown_files, parse_note
from compactaudit.text.masking import clean

_NO_ALTERNATIVE = Fault(
    "no-alternative", "No alternative is named. Add `Rejected: <option>` or `Rejected: none recorded`."
)
_NO_EVIDENCE = Fault("no-evidence", "No evidence is cited. Add `Receipts:` with a commit:, file:, session: or url:.")


class Finding(NamedTuple):
    """Something wrong in a note, or something in it that could not be checked."""

    path: Path
    line: int
    code: str
    message: str

    @property
    def fails(self) -> bool:
        """Whether it is a fault of the note."""
        return self.code != CANNOT_CHECK

    def __str__(self) -> str:
        return " ".join(clean(f"{self.path}:{self.line}: {self.code} {self.message}").splitlines())


class Linted(NamedTuple):
    """The result of a lint."""

    n_notes: int
    """How many files held a decision or receipts, and so were checked."""
    findings: list[Finding]


def lint(paths: Sequence[Path], repos: Sequence[Path] = ()) -> Linted:
    """Check the notes in these folders and files. Commits and files are looked for in `repos`, or else nearby."""
    notes: dict[Path, tuple[Reading, Project]] = {}
    projects: dict[Path, Project] = {}
    for given in paths:
        if not given.exists():
            raise CompactAuditError(f"No such folder or file: {given}. Pass the folder that holds your notes.")
        folder = given if given.is_dir() else given.parent
        project = projects[folder] = projects.get(folder) or Project(folder, repos)
        for path in markdown_files(given) if given.is_dir() else filter(is_note, [given]):
            if (reading := parse_note(path)).entries:
                notes[path] = reading, project
    transcripts = _Transcripts([reading for reading, _ in notes.values()])
    findings = []
    for path, (reading, project) in notes.items():
        faults = [each for entry in reading.entries for each in _check(path, entry, reading, project, transcripts)]
        # A receipt is often given twice, in the frontmatter and in the text.
        first_lines: dict[Fault | tuple[int, Fault], tuple[int, Fault]] = {}
        for line, fault in sorted([*faults, *_check_headline(reading, transcripts)]):
            first_lines.setdefault((line, fault) if fault.code.startswith(("no-", "wrong-")) else fault, (line, fault))
        findings += [Finding(path, line, *fault) for line, fault in first_lines.values()]
    return Linted(len(notes), findings)


def _quoting(reading: Reading) -> list[Quote]:
    return [citation.quote for entry in reading.entries for citation in entry.citations if citation.quote]


class _Transcripts:
    """Every transcript that the notes cite, each found and read once."""

    def __init__(self, readings: Sequence[Reading]) -> None:
        wanted: defaultdict[tuple[str, str | None], set[int | None]] = defaultdict(set)
        for reading in readings:
            for quote in _quoting(reading):
                lines = wanted[quote.session, reading.transcript]
                if quote.line is not None or quote.text:
                    lines.add(quote.line)
        self._lines = {(session, hint): read_cited(session, hint, lines) for (session, hint), lines in wanted.items()}

    def check(self, quote: Quote, time: str | None, reading: Reading) -> Fault | None:
        if lines := self._lines[quote.session, reading.transcript]:
            return lines.check(quote, time)
        return Fault(CANNOT_CHECK, f"Session {quote.session} has expired or is elsewhere, so lint cannot check it.")


def _check(
    path: Path, entry: Entry, reading: Reading, project: Project, transcripts: _Transcripts
) -> Iterator[tuple[int, Fault]]:
    def verify(citation: Citation) -> Fault | None:
        if citation.quote:
            return transcripts.check(citation.quote, citation.time, reading)
        if citation.kind == "commit":
            return project.check_commit(citation.target)
        return project.check_file(citation.target, path) if citation.kind == "file" else None

    firm = [citation for citation in entry.citations if citation.firm]
    if entry.is_decision and not entry.names_alternative:
        yield entry.line, _NO_ALTERNATIVE
    if entry.is_decision and not firm and all(map(verify, entry.citations)):
        yield entry.line, _NO_EVIDENCE
    yield from ((citation.line, fault) for citation in firm if (fault := verify(citation)))


def _check_headline(reading: Reading, transcripts: _Transcripts) -> Iterator[tuple[int, Fault]]:
    """A description in quotation marks is a quote too, from one of the lines that its note cites."""
    if reading.headline:
        line, text = reading.headline
        receipts = [quote._replace(text=text, speaker=None) for quote in _quoting(reading) if quote.line]
        faults = [transcripts.check(quote, None, reading) for quote in receipts]
        if faults and faults[0] and all(fault and fault.code == "wrong-quote" for fault in faults):
            yield line, faults[0]
