from datetime import timedelta

from compactaudit.audit.generations import follow
from compactaudit.model import Consequence, Family, Kind, Speaker, Survival
from tests.builders import START
from tests.rescue.made import audit, item

KEPT, DROPPED = Survival.VERBATIM, Survival.DROPPED
RULE = "Never export the customer ledger to spreadsheets."


def name(text, survival, speaker=Speaker.ASSISTANT, line=1):
    return item(text, Kind.IDENTIFIER, line, speaker, survival)


def course(thread):
    return [(step.compaction, step.survival) for step in thread.steps]


def test_survival_counts_only_items_old_enough():
    followed = follow(
        [
            audit(name("tax_id", KEPT), name("vat_rate", KEPT), name("net_sum", DROPPED)),
            audit(
                name("tax_id", KEPT, Speaker.SUMMARY),
                name("vat_rate", DROPPED, Speaker.SUMMARY),
                name("due_at", KEPT),
                number=2,
            ),
        ]
    )
    assert [followed.survival(Family.NAME, n) for n in (1, 2)] == [(3, 4), (1, 3)]
    assert (followed.depth, followed.kinds) == (2, [Kind.IDENTIFIER])
    assert [each.loss and each.loss.compaction for each in followed.threads] == [None, 2, 1, None]


def test_a_name_that_comes_back_is_said_again_once_and_starts_anew():
    followed = follow([audit(name("tax_id", DROPPED)), audit(name("tax_id", KEPT, line=150), number=2)])
    assert [(each.first_line, each.said_again) for each in followed.threads] == [(1, 150), (150, None)]
    assert followed.said_again == (1, 1)


def test_what_the_next_audit_does_not_list_is_looked_for_in_its_summary():
    first = audit(name("tax_id", KEPT), name("vat_rate", KEPT), item(RULE, survival=KEPT, closest=RULE))
    followed = follow([first, audit(number=2, summary=f"We added taxId. {RULE}")])
    assert [each.steps[1].survival for each in followed.threads] == [Survival.REWORDED, DROPPED, KEPT]


def test_a_reworded_statement_stays_one_thread():
    reworded = "The customer ledger must not be exported to a spreadsheet."
    heir = item(reworded, line=101, speaker=Speaker.SUMMARY)
    repeat = Consequence("repeated", RULE, 101, 230, item=heir.id)
    first = audit(item(RULE, survival=Survival.REWORDED, closest=f"- {reworded}"))
    [thread] = follow([first, audit(heir, number=2, summary="We talked.", consequences=(repeat,))]).threads
    assert course(thread) == [(1, Survival.REWORDED), (2, DROPPED)]
    assert (thread.item.text, thread.said_again) == (RULE, 230)


def test_time_and_tokens_between_compactions():
    first = audit(time=START, tokens_after=20_000)
    second = audit(number=2, time=START + timedelta(hours=1), tokens_before=150_000)
    gaps = follow([first, second, audit(number=3), audit(number=5)]).gaps
    assert [(gap.time, gap.tokens) for gap in gaps] == [(timedelta(hours=1), 130_000), (None, None)]
