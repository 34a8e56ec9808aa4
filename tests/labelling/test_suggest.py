import pytest

from compactaudit.labelling.suggest import suggest
from compactaudit.model import Evidence, Fate, Kind, Label, Speaker
from tests.report.made import item


@pytest.mark.parametrize(
    ("subject", "label"),
    [
        (item("retry_budget", fate=Fate.DISK), Label.RECOVERABLE),
        (item("retry_budget", later=Evidence("git", "retry_budget = 3")), Label.RECOVERABLE),
        (item("3f9a2c41", Kind.COMMIT), Label.RECOVERABLE),
        (item("path/to/file.py", Kind.PATH), Label.NOISE),
        (item("Never push to main.", Kind.RULE, speaker=Speaker.USER), None),
        (item("/api/orders", Kind.PATH), None),
        (item("footer_height"), None),
        (item("foo_bar", fate=Fate.KEPT), None),
    ],
)
def test_suggestions(subject, label):
    suggestion = suggest(subject)
    assert (suggestion and suggestion.label) == label
