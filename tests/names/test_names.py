"""Which names a conversation holds, and when two spellings are one name."""

import pytest

from compactaudit.conversation.types import Block, Channel
from compactaudit.model import Kind, Scope, Speaker
from compactaudit.names.finder import find_names
from compactaudit.names.matching import Name, Reach
from compactaudit.text.haystack import Haystack
from tests.builders import AFTER

HASH = "3f2a9c1d8e7b6a5f4c3d2e1f0a9b8c7d6e5f4a3b"


@pytest.mark.parametrize(
    ("said", "name", "kind"),
    [
        ("It lives in src/cart/totals.py, near the top.", "src/cart/totals.py", "path"),
        ("See src/cart/totals.py:42.", "src/cart/totals.py", "path"),
        ("Call computeTotals() first.", "computeTotals", "identifier"),
        ("Set RETRY_BUDGET=3.", "RETRY_BUDGET", "identifier"),
        ("The _retry_budget_ is small, as is **retry_budget**.", "retry_budget", "identifier"),
        ("```python\nretry_budget = 3\n```", "retry_budget", "identifier"),
        ("Pass --dry-run=yes to it.", "--dry-run", "flag"),
        ("That was fixed in 3f2a9c1.", "3f2a9c1", "commit"),
        ("Upgrade to v1.2.3.", "v1.2.3", "version"),
        ("Read (https://example.com/a/b?c=1).", "https://example.com/a/b?c=1", "url"),
        ("This closes PR #482.", "#482", "reference"),
        ("It is tracked as SHOP-221.", "SHOP-221", "reference"),
        ("We could install ripgrep for the search.", "ripgrep", "concept"),
        ("Run the `test:unit` script.", "test:unit", "concept"),
        ("Resume with `claude -r <session>`.", "claude -r", "concept"),
        ("First comes **session-start**, which is **read-only**.", "session-start", "concept"),
        ("It serves GET /orders.", "/orders", "path"),
        ("It made backup/3f2a9c1 for us.", "backup/3f2a9c1", "reference"),
        ("```\n--- a/src/cart.py\n+++ b/src/cart.py\n```", "src/cart.py", "path"),
        ("It is in __init__.py now.", "__init__.py", "path"),
        ('We could call it the "quiet window".', "quiet window", "concept"),
        ("It is at s3://bucket/key.csv, not https://ann:hunter22@example.com/a.", "s3://bucket/key.csv", "url"),
        ("Use `App\\Models\\Order::scopePaid`.", "Order::scopePaid", "identifier"),
        ("Send the X-Request-Id header.", "X-Request-Id", "identifier"),
        ("Test with `-race`.", "-race", "flag"),
        ("That was commit 4817305.", "4817305", "commit"),
        ("It needs Python 3.12.", "3.12", "version"),
        ("It is under db/migrations, not in the docs/examples.", "db/migrations", "path"),
        ("请把retry_budget改成三。", "retry_budget", "identifier"),
        ("src/cart/totals.pyを見てください。", "src/cart/totals.py", "path"),
        ("retry_budget을 바꿔 주세요.", "retry_budget", "identifier"),
        ("Переименуй `размер_окна`, пожалуйста.", "размер_окна", "identifier"),
        ("Die Datei docs/größe.md ist übrigens veraltet.", "docs/größe.md", "path"),
        ("Utilise « délai_max » s'il te plaît.", "délai_max", "identifier"),
    ],
)
def test_each_kind_of_name_is_found(scene, said, name, kind):
    scene.chat.assistant(said)
    assert {text: item.kind for text, item in scene.names().items()} == {name: kind}


@pytest.mark.parametrize(
    "said",
    [
        "Use one and/or the other, e.g. a read/write lock, i.e. the usual.",
        "```go\nx := float64(a)/float64(b) // ask [y/N]\n```",
        "Try go test -run TestCart on the md5s of docs/YYYY-MM-DD.md.",
        "We ship the German and French pages on a Friday in September.",
        "It is a well-known, long-running problem. OK?",
        "That takes 1.5 seconds, costs $3.50, and ran on 2026-03-02 at 10:45.",
        "Let's do #2 first, then item #3.",
        "A decade of effaced facades -- 1234567 of them.",
        "Peut-être, c'est-à-dire demain. Das ist z.B. nicht gut.",
        "The call toolu_01HVZja1NtECE2Jd5VZLMUWh failed.",
    ],
)
def test_plain_prose_holds_no_name(scene, said):
    scene.chat.assistant(said)
    assert list(scene.names()) == []


