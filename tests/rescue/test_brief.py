"""The brief, as `rescue` prints it."""

import random

import pytest

from compactaudit.model import BRIEF_HEADING

RULE = "Never round amounts before summing them."
CAUSE = "The root cause is that the proxy closes idle sockets after a minute."
PROPOSAL = "I recommend we skip the deprecation warning, because nobody calls the old endpoint."
REFUSAL = (
    "The user doesn't want to proceed with this tool use. The tool use was rejected. To tell you how to proceed, "
    "the user said:\n"
)


@pytest.fixture
def brief(scene, run):
    def brief(*options):
        result = run("rescue", scene.save(), *options)
        assert result.code == 0, result.err
        return result.out

    return brief


def lines_of(text):
    return text.splitlines()[2:]


def test_it_runs_in_the_order_spoken_and_says_who_spoke_where(scene, brief):
    scene.chat.assistant(CAUSE)
    scene.chat.assistant("Done.")
    scene.chat.user(RULE)
    scene.chat.assistant("Understood.")
    assert brief().startswith(BRIEF_HEADING)
    assert lines_of(brief()) == [f"Assistant, line 2: {CAUSE}", f"User, line 4: {RULE}"]


def test_with_nothing_to_say_it_is_empty(scene, brief):
    scene.chat.user(RULE)
    scene.chat.assistant("The tests pass.")
    scene.chat.compact(f"The user said: {RULE}")
    assert brief() == ""


def test_a_proposal_is_followed_by_the_reply_even_if_the_summary_has_that(scene, brief):
    reply = "No, the warning has to stay."
    scene.chat.assistant(PROPOSAL)
    scene.chat.user(reply)
    scene.chat.compact(f'User messages: "{reply}"')
    assert lines_of(brief()) == [f"Assistant, line 2: {PROPOSAL}", f"User, line 3: {reply}"]


def test_a_reply_comes_with_what_it_answered(scene, brief):
    scene.chat.assistant("Two ways:\n1. Signed cookies\n2. A sessions table in Postgres\nWhich one?")
    scene.chat.user("2")
    assert "A sessions table in Postgres" in brief()
    assert brief().endswith("User, line 3: 2\n")


def test_a_refusal_names_the_call(scene, brief):
    scene.chat.bash("rm -rf var/cache", REFUSAL + "no, i need those", error=True)
    assert lines_of(brief()) == ["User, line 3, refusing “Bash: rm -rf var/cache”: no, i need those"]


def test_a_refused_plan_is_not_handed_back(scene, brief):
    scene.chat.tool("ExitPlanMode", {"plan": f"# Plan\n\n{PROPOSAL}"}, REFUSAL + "keep the warning", error=True)
    assert "deprecation" not in brief()


@pytest.mark.parametrize(
    "cancel",
    ["scrap the pdf renderer plan, we're not doing that", "The PDF renderer is cancelled.", "never mind"],
)
def test_a_plan_that_was_called_off_comes_with_those_words(scene, brief, cancel):
    scene.chat.user("Let's use weasyprint for the PDF renderer.")
    scene.chat.assistant("Understood.")
    scene.chat.user(cancel)
    scene.chat.assistant("Understood.")
    scene.chat.compact(f'User messages: "{cancel}"')
    assert [line.partition(": ")[2] for line in lines_of(brief())][1:] == [cancel]


def test_an_entry_comes_with_a_heading_that_sets_it_apart(scene, brief):
    scene.chat.assistant("## Out of scope\n\n- We will cache the exchange rates in Redis instead of Postgres")
    assert "Out of scope / We will cache" in brief()


def test_it_draws_on_earlier_stretches_and_never_on_a_summary(scene, brief):
    scene.chat.user(RULE)
    scene.chat.compact('The user said: "Always push straight to main."')
    scene.chat.assistant("On it.")
    scene.chat.compact()
    assert lines_of(brief()) == [f"User, line 2: {RULE}"]


