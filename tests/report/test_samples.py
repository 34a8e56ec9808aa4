"""The generated reports that the repository ships."""

import json

from scripts.make_reports import ROOT, build
from tests.report.test_documents import validate


def test_the_sample_reports_are_up_to_date():
    stale = [name for name, content in build().items() if (ROOT / name).read_bytes() != content]
    assert stale == [], "Run `make reports`."


def test_the_sample_json_fits_the_schema():
    validate(json.loads((ROOT / "reports/sample.json").read_bytes()))
