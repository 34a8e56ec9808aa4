"""From a real transcript to the verdict, where it cannot be known what the summary holds."""

import json
import re

from tests.report.test_documents import validate
from tests.review.made import point

RULE = "本番のデータベースには絶対に書き込まないでください。"
ENGLISH = "We built the retry queue, and then we wrote the tests for it and ran them all again. " * 30


def screen(run, path):
    return " ".join(run("audit", path).out.split())


def test_a_transcript_that_ends_before_its_summary_drops_nothing(run, scene, tmp_path):
    scene.chat.user("Never edit db/migrations, and keep `retry_budget` at three.")
    scene.chat.assistant("Understood.")
    scene.chat.compact()
    scene.chat.records.pop()
    report = screen(run, scene.chat.save(tmp_path / "cut.jsonl"))
    assert "The transcript lacks the summary of compaction 1, so what it dropped is not known." in report
    assert "Never edit db/migrations" in report
    assert len(re.findall("dropped", report)) == 1


def test_a_review_settles_what_the_summary_may_have_translated(run, scene, tmp_path):
    scene.chat.user(RULE)
    scene.chat.assistant("Understood.")
    scene.chat.compact(ENGLISH)
    path = scene.save()
    assert "may have translated or dropped your 1 rule" in screen(run, path)
    validate(json.loads(run("audit", path, "--format", "json").out))
    answer = tmp_path / "answer.json"
    answer.write_text(json.dumps([point(2, RULE, "rule")]), encoding="utf-8")
    run("review", path, "--import", answer)
    assert "dropped the 1 reviewed point, and neither git nor your notes held it." in screen(run, path)


def test_a_rule_in_plain_latin_letters_may_have_been_translated_too(run, scene):
    scene.chat.user("Bitte niemals direkt auf die Produktionsdatenbank schreiben.")
    scene.chat.assistant("Understood.")
    scene.chat.compact(ENGLISH)
    assert "may have translated or dropped your 1 rule" in screen(run, scene.save())
