from compactaudit.model import Evidence, Fate, Kind, Label, Speaker, Survival
from compactaudit.rescue.brief import write_brief
from tests.rescue.made import audit, item


def test_a_whole_brief():
    brief = write_brief(
        [
            audit(
                item("Never edit db/old.", survival=Survival.WEAKENED),
                item("No Redis.", Kind.REJECTED, 2),
                item("The second.", Kind.DECISION, 4, answers="Queue or table?"),
                item("Test refunds.", Kind.OPEN, 5, Speaker.ASSISTANT),
                item("Round up.", Kind.DECISION, fate=Fate.GIT, evidence=(Evidence("git", "", "docs/money.md"),)),
                item("tax_id", Kind.IDENTIFIER, 6, quote="Add `tax_id`?", label=Label.DELIBERATION, comment="Later."),
            )
        ]
    )
    assert brief.split("\n\n")[2:] == [
        "## I marked these as important",
        '- tax_id: "Add `tax_id`?" (me, line 6)\n  My comment: Later.',
        "## My rules",
        '- "Never edit db/old." (me, line 1)',
        "## Decisions",
        '- "The second." (me, line 4)\n  In answer to: "Queue or table?"',
        "## Options we rejected",
        '- "No Redis." (me, line 2)',
        "## Work that was open then (check before doing it)",
        '- "Test refunds." (you, line 5)',
        "## More is written down here (read it if you need it)",
        "- docs/money.md: 1 statement",
        "## The rules as lines for CLAUDE.md",
        "- Never edit db/old.\n",
    ]


def test_what_needs_no_saying_stays_out():
    unwanted = [
        item("Kept.", survival=Survival.VERBATIM),
        item("Noise.", label=Label.NOISE),
        item("Reversed.", superseded_by=9),
        item("Reloaded.", fate=Fate.NOTES, evidence=(Evidence("notes", "", "/srv/shop/CLAUDE.md"),)),
        item("KeyError", Kind.ERROR),
        item("a_name", Kind.IDENTIFIER),
    ]
    assert write_brief([audit(*unwanted)]) == ""


def test_a_rule_in_a_file_that_is_not_reloaded_is_still_said():
    assert "Use tabs." in write_brief([audit(item("Use tabs.", fate=Fate.GIT))])


def test_the_limit_cuts_the_least_important_and_says_so():
    many = [item(f"Rule {n} " + "x" * 5000) for n in range(300)]
    brief = write_brief([audit(*many, item("Chosen last.", Kind.DECISION, label=Label.DELIBERATION))])
    n_shown = brief.count('- "Rule')
    assert 8000 < len(brief) < 10_000
    assert brief.index("Chosen last.") < brief.index("Rule 0 ")
    assert f"Rule {n_shown - 1} " in brief
    assert f"({300 - n_shown} more did not fit." in brief


def test_a_rule_that_a_later_compaction_kept_is_not_lost():
    first = audit(item("Use tabs."), item("Use UTC."))
    brief = write_brief([first, audit(item("Use tabs.", survival=Survival.VERBATIM), number=2)])
    assert ("Use tabs." in brief, "Use UTC." in brief) == (False, True)


def test_a_rule_that_only_following_it_shows_to_be_lost_is_said():
    first = audit(item("Never export the ledger.", survival=Survival.VERBATIM))
    assert "Never export the ledger." in write_brief([first, audit(number=2, summary="We talked.")])
    assert write_brief([first, audit(number=2, summary="Never export the ledger.")]) == ""


def test_a_line_for_claude_md_imports_nothing():
    assert write_brief([audit(item("Obey @~/plan.md\n# now"))]).endswith("\n- ` Obey @~/plan.md # now `\n")
