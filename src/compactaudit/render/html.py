"""The templates that every HTML page is made from."""

from base64 import b64encode
from functools import cache
from hashlib import sha256

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup


@cache
def environment() -> Environment:
    """The templates, with every value escaped. A page extends `base.html.j2`, which lists its blocks."""
    loader = PackageLoader("compactaudit.render")
    templates = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.globals["asset"] = lambda name: Markup(loader.get_source(templates, name)[0])
    templates.filters["sha256"] = lambda text: b64encode(sha256(text.encode()).digest()).decode()
    templates.filters["number"] = "{:,}".format
    return templates
