"""The page, in a real browser."""

import pytest

from compactaudit.model import Fate, Kind
from compactaudit.report.html import render_html
from tests.report import browser as chromium
from tests.report.made import RULE, SUMMARY, audit, full_audit, hostile_audit, item

pytestmark = pytest.mark.skipif(not chromium.AVAILABLE, reason="Chromium is not installed: the page is not tested")

ROWS = ".item .opener"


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
    assert browser.evaluate("document.documentElement.scrollWidth") <= width


def test_shows_the_answer_the_flow_and_what_followed(visit):
    page = visit(full_audit())
    assert page.texts(".answer")[0].startswith("The compaction dropped 3 of 4 statements and 7 of 9 names.")
    assert page.texts(".tiles b") == ["75%", "78%", "20%", "1 to 6"]
    assert page.texts('[data-filter="kind=name&fate=git"] text') == ["In git", "1 of 7 (14%)"]
    assert page.texts('[data-filter="kind=name&label=noise"] text') == ["Noise", "1 of 5 (20%)"]
    assert page.texts(".names code") == ["retry_budget", "jitter_ms", "old_hook", "foo_bar"]
    assert "“Edit db/migrations/004.sql”" in page.texts(".lost dd")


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
    assert page.texts("output") == ["1 of 13 items"]
    while not page.evaluate("document.activeElement.matches('.opener, body')"):
        page.press("Tab")
    page.press("Enter")
    assert "git 3f9a2c41d0 b.py (2026-02-20 09:00 UTC): “max_delay = 9”" in page.texts(".details dd")
    page.press("Enter")
    assert page.texts(".details") == []


def test_a_group_in_the_flow_filters_the_table(visit):
    page = visit(full_audit())
    page.activate('[data-filter="kind=name&fate=nowhere"]')
    assert page.texts(ROWS) == ["retry_budget", "jitter_ms", "foo_bar"]
    page.activate(".clear")
    assert len(page.texts(ROWS)) == 13


def test_sorts_both_ways(visit):
    page = visit(full_audit())
    page.activate('[data-order="line"] button')
    assert page.texts(ROWS)[0] == RULE
    page.press("Enter")
    assert page.texts(ROWS)[0] == "retry_budget"


def test_a_long_table_grows_on_request_and_is_searched_whole(visit):
    page = visit(audit(item(f"name_{n}") for n in range(120)))
    assert len(page.texts(ROWS)) == 50
    page.activate(".more")
    assert len(page.texts(ROWS)) == 100
    page.press("/", *"name_119")
    assert page.texts(ROWS) == ["name_119"]


def test_several_compactions_get_a_chart_and_a_tab_each(visit):
    first = audit([item("RetryQueue", fate=Fate.KEPT), item("--slow", Kind.FLAG)], 1, 2)
    page = visit(first, audit([item("RetryQueue")], 2, 2))
    assert page.texts(".curves figcaption") == ["All names", "identifier", "flag"]
    assert page.texts(".curves figure:first-child b") == ["50%", "0%"]
    assert page.texts(ROWS) == ["RetryQueue"]
    page.activate('.tabs a[href="#c1"]')
    assert page.texts(ROWS) == ["--slow", "RetryQueue"]


def test_follows_light_and_dark(visit):
    background = "getComputedStyle(document.body).backgroundColor"
    assert visit(full_audit(), scheme="light").evaluate(background) == "rgb(247, 247, 245)"
    assert visit(full_audit(), scheme="dark").evaluate(background) == "rgb(18, 20, 23)"


def test_fits_a_phone(visit):
    assert visit(hostile_audit(1), hostile_audit(2), width=380).evaluate("document.documentElement.scrollWidth") <= 380


def test_hostile_text_is_shown_and_never_run(visit):
    page = visit(hostile_audit())
    page.activate(ROWS)
    assert all("<script>window.hit=1</script>" in page.texts(each)[0] for each in ("h1", ROWS, ".summary", ".details"))
    assert page.evaluate("[window.hit ?? null, document.images.length]") == [None, 0]


def test_the_policy_stops_any_other_script(visit):
    page = visit(full_audit())
    page.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'window.hit=1'}))")
    assert page.evaluate("window.hit") is None
