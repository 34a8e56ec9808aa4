"""What each policy does with each row."""

import pytest

from compactaudit.agents.sessions import open_transcript
from compactaudit.replay.policies import CUT_TO, Policy, Rules
from compactaudit.replay.pruning import prune
from tests.builders import Chat

RULE = "Never edit anything under db/migrations."
CODE = "\n".join(f"price_{n} = {n}" for n in range(80))
ERROR = "AssertionError: expected 1999 cents, got 2000"
LOG = "\n".join([*(f"step {n} ran" for n in range(300)), ERROR, *(f"step {n} tidied" for n in range(300))])


@pytest.fixture
def chat():
    return Chat("/srv/shop")


@pytest.fixture
def pruned(chat, tmp_path):
    def pruned(policy, **settings):
        if not chat.records[-1].get("isCompactSummary"):
            chat.compact()
        sides = next(open_transcript(chat.save(tmp_path / "s.jsonl")).sides())
        return prune(sides, [Rules(policy, **settings)])[0]

    return pruned


def actions(pruning):
    return " ".join(verdict.action for verdict in pruning.verdicts)


def test_the_twelve_row_case(chat, pruned):
    chat.user("The checkout total is wrong.")
    chat.user(RULE)
    chat.assistant("Understood.")
    chat.read("cart.py", CODE)
    chat.bash("pytest", LOG, error=True)
    chat.user("ok thanks")
    for _ in range(3):
        chat.assistant("Got it.")
        chat.read("tax.py", CODE)
    pruning = pruned(Policy.FIVE_QUESTION, pin_first=1, pin_newest=6)
    left = ["\n".join(block.text for block in verdict.left) for verdict in pruning.verdicts]
    assert actions(pruning) == "keep keep drop stub cut drop keep keep keep keep keep keep"
    assert [each.row.number for each in pruning.verdicts if each.reason == "pinned"] == [1, 7, 8, 9, 10, 11, 12]
    assert (left[1], left[2], left[5]) == (RULE, "", "")
    assert "cart.py" in left[3] and "price_3" not in left[3]
    assert ERROR in left[4].splitlines() and len(left[4]) < 200


@pytest.mark.parametrize(("policy", "pinned"), [("five-question", [7, 8, 9, 10]), ("tool-calls", [1, *range(5, 11)])])
def test_the_published_pins(chat, pruned, policy, pinned):
    for number in range(10):
        chat.user(f"Message {number}.")
    assert [each.row.number for each in pruned(Policy(policy)).verdicts if each.reason == "pinned"] == pinned


def test_more_pins_than_rows_keep_everything(chat, pruned):
    chat.user("ok")
    chat.read("cart.py", CODE)
    assert pruned(Policy.FIVE_QUESTION, pin_newest=50).characters.fraction == 1


def test_a_short_error_stays_whole(chat, pruned):
    chat.bash("pytest", f"collected 3 items\n{ERROR}", error=True)
    assert actions(pruned(Policy.FIVE_QUESTION, pin_newest=0)) == "keep"


@pytest.mark.parametrize(
    ("command", "action"),
    [
        ("git log --oneline | head", "stub"),
        ("cd src && grep -rn price .", "stub"),
        ("npm test", "stub"),
        ("sed -i s/a/b/ cart.py", "drop"),
        ("cat a > b", "drop"),
        ("rm -rf build", "drop"),
        ("git checkout test", "drop"),
        ("git commit -m show", "drop"),
        ("curl localhost/orders", "drop"),
    ],
)
def test_only_output_that_a_rerun_would_print_becomes_a_stub(chat, pruned, command, action):
    chat.bash(command, CODE)
    assert actions(pruned(Policy.FIVE_QUESTION, pin_newest=0)) == action


def test_the_threshold_and_the_goal_change_what_stays(chat, pruned):
    chat.user(RULE)
    chat.assistant("Let me read the walrus exporter.")
    assert actions(pruned(Policy.FIVE_QUESTION, pin_newest=0)) == "keep drop"
    assert actions(pruned(Policy.FIVE_QUESTION, pin_newest=0, goal="the walrus exporter")) == "keep keep"
    assert pruned(Policy.FIVE_QUESTION, pin_newest=0, threshold=0).characters.fraction == 1


def test_tool_calls_keeps_all_prose_and_what_the_goal_needs(chat, pruned):
    chat.user("ok")
    chat.read("cart.py", CODE)
    chat.read("tax.py", CODE)
    chat.tool("Write", {"file_path": "/srv/shop/new.py", "content": "x"}, "Written. " * 100)
    chat.assistant("Thanks.")
    chat.user("Now look at tax.py again.")
    by_default = pruned(Policy.TOOL_CALLS, pin_first=0, pin_newest=0)
    assert actions(by_default) == "keep drop keep cut keep keep"
    assert len(by_default.verdicts[3].left[-1].text) == CUT_TO + len("\n[cut]")
    assert (
        actions(pruned(Policy.TOOL_CALLS, pin_first=0, pin_newest=0, goal="cart.py")) == "keep keep drop cut keep keep"
    )


def test_a_small_cut_would_be_refused(chat, pruned):
    chat.user("Hello. " * 100)
    chat.bash("date", "Monday")
    assert pruned(Policy.TOOL_CALLS, pin_newest=0).refusable
    assert not pruned(Policy.FIVE_QUESTION).refusable
