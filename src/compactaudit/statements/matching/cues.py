"""The English turns of phrase that forbid, order, limit or soften. All are matched against lower-case text."""

import re


def any_of(phrases: str) -> re.Pattern[str]:
    """A pattern for any of these `|`-separated phrases as whole words, and not as part of a path or a name."""
    alternatives = "".join(map(str.strip, phrases.split("\n")))
    return re.compile(rf"(?<![\w/.`-])(?:{alternatives})(?![\w/`-]|\.\w)")


_NOT = r"not|never|no|nor|neither|none|nothing|nobody|cannot|\w+n't|dont|doesnt|shouldnt|cant|wont"

CLAUSE_BREAK = re.compile(
    r"([;:()\[\]|—–\n,]| -+ | (?:and|but|because|since|so|which|while|whereas|in favou?r of)(?= ))",
)
SENTENCE_BREAK = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?][\"*)]*\s+|\n\s*(?:[-*+•]|\d+[.)]) ")

NEGATION = any_of(
    rf"""{_NOT}|avoid(?:s|ing)?|stop(?= \w+ing)|quit|skip(?:s|ping)?|refrain from|forbids?|bans?
    |(?:decided?|advised?|ruled|chose|opted|is|am|are) against|omit|ruled? out|ruling out"""
)
"""Refuses what follows it."""

CONTRAST = any_of(r"instead of|rather than|without|in place of|as opposed to|over(?! \d| time| there| the \w+$)")
"""Refuses what follows it, and leaves what comes before it standing."""

REPORT = any_of(
    r"""(?:did|was|were|has|have|had|could)(?:n't| not)|not yet
    |(?<=\w )not (?!need|allow|permit|requir|want|used)\w+ed|not \w+ yet"""
)
"""Says what has not happened, which forbids nothing."""

AUXILIARY = re.compile(r"(?:\b(?:do|does|did|must|should|shall|may|can|will|would|is|are|was|were|to)|^\W*)\W*$")
PASSIVE = re.compile(
    r"\W*(?:ever |to |really )?(?:be|been|get|allowed|permitted|needed|required|necessary|wanted|used|acceptable|ok"
    r"|welcome|matter|important|an? (?:option|concern|priority|goal|requirement))\b"
)

UNCHANGED = any_of(
    r"""alone|untouched|unchanged|unmodified|intact|frozen|read-only|off[- ]limits|hands[- ]off|preserve
    |preserved|as[- ]is|as it is|as they are|(?:stays?|remains?) the same"""
)
"""Refuses any change to the subject of its clause."""

VERDICT = any_of(
    r"""forbidden|prohibited|banned|disallowed|rejected|abandoned|discarded|declined|dropped|scrapped|ditched|vetoed
    |ruled out|turned down|excluded|unacceptable|off the table|out of scope|non-goals?|overkill
    |(?:not|\w+n't) worth|unnecessary|a no-go|avoided|don'ts|do not$|never$"""
)
"""Refuses the whole of its clause."""

REMOVAL = any_of(
    r"""remov\w+|delet\w+|drop\w*|eliminat\w+|replac\w+|defer\w*|postpon\w+|skipped|revert\w*|disabl\w+|prevent\w*
    |reject\w*|supersed\w+|deprecat\w+|excluded?|ignor\w+|wrong|too \w+|stop\w*"""
)
"""May refuse what stands near it, or may only describe work."""

EXCEPTION = any_of(
    r"""(?<!bare )(?<!an )(?<!broad )except(?:ing)?(?= (?!clause|block))|unless|other than|apart from|aside from
    |besides|outside|anything but|(?:is|are|with) the exceptions?|exception(?=:)"""
)
ONLY = any_of(r"only|solely|exclusively|(?:restricted|limited|confined) to|(?:stay|keep) (?:within|inside)")

BEFORE = any_of(r"before|prior to|ahead of|then|first(?=\W*$| *[,;(]| and)")
AFTER = any_of(r"after|following(?= (?:any|each|every))|once(?= (?:the|i|you|it|they|we|all|\w+ed|\w+s)\b)")
UNTIL = any_of(r"until|till|without|unless|(?:requires?|needs?)(?=.{0,30}(?:approv|confirm|permission|consent|review))")

AT_MOST = any_of(
    r"(?:under|below|within|at most|up to|(?:less|fewer|shorter|smaller) than|max(?:imum)?(?: of)?)(?= \d| one )"
)
AT_LEAST = any_of(
    r"(?:over|above|beyond|past|exceeds?|at least|(?:more|longer|larger|bigger) than|minimum(?: of)?)(?= \d| one )"
)

