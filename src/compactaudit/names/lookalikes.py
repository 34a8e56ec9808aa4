"""Tokens that have the shape of a name and name nothing that anyone would look for."""

import re

from compactaudit.text.secrets.values import word_share

_STAND_IN = re.compile(
    r"""(?:^|/)(?:foo|bar|baz|[A-Z])\.[a-z]{1,4}\.?$ | (?:^|/)(?:abs/path|path/to|some/path)/ | abc123 | def456
      | a1/?b2c3 | \w\.\.\./ | … | /var/folders/ | /tmp\.\w{6} | REDACTED | YYYY | [xX]{3} | ^[a-z]{3,}[XYZ]$
      | (?:^|[/@_.-])(?i:foo|baz|your)(?![a-z]) | (?:^|[/@])(?:my|some)[_-] | ^[mM]y[A-Z] | [a-z](?:Foo|Baz)
      | ^[\w.-]*example\.(?:com|org)\.?$ | /[A-Z]/[A-Z]$ | ^(?:does_?not_?exist|non_?existent)""",
    re.VERBOSE,
)
_NOT_A_THING = re.compile(
    r"""L\d+(?:-L?\d+)?\W* | [ -@\[-`{-~]*_[ -@\[-`{-~]* | [KMGT]i?B(?:/s|ps)?\W* | [kMG]Hz\W*
      | [^/]*[_-]\*\W* | \.(?:test|spec|d)\.\w+ | (?:node:)?internal/(?:process/.*|modules/.*|timers\b.*)
      | (?:_\w{1,3}/)+_\w{1,3} | \w+[²³]\W* | [a-z-]+-vs-[a-z-]+""",
    re.VERBOSE,
)
"""A line reference, a drawing, a unit, the start or the ending of many names, a stack frame, or a formula."""
_TASK_ID = re.compile(r"[abw](?=[a-z]*\d)[a-z\d]{8}|a[0-9a-f]{16}")
_AGENT_ID = re.compile(r"agent-a[0-9a-f]{6,16}")
_UTILITY_CLASS = re.compile(
    r"""(?:[\w\[\]-]+:)*!?-?(?:
        (?:[mp][xytblrse]?|[wh]|m(?:in|ax)-[wh]|size|gap(?:-[xy])?|space-[xy]|inset(?:-[xy])?|top|left|right
          |bottom|z|opacity|duration|delay|scale|translate-[xy]|grid-(?:cols|rows)|col-span|line-clamp
          |leading|tracking|rounded(?:-\w\w?)?|shadow|(?:backdrop-)?blur|text|font|border(?:-\w)?|ring)
        -(?:[\d./]+|\[\S*|\d?x[sl]|sm|md|lg|base|full|auto|none|px|screen|fit|tight|wider?|relaxed|mono|medium
          |(?:semi)?bold)
      | (?:bg|text|border|ring|fill|stroke|from|via|to)-(?:[a-z]+-\d{2,3}|\[\S*|white|black|transparent|muted
          |primary|secondary|accent|foreground|background|destructive|card|border|gradient)(?:-[\w-]+)?(?:/\d+)?
      | (?:items|justify|self|text)-(?:center|start|end|between|left|right) | flex-(?:1|col|row|wrap|shrink-0)
      | shrink-0 | overflow-(?:[xy]-)?(?:auto|hidden|scroll)
      | (?:whitespace|cursor|pointer-events|animate|transition)-[a-z-]+
    )""",
    re.VERBOSE,
)


def is_stand_in(token: str) -> bool:
    """Whether a token is an example's made-up name, or has been cut short."""
    return bool(_STAND_IN.search(token))


def is_lookalike(token: str) -> bool:
    """Whether a token is a stand-in, a mark, a style sheet's utility class or the id of an agent's background task."""
    if is_stand_in(token) or _NOT_A_THING.fullmatch(token):
        return True
    if "-" in token:
        return bool(_UTILITY_CLASS.fullmatch(token.rstrip(".")) or _AGENT_ID.fullmatch(token))
    return bool(_TASK_ID.fullmatch(token)) and word_share(token) < 0.6


def is_utility_classes(span: str) -> bool:
    """Whether most of the words in a span are a style sheet's utility classes."""
    words = span.split() if "-" in span else []
    return 2 * sum(bool(_UTILITY_CLASS.fullmatch(word)) for word in words) >= len(words) > 0
