"""The frozen types that every layer shares, and the one tally that owns every count and denominator."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple, Self

Progress = Callable[[str, int, int], None]
"""Told what is being done, how much of it is done, and how much there is."""


def no_progress(task: str, done: int, total: int) -> None:
    """Ignore progress."""


class Family(StrEnum):
    """Names and statements are tallied apart."""

    NAME = "name"
    STATEMENT = "statement"


class Kind(StrEnum):
    """What sort of thing an item is."""

    PATH = "path"
    IDENTIFIER = "identifier"
    FLAG = "flag"
    COMMIT = "commit"
    VERSION = "version"
    URL = "url"
    REFERENCE = "reference"
    CONCEPT = "concept"
    RULE = "rule"
    FACT = "fact"
    DECISION = "decision"
    REJECTED = "rejected"
    FINDING = "finding"
    ERROR = "error"
    OPEN = "open"
    PASTE = "paste"

    @property
    def family(self) -> Family:
        """The family that this kind is tallied in."""
        return Family.STATEMENT if self in _STATEMENT_KINDS else Family.NAME


CHOICE_KINDS = frozenset({Kind.RULE, Kind.DECISION, Kind.REJECTED})
"""The statements that carry a verdict."""

_STATEMENT_KINDS = CHOICE_KINDS | {Kind.FACT, Kind.FINDING, Kind.ERROR, Kind.OPEN, Kind.PASTE}


class Speaker(StrEnum):
    """Who wrote a piece of the conversation. Other agents count as tools, and the harness never yields items."""

    USER = "user"
    ASSISTANT = "assistant"
    SUMMARY = "summary"
    TOOL = "tool"
    HARNESS = "harness"


class Scope(StrEnum):
    """Where names are taken from: the prose and the files touched, or thinking and tool traffic too."""

    CONVERSATION = "conversation"
    ALL = "all"


class Survival(StrEnum):
    """How an item came through the compaction itself."""

    VERBATIM = "verbatim"
    REWORDED = "reworded"
    WEAKENED = "weakened"
    DROPPED = "dropped"

    @property
    def lost(self) -> bool:
        """Whether the item has to be looked for elsewhere."""
        return self is Survival.WEAKENED or self is Survival.DROPPED


class Basis(StrEnum):
    """Why an item is listed, and so what may be claimed for it."""

    RECORD = "record"
    """A name, the user's own words, or something that the transcript records as structure."""
    CANDIDATE = "candidate"
    """A passage of the assistant's that may be a point. Its kind is a guess, and it is in no headline."""
    REVIEW = "review"
    """A standing point that a reviewing model picked. It is model-labelled."""
    PERSON = "person"
    """A person added it, or overruled a verdict on it."""


class Fate(StrEnum):
    """Where a later session could get an item. The first that applies, in this order, is its fate."""

    KEPT = "kept"
    GIT = "git"
    NOTES = "notes"
    UNCHECKED = "unchecked"
    DISK = "disk"
    NOWHERE = "nowhere"


LABELLABLE = frozenset({Fate.UNCHECKED, Fate.DISK, Fate.NOWHERE})
"""The fates that a person is asked about."""


class KeptBy(StrEnum):
    """The part of the context after a compaction that kept an item."""

    SUMMARY = "summary"
    PRESERVED = "preserved"
    ATTACHMENT = "attachment"


class Label(StrEnum):
    """A person's verdict on an item that nothing safe holds."""

    DELIBERATION = "deliberation"
    INSTRUCTION = "instruction"
    RECOVERABLE = "recoverable"
    ARTEFACT = "artefact"
    NOISE = "noise"
    OUTDATED = "outdated"
    """It was true once, and has since been overruled or done."""

    @property
    def harmless(self) -> bool:
        """Whether losing the item costs nothing."""
        return self not in (Label.DELIBERATION, Label.INSTRUCTION)


class Evidence(NamedTuple):
    """A place that holds an item, in a form that a person can check."""

    source: str
    """`git`, `notes`, `disk`, `transcript` (a commit that it shows being made) or a `KeptBy` value."""
    excerpt: str
    """The words found there, masked."""
    path: str | None = None
    """The file, where there is one."""
    commit: str | None = None
    """The full hash, or as much of it as the transcript shows."""
    line: int | None = None
    """The transcript line that shows it."""
    time: datetime | None = None
    """When the commit or note was made."""
    rewritten: bool = False
    """The commit was authored before the compaction and rebased or amended after it."""


BRIEF_HEADING = "# Record of the conversation before compaction"
"""Opens every brief, and so tells what our hook restored from other attachments."""


class Reply(NamedTuple):
    """What the user said next."""

    line: int
    text: str
    """Its opening, masked."""


_MINOR_WEIGHT = 0.4


