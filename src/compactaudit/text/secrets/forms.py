"""Secrets known by a fixed form: vendors' tokens, key blocks, URLs, headers and commands."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from compactaudit.text.secrets import Span
from compactaudit.text.secrets.values import is_stand_in, is_words


@dataclass(frozen=True)
class Form:
    """One way in which a secret is written."""

    hints: tuple[str, ...]
    """Lower-case texts, one of which is in every match. The pattern is compiled and run only when one is seen."""
    pattern: str
    """A verbose pattern. The last group that matches is the secret."""
    may_be_words: bool = True
    """Whether the form is so telling that plain words in it are a secret too."""

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern, re.VERBOSE | re.ASCII)

    def spans(self, text: str) -> Iterator[Span]:
        """Each secret of this form."""
        for match in self._compiled.finditer(text):
            secret = match[match.lastindex or 0]
            if not is_stand_in(secret) and (self.may_be_words or not is_words(secret)):
                yield match.span(match.lastindex or 0)


def _prefixed(prefixes: str, rest: str) -> list[Form]:
    """Tokens that start with one of a vendor's prefixes, one form to a prefix so that each search is for a literal."""
    return [
        Form((prefix.lower(),), rf"{re.escape(prefix)} (?<![A-Za-z0-9]{re.escape(prefix)}) {rest}", may_be_words=False)
        for prefix in prefixes.split()
    ]


def _option(commands: str, option: str) -> Form:
    """The argument of an option that means a password only to these commands, which are separated by commas."""
    names = commands.split(", ")
    command = "|".join(map(re.escape, names))
    return Form(
        tuple(names), rf"\b(?:{command})\w{{0,8}} (?:[ ](?:[^\n|;&]|(?<=\\)\n){{0,300}}?)?? [ ]{option} {_ARGUMENT}"
    )


_ARGUMENT = r"""(?:'([^'\n]{1,200})' | "([^"\n]{1,200})" | ["']?(?!-|[\d.]+:\d)([^\s"'`]+))"""
"""A shell argument that is neither the next option nor a container's port mapping."""
_VENDOR_PREFIXES = """
    sk- sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- gldt-
    glrt- glptt- glcbt- glft- glffct- glimt- glagent- gloas- glsoat- GR1348941 xoxa- xoxb- xoxc- xoxd- xoxe- xoxo-
    xoxp- xoxr- xoxs- xapp- AIza GOCSPX- pypi-AgE npm_ hf_ api_org_ gsk_ xai- pplx- r8_ nvapi- tvly- lsv2_ shpat_
    shpca_ shppa_ shpss_ dop_v1_ doo_v1_ dor_v1_ lin_api_ sbp_ sb_secret_ ntn_ rubygems_ pul- PMAK- NRAK- NRII- NRJS-
    sgp_ sntryu_ sntrys_ glsa_ glc_ xkeysib- shippo_live_ shippo_test_ tfp_ pnu_ rdme_ sq0atp- sq0csp- squ_ sqp_ sqa_
    CLOJARS_ HRKU- EZAK EZTK ATATT3 AGE-SECRET-KEY- tskey- pscale_tkn_ pscale_pw_ pscale_oauth_ dckr_pat_ figd_
    duffel_live_ duffel_test_ FLWSECK- FLWSECK_TEST- fio-u- p8e- s-s4t2ud- s-s4t2af- sha256~ tk-us- ico- pat-na1-
    pat-eu1- sm_pat_ sm_sat_ sm_aat_ ya29. SG. hvs. hvb. dp.pt. dp.st. dt0c01. sk.eyJ
"""

