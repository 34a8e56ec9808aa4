"""Makes text from transcripts, repositories and notes fit to print or store: no secrets and no control codes."""

import re

from ahocorasick_rs import AhoCorasick

from compactaudit.text.plain import lowered

MASK = "[masked]"

_VENDOR_TOKEN = re.compile(
    r"""(?<![A-Za-z0-9])(?:
        sk-(?:ant|proj|or|svcacct|admin)-[\w-]{8,} | sk-(?=[\w-]{0,60}[A-Z\d])[\w-]{20,} | [sr]k_(?:live|test)_\w{10,}
      | gh[pousr]_[A-Za-z0-9]{16,} | github_pat_\w{20,} | glpat-[\w-]{16,} | xox[a-z]-[\w-]{10,} | xapp-\d[\w-]{10,}
      | A[KS]IA[A-Z0-9]{16} | AIza[\w-]{30,} | ya29\.[\w-]{20,} | GOCSPX-[\w-]{20,} | pypi-AgE[\w-]{20,}
      | (?:npm|hf|gsk|whsec|shpat|dop_v1|lin_api|sbp|ntn)_[A-Za-z0-9]{24,} | xai-[A-Za-z0-9]{24,}
      | SG\.[\w-]{16,}+\.[\w-]{16,} | (?<![\w-])eyJ[\w-]{6,}+\.[\w-]{6,}+\.[\w-]*
      | (?<=hooks\.slack\.com/services/)[\w/]{20,} | (?<=discord\.com/api/webhooks/)[\w/-]{20,}
    )""",
    re.VERBOSE | re.ASCII,
)
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----"
    r"(?:(?:[^-]|-(?!----)){0,20000}+-----END [A-Z ]{0,50}-----|(?:(?:\s|\\n)*+[A-Za-z0-9+/=]{16,})*+)"
)
_URL_PASSWORD = re.compile(r"(://[^\s/:@]{0,200}+:)(?!\d+[?#])[^\s/]{1,200}(?=@[\w\[])")
_LOGIN_OPTION = re.compile(r"""(\bcurl\b[^\n]{0,300}? (?:-u|--user)[ =]["']?[^\s:]{1,100}+:)(?!\$)[^\s"']+""")
_DATABASE_OPTION = re.compile(r"""(\bmysql\w{0,8} (?:[^\n]{0,300}? )?-p["']?)(?!\$)[^\s"']+""")
_ENCLOSED = re.compile(
    r"""(?i)(<[\w:-]{0,40}(?:password|secret|token|api_?key)>(?=[^<\s$]{1,400}</)"""
    r"|\b(?:with password|identified by) ')[^<'\n]{1,400}"
)
_AUTHORIZATION = re.compile(r"\b((?:[Bb]earer|Authorization: *(?:Basic|[Tt]oken)) +)(?=\S{0,80}[\d=])[\w.~+/=-]{12,}")
_ASSIGNMENT = re.compile(
    r"""(?P<key>(?:(?P<password>pass(?:word|wd|phrase)|(?-i:_PASS|_PWD|(?<=;)Pwd))|[_-](?:pass|pwd)|secret|token
                 |credentials?|(?:api|access|secret|private|auth|account|signing|encryption)[_ -]?key|(?P<any_key>key))
        (?:[_-](?:base|value|prod|\d))?
        \\?["'`*]{0,2}\]?(?::[ ]?[\w\[\]|&. ]{1,30}?(?=[ ]=[ ]))?
        (?P<sign>[ \t]{0,8}(?::=|=>|=(?!=)|:(?!:))(?:\*\*)?[ \t]{0,8}|[ ]is[ ]|[ ]))
        (?:(?P<quote>\\?["'`])(?P<quoted>[^\n"'`]{1,400}?)(?P=quote)|(?P<bare>[^\s"'`,;]{1,400}))""",
    re.VERBOSE | re.IGNORECASE,
)
_KEY_WORDS = (
    "pass _pass -pass pwd _pwd -pwd secret token credential key api access private auth account signing encryption"
)
_KEY_STARTS = AhoCorasick(_KEY_WORDS.split())
"""Where `_ASSIGNMENT` is tried. Searching with it is far slower."""
_NOT_A_VALUE = re.compile(r"[$<{\[(%*&/~].*|[\w.]+[(\[].*|[A-Za-z_]+(?:\.[A-Za-z_]+)+\W*|https?://.*|\W+")
_TYPE_OR_WORD = re.compile(
    r"(?i:str|string|none|null|nil|true|false|bool|required|optional|undefined|\w*password|the|not|use|must|\w{1,2})\W*"
)
_CODE = re.compile(
    r"(?:(?i:u?int|float|bytes?|base|sha|utf-?)\d{1,3}|Secret[A-Z][a-z]+|[\d_]{1,11}"
    r"|(?=\w*(?:_|[a-z][A-Z]))(?i:[a-z_]*(?:token|passw|pw|secret|key|cred)[a-z_]*))\W*"
)
"""A type, a count, or a variable that is named for the secret in it."""
_RANDOM = re.compile(r"(?=.*\d)(?=.*[a-z])(?=.*[A-Z])[A-Za-z0-9+/=]{24,}")
_MORE_WORDS = re.compile(r" [a-z]")
_MIXED = re.compile(r"(?=.*\d)(?=.*[A-Za-z]).{6,}")

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]{0,40}m")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def _is_secret(match: re.Match[str]) -> bool:
    """Whether the value given to a secret-sounding key is a secret, and not code or prose."""
    value, sign, password = match["quoted"] or match["bare"], match["sign"], bool(match["password"])
    mixed = bool(_MIXED.fullmatch(value))
    if match["any_key"]:
        return bool(_RANDOM.fullmatch(value))
    if _NOT_A_VALUE.fullmatch(value) and not (password and mixed and value[0] != "["):
        return False
    if sign.strip() in ("", "is"):
        is_option = match.string.endswith("-", 0, match.start()) or match[0][0] == "-"
        return mixed and (is_option or (sign != " " and password) or len(value) > 20)
    if match["quoted"]:
        return password or (len(value) >= 6 and " " not in value)
    is_setting = sign == "=" and match["key"].isupper()
    if _CODE.fullmatch(value) and not (password and (is_setting or value.isdigit())):
        return False
    if password:
        is_prose = ":" in sign and value.isalpha() and _MORE_WORDS.match(match.string, match.end())
        return not is_prose and not _TYPE_OR_WORD.fullmatch(value)
    return mixed or (sign == "=" and len(value) >= 8) or len(value) > 24


