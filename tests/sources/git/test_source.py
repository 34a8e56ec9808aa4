"""What git held at the time of a compaction."""

import hashlib
import json
from datetime import timedelta, timezone

import pytest

from tests.builders import AFTER, BEFORE, START, Chat
from tests.scene import DURING

CODE = "retry_budget = 3\n"


def test_a_commit_is_evidence_that_a_person_can_check(scene):
    commit = scene.repo.commit({"src/retry.py": f"import os\n{CODE}"})
    item = scene.item("retry_budget")
    assert item.fate == "git"
    assert item.evidence[0][:4] == ("git", CODE.strip(), "src/retry.py", commit)


def test_a_later_commit_is_shown_and_changes_no_fate(scene):
    commit = scene.repo.commit({"a.py": CODE}, when=AFTER)
    item = scene.item("retry_budget")
    assert (item.fate, item.evidence, item.later.commit) == ("nowhere", (), commit)


@pytest.mark.parametrize(("seconds", "hours", "fate"), [(-1, 14, "git"), (1, -12, "nowhere")])
def test_the_cut_is_the_compactions_own_moment_in_any_time_zone(scene, seconds, hours, fate):
    when = (START + timedelta(minutes=3, seconds=seconds)).astimezone(timezone(timedelta(hours=hours)))
    scene.repo.commit({"a.py": CODE}, when=when)
    assert scene.fate("retry_budget") == fate


def test_each_compaction_has_its_own_moment(scene):
    scene.say("retry_budget")
    scene.chat.compact()
    scene.repo.commit({"a.py": CODE}, when=scene.chat.now + timedelta(seconds=5))
    scene.say("retry_budget")
    scene.chat.compact()
    assert [scene.fates(compaction=number)["retry_budget"] for number in (1, 2)] == ["nowhere", "git"]


def test_history_holds_more_than_the_current_tree(scene):
    repo = scene.repo
    repo.commit({"old/gone.py": "deleted_name\n"})
    repo.commit({"old/gone.py": None}, "Mention message_name")
    repo.git("tag", "v4.5.6")
    for branch, name in (("feature/side-cart", "branch_name"), ("dropped", "reflog_name"), ("merged", "x")):
        repo.git("switch", "-qc", branch, "main")
        repo.commit({"side.py": name})
    repo.git("switch", "-q", "main")
    repo.git("branch", "-D", "dropped")
    repo.git("merge", "--no-ff", "--no-commit", "merged")
    repo.commit({"side.py": "merge_name"})
    (repo.path / "README.md").write_text("stashed_name")
    repo.git("stash")
    names = ["old/gone.py", "deleted_name", "message_name", "v4.5.6", "feature/side-cart", "branch_name"]
    names += ["reflog_name", "merge_name", "stashed_name", scene.first_commit]
    scene.say(*names)
    assert scene.fates() == dict.fromkeys(names, "git")


def test_a_hash_counts_only_if_its_commit_was_made_by_then(scene):
    later = scene.repo.commit({}, when=AFTER)
    scene.say(later, "3f2a9c1")
    assert set(scene.fates().values()) == {"nowhere"}


