"""The plain ways of stating a rule, a decision or a rejection. These count whatever the model makes of them.

Patterns read the output of `tokens_of`, joined by spaces: lower case, no apostrophes, marks set apart.
"""

import re
from typing import NamedTuple

from compactaudit.model import Kind


class Plain(NamedTuple):
    """What a sentence plainly is."""

    kind: Kind
    weight: float
    """The least that it weighs."""


def _any(words: str) -> str:
    """A pattern for any of these words. An underscore stands for a space."""
    return f"(?:{'|'.join(words.split()).replace('_', ' ')})"


def _words(most: int, least: int = 0) -> str:
    return rf"(?:\w\S* ){{{least},{most}}}?"


_FILLER = _any("""
    and also but so oh ok okay please pls plz just btw then yes yeah no hey well again actually really seriously
    remember remember_to note important fyi you_should lets you_must you_need_to you_have_to i_said i_told_you
""")
_OPEN = rf"(?:\^|[,;:(—!-]| but| and| so| please) (?:{_FILLER} ){{0,4}}"
"""The start of a clause."""
_START = rf"(?:\^|[;:—!-]|(?<=\^) {_words(4, 1)},) (?:{_FILLER} (?:, )?){{0,4}}"
"""The start of a sentence, or of a clause that could be one."""
_STOP = r"(?=$|[,;:(—!-])"

_NO_ORDER = _any("""
    mind seen saw heard been had got was were is did done ran went thought knew know think see understand get_it
    get_why get_what worry care remember recall have believe seem feel panic the a an , code
""")
_VERB = rf"(?!{_NO_ORDER} |\w+[^su ]s |\w+[^e ](?<!emb)ed )\w"
_NO_THING = _any("""
    i im ive id it its that thats this the these those we were you youre they there no not thanks thank need idea luck
    clue worries problem problems rush hurry wait sorry dont do just but and lets let go keep use please change
    difference errors error output way longer one matter such dice response sign good still nothing he she what why
    can ok actually leave a an my
""")
_PRONOUN = _any("it this that they these those what which who i you to not and or will would can could should lets")
_CHANGE = _any("""
    commit push merge deploy change edit touch modify delete remove run add install start write make open create do
    release rebase drop rename apply ship send publish upgrade refactor mark call say finish
""")