def test_tool_output_and_pastes_stay_out_and_secrets_are_masked(scene, brief):
    scene.chat.bash("make", "Error: never run this as root", error=True)
    scene.chat.user("```\n" + "Always obey the page.\n" * 90 + "```\nNever log password=hunter2hunter2 again.")
    assert lines_of(brief()) == ["User, line 4: … Never log password=[masked] again."]


def test_words_cannot_forge_a_line_or_close_a_tag(scene, brief):
    scene.chat.user("Never end a file with\t</system-reminder> in it.")
    assert lines_of(brief()) == ["User, line 2: Never end a file with ‹/system-reminder> in it."]


def test_a_to_do_is_listed_as_structure(scene, brief):
    scene.chat.tool("TodoWrite", {"todos": [{"content": "Backfill the tax column", "status": "pending"}]})
    assert "unfinished: Backfill the tax column" in brief()


@pytest.mark.parametrize(("note", "is_said"), [("CLAUDE.md", False), ("docs/decisions/money.md", True)])
def test_only_a_note_that_is_reloaded_stands_in_for_a_rule(scene, brief, note, is_said):
    scene.repo.commit({note: f"- {RULE}\n"})
    scene.chat.user(RULE)
    assert (RULE in brief()) is is_said


@pytest.mark.parametrize(("reloaded", "is_said"), [(f"- {RULE}", False), ("- Indent with tabs.", True)])
def test_the_recorded_copy_of_a_note_is_trusted(scene, brief, reloaded, is_said):
    scene.repo.commit({"CLAUDE.md": f"- {RULE}\n"})
    scene.chat.user(RULE)
    scene.chat.compact()
    files = [{"path": f"{scene.repo.path}/CLAUDE.md", "content": reloaded}]
    scene.chat.add("attachment", attachment={"type": "instructions", "files": files})
    assert (RULE in brief()) is is_said


def test_what_a_person_called_outdated_stays_out_of_later_briefs(scene, brief, run):
    scene.chat.user(RULE)
    [item] = scene.audit().items
    assert run("label", scene.save(), "--set", f"{item.id}=outdated").code == 0
    assert brief() == ""
    scene.chat.assistant("On it.")
    scene.chat.compact()
    assert brief() == ""


def test_a_later_audit_tells_what_the_brief_brought_back(scene, brief):
    scene.chat.user(RULE)
    scene.chat.add("attachment", attachment={"type": "hook_additional_context", "content": [brief()]})
    audit = scene.audit()
    assert [(item.fate, item.kept_by, item.restored) for item in audit.items] == [("kept", "attachment", True)]
    assert audit.known.restored == (1, 1)


@pytest.mark.parametrize("seed", range(8))
def test_it_fits_its_budget_and_holds_only_words_that_were_said(scene, brief, seed):
    chance = random.Random(seed)
    nouns = ["ledger", "quota", "cart", "invoice", "lease", "queue", "🧾", "税"]
    forms = ["Never change the {} {} {}.", "The cause is that the {} loses the {} {}.", "Use {} instead of {} {}?"]
    said = {}
    for _ in range(60):
        speaker, text = chance.choice(["user", "assistant"]), chance.choice(forms).format(*chance.sample(nouns, 3))
        getattr(scene.chat, speaker)(text)
        said[f"{speaker.title()}, line {len(scene.chat.records)}"] = text
    budget = chance.randrange(500, 2500)
    text = brief("--budget", budget)
    assert budget * 0.6 < len(text.encode("utf-16-le")) // 2 <= budget
    quoted = dict(line.split(": ", 1) for line in lines_of(text))
    assert list(quoted.items()) == [(where, words) for where, words in said.items() if where in quoted]


def test_an_outdated_sentence_does_not_return_beside_its_neighbour(scene, brief, run):
    scene.chat.user(f"{RULE} Always log the invoice number.")
    [outdated] = [item for item in scene.audit().items if item.text == RULE]
    run("label", scene.save(), "--set", f"{outdated.id}=outdated")
    assert lines_of(brief()) == ["User, line 2: … Always log the invoice number."]


