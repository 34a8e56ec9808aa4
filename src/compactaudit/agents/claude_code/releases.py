"""The one thing that only a record's version can tell: whether something missing from the file was never there."""

import re

_FIRST_WITH_ATTACHMENTS = (2, 1, 97)


def records_attachments(version: str) -> bool:
    """Whether a release writes down what it attaches to the context, mid-turn messages included."""
    found = re.match(r"(\d{1,6})\.(\d{1,6})\.(\d{1,6})", version)
    return found is not None and tuple(map(int, found.groups())) >= _FIRST_WITH_ATTACHMENTS