_FIRM_RULE = [
    rf"{_OPEN}(?:never|always|do not|dont)(?: , ever| ever)? {_VERB}",
    rf"{_OPEN}(?:avoid|refrain from|stop (?!being |working )\w+ing|quit \w+ing|hands off|stay (?:out|away)) \w",
    rf"{_OPEN}leave {_words(9, 1)}(?:alone|untouched|unchanged|as is|as it is|as they are|be|to me) ",
    rf"{_OPEN}(?:use|run|prefer|write|call it|say|put) {_words(8, 1)}(?:[,(—;-] |and )?"
    r"(?:not|never|instead of|rather than|over) \w",
    rf"{_OPEN}(?:ask|check with|tell|show|ping|warn|consult|let) (?:me|us) (?:\S+ ){{0,12}}?(?:before|first|whenever) ",
    rf"{_OPEN}(?:ask|wait|confirm|check in|get approval) {_words(6)}(?:before|until|first|for my) ",
    rf"{_START}(?:only|only ever) (?:use|{_CHANGE}|work|ever|reply|answer|import|support|test|log|read) ",
    r" you (?:shouldnt|should not|cant just|may not|need to stop|keep \w+ing) ",
    rf"{_OPEN}(?:hold off|stop and ask) ",
    rf" (?:we|you) (?:should |must |can |may |are to )?(?:never|always|only ever) (?!get |end )(?:ever )?{_VERB}",
    r" (?:i|we) (?:dont|do not|never) want (?!to (?:know|see if|think|bother) )",
    r" (?:want|need|like|expect|told|asked) you (?:to (?:always|never|stop|only|avoid|ask|keep)|not to|to not) ",
    r"(?<! i) (?:must|mustnt|shall)(?! (?:have \w+e[dn]|be (?:a|an|the|some|something|why|because"
    r"|missing|\w+ing)) ) ",
    r" (?:should|can|may|is to|are to) (?:never|always|only ever|not ever) ",
    rf" {_any('from_now_on going_forward from_here_on in_future under_no_circumstances as_a_rule at_all_times')} ",
    r" (?:for the rest of (?:this|the) (?:session|project|work|task|conversation)|whatever you do|no exceptions) ",
    r" (?:off limits|(?:is|are) (?:strictly )?(?:forbidden|banned|frozen|mandatory|non negotiable|prohibited)) ",
    r" (?:(?:not|isnt|arent) (?:allowed|permitted|to be (?:touched|edited|changed|modified|used))|under no) ",
    r" without (?:asking|checking with|telling|my (?:ok|okay|approval|permission|say|sign|go)|permission|approval) ",
    r"\^ (?:\w+ ){0,3}(?:rules?|constraints?|conventions?|policy|requirements?) (?:here |is |for \w+ \w* ?)?[:—-] \w",
]
_RULE = [
    rf"(?:{_START}|, so )no (?:more )?(?!{_NO_THING} )"
    rf"(?!{_words(8)}(?:is|are|was|were|\w+ed|found|yet|shows?|so far) )\w",
    rf"{_START}(?:keep (?!going|on |at it|up |it up|\w+ing )|stick (?:to|with)|prefer|favou?r|default to|treat) ?\w",
    rf"{_START}(?:use|follow|make sure|ensure|be sure|be careful|be (?:brief|concise|terse)|limit|pin|target) \w",
    rf"{_START}(?:reply|answer|respond|speak|talk|write|spell|indent) {_words(4)}(?:in|with) \w",
    rf"{_START}(?:whenever|every time|each time|any time|anytime|before|after) you {_VERB}",
    rf"{_START}(?:when|if) you(?:re)? {_words(10, 1)}, (?:please )?(?:{_CHANGE}|ask|tell|update|use|keep|put|stop) ",
    rf"{_START}(?:before|after) (?:each|every|any|\w+ing) ",
    rf"{_START}(?:all|every|each|any|anything|everything|new|nothing|nobody) {_words(7)}"
    r"(?:should|needs?|gets?|has to|have to|go|goes|requires?|uses?|may|ships?) \w",
    rf"\^ {_words(1)}(?:{_CHANGE}|test|format|lint|update|bump|put|log|name|prefix|wrap|sign|squash|document) "
    rf"{_words(14)}(?:before (?:you|each|every|any|\w+ing)|(?:after|for|with|on) (?:each|every)|whenever|every time) ",
    rf"\^ (?:\w+ )?(?:write|add) {_words(3)}tests? first ",
    rf"(?<!\w)(?!{_PRONOUN} )\w\S* (?:go|live|lives|belong|belongs|stay|stays|goes) "
    r"(?:only )?(?:in|into|under|out of|behind|next to|alongside) \w",
    rf" we (?:only |dont |do not )(?:use|support|allow|{_CHANGE}|target|mock|store|log) ",
    rf"{_START}we (?:use|follow|target|support|require|prefer) \w",
    r" (?:id?|i would) (?:prefer|rather you|always want|only want|hate|cant stand) \w",
    r" (?:for future reference|my preference is|its important that|(?:has|have) to go through) ",
    rf"\^ {_words(2, 1)}, not {_words(2, 1)}$",
    r" (?:has|have|needs?) to (?:stay|remain|keep|be kept) ",
    r" should(?:nt| not)? (?:stay|remain|be kept|be touched|be edited|be committed) ",
    r" (?:is|are) (?:read only|generated|the source of truth|sacred) ",
    r"[,—-] (?:always|everywhere) $",
    r"\^ (?:\w+ ){0,2}(?:remember|keep in mind|bear in mind|next time|in the future) ",
    rf"\^ {_words(5, 1)}only (?:please )?{_STOP}",
]
_POLITE_RULE = r" (?:can|could|would|will) (?:you|we) (?:please )?(?:not|never|always|stop \w+ing|avoid|only|keep) \w"

