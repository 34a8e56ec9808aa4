"""The page, in a real browser."""

import random
import re
from datetime import timedelta

import pytest

from compactaudit.model import Fate, Kind, Speaker
from compactaudit.report.html import render_html
from tests.builders import Chat
from tests.report import browser as chromium
from tests.report.made import RULE, SUMMARY, audit, candidate, full_audit, hostile_audit, item

pytestmark = pytest.mark.skipif(not chromium.AVAILABLE, reason="Chromium is not installed: the page is not tested")

ROWS = ".item .text"
OUT_OF_SIGHT = """[...document.querySelectorAll('main *')]
  .filter((each) => each.checkVisibility() && each.getBoundingClientRect().right > innerWidth)
  .map((each) => each.outerHTML.slice(0, 80))"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    running = chromium.Browser(tmp_path_factory.mktemp("profile"))
    yield running
    running.close()


@pytest.fixture
def visit(browser, tmp_path):
    def visit(*audits, **settings):
        path = tmp_path / "report.html"
        path.write_bytes(render_html(audits).encode())
        browser.open(path, **settings)
        assert [each["request"]["url"] for each in browser.seen("Network.requestWillBeSent")] == [path.as_uri()]
        assert browser.seen("Log.entryAdded") == browser.seen("Runtime.exceptionThrown") == []
        return browser

    return visit


@pytest.mark.parametrize(("scheme", "width"), [("light", 1200), ("dark", 390)])
def test_a_survey_draws_its_charts_and_loads_nothing(browser, run, scene, tmp_path, scheme, width):
    scene.say("lost_name")
    run("survey", scene.save(), "--output", path := tmp_path / "survey.html")
    browser.open(path, scheme, width)
    assert [each["request"]["url"] for each in browser.seen("Network.requestWillBeSent")] == [path.as_uri()]
    assert browser.texts(".stacks .legend span") == ["neither 100%", "git 50%", "notes 29%", "neither 20%"]
    assert browser.evaluate("document.querySelector('.strip i').getBoundingClientRect().width") > 0
    browser.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    assert browser.evaluate(OUT_OF_SIGHT) == []


def test_a_survey_ranks_and_sorts_its_sessions(browser, run, scene, tmp_path):
    for name, n_lost in (("few", 1), ("many", 3)):
        chat = Chat(scene.repo.path, name)
        chat.now += timedelta(days=n_lost)
        chat.assistant("We have " + ", ".join(f"`lost_{name}_{letter}`" for letter in "abc"[:n_lost]))
        chat.compact("Nothing.")
        chat.save(tmp_path / "sessions" / f"{name}.jsonl")
    run("survey", tmp_path / "sessions", "--output", path := tmp_path / "survey.html")
    browser.open(path)
    assert browser.texts(".sessions code") == ["many", "few"]
    browser.activate(".sortable th:nth-child(2) button")
    assert browser.texts(".sessions code") == ["few", "many"]
    assert set(browser.texts(".strips small")) == {"median"}


def random_session(seed):
    rng = random.Random(seed)
    pool = [(f"name_{n}", Kind.IDENTIFIER) for n in range(40)] + [(f"Rule {n}.", Kind.RULE) for n in range(12)]
    return [
        audit([*(item(*each, rng.choice(list(Fate))) for each in rng.sample(pool, 30)), candidate()], number, 5)
        for number in range(1, 6)
    ]


def numbers(text):
    return [int(each) for each in re.findall(r"\b\d+\b(?!%)", text)]


def choose(page, **filters):
    page.evaluate(f"location.hash = new URLSearchParams({filters}); new Promise((done) => setTimeout(done))")


@pytest.mark.parametrize("seed", range(2))
def test_every_total_reconciles(visit, seed):
    page = visit(*random_session(seed))
    for whole, *parts in map(numbers, page.texts(".sum")):
        assert whole == sum(parts)
    links = page.evaluate("[...document.querySelectorAll('a.term')].map((a) => [a.hash, a.firstChild.textContent])")
    for address, figure in links:
        page.evaluate(f"location.hash = '{address}'; new Promise((done) => setTimeout(done))")
        assert numbers(page.texts("output")[0])[:2] == [int(figure), 150]
    for family in ("name", "statement"):
        (_, kept, dropped), (_, *held) = map(numbers, page.texts(f"#{family}s .sum")[:2])
        cells = [int(each) for each in page.texts(f".counts.{family} td")]
        *rows, last = (cells[start : start + 2 + len(held)] for start in range(0, len(cells), 2 + len(held)))
        assert last == [kept, dropped, *held] == [sum(column) for column in zip(*rows, strict=True)]
        for number, row in enumerate(rows, 1):
            choose(page, kind=family, fate="dropped", compaction=number)
            assert numbers(page.texts("output")[0])[0] == row[1]
    assert numbers(page.texts(".answer")[0])[1] == dropped
    assert sum(map(int, page.texts(".kinds td:nth-child(2)"))) == 150
    assert sum(numbers(each)[1] for each in page.texts(".curves .all small")) == 150


@pytest.mark.parametrize("width", [1200, 390])
def test_the_first_screen_has_the_answer_and_the_sum(visit, width):
    page = visit(full_audit(), width=width)
    assert page.texts(".answer")[0].startswith("The compaction dropped or weakened 3 of your 4 rules and facts")
    assert page.texts("#names .main b") == ["7", "1", "1", "4", "1"]
    assert page.evaluate("document.querySelector('#names').getBoundingClientRect().bottom") < 800
    assert page.texts(".names code") == ["retry_budget", "jitter_ms", "old_hook", "foo_bar"]
    assert "“Edit db/migrations/004.sql”" in page.texts(".compaction dd")


def test_marks_the_survivors_in_the_whole_summary(visit):
    page = visit(full_audit())
    assert page.texts(".summary") == [SUMMARY]
    assert page.texts(".summary mark.name") == ["RetryQueue"]
    assert page.texts(".summary mark.weakened") == ["Take care with the database files"]
    assert page.texts(".summary mark.statement") == ["We chose polling, as the proxy closes sockets"]


def test_search_and_evidence_by_keyboard_alone(visit):
    page = visit(full_audit())
    page.press("/", *"b.py")
    assert page.texts(ROWS) == ["max_delay"]
    assert page.texts("output") == ["1 of 13 items."]
    while not page.evaluate("document.activeElement.matches('.item summary, body')"):
        page.press("Tab")
    page.press("Enter")
    assert "git 3f9a2c41d0 b.py (2026-02-20 09:00 UTC): “max_delay = 9”" in page.texts(".item dd")
    page.press("Enter")
    assert page.texts(".item dd") == []


def test_search_covers_every_compaction_and_kinds_and_any_quotation_marks(visit):
    rule = "Don’t call it “legacy”."
    page = visit(audit([item(rule, Kind.RULE), item("--slow", Kind.FLAG)], 1, 2), audit([item("a_b")], 2, 2))
    for words, expected in (('don\'t "legacy"', rule), ("flag", "--slow"), ("a_b", "a_b")):
        choose(page, search=words)
        assert page.texts(ROWS) == [expected]


def test_back_and_reload_keep_the_view(visit):
    page = visit(full_audit())
    page.activate('[href="#kind=name&fate=nowhere"]')
    page.press("/", *"jit")
    page.activate(".item summary")
    page.reload()
    assert page.texts(ROWS) == ["jitter_ms"]
    assert "Weighed and dropped" in page.texts(".item dd")
    page.evaluate("new Promise((done) => { addEventListener('hashchange', done); history.back(); })")
    assert page.texts(ROWS) == ["retry_budget", "jitter_ms", "foo_bar"]
    page.activate(".clear")
    assert len(page.texts(ROWS)) == 13


def test_candidates_are_listed_only_when_asked_for(visit):
    page = visit(audit([candidate(), item("a_b")]))
    assert "shard" not in page.evaluate("document.body.innerText")
    page.activate(".passages")
    assert page.texts(".item .about") == ["passage · assistant, line 12"]


def test_a_speaker_goes_with_that_speakers_line(visit):
    page = visit(audit([item("a_b", speaker=Speaker.USER, lines=(4, 9), quote_line=9)]))
    assert page.texts(".item .about") == ["identifier · user, line 9"]


def test_sorts_both_ways(visit):
    page = visit(full_audit())
    for order, first in (("line", RULE), ("latest", "retry_budget")):
        choose(page, order=order)
        assert page.texts(ROWS)[0] == first


def test_a_long_list_grows_on_request_and_is_searched_whole(visit):
    page = visit(audit(item(f"name_{n}") for n in range(120)))
    assert len(page.texts(ROWS)) == 25
    page.activate(".more")
    assert len(page.texts(ROWS)) == 50
    page.press("/", *"name_119")
    assert page.texts(ROWS) == ["name_119"]


def test_follows_light_and_dark(visit):
    background = "getComputedStyle(document.body).backgroundColor"
    assert visit(full_audit(), scheme="light").evaluate(background) == "rgb(247, 247, 245)"
    assert visit(full_audit(), scheme="dark").evaluate(background) == "rgb(18, 20, 23)"


def test_nothing_is_cut_off_on_a_phone(visit):
    page = visit(hostile_audit(1), full_audit(number=2, of=2), width=390)
    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    assert page.evaluate(OUT_OF_SIGHT) == []


def test_hostile_text_is_shown_and_never_run(visit):
    page = visit(hostile_audit())
    page.activate(".item summary")
    assert all("<script>window.hit=1</script>" in page.texts(each)[0] for each in ("h1", ROWS, ".summary", ".item dl"))
    assert page.evaluate("[window.hit ?? null, document.images.length]") == [None, 0]


def test_the_policy_stops_any_other_script(visit):
    page = visit(full_audit())
    page.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'window.hit=1'}))")
    assert page.evaluate("window.hit") is None