@pytest.mark.parametrize(
    ("name", "files", "fate"),
    [
        ("committed_lines", {"a.py": "total_committed_lines"}, "nowhere"),
        ("retry_budget", {"a.py": "retry budget"}, "nowhere"),
        ("retry_budget", {"a.py": "retryBudget"}, "nowhere"),
        ("tenacity", {"a.py": "with tenacity"}, "nowhere"),
        ("v1.2.3", {"a.txt": "v1.2.30 1.2.4"}, "nowhere"),
        ("a/index.ts", {"b/index.ts": ""}, "nowhere"),
        ("--force-all", {"a.py": "--force-allow"}, "nowhere"),
        ("a/index.ts", {"web/a/index.ts": ""}, "git"),
        ("db/migrations/", {"db/migrations/1.sql": ""}, "git"),
        ("docs/größe.md", {"docs/größe.md": ""}, "git"),
        ("docs/größe.md", {"docs/gro\u0308ße.md": ""}, "git"),
        ("размер_окна", {"a.py": "размер_окна = 1"}, "git"),
        ("retry_budget", {"a.md": "请把retry_budget改成三"}, "git"),
        ("retry_budget", {"a.py": b"caf\xe9\r\nretry_budget\r\n"}, "git"),
        ("retry_budget", {"a.diff": "++ retry_budget\n"}, "git"),
        ("retry_budget", {"src/sessions/store.py": CODE}, "git"),
        ("retry_budget", {"a.md": f"## User guide\n\n## Agent settings\n\n{CODE}"}, "git"),
        ("retry_budget", {"a.py": 'print("one\\nretry_budget")'}, "git"),
        ("#333", {"a.css": "a{color:#333}"}, "nowhere"),
        ("retry_budget", {"users.json": '[{"uuid": "1", "role": "user", "retry_budget": 3}]'}, "git"),
        ("retry_budget", {"api.json": '{"parentUuid": {"type": "string"}, "retry_budget": 3}'}, "git"),
        ("retry_budget", {"CLAUDE.md": f"User: Hi\nAssistant: Hello\n\n{CODE}"}, "notes"),
        (
            "retry_budget",
            {"a.md": f'It says "This session is being continued from a previous conversation". {CODE}'},
            "git",
        ),
        ("retry_budget", {"events.jsonl": '{"type": "user", "retry_budget": 3}\n'}, "git"),
        ("retry_budget", {".gitattributes": "*.py -diff\n", "a.py": CODE}, "git"),
        ("shop.CartLine.UnitPrice", {"a.go": "x = CartLine.UnitPrice"}, "git"),
        ("https://example.com/a/b", {"a.md": "See <https://example.com/a/b>."}, "git"),
    ],
)
def test_a_coincidence_is_not_evidence_and_a_match_is(scene, name, files, fate):
    scene.repo.commit(files)
    scene.say(name)
    assert list(scene.fates().values()) == [fate]


@pytest.mark.parametrize(("name", "text"), [("retry_budget", "retryBudget"), ("tenacity", "import tenacity")])
@pytest.mark.parametrize("near", ["file", "time"])
def test_a_loose_match_counts_near_the_session(scene, name, text, near):
    scene.repo.commit({"a.py": text}, when=DURING if near == "time" else BEFORE)
    if near == "file":
        scene.chat.read("a.py", "...")
    assert scene.fate(name) == "git"


@pytest.mark.parametrize(("line", "fate"), [('Flags().Bool("mock", false)', "git"), ('name = "mock"', "nowhere")])
def test_a_quoted_word_holds_a_flag_only_where_it_defines_one(scene, line, fate):
    scene.repo.commit({"a.go": line}, when=DURING)
    assert scene.fate("--mock") == fate


@pytest.mark.parametrize(("message", "fate"), [("Merge pull request #3", "git"), ("Add checkpoint #3", "nowhere")])
def test_a_small_number_holds_a_pull_request_only_when_it_says_so(scene, message, fate):
    scene.repo.commit({}, message)
    scene.chat.assistant("That came with PR #3.")
    assert scene.fates() == {"#3": fate}


@pytest.mark.parametrize(
    ("written", "committed"),
    [("web/src/index.ts", "src/index.ts"), ("docs/README.md", "README.md"), ("tests/conf.py", "api/tests/conf.py")],
)
@pytest.mark.parametrize("elsewhere", [False, True])
def test_a_path_that_ends_as_a_committed_one_does_is_another_file(scene, written, committed, elsewhere):
    scene.repo.commit({committed: "x"}, when=DURING)
    if elsewhere:
        scene.start("/work/shop")
    scene.chat.write(written, "y")
    assert scene.fates(repos=(scene.repo.path,)) == {written: "disk"}


def transcript_text():
    chat = Chat("/work/shop")
    chat.user("Hello.")
    chat.assistant("Try retry_budget now.")
    return "".join(json.dumps(record) + "\n" for record in chat.records)


@pytest.mark.parametrize(
    "files",
    [
        {"logs/talk.jsonl": transcript_text()},
        {"docs/talk.txt": transcript_text()},
        {"ab/12/full.jsonl": transcript_text(), "ab/12/prompt.txt": CODE, "ab/12/context.md": CODE},
        {".specstory/history/chat.md": CODE},
        {"a.md": f"# Monday\n\n## 2026-03-01 09:30 UTC -- User\n\nHi\n\n## 2026-03-01 09:31 UTC -- Claude\n\n{CODE}"},
        {"a.txt": f"User: Hi\r\nAssistant: {CODE}"},
        {"a.md": f"# Chat log\n\n**You:** {CODE}"},
        {"run.log": "Starting\n" + f'[INFO] {{"parent_tool_use_id": null}} {CODE}' * 20},
        {"0028a628-3f75-484d-bcef-03af33c941ee/tool-results/out.txt": CODE},
    ],
    ids=["transcript", "renamed", "its prompt", "archive", "headings", "plain", "one side", "log", "tool output"],
)
def test_a_copy_of_the_conversation_is_not_evidence(scene, files):
    scene.repo.commit(files)
    assert scene.fate("retry_budget") == "nowhere"


