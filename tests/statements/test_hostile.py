"""Text made to send a regular expression, or a loop over sentences, into a crawl."""

import pytest

from compactaudit.conversation.types import Block, Channel
from compactaudit.model import Kind, Speaker
from compactaudit.names.matching import Reach
from compactaudit.statements.finding import find_statements
from compactaudit.statements.matching import Passages, Sentence, compare
from compactaudit.text.haystack import Haystack

pytestmark = pytest.mark.timeout(60)

SIZE = 100_000
"""Work that is quadratic in this would not end."""
RULE = "Never touch db/migrations before you ask me."
PIECES = [
    *'aA1.,-/\\`*_"({|#é字',
    *(" ", "\n", "\t", "a ", "a.", "a/", "a-", "aB", "1.", "a\n", "- a\n", ". ", ", ", "Error: "),
    *("never ", "no, ", "use a, ", "if a ", "we tried ", "keep a ", "before ", "touch db/migrations "),
]


def flood(piece):
    return piece * (SIZE // len(piece))


@pytest.mark.parametrize("piece", PIECES, ids=ascii)
def test_in_the_conversation(piece):
    speakers = (Speaker.SUMMARY, Speaker.ASSISTANT, Speaker.USER)
    blocks = [Block(line, speaker, Channel.PROSE, flood(piece)) for line, speaker in enumerate(speakers, 1)]
    blocks.append(Block(4, Speaker.USER, Channel.PROSE, RULE))
    summary = Passages(RULE + flood(piece)[:600])
    found = find_statements(blocks, ())
    for statement in found:
        compare(Sentence(statement.text, statement.kind, statement.answers), summary)
    assert found[-1].text == RULE


@pytest.mark.parametrize("piece", PIECES, ids=ascii)
def test_in_a_summary_or_a_file(piece):
    text = f"Some words on db/migrations and {flood(piece)}"
    for kind in (Kind.RULE, Kind.DECISION):
        assert compare(Sentence(RULE, kind), Passages(text)).survival != "verbatim"
        assert Sentence(RULE, kind).find(Haystack(text), Reach.NOTES) is None