@pytest.mark.parametrize(
    "spellings",
    [
        ("commit_sha", "commitSha", "CommitSHA"),
        (HASH, HASH[:7]),
        ("v1.2.0", "1.2.0"),
        ("src/cart.py", "{cwd}/src/cart.py", "./src/cart.py", "src\\cart.py", "cart.py"),
        ("caf\u00e9_menu", "cafe\u0301_menu"),
    ],
)
def test_spellings_of_one_thing_are_one_item(scene, spellings):
    for spelling in spellings:
        scene.say(spelling.format(cwd=scene.repo.path))
    (item,) = scene.names().values()
    assert item.lines == tuple(range(2, 2 + len(spellings)))


@pytest.mark.parametrize(
    "names",
    [
        ("committed_lines", "total_committed_lines"),
        ("v1.2.3", "v1.2.4"),
        ("a/index.ts", "b/index.ts", "index.ts"),
        ("retry_limit", "retry_limits"),
    ],
)
def test_different_things_stay_apart(scene, names):
    scene.say(*names)
    assert set(scene.names()) == set(names)


def test_alternatives_with_slashes_are_each_a_name(scene):
    scene.chat.assistant("Pass `--since/--until`, as in #781/#819.")
    assert set(scene.names()) == {"--since", "--until", "#781", "#819"}


def test_the_working_folder_is_no_item(scene):
    scene.chat.assistant(f"I am working in {scene.repo.path}.")
    assert scene.names() == {}


def test_windows_paths_are_one_item(scene):
    scene.start("C:\\Users\\dev\\shop")
    scene.chat.tool("Read", {"file_path": "c:\\Users\\dev\\shop\\src\\cart.py"}, "x")
    scene.chat.assistant("I read C:\\Users\\dev\\shop\\src\\cart.py, that is src/cart.py.")
    assert list(scene.names()) == ["src/cart.py"]


def test_the_scope_decides_where_names_come_from(scene):
    chat = scene.chat
    chat.user("Look at typed_name.\n<system-reminder>harness_name</system-reminder>")
    chat.assistant([{"type": "thinking", "thinking": "Maybe thought_name."}])
    chat.tool("ExitPlanMode", {"plan": "Add planned_name."})
    chat.bash("echo command_name", "output_name")
    chat.read("src/seen.py", "file_name = 1")
    chat.tool("Read", {"file_path": "/var/tmp/scratch.txt"}, "x")
    chat.read(".git/HEAD", "x")
    chat.tool("Read", {"file_path": f"{chat.cwd}/missing.py"}, "No such file", error=True)
    chat.user("".join(f"2026-03-02 10:00:{n:02} ERROR pasted_name failed with code {n}\n" for n in range(50)))
    default = {"typed_name", "planned_name", "src/seen.py"}
    assert set(scene.names()) == default
    everything = set(scene.names(scope=Scope.ALL))
    assert everything >= default | {"thought_name", "command_name", "output_name", "file_name", "pasted_name"}
    assert not [name for name in everything if "harness" in name or "scratch" in name or "HEAD" in name]


def test_an_item_says_who_said_it_and_where(scene):
    scene.chat.user("First this. Cap it with `retry_budget` today. Then that.")
    item = scene.names()["retry_budget"]
    assert (item.speaker, item.lines, item.quote) == ("user", (2,), "Cap it with `retry_budget` today.")


def test_an_id_depends_on_the_name_alone(scene):
    first = scene.item("retry_budget").id
    scene.start("/elsewhere")
    scene.chat.now = AFTER
    scene.say("other_name")
    assert scene.item("retryBudget", scope=Scope.ALL).id == first


@pytest.mark.parametrize(
    "unit",
    ["a_", "a.", "a/", "`", "-", "aA", "1.", "http://", "#1", "\\", "(", '"a ', "é", " ", "a{b,", "\\_", "{a,b}_"],
)
def test_repetitive_text_does_not_make_the_patterns_crawl(scene, unit):
    scene.chat.assistant(f"{unit * 30_000}\n\nUse retry_budget.")
    scene.chat.user(unit * 30_000)
    assert "retry_budget" in scene.names()