def test_a_tools_checkpoint_branch_is_not_evidence(scene):
    scene.repo.git("switch", "-qc", "entire/3f2a9c1")
    scene.repo.commit({"a.py": CODE}, "Asked about retry_budget")
    scene.repo.git("switch", "-q", "main")
    assert scene.fate("retry_budget") == "nowhere"


@pytest.mark.parametrize("ending", ["txt", "json", "md", "csv", "html"])
@pytest.mark.parametrize("place", ["shop", "notes"])
def test_our_own_report_is_not_evidence(scene, run, ending, place):
    scene.say("retry_budget")
    report = scene.folder / f"report.{ending}"
    assert run("audit", scene.save(), "--output", report).code == 0
    scene.note(f"{place}/out.{ending}", report.read_bytes())
    scene.repo.commit({})
    assert scene.fates(notes=(scene.note("notes/a.md", "").parent,)) == {"retry_budget": "nowhere"}


@pytest.mark.parametrize(("written", "fate"), [(True, "git"), (False, "unchecked")])
def test_a_rebased_commit_counts_only_where_the_transcript_shows_the_text(scene, written, fate):
    if written:
        scene.chat.write("a.py", CODE)
    scene.repo.commit({"a.py": CODE}, authored=DURING + timedelta(minutes=2 * written), when=AFTER)
    item = scene.item("retry_budget")
    assert item.fate == fate
    assert item.evidence[0].rewritten if written else item.reason


def test_a_commit_seen_being_made_counts_after_a_squash_and_gc(scene):
    repo, chat = scene.repo, scene.chat
    chat.write("a.py", CODE)
    chat.write("unstaged.py", "unstaged_name")
    commit = repo.commit({"a.py": CODE}, when=DURING)
    chat.bash('git add a.py && git commit -m "Add message_name"', f"[main {commit[:7]}] Add message_name")
    scene.say("retry_budget", "message_name", "unstaged_name")
    repo.git("reset", "-q", "--hard", scene.first_commit)
    repo.git("reflog", "expire", "--expire=all", "--all")
    repo.git("gc", "-q", "--prune=now")
    items = scene.names()
    for name in ("retry_budget", "message_name"):
        (evidence,) = items[name].evidence
        assert (items[name].fate, evidence.source, evidence.commit) == ("git", "transcript", commit[:7])
    assert items["unstaged_name"].fate == "disk"


def test_a_commit_that_failed_holds_nothing(scene):
    scene.chat.write("a.py", CODE)
    scene.chat.bash("git add a.py && git commit -m Go", "pre-commit failed", error=True)
    assert scene.fate("retry_budget") == "disk"


def test_git_comes_before_notes_and_notes_before_disk(scene):
    scene.repo.commit({"a.py": "in_git", "CLAUDE.md": "in_git in_notes"})
    scene.chat.write("b.py", "in_git in_notes on_disk")
    scene.say("in_git", "in_notes", "on_disk")
    assert scene.fates() == {"in_git": "git", "in_notes": "notes", "on_disk": "disk", "b.py": "disk"}


@pytest.mark.parametrize(("folder", "fate"), [("docs", "git"), ("docs/adr", "notes")])
def test_many_later_quotations_do_not_hide_what_held_a_statement(scene, folder, fate):
    rule = "Never deploy the billing service on a Friday evening, because nobody is there to watch it."
    scene.chat.user(rule)
    scene.repo.commit({f"{folder}/z.md": "Never deploy the billing service on a Friday evening.\n"})
    scene.repo.commit({f"{folder}/{number}.md": f"{rule}\n{number}" for number in range(60)}, when=AFTER)
    assert [item.fate for item in scene.audit().items] == [fate]


@pytest.mark.parametrize(
    ("files", "fate"),
    [
        ({"CONTRIBUTING.md": "- Never push to main."}, "git"),
        ({"CLAUDE.md": "## Never do these\n- Push to main"}, "notes"),
    ],
)
def test_a_short_ban_is_held_by_its_words_or_under_a_heading(scene, files, fate):
    scene.repo.commit(files)
    scene.chat.user("Never push to main.")
    assert [item.fate for item in scene.audit().items] == [fate]