FORMS = (
    *_prefixed(_VENDOR_PREFIXES, r"(?=[\w.=-]{10})[\w-]{4,}+(?:[.=]{1,2}[\w-]{4,}+)*+={0,2}"),
    *_prefixed("v1.0-", r"[0-9a-f]{24}-[0-9a-f]{100,}"),
    *_prefixed("A3-", r"[A-Z0-9]{6}(?:-[A-Z0-9]{5,11}){4,5}\b"),
    *_prefixed("API-", r"[A-Z0-9]{26,}\b"),
    Form((".atlasv1.",), r"\.atlasv1\.([\w=-]{30,})"),
    Form(("pat",), r"pat(?<!\wpat)[A-Za-z0-9]{14}\.[0-9a-f]{64}"),
    Form(("akia", "asia", "abia", "acca"), r"A(?<![A-Z0-9]A)(?:KIA|SIA|BIA|CCA)[A-Z0-9]{16}\b"),
    *_prefixed("LTAI", r"[A-Za-z0-9]{12,20}\b"),
    *_prefixed("dapi key-", r"[0-9a-f]{32}\b"),
    Form(tuple(f"sk{digit}" for digit in "0123456789abcdef"), r"SK(?<!\wSK)[0-9a-fA-F]{32}\b"),
    Form(("-us",), r"\b[0-9a-f]{32}-us\d{1,2}\b"),
    Form(("eyj",), r"eyJ(?<![\w-]eyJ)[\w-]{6,}+(?:\.[\w-]*+){1,3}\.[\w-]*"),
    Form((":aa",), r"(?<!\d)\d{6,12}:AA[\w-]{30,}"),
    Form(("q~",), r"(?<![\w~.-])[\w~.-]{3}\dQ~[\w~.-]{30,}"),
    Form(
        ("private key",),
        r"""-----BEGIN[ ][A-Z\d ]{0,30}PRIVATE[ ]KEY[A-Z ]{0,10}-----
            (?: (?:[^-]|-(?!----)){0,20000}+ -----END[ ][A-Z\d ]{0,50}-----
              | (?:\s++[\w-]{1,20}:[ ]\S++){0,3}
                (?:(?:\s|\\n)*+[A-Za-z0-9+/=]{16,})++ (?:\n[A-Za-z0-9+/=]+(?![^\n]))? )""",
    ),
    Form(
        ("hooks.slack.com/", "/webhooks/", "/webhookb2/", "/hooks/catch/"),
        r"""(?:hooks\.slack\.com/[a-z]+ | discord(?:app)?\.com/api/webhooks | office\.com/webhookb2
             | zapier\.com/hooks/catch) / ([\w/@-]{12,})""",
        may_be_words=False,
    ),
    Form(("infura.io/", "quiknode.pro/"), r"(?:infura\.io/(?:ws/)?v3|quiknode\.pro)/([0-9a-f]{32,})"),
    # A port is not a password: `http://localhost:8080/@vite/client`.
    Form(
        ("://",),
        r"""://[^\s/:"'`]{0,200}+: (?!\d{1,5}[/?\#"'`]|\$\{?\w+\}?/)
            ([^\s"`]{1,200}?) @(?=[\w\[$<{][^\s@/]*+(?!@))""",
    ),
    Form(("://",), r"://([\w.~%+=-]{16,400}+)(?::(?:x-oauth-basic)?)?@\w", may_be_words=False),
    Form(("code=", "appid="), r"[?&](?:code|appid)=([\w%./-]{16,}=*)", may_be_words=False),
    Form(
        ("cookie",),
        r"""(?i:cookie)["']?:[ ]["']?[\w.-]{1,60}=((?:[^\s;"'`]++|;[ ][\w.-]{1,60}=)++)""",
        may_be_words=False,
    ),
    Form(("pin ", "pin:", "pin="), r"PIN(?<![A-Za-z]PIN)(?:[ ]is[ ]|:[ ]?|=)(\d{4,8})\b"),
    Form(("@tcp(", "@unix("), r"(?<![\w.-])[\w.-]{1,64}+:(\S{1,200}?)@(?:tcp|unix)\("),
    Form((":5432", ":3306", ":6379"), r"(?<![\w./-])\w{1,64}+:([^\s@/]{1,200}+)@[\w.-]{1,200}+:(?:5432|3306|6379)"),
    Form(("password%3d", "secret%3d"), r"(?i:password|secret)%3[dD]((?:(?!%26)[\w.~%-]){6,200})"),
    Form(("jdbc:oracle:", "sqlplus "), r"(?:jdbc:oracle:\w+:|sqlplus[ ])\w+/([^\s@]{1,200})@"),
    Form(("bearer ",), r"(?i:bearer)[ ]+([\w.~+/|:=-]{7,}[\w=])", may_be_words=False),
    Form(
        ("authorization",),
        r"""(?i:authorization)[\\"'\]]{0,3} [ ]?[:=,]>?[ ]{0,4} [\\"'`]{0,2}
            (?i:basic|bot|ssws|splunk|client-id|negotiate|ntlm|[a-z-]{0,20}(?:token|key|auth))[ ]+
            ([\w.~+/|:=-]{7,}[\w=])""",
        may_be_words=False,
    ),
    Form(
        ("with password", "identified ", "password '", "set password "),
        r"""(?i:(?:with|encrypted|login|(?:role|user)[ ]\w{1,60})[ ]password|set[ ]password[ ]for[ ]\S{1,100}[ ]=
            |identified[ ](?:with[ ]\w+[ ])?by)[ ]'([^'\n]{1,200})'""",
    ),
    Form(("recovery code", "backup code"), r"[ ]codes?(?::|[ ]is)[ ](\w{4,8}(?:-\w{4,8}){1,7})\b", may_be_words=False),
    Form(("machine ",), r"\bmachine[ ]\S{1,100}\s+login[ ]\S{1,100}\s+password[ ](\S+)"),
    Form((":5432:",), r":5432:[\w*-]{1,64}:[\w*-]{1,64}:([^\s`]+)"),
    Form(("requirepass ", "masterauth "), rf"(?m:^|[ ]--)(?:requirepass|masterauth)[ ]{_ARGUMENT}"),
    Form(("auth=(", "auth("), r"""[aA]uth=?\(["'][^"'\n]{1,100}["'],[ ]?["']([^"'\n]{1,200})["']\)"""),
    Form(("$2a$", "$2b$", "$2y$", "$argon2", "$apr1$", "$6$"), r"\$(?:2[aby]|argon2i?d?|apr1|6)\$[\w$./+=,]{20,}"),
    Form(
        ("--password-stdin", "sudo -s", "chpasswd", "--with-token"),
        rf"\becho[ ](?:-n[ ])?{_ARGUMENT}[ ]?\|[^\n]{{0,200}}?(?:--password-stdin|sudo[ ]-S|chpasswd|--with-token)",
    ),
    _option("curl", r"""(?:-[uU]|--user|--proxy-user)[ =]?["']?[^\s:]{0,100}+:"""),
    Form(("curl",), r"""[ ]-u[ ]["']?([\w-]{16,}):(?:X|api_token)?(?![^\s"'])""", may_be_words=False),
    Form(
        ("vault login ", "wandb login ", "cargo login ", "sonar.login="),
        r"(?:(?:vault|wandb|cargo)[ ]login[ ]|sonar\.login=)(\w[\w.-]{15,})",
        may_be_words=False,
    ),
    Form(("jwt.",), r"""jwt\.(?:sign|verify|encode|decode)\([^\n]{1,200}?,[ ]?["']([^"'\s]{6,200})["'][,)]"""),
    Form(("add_user ", "net use "), rf"(?:rabbitmqctl[ ]add_user[ ]|net[ ]use[ ].{{1,200}}?/user:)\S+[ ]{_ARGUMENT}"),
    _option("mysql, mariadb, 7z", "-p"),
    _option("sshpass, docker login, podman login, az login, oc login, registry login, mongo", "-p[ ]?"),
    _option("twine upload, cqlsh, cypher-shell", "-p[ ]"),
    _option("lftp", r"-u[ ][^\s,]{1,100},"),
    _option("xfreerdp", "/p:"),
    _option("snmpwalk, snmpget", "-c[ ]"),
    _option("openssl enc", "-[kK][ ]"),
    _option("ssh-keygen", "-[NP][ ]"),
    _option("smbclient, rpcclient", r"-U[ ]?[^\s%]{1,100}%"),
    Form((" -a ",), rf"\bhttps?[ ]-a[ ][^\s:]{{1,100}}:{_ARGUMENT}"),
    Form(
        ("seed phrase", "recovery phrase"),
        r"[ ]phrase(?::|[ ]is)[ ]((?:[a-z]{3,8}[ ]){11,23}[a-z]{3,8})",
    ),
    Form(("/hook/", "/hooks/", "/webhook/"), r"://[\w.:/-]{1,200}/(?:web)?hooks?/([0-9a-f-]{32,})"),
    _option("redis-cli, valkey-cli", "-a[ ]"),
    _option("sqlcmd, mosquitto_, zip, unzip, ipmitool", "-P[ ]"),
    _option("ldapsearch, ldapadd, ldapmodify, add-generic-password", "-w[ ]"),
    _option("openssl", r"-pass(?:in|out|word)?[ ]pass:"),
    _option("keytool, jarsigner", r"-(?:store|key)pass[ ]"),
    _option("htpasswd", r"-\w{0,3}b\w{0,3}[ ](?:\S{1,100}[ ]){1,2}"),
)
