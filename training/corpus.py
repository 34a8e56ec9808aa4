"""The labelled conversations and the written examples. Labels hold no text: it is read from the public repositories."""

import csv
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from compactaudit.agents.sessions import open_transcript
from compactaudit.conversation.types import BeforeAfter, Block, Channel
from compactaudit.errors import CompactAuditError, SourceError
from compactaudit.model import Kind, Speaker
from compactaudit.sources.git.runner import Git
from compactaudit.statements.finding.features import Described, describe
from compactaudit.statements.finding.units import messages_of
from compactaudit.text.masking import clean
from evaluation.invented import read_invented

HERE = Path(__file__).parent
FOLDS = 5
_OF_THE_WORDS = ("=plain", "=ends ?", "=everyday")
_KINDS = {"r": Kind.RULE, "d": Kind.DECISION, "x": Kind.REJECTED}
_SPOKEN = (Channel.PROSE, Channel.CHOICE)


class Label(NamedTuple):
    """A model-labelled statement."""

    line: int
    text: str
    kind: Kind
    clear: bool
    worth: int | None
    """How much a reader would want it in a top ten: 0, 1 or 2. Not every conversation has it."""
    kept: bool | None = None
    """Whether the summary kept it, where that was labelled."""


class Conversation(NamedTuple):
    """What came before a transcript's first compaction, or all of one that has none."""

    blocks: list[Block]
    labels: list[Label]
    summary: str


class Example(NamedTuple):
    """A sentence, with its label if it is a statement."""

    sentence: Described
    label: Label | None


def read_conversations(repositories: Sequence[Path]) -> list[Conversation]:
    """The conversations that labels.tsv names, each from the first git directory that has its blob."""
    rows = defaultdict(list)
    with (HERE / "labels.tsv").open(encoding="ascii", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            rows[row["blob"]].append(row)
    conversations = []
    for blob, own in rows.items():
        sides = _first_sides(_read_blob(blob, repositories))
        blocks = _spoken(sides)
        labels = [
            Label(
                int(row["line"]),
                clean(text_at(blocks, int(row["line"]))[int(row["start"]) : int(row["end"])]),
                Kind(row["kind"]),
                row["clear"] == "1",
                None if row["worth"] == "-" else int(row["worth"]),
                None if row["survival"] == "-" else row["survival"] == "kept",
            )
            for row in own
        ]
        conversations.append(Conversation(_masked(blocks), labels, clean(sides.summary)))
    return conversations


def read_sentences(repositories: Sequence[Path]) -> Iterator[list[Example]]:
    """The examples of sentences.txt, by conversation."""
    for row in (HERE / "sentences.txt").read_text(encoding="ascii").splitlines():
        if row[0] == "#":
            continue
        blob, *entries = row.split()
        marks = dict(entry.rsplit(":", 1) for entry in entries)
        messages = messages_of(_masked(_spoken(_first_sides(_read_blob(blob, repositories)))))
        examples = []
        for sentence in describe(messages):
            line = messages[sentence.message].block.line
            if mark := marks.get(f"{line}:{sentence.unit.start}"):
                kind = _KINDS.get(mark.lower())
                examples.append(Example(sentence, kind and Label(line, sentence.unit.text, kind, mark.isupper(), None)))
        yield examples


def _spoken(sides: BeforeAfter) -> list[Block]:
    return [each for each in sides.before if each.channel in _SPOKEN and each.speaker is not Speaker.SUMMARY]


def _masked(blocks: Sequence[Block]) -> list[Block]:
    return [block._replace(text=clean(block.text)) for block in blocks]


def text_at(blocks: Sequence[Block], line: int) -> str:
    """The prose of a transcript line, which a label's offsets count characters in."""
    return "\n".join(block.text for block in blocks if block.line == line)


def _read_blob(blob: str, repositories: Sequence[Path]) -> bytes:
    for repository in repositories:
        try:
            return Git(repository).run("cat-file", "blob", blob)
        except SourceError:
            continue
    raise CompactAuditError(
        f"No repository given has the transcript {blob}. docs/statements.md names the two to clone."
    )


def _first_sides(data: bytes) -> BeforeAfter:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "transcript.jsonl")
        path.write_bytes(data)
        transcript = open_transcript(path)
        return next(transcript.sides(1), None) or transcript.live()


def examples_in(conversation: Conversation) -> Iterator[Example]:
    """Each sentence, with the label that it is the better part of or that is the better part of it."""
    messages = messages_of(conversation.blocks)
    for sentence in describe(messages):
        block, unit = messages[sentence.message].block, sentence.unit
        own = None
        for label in conversation.labels:
            if label.line == block.line and (start := block.text.find(label.text)) >= 0:
                overlap = min(start + len(label.text), unit.start + len(unit.text)) - max(start, unit.start)
                if overlap * 2 >= min(len(label.text), len(unit.text)) and overlap * 4 >= len(label.text):
                    own = label
        yield Example(sentence, own)


def written_examples() -> Iterator[Example]:
    """The sentences of examples.txt and wordings.txt. They stand in no conversation, so keep no features of one."""
    for speaker, kind, text, _ in (*read_invented(HERE / "examples.txt"), *read_invented(HERE / "wordings.txt")):
        sentences = describe(messages_of([Block(1, speaker, Channel.PROSE, text)]))
        sentence = max(sentences, key=lambda each: len(each.unit.text))
        own = {each for each in sentence.features if each[0] != "=" or each.startswith(_OF_THE_WORDS)}
        yield Example(sentence._replace(features=own), kind and Label(1, text, kind, True, 2))
