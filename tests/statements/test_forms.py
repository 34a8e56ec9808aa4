"""The patterns of the two tables are compiled only when a sentence calls for them, so a typo could lie unseen."""

from pathlib import Path

import pytest

from compactaudit.statements.finding import plain
from compactaudit.statements.matching import paraphrases
from compactaudit.statements.matching.terms import terms_of


@pytest.mark.parametrize("speaker", ["user", "user asking", "assistant"])
def test_every_plain_form_compiles(speaker):
    table = plain._Forms(speaker)
    sources = {source for forms in table._forms for form in forms for source in (form.before, form.after)}
    assert len({table._pattern(source) for source in sources}) > 3


def test_every_idiom_compiles():
    _, idioms = paraphrases._idioms()
    assert {paraphrases._compiled(idiom.pattern).sub(idiom.replacement, "cart") for idiom in idioms} == {"cart"}


def test_no_two_lines_of_synonyms_run_together():
    lines = Path(paraphrases.__file__).with_name("synonyms.txt").read_text(encoding="ascii").splitlines()
    terms = [set(terms_of(line)) for line in lines]
    assert [line for line, own in zip(lines, terms, strict=True) if len(own) != 1] == []
    assert len(set().union(*terms)) == len(lines)
