"""How surely a name says that its value is a secret."""

from enum import IntEnum, auto
from functools import lru_cache

from compactaudit.text.words import name_parts, word_set


class Telling(IntEnum):
    """How surely a name holds a secret. The surer it is, the less secret its value has to look."""

    NOT = auto()
    KEY = auto()
    """Only a long random value is a secret: `key`, `signature`."""
    TOKEN = auto()
    """Any value but words is: `token`, `credentials`."""
    SECRET = auto()
    """Any literal is: `client_secret`, `API_KEY`."""
    PASSWORD = auto()
    """So is a short or plain one."""


_PASSWORD_WORDS = word_set("""
    password passwd passphrase passcode passwort kennwort wachtwoord contraseña senha hasło пароль 密码 密碼 パスワード
    비밀번호 mnemonic
""")
_SHORT_PASSWORD_WORDS = word_set("pass passe pwd pw psk dbpass bindpw rootpw storepass keypass")
_SECRET_WORDS = word_set("secret apikey authtoken accesstoken secretkey accesskey privatekey masterkey authkey")
_TOKEN_WORDS = word_set("token credential credentials creds auth authorization jwt 密钥 令牌 トークン")
_KEY_WORDS = word_set("""
    key keys tokens secrets passwords salt pepper sig signature hmac cookie sessid sessionid jsessionid sid pat seed
    キー
""")
_KINDS_OF_SECRET_KEY = word_set("""
    api access secret private auth account signing encryption master license licence app client shared subscription
    service role admin deploy preshared refresh bearer bot consumer jwt hmac
""")
_KINDS_OF_PUBLIC_KEY = word_set("""
    public pub publishable cache primary foreign sort partition idempotency row object map dedup dedupe page next
    design color colour restore
""")
_KINDS_OF_ACCOUNT = word_set("admin db database ftp mail mysql pg proxy redis root smtp user wifi")
_NOT_THE_THING = word_set("""
    use require show hide skip enable disable has is need forgot reset change confirm existing error errors label num
    render eos bos pad unk sep cls
""")
"""A name that starts so is a switch, a message or another sense of the word, unless its value says otherwise."""
_SAME_THING = word_set(
    "value val base data b64 hex string str raw plain prod production dev staging test old new local"
)
_ABOUT_IT = word_set("id ids name path file dir url uri type count hash sha digest commit ref version usage at")
"""A name that ends so holds a fact about a secret."""

TELLING_WORDS = _PASSWORD_WORDS | _SHORT_PASSWORD_WORDS | _SECRET_WORDS | _TOKEN_WORDS | _KEY_WORDS
"""Every telling name contains one of these."""


@lru_cache(maxsize=1 << 12)
def telling_of(name: str) -> Telling:
    """How telling a name is, in any case style. Its last word decides, but for endings such as `_PROD`."""
    parts = [part.rstrip("0123456789") or "value" for part in name_parts(name)] if name.isascii() else [name.lower()]
    while len(parts) > 1 and parts[-1] in _SAME_THING:
        parts.pop()
    *before, last = parts or [""]
    telling = _telling_of_parts(name, before, last)
    return min(telling, Telling.TOKEN) if before and before[0] in _NOT_THE_THING else telling


def _telling_of_parts(name: str, before: list[str], last: str) -> Telling:
    kind = before[-1] if before else ""
    if last.endswith(tuple(_PASSWORD_WORDS)):
        return Telling.PASSWORD
    if name == "PASS":
        return Telling.KEY  # A test runner prints it before a test's name.
    if last in _SHORT_PASSWORD_WORDS:
        is_plain = (name.isupper() and before) or name == "Pwd" or kind in _KINDS_OF_ACCOUNT or len(last) > len("passe")
        return Telling.PASSWORD if is_plain else Telling.TOKEN
    if (kind, last) == ("secret", "id"):
        return Telling.TOKEN
    if last in _ABOUT_IT or kind in _KINDS_OF_PUBLIC_KEY:
        return Telling.NOT
    if last.endswith(tuple(_SECRET_WORDS)) or (last in ("key", "token") and kind in _KINDS_OF_SECRET_KEY):
        return Telling.SECRET
    if last in _TOKEN_WORDS or last.endswith("token"):
        return Telling.SECRET if name.isupper() and last in ("token", "auth") and before else Telling.TOKEN
    if any(part in _PASSWORD_WORDS or part in _SECRET_WORDS or part == "token" for part in before):
        return Telling.TOKEN if name.isupper() else Telling.KEY
    is_key = last in _KEY_WORDS or last.endswith(("key", "sessid")) or "key" in before
    return Telling.KEY if is_key else Telling.NOT
