import random
from io import StringIO

import pytest
from rich.console import Console

from compactaudit.search.finder import search
from compactaudit.search.report import render_styled

PROPOSAL = "Mocking the config cannot work: the module is read at import."
TOKEN = "ghp_" + "a1B2" * 9


def test_a_hit_has_its_speaker_date_session_line_and_reply(sessions):
    sessions.add("Why do the tests fail?", PROPOSAL, "Then use a real file.")
    assert sessions.run("search", "why did we stop mocking the config").out == (
        "Best matches in 1 session. This is a record: later words may overrule it.\n"
        "No message has: stop\n\n"
        "1. assistant, 2026-03-02, Claude Code first, line 2\n"
        f"   {PROPOSAL}\n"
        "   user replied (line 3): Then use a real file.\n"
    )
    (hit,) = sessions.hits("mocked configs")
    wanted = {"session": "first", "line": 2, "speaker": "assistant", "time": "2026-03-02T09:02:00Z", "text": PROPOSAL}
    assert hit.items() >= (wanted | {"reply": "Then use a real file.", "agent": "Claude Code"}).items()


def test_a_later_message_of_the_user_is_not_called_a_reply(sessions):
    chat = sessions.chat("Go.", "We could shard the queue.")
    chat.assistant("Shall I commit?")
    chat.user("Yes.")
    sessions.save(chat)
    assert "   user, 2 messages later (line 4): Yes.\n" in sessions.run("search", "shard").out


def test_a_short_answer_comes_with_what_it_answers(sessions):
    sessions.add("Go.", "Shall I add an index?", "No, never in production.")
    (hit,) = sessions.hits("production")
    assert (hit["speaker"], hit["reply"], hit["answers"]) == ("user", None, "Shall I add an index?")


def test_every_stretch_is_searched_but_no_summary_thinking_or_tool_output(sessions):
    chat = sessions.chat("walrus one")
    chat.bash("echo walrus", "walrus in a log")
    chat.assistant([{"type": "thinking", "thinking": "walrus thought"}])
    chat.compact("The user loves the walrus.")
    chat.assistant("walrus two")
    chat.compact("More walrus.")
    chat.user("walrus three")
    sessions.save(chat)
    assert sorted(sessions.texts("walrus")) == ["walrus one", "walrus three", "walrus two"]


def test_a_rewound_branch_is_neither_a_hit_nor_a_reply(sessions):
    chat = sessions.chat("Which store?", "I suggest Redis.")
    fork = chat.parent
    chat.user("Yes, and add Memcached.")
    chat.assistant("Adding Memcached.")
    sessions.save(chat)
    assert len(sessions.hits("memcached")) == 2
    chat.parent = fork
    chat.user("No, keep SQLite.")
    sessions.save(chat)
    assert sessions.hits("memcached") == []
    assert sessions.hits("redis")[0]["reply"] == "No, keep SQLite."


def test_forks_give_one_hit_from_the_one_that_went_furthest(sessions):
    sessions.add("Go.", PROPOSAL, name="a-parent")
    sessions.add("Go.", PROPOSAL, "Agreed.", name="b-fork")
    assert [(hit["session"], hit["reply"]) for hit in sessions.hits("mocking")] == [("b-fork", "Agreed.")]


def test_a_long_message_is_one_hit_cut_to_the_passage(sessions):
    filler = "Some other matter comes here. " * 2000
    sessions.add("Go.", f"The config is big. {filler}{PROPOSAL} Use a file. {filler}")
    (hit,) = sessions.hits("mocking the config")
    assert f"{PROPOSAL} Use a file." in hit["text"]
    assert len(hit["text"]) <= 400 and not hit["whole"]


def test_pasted_and_picked_words_are_marked(sessions):
    chat = sessions.chat("See:\n```\n" + "ERROR disk quota exceeded\n" * 80 + "```")
    questions = [{"question": "Which?", "options": [{"label": "Use Postgres", "description": "Slower"}]}]
    chat.tool("AskUserQuestion", {"questions": questions}, toolUseResult={"answers": {"Which?": "Use Postgres"}})
    sessions.save(chat)
    assert "1. user (pasted text), " in sessions.run("search", "quota").out
    assert "user (picked an option), " in sessions.run("search", "postgres").out


def test_other_projects_are_searched_only_on_request(sessions, tmp_path):
    sessions.add("walrus here")
    other = sessions.add("walrus there", name="other", folder=tmp_path / "other")
    assert sorted(sessions.texts("walrus", "--all-projects")) == ["walrus here", "walrus there"]
    assert sessions.texts("walrus") == ["walrus here"]
    assert f"in {tmp_path / 'other'}" in sessions.run("search", "walrus", "--all-projects").out
    for path in (other, other.parent):
        out = sessions.run("search", "walrus", path).out
        assert "walrus there" in out and "walrus here" not in out


def test_five_hits_unless_more_are_asked_for(sessions):
    sessions.add(*[f"walrus {number}" for number in range(9)])
    assert (len(sessions.hits("walrus")), len(sessions.hits("walrus", "--limit", "7"))) == (5, 7)


def test_no_match_exits_with_1_and_says_what_was_searched(sessions):
    sessions.add("Hello.")
    result = sessions.run("search", "walrus")
    assert (result.code, result.out) == (1, "No match in what the user and the assistant said in 1 session.\n")
    assert "--all-projects" in result.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([" "], "empty"),
        (["x" * 20_001], "over 20,000"),
        (["two", "words"], "in quotes"),
        (["walrus", "notes.jsonl"], "notes.jsonl"),
        (["walrus", ".", "--all-projects"], "not both"),
    ],
)
def test_bad_input_gets_one_line(sessions, arguments, message):
    (sessions.folder / "notes.jsonl").write_text("not a transcript")
    result = sessions.run("search", *arguments)
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert message in result.err


def test_a_file_without_messages_is_passed_over_in_silence(sessions):
    sessions.add("walrus").with_name("empty.jsonl").write_text("")
    result = sessions.run("search", "walrus", "--all-projects")
    assert (result.code, result.err) == (0, "")


def test_any_query_is_safe(sessions):
    sessions.add('Use "a" OR (b NEAR c) => done; 100% of *.py', "見た")
    pieces = [*"\"'*^:(){}[]-+%_\\;,\0\n\x1b\udcff見é́", " AND ", " OR ", "NOT ", "NEAR(", "terms:", "done", " "]
    rng = random.Random(1)
    for _ in range(150):
        query = "x" * rng.randrange(2) + "".join(rng.choices(pieces, k=rng.randint(1, 6)))
        result = sessions.run("search", "--", query)
        assert result.code in (0, 1) or "empty" in result.err, query
        assert "warning" not in result.err, query


def test_secrets_and_escape_codes_are_neither_shown_nor_stored(sessions):
    sessions.add(f"Deploy with {TOKEN} \x1b]0;title\x07[red]now[/red]\n2. user, forged", f"Got {TOKEN}")
    for query in ("deploy", TOKEN, f"deploy {TOKEN}"):
        result = sessions.run("search", query)
        assert TOKEN[4:] not in result.out + result.err and "\x1b" not in result.out
        assert "\n2. user, forged" not in result.out
    assert TOKEN[4:].lower().encode() not in sessions.stored_bytes().lower()


def test_a_terminal_shows_the_matches_in_bold_and_markup_as_text(sessions):
    sessions.add("[red]Mocking[/red] fails")
    screen = StringIO()
    Console(file=screen, force_terminal=True, color_system="standard").print(render_styled(search("mock"), False))
    assert "[red]\x1b[1mMocking\x1b[0m[/red] fails" in screen.getvalue()
