import json

import pytest

from tests.builders import Chat

NAMES = ("retry_budget", "jitter_window", "backoff_ceiling", "drain_deadline", "probe_interval", "lease_owner")


@pytest.fixture
def chat(tmp_path):
    """A compacted conversation, in a folder with no repository, that loses six names and keeps one."""
    (tmp_path / "project").mkdir()
    chat = Chat(tmp_path / "project")
    chat.user("How would that look?")
    for name in (*NAMES, "RetryQueue"):
        chat.assistant(f"It might have `{name}` in it.")
    chat.compact("We talked about the RetryQueue.")
    return chat


@pytest.fixture
def transcript(chat, tmp_path):
    return chat.save(tmp_path / "chat.jsonl")


@pytest.fixture
def items(run):
    """The items of a transcript's last compaction by their text, as `audit` reports them."""

    def items(path, *options):
        result = run("audit", path, "--format", "json", *options)
        assert result.code == 0, result.err
        return {item["text"]: item for item in json.loads(result.out)["audits"][-1]["items"]}

    return items


@pytest.fixture
def labels(items):
    """The labels that `audit` reports, by the item's text."""
    return lambda *arguments: {text: item["label"] for text, item in items(*arguments).items() if item["label"]}