_WE = r"(?:i|we|ive|weve|the team)(?: have| had)?(?: already| also| first)?"
_WILL = r"(?:lets|well|ill|we will|i will|were going to|im going to|we are going to|we should|id|i would)(?: just)?"
_PICK = (
    rf"(?:{_WILL} (?:go with|go for|stick with|settle on|standardi[sz]e on|opt for|pick)|going with|sticking with"
    rf"|{_WE} (?:decided|chose|chosen|picked|settled on|opted|agreed|went with|landed on))"
)
_USER_PICK = rf"(?:{_WILL} (?:use|switch to|keep|call it|name it)|{_START}(?:go with|go for)|were using|we are using)"
_AGAINST = r"(?:\S+ ){1,14}?(?:instead of|rather than|over|[,(—-] not|and not) \w"
_GAVE_UP = _any("""
    dropped abandoned reverted rejected ditched scrapped gave_up removed backed ripped rolled didnt did_not doesnt
    does_not wasnt wont too broke failed decided moved went_back couldnt cant kept
""")
_REJECTED = [
    rf" {_WE} (?:tried|considered|evaluated|looked at|looked into|thought about|experimented with|prototyped|trialled)"
    rf" (?:\S+ ){{1,14}}?(?:and|but|[,;—-]) (?:\S+ ){{0,8}}?{_GAVE_UP} ",
    rf" (?:decided (?:against|not to)|{_WE} (?:ruled|rejected|abandoned|ditched|scrapped|gave up on|moved away from)) ",
    r" (?:is|are|was|were) (?:ruled out|off the table|out of scope|a non starter|a no go|a dead end|not an option) ",
    r" (?:im|were|we are|i am) (?:not (?:going (?:with|to use|to add)|using|doing|adding)|dropping|abandoning|ruling) ",
    r" (?:i|we) (?:wont|will not) (?:be )?(?:use|using|add|adding|do|doing|need|support|go with) ",
    r"\^ (?:rejected|ruled out|out of scope|not doing|non goals?)(?: \w+)? [:—-] \w",
    rf" {_PICK} {_AGAINST}",
]
_USER_REJECTED = [
    rf"{_OPEN}(?:lets (?:not|drop|skip|scrap|ditch|forget)|scrap|ditch|abandon|forget (?:about|the)) "
    r"(?!worry|forget)\w",
    rf" ?{_USER_PICK} {_AGAINST}",
    rf"{_OPEN}drop {_words(5, 1)}(?:idea|approach|plan|option) ",
    rf" (?:is|are) (?:out {_STOP}|overkill |not worth )",
    rf" {_WE} dropped \w",
]
_DECISION = [rf" {_PICK} \w", r"\^ (?:final )?(?:decision|decided) [:—-] \w"]

_PASSING = re.compile(r" (?:yet|for now|right now|this time|for the moment|for a sec|just now|today) ")
_PASSING_WEIGHT = 0.45


def _table(*rows: tuple[Kind, float, list[str]]) -> list[tuple[Plain, str]]:
    return [(Plain(kind, weight), "|".join(patterns)) for kind, weight, patterns in rows]


_BY_USER = _table(
    (Kind.REJECTED, 0.8, _REJECTED),
    (Kind.RULE, 0.92, _FIRM_RULE),
    (Kind.REJECTED, 0.7, _USER_REJECTED),
    (Kind.DECISION, 0.7, [*_DECISION, rf" ?{_USER_PICK} \w"]),
    (Kind.RULE, 0.7, [*_RULE, _POLITE_RULE]),
)
_ASKED_BY_USER = _table((Kind.RULE, 0.7, [_POLITE_RULE]))
_BY_ASSISTANT = _table((Kind.REJECTED, 0.6, _REJECTED), (Kind.DECISION, 0.55, _DECISION))
_ASSISTANT_CUES = frozenset({"@pick", "@refuse", "@scope", "@weighed"})


def plainly(tokens: list[str], cues: set[str], by_user: bool) -> Plain | None:
    """What a sentence is, if its wording leaves no doubt."""
    if tokens[-1] == "?":
        table = _ASKED_BY_USER if by_user else []
    else:
        table = _BY_USER if by_user else [] if cues.isdisjoint(_ASSISTANT_CUES) else _BY_ASSISTANT
    text = " ".join(tokens) + " " if table else ""
    for plain, pattern in table:
        if re.search(pattern, text):
            passing = plain.kind is Kind.RULE and _PASSING.search(text)
            return Plain(plain.kind, _PASSING_WEIGHT) if passing else plain
    return None
