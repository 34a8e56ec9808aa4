import random

import pytest

from compactaudit.model import Speaker
from compactaudit.search.excerpts import best_excerpt
from compactaudit.search.prose import Message
from compactaudit.search.query import Query

STYLES = ["retry_budget", "retryBudget", "RetryBudget", "RETRY_BUDGET", "retry-budget", "retrybudget"]


@pytest.mark.parametrize("query", STYLES)
def test_a_name_matches_in_any_case_style(sessions, query):
    sessions.add(*[f"Set `{style}` to 3." for style in STYLES], "We retry twice.", "The budget is small.")
    assert sorted(sessions.texts(query, "--limit", "9")) == sorted(f"Set `{style}` to 3." for style in STYLES)


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("retry budget", "Raise maxRetryBudget."),
        ("is_on", "Call isOn first."),
        ("--no-verify", "Never pass --no-verify."),
        ("src/db/pool.py", "It is in /app/src/db/pool.py:12."),
        ("为什么不用缓存", "我们决定不用缓存，因为数据会过期。"),
        ("缓存", "我们决定不用Redis缓存。"),
        ("redis", "我们决定不用Redis缓存。"),
        ("锁", "这里需要加锁"),
        ("設定のモックをやめた理由", "設定は起動時に読まれるのでモックできません。"),
        ("ｷｬｯｼｭ", "キャッシュは使いません。"),
        ("캐시", "캐시를 쓰지 않습니다."),
        ("миграции", "Миграция не нужна."),
        ("cafe", "The Cafe\u0301 page is slow."),
        ("authent", "Authentication is last."),
        ("=>", "Write a => b."),
        ("over there", "Put it over there."),
    ],
)
def test_what_a_query_finds(sessions, query, said):
    sessions.add("Hello.", said, "Thanks. 谢谢。ありがとう。")
    assert sessions.texts(query) == [said]


@pytest.mark.parametrize(
    ("query", "better", "worse"),
    [
        ("why drop the queue", "We drop the queue because it loses jobs.", "We drop the queue today, with its jobs."),
        ("remove the queue", "Delete the queue.", "Paint the queue."),
        ("remove the queue", "Remove the queue.", "Delete the queue."),
        ("export queue", "The export queue is in the long list of parts.", "No queue, no export."),
    ],
)
def test_which_of_two_comes_first(sessions, query, better, worse):
    sessions.add(better, name="one")
    sessions.add(worse, name="two")
    assert sessions.texts(query) == [better, worse]


def test_a_users_answer_is_ranked_with_what_it_answers(sessions):
    sessions.add("Go.", "Shall the webhook sender back off?", "Three retries.", name="one")
    sessions.add("Go.", "And the mailer?", "Seven retries.", name="two")
    texts = sessions.texts("webhook retries")
    assert texts.index("Three retries.") < texts.index("Seven retries.")


def test_a_synonym_alone_is_no_match(sessions):
    sessions.add("Delete it.")
    assert sessions.hits("erase") == []


def test_an_excerpt_is_short_and_holds_the_match():
    rng = random.Random(2)
    pieces = ["word ", "End. ", "\n", "\n```\n", "- ", "很长", "。", "x" * 90, "| a ", "~~", "`"]
    query = Query("=>", [], "", {}, 1)
    for _ in range(200):
        before, after = ("".join(rng.choices(pieces, k=rng.choice([0, 9, 300, 1500]))) for _ in range(2))
        excerpt = best_excerpt(Message(1, Speaker.USER, None, f"{before} => {after}"), query, 400)
        assert "=>" in excerpt.text and len(excerpt.text) <= 400
