"""The few turns of phrase that word overlap cannot see. All are matched against lower-case text."""

import re


def _any_of(phrases: str, unspaced: str = "") -> re.Pattern[str]:
    """A pattern for `|`-separated phrases as whole words outside any path or name, and for unspaced scripts."""
    alternatives = "".join(map(str.strip, phrases.split("\n")))
    return re.compile(rf"(?<![\w/.`-])(?:{alternatives})(?![\w/`-]|\.\w){unspaced and '|'}{unspaced}")


NEGATION = _any_of(
    r"""not|never|no|nor|none|nothing|nobody|cannot|\w+n['’]t|dont|cant|wont|avoid(?:s|ing)?|stop(?! and)|skip|refrain
    |without|instead of|against|rather than|over(?! \d)|ruled? out|omit|remove|drop|leave (?:off|out)
    |nicht|nie(?:mals)?|kein\w*|pas|jamais
    |nunca|não|не|нет|никогда""",
    "不|别|別|没|沒|勿|禁止|ない|ません",
)
"""Refuses the rest of its clause."""

VERDICT = _any_of(
    r"""alone|untouched|unchanged|unmodified|intact|frozen|read-only|off[- ]limits|hands[- ]off|as[- ]is|as it is
    |the same|preserved?|forbidden|prohibited|banned|disallowed|rejected|abandoned|discarded|declined|dropped|scrapped
    |ruled out|turned down|excluded|out of|\w+-free|free of|non-goals?|unnecessary|avoided|removed|to me
    |(?:not|never|\w+n't) (?:ever |to )?(?:be|allowed|permitted|needed|required|worth|wanted|used|an option)"""
)
"""Refuses the whole of its clause."""

LIMIT = _any_of(
    r"""only|solely|exclusively|single|restricted|limit(?:ed)?|capped|max(?:imum)?|at most|up to
    |(?:under|below|within)(?= \d)|exceeds?|more than"""
)

BEFORE = _any_of(
    r"""before|prior to|first|until|till|unless|without
    |(?:needs?|requires?) (?:\S+ ){0,3}(?:approval|sign-off|review)"""
)
EXCEPTION = _any_of(
    r"except(?= (?:for|in|on|when|where|if|the)\b)|unless|other than|apart from|aside from|outside|until"
)

HEDGE = _any_of(
    r"""try(?:ing)? (?:not )?to|(?:if|where|when|wherever|whenever) (?:possible|practical|convenient|feasible|needed)
    |ideally|preferably|consider(?:ed|ing)?|maybe|might|optional(?:ly)?|careful(?:ly)?|take care|with care|caution
    |cautious|mindful|minimi[sz]e|sparingly|usually|generally|mostly|discouraged|discussed|compared|whether|undecided
    |no need|occasionally|as needed|pay attention|some"""
)
REASON = re.compile(
    r"\b(?:because|since|so that|otherwise|as (?:it|they|that))\b.*"
    r"|, (?:it|they|that|which|another|anything|the rest|we|I|I'll|the \w+ \w+s|\w+ \w+s it)\b.*"
    r"|,? even (?:if|when)\b.*"
)
"""Says why, which a faithful rewording may leave out."""

INTERJECTIONS = re.compile(
    r"(?i)^(?:(?:h+m+|ok|okay|yeah|also|actually|well|so|btw|oh|ah|and)\b[, ]+)+|[, ]+(?:lol|please|thanks|btw)\W*$"
)

REVOKED = _any_of(
    r"""no longer (?:appl\w+|holds?|valid|needed|required|true|in (?:force|effect)|stands?|the case|relevant)|retired
    |obsolete|outdated|superseded|revoked|rescinded|withdrawn|lifted|(?:is|was) cancell?ed|scrap
    |(?:old|former|previous|deprecated) rules?
    |(?:does|do)(?: not|n't) apply|do not follow|disregard|ignore th(?:is|at|ese)|^\W*deprecated
    |ignore (?:the|my|any) (?:earlier|previous|old|above)|(?:dropped|removed|scrapped) th(?:is|at|ese) rules?
    |used to (?:be|say)
    |(?:rule|restriction)s? (?:\w+ ){1,2}(?:removed|dropped|cancell?ed|reversed)"""
)
"""Says that a rule which is quoted beside it is not in force."""

CALLS_OFF = _any_of(
    r"""actually|instead|scrap\w*|scratch|cancel\w*|forget|never ?mind|nvm|revert|undo|no longer|any ?more|after all
    |(?:second|changed my) \w+|from now|vergiss|doch nicht|olvida|забудь""",
    "取消|算了|不要了|やめ|中止|やっぱり",
)
"""Plainly takes back what was said before."""

CHANGE_OF_MIND = _any_of(
    r"""drop|skip|ignore|wrong|wait|no|nope|nah|not|\w+n['’]t|dont|stop|remove|switch|go back|you can|(?:ok|fine) to
    |allowed|hold off|rather|nicht|nein|non|pas|não|не|нет""",
    f"不|别|別|改|ない|{CALLS_OFF.pattern}",
)
"""May take back what was said before."""

CORRECTS = _any_of(
    r"""i was wrong|my (?:mistake|earlier|previous)|correction|turn(?:s|ed) out|(?:did|does)(?: not|n't) (?:work|help)
    |you(?:'re| are| were) (?:\w+ )?right|revert\w*|on second thought|scratch that|^(?:but |hmm, )?(?:wait|actually)"""
)
"""The assistant takes back what it said before."""

DONE = _any_of(r"done|completed?|finished|implemented|added|fixed|resolved|merged|shipped", "✅|✓|已完成|完了")
PENDING = _any_of(
    r"pending|remaining|todo|to do|next|not|yet|still|needs?|asked|wants?|request\w*|in progress", "未|待"
)

PROPOSES = _any_of(r"recommend\w*|suggest\w*|propos\w+|options?|should|could|would|i'd|shall|want me", "[?？]")