@dataclass(frozen=True, slots=True)
class Item:
    """One name or statement from before a compaction, and what became of it. All of its text is masked."""

    id: str
    """Depends on the canonical text alone."""
    kind: Kind
    text: str
    """A name's main spelling, or a statement's exact words."""
    speaker: Speaker
    """Who said the quote."""
    lines: tuple[int, ...]
    """The transcript lines that mention it, counted from 1."""
    quote: str
    """The sentence around it."""
    survival: Survival
    fate: Fate
    kept_by: KeptBy | None = None
    evidence: tuple[Evidence, ...] = ()
    """Only what existed at the time of the compaction."""
    later: Evidence | None = None
    """Where it was written down afterwards. This never changes the fate."""
    reason: str | None = None
    """Why the fate is `unchecked`."""
    spellings: tuple[str, ...] = ()
    """Every way that a name was written."""
    answers: str | None = None
    """The proposal or question that a short reply answers."""
    closest: str | None = None
    """The passage of the summary that is most like a statement, where one is on its topic."""
    missing: tuple[str, ...] = ()
    """What went missing from a weakened statement."""
    superseded_by: int | None = None
    """The line on which the user may have called it off."""
    weight: float = 0.0
    """From 0 to 1, how likely it is to matter. It ranks items and marks the minor ones."""
    label: Label | None = None
    comment: str | None = None
    """The labeller's own words."""
    basis: Basis = Basis.RECORD
    reply: Reply | None = None
    """The user's next message, or the later one that takes a statement up again. It shows an overruled idea."""
    quote_line: int | None = None
    """The line on which `speaker` said `quote`."""
    restored: bool = False
    """The compaction lost it, and our hook brought it back. It is kept by that attachment."""
    may_be_kept: bool = False
    """The summary may hold it all the same, translated or encrypted. It is then never held nowhere."""

    @property
    def is_known(self) -> bool:
        """Whether it may count in a headline. A candidate does so only once a person has said that it matters."""
        return self.basis is not Basis.CANDIDATE or bool(self.label and not self.label.harmless)

    @property
    def family(self) -> Family:
        """Whether this is a name or a statement."""
        return self.kind.family

    @property
    def is_minor(self) -> bool:
        """Whether it is unlikely to be worth a reader's time. It is counted all the same."""
        return self.weight < _MINOR_WEIGHT and self.label is None


class Share(NamedTuple):
    """A count with its denominator."""

    part: int
    whole: int

    @property
    def percent(self) -> str:
        """The share as printed. It reads 0% or 100% only when that is exact, and `-` with no denominator."""
        if not self.whole:
            return "-"
        rounded = (200 * self.part + self.whole) // (2 * self.whole)
        if 0 < self.part < self.whole:
            return "<1%" if rounded == 0 else ">99%" if rounded == 100 else f"{rounded}%"
        return f"{rounded}%"

    @property
    def fraction(self) -> float:
        """The share from 0 to 1, for drawing."""
        return self.part / self.whole if self.whole else 0.0

    def __str__(self) -> str:
        return f"{self.part:,} of {self.whole:,} ({self.percent})"


class _Cell(NamedTuple):
    kind: Kind
    fate: Fate
    kept_by: KeptBy | None
    label: Label | None
    restored: bool


@dataclass(frozen=True, slots=True)
class Tally:
    """Counts of items. Every figure in every report comes from here. Tallies add together."""

    cells: Counter[_Cell]

    @classmethod
    def of(cls, items: Iterable[Item]) -> Self:
        """Count items."""
        return cls(Counter(_Cell(item.kind, item.fate, item.kept_by, item.label, item.restored) for item in items))

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.cells + other.cells)

    def only(self, which: Family | Kind) -> "Tally":
        """The part of the tally for one family or kind."""
        return Tally(Counter({cell: n for cell, n in self.cells.items() if which in (cell.kind, cell.kind.family)}))

    def count(self, *fates: Fate) -> int:
        """How many items have any of these fates."""
        return sum(n for cell, n in self.cells.items() if cell.fate in fates)

    def counts(self) -> dict[str, int]:
        """The total and each fate's count, as JSON gives them."""
        return {"total": self.total} | {fate.value: self.count(fate) for fate in Fate}

    @property
    def total(self) -> int:
        """All items."""
        return self.cells.total()

    @property
    def kept(self) -> Share:
        """Items in the context after the compaction, out of all."""
        return Share(self.count(Fate.KEPT), self.total)

    def kept_by(self, *places: KeptBy) -> Share:
        """Items kept by any of these parts of the context, out of all."""
        return Share(sum(n for cell, n in self.cells.items() if cell.kept_by in places), self.total)

    @property
    def restored(self) -> Share:
        """Items that the compaction lost and our hook brought back, out of all. They are among the kept."""
        return Share(sum(n for cell, n in self.cells.items() if cell.restored), self.total)

    @property
    def dropped(self) -> Share:
        """Items dropped or weakened, out of all."""
        return Share(self.total - self.kept.part, self.total)

    def of_dropped(self, *fates: Fate) -> Share:
        """Items with any of these fates, out of those dropped."""
        return Share(self.count(*fates), self.dropped.part)

    @property
    def neither(self) -> Share:
        """Items in neither git nor the notes, out of those dropped. Unchecked items are not among them."""
        return self.of_dropped(Fate.DISK, Fate.NOWHERE)

    def labelled(self, *labels: Label | None) -> Share:
        """Items with any of these labels (`None` for unlabelled), out of those that a person is asked about."""
        part = sum(n for cell, n in self.cells.items() if cell.fate in LABELLABLE and cell.label in labels)
        return Share(part, self.count(*LABELLABLE))

    @property
    def gone_for_good(self) -> tuple[int, int]:
        """The least and the most that can be gone for good.

        The least is the residue labelled `deliberation` or `instruction`. The most adds the unlabelled residue and
        the unchecked items that are not labelled harmless. An item in a file on disk is not gone.
        """
        least = most = 0
        for cell, n in self.cells.items():
            if cell.fate in (Fate.NOWHERE, Fate.UNCHECKED) and not (cell.label and cell.label.harmless):
                most += n
                least += n if cell.label and cell.fate is Fate.NOWHERE else 0
        return least, most