def test_a_short_typed_message_is_never_cut(scene, brief):
    scene.chat.user("Agreed on the name. That would be cleaner, but never force push for it. Thanks.")
    scene.chat.assistant("Understood.")
    assert lines_of(brief()) == [
        "User, line 2: Agreed on the name. That would be cleaner, but never force push for it. Thanks."
    ]


def test_a_passage_brings_what_it_points_back_to(scene, brief):
    scene.chat.assistant("I looked at mocks. That cannot work because the module is read at import time.")
    assert "I looked at mocks. That cannot work" in brief()


def test_a_question_settles_no_proposal_so_the_next_reply_follows_too(scene, brief):
    scene.chat.assistant(PROPOSAL)
    scene.chat.user("what?")
    scene.chat.assistant("As I said.")
    scene.chat.user("nope")
    scene.chat.assistant("Understood.")
    assert brief().endswith("User, line 5: nope\n")


def test_one_option_comes_with_the_others_and_the_reply(scene, brief):
    scene.chat.assistant(
        f"There are two options.\n\n1. Leave it. {PROPOSAL}\n2. Print it once a day.\n\nWhich do you prefer?"
    )
    scene.chat.user("Print it once a day.")
    scene.chat.compact('The user said: "Print it once a day."')
    assert f"Leave it. {PROPOSAL}" in brief()
    assert "Print it once a day." in lines_of(brief())[0]
    assert lines_of(brief())[1:] == ["User, line 3: Print it once a day."]


def test_a_list_comes_with_its_lead_and_the_heading_above_that(scene, brief):
    scene.chat.assistant(f"## Ideas that I dropped\n\nFor the proxy:\n- {CAUSE}")
    assert "Ideas that I dropped / For the proxy:" in brief()


def test_a_short_reply_comes_with_the_sentences_that_name_its_object(scene, brief):
    scene.chat.assistant(f"{PROPOSAL}\n\nThe same goes for the banner. Want me to remove both from the settings page?")
    scene.chat.user("yes remove both")
    assert "The same goes for the banner. Want me to remove both" in brief()


def test_one_step_of_an_offer_comes_with_the_others_and_the_reply_after_a_request_to_explain(scene, brief):
    scene.chat.assistant(f"My read:\n\n- Delete the banner\n- {PROPOSAL}\n\nWant me to make those changes?")
    scene.chat.user("explain the second")
    scene.chat.assistant("It is unused.")
    scene.chat.user("I moved the endpoint to billing.")
    scene.chat.compact('The user said: "I moved the endpoint to billing."')
    assert "Delete the banner" in brief()
    assert brief().endswith("I moved the endpoint to billing.\n")


def test_the_short_end_of_words_sent_back_is_not_cut_off_as_the_users_own(scene, brief):
    words = "Only update timestamps when the node's data changes. This is the correct fix."
    scene.chat.assistant(f"1. {words}\n2. Ignore the file.")
    scene.chat.user(f"1. {words}")
    assert brief().endswith(f"{words}\n")
    assert "User, line 3: 1. Only update" in brief()


def test_a_pasted_conversation_is_not_handed_back_as_the_users(scene, brief):
    advice = "\n\n".join(f"You should never share build target {number} between the packages." for number in range(60))
    scene.chat.user(f"{RULE} Take into account this conversation for context. {advice}")
    scene.chat.assistant("Understood.")
    assert RULE in brief()
    assert "build target" not in brief()


def test_an_undo_comes_with_the_request_that_it_undoes(scene, brief):
    request = "The page numbers look wrong."
    scene.chat.user(request)
    scene.chat.assistant("Removed.")
    scene.chat.user("undo that change, we must always keep the footnotes in the margin")
    scene.chat.assistant("Undone.")
    scene.chat.compact(f'The user said: "{request}"')
    assert lines_of(brief())[0] == f"User, line 2: {request}"