HEDGE = any_of(
    r"""try(?:ing)? (?:not )?to
    |(?:if|where|when|wherever|whenever) (?:possible|practical|convenient|feasible|you can)
    |(?:if|as|when) (?:needed|necessary|appropriate)|if time|ideally|preferably|consider
    |maybe|perhaps|might|optional(?:ly)?
    |careful(?:ly)?|take care|with care|caution|cautious|mindful|minimi[sz]e|sparingly|usually|generally|mostly
    |sometimes|nice to have|discouraged|feel free|^\W*(?:some|most|a few)(?! recent)"""
)
UNSETTLED = any_of(r"discussed|considered|considering|compared|debated|explored|mentioned|whether|undecided|tbd")
SETTLED = any_of(r"decided|chose|chosen|agreed|settled|went with|picked|selected|must|should|will")

VERDICT_WORDS = (UNCHANGED, VERDICT, NEGATION, EXCEPTION, ONLY, AT_MOST, AT_LEAST)
"""The cues whose own words need not survive, so long as their sense does."""

DIRECTIVE = any_of(
    r"""must|should|shall|always|never|do not|don't|dont|no|not|only|avoid|user|user's|wants?|prefers?|rule|constraint
    |required?s?|needs?|ha(?:s|ve) to|(?:is|are) to|important|critical|please|every|each|all|policy|convention"""
)
"""Marks a passage as an instruction rather than a description."""

NARRATION = re.compile(
    r"\W*(?:\d+\W+)?(?:[^:]{1,60}(?::| -) \"?)?(?:i |we |then |also |(?:\w+ ){1,3}(?:was|were) )*"
    r"(?!need|ask|want|request|instruct|decid|agree|told|stress|emphasi|prefer|requir|insist|remind|clarif|establish|confirm)"
    r"(?:[a-z]{2,}[^e\W]ed|used|ran|wrote|made|built|kept|sent|took)\b(?! \w+ (?:must|should|are|is|go|need)\b)"
)
"""Opens a report of work done."""

OBLIGING = any_of(r"must|should|always|ha(?:s|ve) to|^\W*(?:remove|delete|strip|ignore|exclude|disable)")
EXCLUSIVE = any_of(r"all|always|everything|requires?|stay (?:on|in)|stick (?:to|with)")
"""Does the work of "only"."""
ASKING = any_of(
    r"""don'?t(?! have)|do not|never|must(?:n't)?|should(?:n't)?|stop|avoid|needs? my
    |(?:go|goes|belongs?|lives?|stays?) (?:in|into|under)|ha(?:s|ve) to|needs? to"""
)
"""Makes a clause part of what is asked, though it opens like a reason."""

PICKED = re.compile(
    r"\b(?:(?:go|going|went|stick|happy) with|(?:go|opted) for|settled? on|use|using|chose|picked|switch to|by) (.+)"
)
SET_AGAINST = re.compile(r"(?:instead of|rather than| over|[,(—-] not| and not) ([^,;()]+)")
POINTS_BACK = re.compile(r"^ +(?:[\w'-]+ ){0,4}(?:it|them|that|those|there)\b")
"""Opens what is left after a premise, when it makes no sense without the premise."""

REASON = re.compile(
    r"""(?:\b(?:because|since|so[ ]that|even[ ](?:if|in|for|when|though)|otherwise|as[ ](?:it|they|that|we|i))\b
         |(?:,|[.;?!]|[ ][-—–])[ ](?:it|that|this|they|i|we|the(?:[ ]\w+){1,2})
          (?:'s|'re|'ll|'ve|[ ](?:is|are|was|\w+s|\w+ed|would|want|hate|(?:don't[ ])?have|need))\b
         |,[ ](?:as|which|they|another|anything|half|nobody|people|our|my|their)\b
         |\((?=[^()]{0,80}\b(?:is|are|was|it|they|\w+s[ ]it)\b)
        )(?:(?!,[ ]so[ ])[^.;]|\.\w)*
       |^[^.;]{1,160}?,?[ ]so[ ](?!that|we[ ]can|it[ ]|they[ ]|many|much|far)
       |^(?:\S+[ ]){1,5}(?:is|are|has|\w+'(?:s|re|m))[ ][^.;]{1,160}?[,.;]
          (?=[ ](?:let's|please|always|use|don'?t)[ ])""",
    re.VERBOSE,
)
"""Says why, which a faithful rewording may leave out."""
