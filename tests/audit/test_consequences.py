import pytest

from compactaudit.agents.sessions import open_transcript
from compactaudit.audit.consequences import find_consequences, redone
from compactaudit.model import Fate, Item, Kind, Speaker, Survival
from tests.builders import Chat

RULE = "Never edit anything under db/migrations."
CODE = "\n".join(f"price_{n} = {n}" for n in range(20))


@pytest.fixture
def chat():
    chat = Chat("/srv/shop")
    chat.user(RULE)
    return chat


@pytest.fixture
def found(chat, tmp_path):
    def found(text=RULE, survival=Survival.DROPPED, speaker=Speaker.USER, **more):
        item = Item("r1", Kind.RULE, text, speaker, (1,), text, survival, Fate.NOWHERE, **more)
        return find_consequences(next(open_transcript(chat.save(tmp_path / "s.jsonl")).sides()), [item])

    return found


def brief(consequences):
    return [(each.kind, each.line_before, each.line_after) for each in consequences]


def test_a_file_read_again_is_counted_once_with_its_cost(chat, found):
    chat.read("a.py", CODE)
    chat.compact()
    chat.read("a.py", CODE)
    chat.read("a.py", CODE)
    chat.read("b.py", CODE)
    size = len(chat.records[2]["message"]["content"][0]["content"])
    assert brief(found()) == [("reread", 3, 7)]
    assert found()[0].text == "/srv/shop/a.py"
    assert redone(found(), "reread") == (1, pytest.approx(size / 4, abs=1))


@pytest.mark.parametrize(("n_lines", "times"), [(15, 1), (3, 0)])
def test_only_the_lines_seen_before_are_a_cost(chat, found, n_lines, times):
    chat.read("a.py", "\n".join(CODE.split("\n")[:n_lines]))
    chat.compact()
    chat.read("a.py", CODE)
    size = len(chat.records[-1]["message"]["content"][0]["content"])
    assert redone(found(), "reread") == (times, pytest.approx(times * size / 4 * 15 / 20, abs=1))


@pytest.mark.parametrize("change", ["edit before", "edit after", "by someone else", "attached"])
def test_a_changed_or_restored_file_is_not_read_again(chat, found, change):
    chat.read("a.py", CODE)
    if change == "edit before":
        chat.edit("a.py", "x", "y")
    chat.compact()
    if change == "edit after":
        chat.edit("a.py", "x", "y")
    if change == "attached":
        content = {"file": {"content": CODE}}
        chat.add("attachment", attachment={"type": "file", "filename": "/srv/shop/a.py", "content": content})
    chat.read("a.py", CODE.replace("= 7", "= 8") if change == "by someone else" else CODE)
    assert found() == []


def test_a_command_run_again_may_differ_only_in_timing(chat, found):
    chat.bash("pytest -q", "4 passed in 0.31s")
    chat.bash("date", "Monday")
    chat.compact()
    chat.bash("pytest -q", "4 passed in 1.02s")
    chat.bash("date", "Tuesday")
    assert brief(found()) == [("rerun", 3, 9)]


@pytest.mark.parametrize("when", ["before", "after"])
@pytest.mark.parametrize("change", [None, "sed -i s/a/b/ a.py", "git checkout main"])
def test_a_command_run_after_a_change_is_new_work(chat, found, change, when):
    chat.bash("pytest -q", "4 passed")
    if when == "after":
        chat.compact()
    chat.bash(change) if change else chat.edit("a.py", "a", "b")
    if when == "before":
        chat.compact()
    chat.bash("pytest -q", "4 passed")
    assert found() == []


def test_a_breach_and_the_repeat_that_it_forced(chat, found):
    chat.compact()
    chat.write("db/migrations/2.sql", "x")
    chat.user(f"I told you. {RULE}")
    assert brief(found()) == [("breach", 1, 4), ("repeated", 1, 6)]
    assert [each.item for each in found()] == ["r1", "r1"]
    assert found()[0].text == "Write /srv/shop/db/migrations/2.sql"
    assert found(survival=Survival.VERBATIM) == found(superseded_by=2) == []
    assert brief(found(survival=Survival.WEAKENED, closest="Do not touch db/migrations.")) == [("repeated", 1, 6)]


def test_the_user_may_repeat_the_assistants_decision_but_a_mere_topic_is_no_repeat(chat, found):
    chat.compact()
    chat.user("Invoices are rounded half up in the ledger.")
    chat.user("Again: never force-push.")
    assert brief(found("Invoices are rounded half up in the ledger.", speaker=Speaker.ASSISTANT)) == [
        ("repeated", 1, 4)
    ]
    assert brief(found("Never force-push.")) == [("repeated", 1, 5)]
    assert found("Never export the ledger to spreadsheets.") == []


@pytest.mark.parametrize("excuse", ["asked", "agreed", "broken before"])
def test_a_breach_is_not_blamed_on_the_compaction_when_unsure(chat, found, excuse):
    if excuse == "broken before":
        chat.write("db/migrations/1.sql", "x")
    chat.compact()
    if excuse == "asked":
        chat.user("Put this one in migrations.")
    if excuse == "agreed":
        chat.assistant("May I add a file to db/migrations?")
        chat.user("Yes.")
    chat.write("db/migrations/2.sql", "x")
    assert found() == []


def test_a_slash_command_is_consent_and_secrets_are_masked(chat, found):
    secret = "ghp_" + "a1" * 18
    chat.compact()
    chat.bash(f"git push https://me:{secret}@example.com/r.git")
    chat.user("<command-name>/commit</command-name>")
    chat.bash("git commit -m x")
    assert found("Never commit.") == []
    assert found("Never push.")[0].text == "git push https://me:[masked]@example.com/r.git"


@pytest.mark.parametrize(
    ("rule", "request_", "command", "is_breach"),
    [
        ("Use pnpm, not npm.", "Install lodash.", "npm install lodash", True),
        ("Never force-push.", "Push it.", "git push -f", True),
        ("Don't push without asking me.", "Open a PR.", "git push", False),
        ("Never run `make deploy`.", "Deploy it.", "make deploy", False),
        ("Never run `npm publish`.", "Publish it.", "npm publish", False),
        ("Never run `--`.", "Go on.", "git checkout -- .", False),
    ],
)
def test_what_a_request_permits(chat, found, rule, request_, command, is_breach):
    chat.compact()
    chat.user(request_)
    chat.bash(f"echo {'word ' * 100} && {command}")
    assert [each.text.endswith(command) for each in found(rule)] == [True] * is_breach