class Compaction(NamedTuple):
    """One compaction as the transcript records it."""

    number: int
    """Counted from 1 within its file."""
    line: int
    time: datetime | None
    trigger: str | None
    """`auto` or `manual`, where recorded."""
    key: str
    """Names the compaction itself: it is the same in a moved, grown or forked transcript."""
    version: str | None = None
    """The agent's release that wrote it."""
    tokens_before: int | None = None
    tokens_after: int | None = None
    """The size of the next request, cached tokens included."""
    request: str | None = None
    """What the user asked this compaction to keep, masked."""
    is_live: bool = False
    """It has not happened: this stands for the conversation since the last one."""


class Size(NamedTuple):
    """How much text went into a compaction and how much came out."""

    messages: int
    characters: int
    summary_characters: int
    after_characters: int
    """The summary, preserved messages and attachments together."""
    cleared_results: int = 0
    """Tool results that microcompaction had already removed. They are not in `characters`."""

    @property
    def summary_share(self) -> Share:
        """The summary's characters, out of the characters before."""
        return Share(self.summary_characters, self.characters)


class Session(NamedTuple):
    """One conversation with an agent: a transcript file, or an entry in a database."""

    id: str
    """The agent's id for it, or else the file's name without its ending."""
    path: Path
    title: str | None
    project: str | None
    """The folder that the agent was started in."""
    compactions: tuple[Compaction, ...]
    agent: str = "Claude Code"
    """The coding agent that wrote it."""
    line_unit: str = "line"
    """What a line number counts: a file's `line`, a `message`, or a `record` of a thread that spans files."""


class Place(NamedTuple):
    """Somewhere that an audit looked."""

    source: str
    """`git`, `notes` or `disk`."""
    where: str
    detail: str


class Consequence(NamedTuple):
    """Something that happened after a compaction and may be its cost."""

    kind: str
    """`reread`, `rerun`, `repeated` or `breach`."""
    text: str
    """The file, the command or the user's later words, masked."""
    line_before: int
    line_after: int
    tokens: int = 0
    """Roughly what doing it again cost."""
    item: str | None = None
    """The id of the lost statement that was repeated or possibly breached."""


@dataclass(frozen=True, slots=True)
class Audit:
    """What one compaction dropped, and where that was held."""

    session: Session
    compaction: Compaction
    scope: Scope
    size: Size | None
    """`None` when the file holds nothing from before the compaction."""
    summary: str
    """Masked, without the harness's opening and closing words."""
    items: tuple[Item, ...]
    """Every item, kept ones too, most important first."""
    looked: tuple[Place, ...] = ()
    warnings: tuple[str, ...] = ()
    consequences: tuple[Consequence, ...] = ()
    reviewed: bool = False
    """Whether a model's review picked the statements."""
    untyped: tuple[str, ...] = ()
    """Words that the summary credits to the user, and that nobody typed."""
    summary_hidden: bool = False
    """The summary cannot be read, so an item that is not `kept` may be in it all the same."""

    @property
    def tally(self) -> Tally:
        """The counts of every item, candidates included."""
        return Tally.of(self.items)

    @property
    def known(self) -> Tally:
        """The counts that a headline may use: names, the user's words, and reviewed or labelled points."""
        return Tally.of(item for item in self.items if item.is_known)

    def having(self, *fates: Fate) -> list[Item]:
        """The items with any of these fates, most important first."""
        return [item for item in self.items if item.fate in fates]


@dataclass(frozen=True, slots=True)
class Options:
    """What to audit and where to look. Every command that audits takes these."""

    compaction: int | str = "last"
    """A number counted from 1, `last`, `all`, or `next` for the live conversation."""
    summary: Path | None = None
    """A file that stands in for the stored summary."""
    repos: tuple[Path, ...] = ()
    notes: tuple[Path, ...] = ()
    scope: Scope = Scope.CONVERSATION
    own_notes: bool = True
    """Whether to look in the notes that this machine's user keeps outside the project."""
    cached: bool = True
    """Whether to keep each repository's index for the next audit."""

    @property
    def needs_compaction(self) -> bool:
        """Whether only a session that has compacted can be audited so."""
        return self.summary is None and self.compaction != "next"