def test_a_statement_is_looked_up_too(scene):
    rule = "Never deploy the billing service on a Friday."
    scene.chat.user(rule)
    assert [item.fate for item in scene.audit().items] == ["nowhere"]
    scene.repo.commit({"docs/releasing.md": "Never deploy the billing\nservice on a Friday.\n"})
    assert [item.fate for item in scene.audit().items] == ["git"]


@pytest.mark.parametrize(("when", "fate"), [(BEFORE, "git"), (AFTER, "nowhere")])
@pytest.mark.parametrize("command", ["branch", "switch -c", "branch -m", "tag -a -m Release"])
def test_a_branch_or_tag_counts_from_when_it_was_made(scene, command, when, fate):
    scene.repo.git(*command.split(), "ledger-export", when=when)
    item = scene.item("ledger-export")
    assert (item.fate, bool(item.later)) == (fate, fate == "nowhere")


def test_a_deleted_branch_counts_if_the_reflog_shows_it_checked_out(scene):
    scene.repo.git("switch", "-c", "ledger-export")
    scene.repo.git("switch", "main")
    scene.repo.git("branch", "-D", "ledger-export")
    assert scene.fate("ledger-export") == "git"


@pytest.mark.parametrize(("last_commit", "fate"), [(BEFORE, "git"), (AFTER, "unchecked")])
def test_a_clone_cannot_date_a_branch_that_has_moved_since(scene, last_commit, fate):
    scene.repo.git("switch", "-c", "ledger-export")
    scene.repo.commit({}, when=last_commit)
    scene.repo.git("switch", "main")
    scene.repo.git("clone", ".", scene.folder / "clone", when=AFTER)
    scene.repo.git("-C", scene.folder / "clone", "switch", "ledger-export", when=AFTER)
    assert scene.fate("ledger-export", repos=(scene.folder / "clone",)) == fate


def test_the_transcript_dates_the_branches_and_tags_that_it_shows_being_made(scene):
    scene.say("v4.5.6", "ledger-export")
    scene.chat.bash("git checkout -b ledger-export")
    scene.chat.compact()
    scene.chat.bash("git tag v4.5.6")
    scene.repo.git("tag", "v4.5.6")
    assert scene.fates() == {"v4.5.6": "nowhere", "ledger-export": "git"}


@pytest.mark.parametrize(("when", "fate"), [(BEFORE, "git"), (AFTER, "nowhere")])
@pytest.mark.parametrize("command", ["notes add", "notes --ref=review add", "tag -a first"])
def test_git_notes_and_tag_messages_are_searched(scene, command, when, fate):
    scene.repo.git(*command.split(), "-m", "We tuned retry_budget.", when=when)
    assert scene.fate("retry_budget") == fate


def test_git_notes_that_store_prompts_are_not_evidence(scene):
    scene.repo.git("notes", "--ref=ai", "add", "-m", "Try retry_budget.")
    assert scene.fate("retry_budget") == "nowhere"


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_files_in_wide_encodings_are_searched(scene, encoding):
    scene.repo.commit({"deploy.ps1": "$x = 1\r\n".encode(encoding)})
    scene.repo.commit({"deploy.ps1": "$x = 1\r\n$retry_budget = 3\r\n".encode(encoding)})
    assert scene.item("retry_budget").evidence[0].excerpt == "$retry_budget = 3"


@pytest.mark.parametrize(("encoding", "name"), [("ISO-8859-1", "größe_maß"), ("KOI8-R", "размер_окна")])
def test_a_commit_message_in_another_encoding_is_searched(scene, encoding, name):
    message = scene.note("message.txt", f"Add {name}".encode(encoding))
    scene.repo.git("-c", f"i18n.commitEncoding={encoding}", "commit", "--allow-empty", "-F", message, "-q")
    assert scene.fate(name) == "git"


def test_a_file_in_lfs_is_counted_until_it_is_fetched_and_then_searched(scene):
    name = hashlib.sha256(CODE.encode()).hexdigest()
    scene.repo.commit({"a.sql": f"version https://git-lfs.github.com/spec/v1\noid sha256:{name}\nsize {len(CODE)}\n"})
    scene.say("retry_budget")
    assert any("1 file(s)" in warning and "LFS" in warning for warning in scene.audit().warnings)
    scene.note(f"shop/.git/lfs/objects/{name[:2]}/{name[2:4]}/{name}", CODE)
    assert (scene.fates(), scene.audit().warnings) == ({"retry_budget": "git"}, ())
