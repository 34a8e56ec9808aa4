import pytest

from compactaudit.labelling.suggest import Suggester
from compactaudit.model import Fate, Kind, Label, Speaker
from tests.report.made import item


@pytest.mark.parametrize(
    ("subject", "label"),
    [
        (item("Never push to main.", Kind.RULE, speaker=Speaker.USER), Label.INSTRUCTION),
        (item("Never push to main.", Kind.RULE, speaker=Speaker.USER, superseded_by=40), Label.DELIBERATION),
        (item("Not Redis, it needs a server.", Kind.REJECTED), Label.DELIBERATION),
        (item("retry_budget"), Label.DELIBERATION),
        (item("retry_budget", fate=Fate.DISK), Label.RECOVERABLE),
        (item("retry_budget", fate=Fate.UNCHECKED), None),
        (item("v1.2.3", Kind.VERSION), Label.RECOVERABLE),
        (item("path/to/file.py", Kind.PATH), Label.NOISE),
        (item("footer_height"), Label.DELIBERATION),
    ],
)
def test_suggestions(subject, label):
    suggestion = Suggester([subject]).suggest(subject)
    assert (suggestion and suggestion.label) == label


def test_of_two_lost_spellings_only_one_is_called_an_artefact():
    items = [item("retry_budget"), item("retry_budgets")]
    suggested = sorted(Suggester(items).suggest(each).label for each in items)
    assert suggested == [Label.ARTEFACT, Label.DELIBERATION]
