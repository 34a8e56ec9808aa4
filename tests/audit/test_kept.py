"""What counts as having come through the compaction."""

import pytest

HASH = "3f2a9c1d8e7b6a5f4c3d2e1f0a9b8c7d6e5f4a3b"


@pytest.mark.parametrize(
    ("name", "summary", "survival"),
    [
        ("commit_sha", "Added commit_sha.", "verbatim"),
        ("commit_sha", "已添加commit_sha字段", "verbatim"),
        ("commit_sha", "Added **_commit_sha_**.", "verbatim"),
        ("commit_sha", "Added `row.commit_sha`.", "verbatim"),
        ("commit_sha", "Added commitSha.", "reworded"),
        ("commit_sha", "Store the commit SHA.", "reworded"),
        ("from_agent", "A message from agent one.", "dropped"),
        ("committed_lines", "Added total_committed_lines.", "dropped"),
        ("committedLines", "Added totalCommittedLines.", "dropped"),
        ("retry_limit", "Added retry_limits.", "dropped"),
        ("--force", "Pass --force-with-lease.", "dropped"),
        ("--force", "Do not force it.", "dropped"),
        ("v1.2.0", "Now on 1.2.0.", "reworded"),
        ("v1.2.3", "Now on v1.2.4, v1.2.30 and v11.2.3.", "dropped"),
        (HASH, f"See {HASH[:7]}.", "reworded"),
        (HASH[:7], f"See {HASH}.", "reworded"),
        (HASH[:9], f"See {HASH[:7]}00.", "dropped"),
        ("a6c3cac2-2f45-43aa-8c69-419f66a3b5e1", "Session a6c3cac2 failed.", "reworded"),
        ("a6c3cac2-2f45-43aa-8c69-419f66a3b5e1", "Session a6c3cac2-0000-43aa-8c69-419f66a3b5e1.", "dropped"),
        ("a/index.ts", "Changed b/index.ts.", "dropped"),
        ("a/index.ts", "Changed data/index.ts.", "dropped"),
        ("a/index.ts", "Changed a/index.tsx.", "dropped"),
        ("src/cart.py", "Changed src\\cart.py.", "reworded"),
        ("src/cart.py", "Changed cart.py.", "reworded"),
        ("src/cart.py", "- **src/cart.py**", "verbatim"),
        ("src/cart.py", "See [src/cart.py](x).", "verbatim"),
        ("src/cart.py", "<file>src/cart.py</file>", "verbatim"),
        ("src/cart.py", "ファイルsrc/cart.pyを変更", "verbatim"),
        ("src/cart.py", "Read @src/cart.py.", "verbatim"),
        ("app/[slug]/page.tsx", "Changed [slug]/page.tsx.", "reworded"),
        ("cart.py", "Changed src/cart.py.", "verbatim"),
        ("src/billing/", "Changed src/billing/tax.py.", "verbatim"),
        ("shop.CartLine.UnitPrice", "Changed CartLine.UnitPrice.", "reworded"),
        ("#482", "See #4821.", "dropped"),
        ("#482", "See PR 482.", "reworded"),
        ("https://example.com/a", "See https://example.com/about.", "dropped"),
        ("размер_окна", "Есть размер_окна.", "verbatim"),
        ("размер_окна", "Есть размер_окнами.", "dropped"),
    ],
)
def test_a_name_survives_only_as_a_whole(scene, name, summary, survival):
    scene.say(name)
    scene.chat.compact(summary)
    (item,) = scene.names().values()
    assert (item.survival, item.fate == "kept") == (survival, survival != "dropped")


def test_a_bare_file_name_keeps_neither_of_two_paths(scene):
    scene.say("a/index.ts", "b/index.ts")
    scene.chat.compact("Changed index.ts.")
    assert scene.fates() == {"a/index.ts": "nowhere", "b/index.ts": "nowhere"}


def test_kept_by_names_the_first_place_and_later_talk_is_none(scene):
    chat = scene.chat
    scene.say("in_summary", "in_attachment", "said_again", "in_reloaded_notes")
    tail = chat.assistant("Both in_summary and in_tail.")
    chat.compact("Only in_summary.", preservedMessages={"uuids": [tail]})
    chat.add("attachment", attachment={"type": "hook_additional_context", "content": ["in_tail in_attachment"]})
    notes = [{"path": f"{chat.cwd}/CLAUDE.md", "content": "Use in_reloaded_notes."}]
    chat.add("attachment", attachment={"type": "instructions", "files": notes})
    chat.user("What about said_again?")
    assert {text: (item.fate, item.kept_by) for text, item in scene.names().items()} == {
        "in_summary": ("kept", "summary"),
        "in_tail": ("kept", "preserved"),
        "in_attachment": ("kept", "attachment"),
        "in_reloaded_notes": ("notes", None),
        "said_again": ("nowhere", None),
    }


def test_an_earlier_summary_is_part_of_the_next_before(scene):
    scene.say("carried_on", "dropped_first")
    scene.chat.compact("Has carried_on.")
    scene.chat.user("Go on.")
    scene.chat.compact("Nothing.")
    assert {text: item.speaker for text, item in scene.names().items()} == {"carried_on": "assistant"}


def test_a_rewound_branch_gives_no_items_but_its_edits_stay(scene):
    fork = scene.chat.parent
    scene.say("abandoned_name")
    scene.chat.write("a.py", "written_name = 1")
    scene.chat.user("Again.", parentUuid=fork)
    scene.say("written_name")
    assert scene.fates() == {"written_name": "disk"}


def test_with_no_record_of_the_after_nothing_is_called_lost(scene):
    scene.say("retry_budget")
    scene.chat.compact()
    scene.chat.records[-1] = {"type": "unknown", "isCompactSummary": 1}
    assert scene.fates() == {"retry_budget": "unchecked"}


def test_a_quote_without_its_interjections_is_kept_and_a_bare_link_is_no_rule(run, scene):
    rule = "we should never rebase onto main-2, it is just a backup"
    scene.chat.user(f"hmmmmm, {rule} LoL!")
    scene.chat.user("https://example.com/shop/pull/191#discussion_r3051988460")
    scene.chat.assistant("Understood.")
    scene.chat.compact(f'The user said: "{rule}"')
    assert run("audit", scene.save(), "--fail-on", "rule").code == 0
