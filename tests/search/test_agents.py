import shutil

import pytest

from compactaudit.search import archive
from tests.agents.writers import Codex, OpenCode, Pi


@pytest.mark.parametrize(
    ("writer", "agent", "unit"), [(Pi, "pi", "line"), (Codex, "Codex", "line"), (OpenCode, "OpenCode", "message")]
)
@pytest.mark.parametrize("archiving", [False, True])
def test_another_agents_session_is_searched_named_and_forgotten(sessions, home, writer, agent, unit, archiving):
    chat = writer(sessions.folder)
    chat.user("Who knows?")
    chat.assistant("Ask the quokka.")
    chat.user("No.")
    chat.compact("A summary about the quokka.")
    path = chat.install(home)
    if archiving:
        archive.switch_on()
    (hit,) = sessions.hits("quokka")
    assert (hit["agent"], hit["line_unit"], hit["text"], hit["reply"]) == (agent, unit, "Ask the quokka.", "No.")
    shutil.rmtree(next(folder for folder in path.parents if folder.is_dir()))
    assert sessions.texts("quokka") == (["Ask the quokka."] if archiving else [])
    assert (b"uokka" in sessions.stored_bytes()) == archiving