def _mask_assignments(text: str) -> str:
    pieces, done, position = [], 0, 0
    for start in sorted(
        [start for _, start, _ in _KEY_STARTS.find_matches_as_indexes(lowered(text), overlapping=True)]
    ):
        if start < position or not (match := _ASSIGNMENT.match(text, start)):
            continue
        # A harmless value can itself be the next key, as in "the token secret=…".
        position = match.end("key")
        if _is_secret(match):
            quote = match["quote"] or ""
            pieces += [text[done:position], quote, MASK, quote]
            done = position = match.end()
    return "".join(pieces) + text[done:]


_VENDOR_HINTS = (
    "sk- k_live k_test ghp_ gho_ ghu_ ghs_ ghr_ github_pat glpat- xox xapp- akia asia aiza ya29. gocspx pypi-age npm_ "
    "hf_ gsk_ whsec_ shpat_ dop_v1 lin_api sbp_ ntn_ xai- sg. eyj hooks.slack /webhooks/"
)
_RULES = (
    (["private key"], lambda text: _PRIVATE_KEY.sub(MASK, text)),
    (_VENDOR_HINTS.split(), lambda text: _VENDOR_TOKEN.sub(MASK, text)),
    (["://"], lambda text: _URL_PASSWORD.sub(rf"\1{MASK}", text)),
    (["curl "], lambda text: _LOGIN_OPTION.sub(rf"\1{MASK}", text)),
    (["mysql"], lambda text: _DATABASE_OPTION.sub(rf"\1{MASK}", text)),
    (
        ["password>", "secret>", "token>", "key>", "with password '", "identified by '"],
        lambda text: _ENCLOSED.sub(rf"\1{MASK}", text),
    ),
    (["bearer ", "authorization:"], lambda text: _AUTHORIZATION.sub(rf"\1{MASK}", text)),
    (
        ["passw", "passphrase", "_pass", "-pass", "pwd", "secret", "token", "credential", "key"],
        _mask_assignments,
    ),
)
# The patterns are slow on long text, so one quick scan for their literal parts picks the ones worth running.
_RULE_OF_HINT = [number for number, (hints, _) in enumerate(_RULES) for _ in hints]
_HINTS = AhoCorasick([hint for hints, _ in _RULES for hint in hints])


def _visible(match: re.Match[str]) -> str:
    character = match[0]
    if character in "\r\x0b\x0c\x85\u2028\u2029":
        return "\n"
    return chr(0x2400 + ord(character)) if character < " " else "\ufffd"


def clean(text: str) -> str:
    """Mask secrets, drop colour codes, and show other control characters as symbols. Newlines and tabs stay.

    Clean a text before cutting it: half a secret is not recognised.
    """
    if _CONTROL.search(text):
        text = _CONTROL.sub(_visible, _COLOUR_CODE.sub("", text.replace("\r\n", "\n")))
    found = _HINTS.find_matches_as_indexes(text.lower(), overlapping=True)
    for number in sorted({_RULE_OF_HINT[hint] for hint, _, _ in found}):
        text = _RULES[number][1](text)
    return text