@pytest.mark.parametrize(
    "said",
    [
        "The bug is at L162, or L10-L14.",
        "Serve it over the CDN as WebP, behind the VPN, on PostgreSQL.",
        "Give it `px-4 text-sm md:gap-2` and `bg-slate-100`, then mt-2.",
        '```html\n<div class="card-body text-muted-foreground">\n```',
        "Say we rename `handleX` in `YourFramework` or `my-app`.",
        "Look: \\____\\___/ |_|___",
        "It came in a <system_instruction> block.",
        "I will wait for the background task `b4i44t78s`.",
        "Move the four `test_merge_*` tests, which take 800 MiB.",
        "The drawer->page move is due Apr 24, after the TypeError at live.example.com.",
        "That belongs with the citation/raw-capture-path work.",
        "Existe algum padrão? Talvez só o que exista seja a ideia, the end.",
    ],
)
def test_a_lookalike_is_no_name(scene, said):
    scene.chat.assistant(said)
    assert list(scene.names()) == []


def test_a_log_gives_what_failed_and_not_its_fields(scene):
    log = "2026-03-02 10:00:01 ERROR TestCartTotals failed: n_tokens=17 slot_id=3 in 3f2a9c1d at /opt/run/main.log\n"
    scene.chat.user(f"It broke:\n\n{log * 3}")
    scene.chat.assistant("So `slot_id` is wrong.")
    assert set(scene.names()) == {"TestCartTotals", "slot_id"}


def test_a_plural_in_prose_is_the_same_name(scene):
    scene.chat.assistant("Each `CartLine` is priced, so all the CartLines add up.")
    assert list(scene.names()) == ["CartLine"]


def test_a_link_to_a_numbered_issue_is_that_issue(scene):
    scene.chat.assistant("PR [#233](https://example.com/shop/cart/pull/233) is open.")
    assert list(scene.names()) == ["#233"]


def test_a_file_and_its_member_are_two_names(scene):
    scene.say("src/plot.py:plot_model", "docs/plan.md:27/51")
    assert set(scene.names()) == {"src/plot.py", "plot_model", "docs/plan.md"}


@pytest.mark.parametrize(
    ("name", "summary", "kept"),
    [
        ("src/invoice.py", "Files: src/{ledger,invoice}.py.", True),
        ("src/invoice.py", "Files: `src/{ledger.py, invoice.py}`", True),
        ("cart_test.go", "See cart{,_test}.go", True),
        ("retry_budget", "Tuned retry\\_budget.", True),
        ("src/__init__.py", "In src/\\_\\_init\\_\\_.py", True),
        ("components/Header", "Wrote components/Header.tsx.", True),
        ("src/refund.py", "Files: src/{ledger,invoice}.py.", False),
        ("lib/invoice.py", "Files: src/{ledger,invoice}.py.", False),
        ("retry_budget", "Tuned max\\_retry\\_budgets.", False),
    ],
)
def test_braces_and_escapes_in_a_summary(name, summary, kept):
    kind = Kind.PATH if "/" in name or "." in name else Kind.IDENTIFIER
    assert bool(Name.parse(name, kind).find(Haystack(summary), Reach.PROSE)) is kept


def said_by(speaker, line, text):
    return Block(line=line, speaker=speaker, channel=Channel.PROSE, text=text)


def test_a_name_is_credited_to_whoever_said_it_first():
    blocks = [
        said_by(Speaker.ASSISTANT, 1, "We could add `retry_budget`."),
        said_by(Speaker.USER, 2, "No retry_budget."),
    ]
    (named,) = find_names(blocks, Scope.CONVERSATION)
    assert (named.speaker, named.quote_line, named.quote) == ("assistant", 1, "We could add `retry_budget`.")


def test_a_name_in_a_summary_is_traced_to_its_first_speaker():
    earlier = [
        said_by(Speaker.ASSISTANT, 1, "See max_retry_budget."),
        said_by(Speaker.USER, 2, "Hi. Add retry_budget."),
    ]
    (named,) = find_names([said_by(Speaker.SUMMARY, 9, "Added `retry_budget`.")], Scope.CONVERSATION, earlier=earlier)
    assert (named.speaker, named.quote_line, named.quote, named.lines) == ("user", 2, "Add retry_budget.", (2, 9))
