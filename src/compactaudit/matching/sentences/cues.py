"""The English turns of phrase that forbid, order, limit or soften. All are matched against lower-case text."""

import re


def _any(phrases: str) -> re.Pattern[str]:
    """A pattern for any of these `|`-separated phrases as whole words, and not as part of a path or a name."""
    alternatives = re.sub(r"\s*\n\s*", "", phrases)
    return re.compile(rf"(?<![\w/.`-])(?:{alternatives})(?![\w/`-]|\.\w)")


_NOT = r"not|never|no|nor|neither|none|nothing|nobody|cannot|\w+n't|dont|doesnt|shouldnt|cant|wont"

PARAPHRASES = (
    (_any(r"(?:do not|don'?t|never) (?:forget|skip|hesitate|fail|omit)|not only|no matter|why not"), ""),
    (_any(r"user (?:also |explicitly )?ask(?:s|ed)|^(?:no|nope|nah)(?= *[,.!—-])"), ""),
    (_any(r"sign[- ]off|signs? off|go-ahead|(?:a|the|my) go ahead|green light|check(?:ing)? (?:in )?with"), "approval"),
    (_any(r"(?:user's|my|their|an) ok(?:ay)?|says? so|(?:i|user) (?:says?|tells? you|agrees?)|told to"), "approval"),
    (_any(r"hold(?:ing)? off|stop and wait"), "wait"),
    (_any(r"get(?:ting)? rid of"), "remove"),
    (_any(r"no longer"), "not"),
    (_any(r"(?:under|in) no (?:circumstances?|case)|at no (?:time|point)|on no account"), "never"),
    (_any(r"(?:dislikes?|hates?|objects? to|(?:sick|tired) of|enough with|no more)(?! than)"), "no"),
    (_any(r"(\w+)-free|free (?:of|from)"), r"no \1"),
    (_any(r"(?:not|never) (?:in|within) (?:the )?scope|outside (?:the )?scope"), "out of scope"),
    (_any(r"(?:stay|keep|steer) (?:away from|out of|clear of)"), "never change"),
    (_any(r"pull requests?"), "pr"),
    (_any(r"(hard|hand|re|pre|un|sub|back|front)-(\w+)"), r"\1\2"),
    (_any(r"(?:want|like) to see"), "want"),
    (_any(r"(?:a )?single|(?:just|exactly) one"), "only one"),
    (_any(r"first,? (?:and )?(?:only )?then"), "then"),
    (_any(r"(?:keep|leave) ((?:[^.;]|\.\w){1,60}?) out(?: of|(?=\W*$))"), r"no \1 in"),
    (_any(r"(if [^.;]{1,80}?) then"), r"\1,"),
)
"""Replacements that leave the meaning as it is and make it easier to read."""

CLAUSE_BREAK = re.compile(
    r"([;:()\[\]|—–\n,]| -+ | (?:and|but|because|since|so|which|while|whereas|in favou?r of)(?= ))",
)
SENTENCE_BREAK = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?][\"*)]*\s+|\n\s*(?:[-*+•]|\d+[.)]) ")

NEGATION = _any(
    rf"""{_NOT}|avoid(?:s|ing)?|stop(?= \w+ing)|quit|skip(?:s|ping)?|refrain from|forbids?|bans?
    |(?:decided?|advised?|ruled|chose|opted|is|am|are) against|omit|ruled? out|ruling out"""
)
"""Refuses what follows it."""

CONTRAST = _any(r"instead of|rather than|without|in place of|as opposed to|over(?! \d| time| there| the \w+$)")
"""Refuses what follows it, and leaves what comes before it standing."""

REPORT = _any(
    r"""(?:did|was|were|has|have|had|could)(?:n't| not)|not yet
    |(?<=\w )not (?!need|allow|permit|requir|want|used)\w+ed|not \w+ yet"""
)
"""Says what has not happened, which forbids nothing."""

AUXILIARY = re.compile(r"(?:\b(?:do|does|did|must|should|shall|may|can|will|would|is|are|was|were|to)|^\W*)\W*$")
PASSIVE = re.compile(
    r"\W*(?:ever |to |really )?(?:be|been|get|allowed|permitted|needed|required|necessary|wanted|used|acceptable|ok"
    r"|welcome|matter|important|an? (?:option|concern|priority|goal|requirement))\b"
)

UNCHANGED = _any(
    r"""alone|untouched|unchanged|unmodified|intact|frozen|read-only|off[- ]limits|hands[- ]off|preserve
    |as[- ]is|as it is|as they are|(?:stays?|remains?) the same"""
)
"""Refuses any change to the subject of its clause."""

