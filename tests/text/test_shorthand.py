"""Names that a summary abbreviates."""

import pytest

from compactaudit.text.shorthand import spelled_out


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("see src/{a,b}.py now", "see src/a.py, src/b.py now"),
        ("src/{a/{x,y},b}.py", "src/a/x.py, src/b.py, src/a/y.py"),
        ("step_{08..10}.sql", "step_08.sql, step_09.sql, step_10.sql"),
        ("Point{x, y}", "Point{x, y}"),
    ],
)
def test_braces_are_spelled_out(text, expected):
    assert spelled_out(text) == expected


def test_a_word_of_many_braces_gives_a_bounded_number_of_spellings():
    assert spelled_out("x/" + "{a,b}" * 150).count(",") < 64
