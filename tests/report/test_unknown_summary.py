"""From a real transcript to the verdict, where it cannot be known what the summary holds."""

import re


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
