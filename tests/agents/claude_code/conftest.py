"""A transcript of a current release, and ways to read it."""

import pytest

from compactaudit.agents.sessions import open_transcript
from tests.builders import Chat


@pytest.fixture
def today():
    chat = Chat("/work/shop", version="2.1.358")
    chat.user("Add an export of invoices.")
    chat.assistant("On it.")
    return chat


@pytest.fixture
def last(today, tmp_path):
    """The sides of the last compaction so far."""

    def last():
        return list(open_transcript(today.save(tmp_path / "s.jsonl")).sides())[-1]

    return last