VERDICT = _any(
    r"""forbidden|prohibited|banned|disallowed|rejected|abandoned|discarded|declined|dropped|scrapped|ditched|vetoed
    |ruled out|turned down|out of scope|non-goals?|overkill|(?:not|\w+n't) worth|unnecessary|a no-go|off the table
    |avoided|don'ts|do not$|never$"""
)
"""Refuses the whole of its clause."""

REMOVAL = _any(
    r"""remov\w+|delet\w+|drop\w*|eliminat\w+|replac\w+|defer\w*|postpon\w+|skipped|revert\w*|disabl\w+|prevent\w*
    |reject\w*|supersed\w+|deprecat\w+|excluded?|ignor\w+|wrong|too \w+|stop\w*"""
)
"""May refuse what stands near it, or may only describe work."""

EXCEPTION = _any(
    r"""except(?:ing)?|unless|other than|apart from|aside from|besides|outside|anything but
    |(?:is|are|with) the exceptions?|exception(?=:)"""
)
ONLY = _any(r"only|solely|exclusively|(?:restricted|limited|confined) to|(?:stay|keep) (?:within|inside)")

BEFORE = _any(r"before|prior to|ahead of|then|first(?=\W*$| *[,;(]| and)")
AFTER = _any(r"after|following(?= (?:any|each|every))|once(?= (?:the|i|you|it|they|we|all|\w+ed|\w+s)\b)")
UNTIL = _any(r"until|till|without|unless|(?:requires?|needs?)(?=.{0,30}(?:approv|confirm|permission|consent|review))")

AT_MOST = _any(
    r"(?:under|below|within|at most|up to|(?:less|fewer|shorter|smaller) than|max(?:imum)?(?: of)?)(?= \d| one )"
)
AT_LEAST = _any(
    r"(?:over|above|beyond|past|exceeds?|at least|(?:more|longer|larger|bigger) than|minimum(?: of)?)(?= \d| one )"
)

HEDGE = _any(
    r"""try(?:ing)? (?:not )?to
    |(?:if|where|when|wherever|whenever) (?:possible|practical|convenient|feasible|you can)
    |(?:if|as|when) (?:needed|necessary|appropriate)|if time|ideally|preferably|consider
    |maybe|perhaps|might|optional(?:ly)?
    |careful(?:ly)?|take care|with care|caution|cautious|mindful|minimi[sz]e|sparingly|usually|generally|mostly
    |sometimes|nice to have|discouraged|feel free|^\W*(?:some|most|a few)(?! recent)"""
)
UNSETTLED = _any(r"discussed|considered|considering|compared|debated|explored|mentioned|whether|undecided|tbd")
SETTLED = _any(r"decided|chose|chosen|agreed|settled|went with|picked|selected|must|should|will")

VERDICT_WORDS = re.compile(
    "|".join(cue.pattern for cue in (UNCHANGED, VERDICT, NEGATION, EXCEPTION, ONLY, AT_MOST, AT_LEAST))
)
"""The cues whose own words need not survive, so long as their sense does."""

DIRECTIVE = _any(
    r"""must|should|shall|always|never|do not|don't|dont|no|not|only|avoid|user|user's|wants?|prefers?|rule|constraint
    |required?s?|needs?|ha(?:s|ve) to|(?:is|are) to|important|critical|please|every|each|all|policy|convention"""
)
"""Marks a passage as an instruction rather than a description."""

NARRATION = re.compile(
    r"\W*(?:\d+\W+)?(?:[^:]{1,60}(?::| -) )?(?:i |we |then |also |(?:\w+ ){1,3}(?:was|were) )*"
    r"(?!need|ask|want|request|instruct|decid|agree|told|stress|emphasi|prefer|requir|insist|remind|clarif|establish|confirm)"
    r"(?:[a-z]{2,}[^e\W]ed|ran|wrote|made|built|kept|sent|took)\b(?! \w+ (?:must|should|are|is|go|need)\b)"
)
"""Opens a report of work done."""

OBLIGING = _any(r"must|should|always|ha(?:s|ve) to")
FORBIDDING = _any(r"don'?t|do not|never|must(?: not|n't)|should(?: not|n't)|stop|avoid")

REASON = re.compile(
    r"""(?:\b(?:because|since|so that|otherwise|as (?:it|they|that|we|i))\b
         |(?:,|[.;?!]|[ ][-—–])[ ](?:it|that|this|they|i|we|the[ ]\w+)
          (?:'s|'re|'ll|'ve|[ ](?:is|are|was|\w+s|want|hate|have|need))\b
        )(?:[^.;]|\.\w)*""",
    re.VERBOSE,
)
"""Says why, which a faithful rewording may leave out."""