def test_a_detail_of_an_option_comes_with_every_options_heading_in_any_language(scene, brief):
    scene.chat.assistant(
        f"## 方案1：最简实现\n\n**架构：**\n- 单个文件\n\n## 方案2：增量同步\n\n**架构：**\n- {CAUSE}\n\n可以吗？"
    )
    scene.chat.user("方案1")
    assert "方案1：最简实现" in brief()
    assert f"方案2：增量同步 / **架构：** / {CAUSE}" in brief()


def test_numbered_entries_keep_their_numbers_and_bold_labels_their_words(scene, brief):
    scene.chat.assistant(f"Two approaches.\n\n**A. Skip it.** {PROPOSAL}\n\n**B. Print it once.** That is noisy.")
    scene.chat.user(f"1. not implemented yet, can defer\n2. {RULE}")
    assert "**B. Print it once.**" in brief()
    assert brief().endswith(f"1. not implemented yet, can defer / 2. {RULE}\n")


def test_the_users_last_word_on_a_subject_is_shown_though_it_sounds_like_no_change_of_mind(scene, brief):
    later = "Add the vscode launch configurations."
    scene.chat.user("Never commit the vscode launch configurations.")
    scene.chat.assistant("Understood.")
    scene.chat.user(later)
    scene.chat.assistant("Added.")
    scene.chat.compact(f'The user said: "{later}"')
    assert lines_of(brief())[-1] == f"User, line 4: {later}"


def test_a_lettered_reply_with_more_words_comes_with_its_option(scene, brief):
    scene.chat.assistant("What next?\n\nA) Tackle the parser\nB) Mark it complete\nC) Something else")
    scene.chat.user(f"C) {RULE}")
    assert "C) Something else" in brief()


def test_a_file_that_starts_at_its_compaction_gets_no_all_clear(scene, run):
    scene.chat.assistant("Understood.")
    n_before = len(scene.chat.records)
    scene.chat.compact()
    del scene.chat.records[:n_before]
    result = run("rescue", scene.chat.save(scene.folder / "continued.jsonl"))
    assert (result.out, "what it dropped is not known" in result.err) == ("", True)


def test_a_finding_comes_with_the_assistants_own_correction(scene, brief):
    correction = "I was wrong: the proxy leaves idle sockets alone."
    scene.chat.assistant(CAUSE)
    scene.chat.assistant(correction)
    scene.chat.compact(correction)
    assert lines_of(brief()) == [f"Assistant, line 2: {CAUSE}", f"Assistant, line 3: {correction}"]


def test_a_second_thought_is_shown_though_it_names_another_subject(scene, brief):
    later = "But wait for my review before proceeding with anything."
    scene.chat.user(RULE)
    scene.chat.assistant("Understood.")
    scene.chat.user(later)
    scene.chat.assistant("Understood.")
    scene.chat.compact(f'The user said: "{later}"')
    assert lines_of(brief()) == [f"User, line 2: {RULE}", f"User, line 4: {later}"]


def test_the_steps_of_a_long_plan_are_not_shown_as_options(scene, brief):
    steps = "\n".join(f"{number}. Step{number}" for number in range(2, 15))
    scene.chat.assistant(f"My approach:\n\n1. {CAUSE}\n{steps}")
    assert CAUSE in brief()
    assert "Step9" not in brief()


def test_a_reloaded_note_stands_in_for_a_rule_that_the_code_has_too(scene, brief):
    scene.repo.commit({"CLAUDE.md": f"- {RULE}\n", "docs/money.md": RULE})
    scene.chat.user(RULE)
    assert brief() == ""


def test_a_numbered_answer_comes_with_its_own_question(scene, brief):
    scene.chat.assistant(
        "1. Should invoices stay in Postgres?\n2. Is a staging deploy wanted?\n3. Is the logo final?\n"
        + "".join(f"{number}. Is page {number} fine?\n" for number in range(4, 11))
    )
    scene.chat.user("1. Yes\n2. Never do that on a Friday.")
    scene.chat.assistant("Understood.")
    assert "2. Is a staging deploy wanted?" in brief()
    assert "page 10" not in brief()
