"""Secrets are put together from pieces here, so that scanners do not take this file for a leak."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compactaudit.text.masking import MASK, clean
from compactaudit.text.plain import one_line
from tests.text.shapes import HARMLESS, SECRETS, filled, leaks

RANDOM = "Zq7Lm2Xv9Rt4Bn6Kd8Wp3Hs5Yc1Fg0Ja2UeT"
KEY_LINE = "-----{} OPENSSH PRIVATE" + " KEY-----"
PREFIXES = "sk-ant-api03- sk-proj- sk- sk_live_ ghp_ github_pat_ glpat- xoxb- AIza npm_ hf_ whsec_ pypi-AgE"


@pytest.mark.parametrize("prefix", PREFIXES.split())
def test_vendor_tokens_are_masked(prefix):
    assert clean(f"use `{prefix}{RANDOM}` now") == f"use `{MASK}` now"


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("id {}", "AKIA" + "Q7LM2XV9RT4BN6KD"),
        ("jwt {}", f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}"),
        ("{}\nafter", f"{KEY_LINE.format('BEGIN')}\n{RANDOM}\n{RANDOM}\n{KEY_LINE.format('END')}"),
        ("cut short: {}", f"{KEY_LINE.format('BEGIN')}\n{RANDOM}\n{RANDOM}"),
        ("postgres://app:{}@db.example.com/main", "p@ss:word"),
        ("redis://:{}@localhost", "plainword"),
        ("https://hooks.slack.com/services/{}", f"T01/B02/{RANDOM}"),
        ("Authorization: Bearer {}", RANDOM),
        ("Authorization: Basic {}", "dXNlcjpwYXNzd29yZA=="),
        ("curl -s -u admin:{} https://example.com", "plainword"),
        ("DB_PASSWORD={}", "plainword"),
        ("DB_PASSWORD={}", "my_secret_password1"),
        ("DB_PASSWORD={}", "very_secret_words"),
        ("DB_PASS={}", "plainword"),
        ('API_KEY: str = "{}"', RANDOM),
        ('const password: string = "{}";', "plainword"),
        ('os.environ["DB_PASSWORD"] = "{}"', "plainword"),
        ("**Password:** {}", "Zq8Xv3Lm_k9"),
        ("<password>{}</password>", "plainword"),
        ("CREATE USER app WITH PASSWORD '{}';", "plainword"),
        ("mysql -u app -p{} shop", "plainword"),
        ("password: {}\nuser: app", "plainword"),
        ("password = {}", "123456"),
        ("the password is {} for now", "hunter22"),
        ('{{"password": "{}"}}', "two words"),
        ('{{\\"api_key\\": \\"{}\\"}}', "abcdef123"),
        ("mysql --password {}", "hunter22"),
        ("export API_TOKEN={}", "abcdefghij"),
        ("x-api-key: {}", RANDOM),
        ("STRIPE_KEY={}", RANDOM),
        ("aws_secret_access_key = {}", f"{RANDOM}/+Ab"),
        ("client_secret: '{}'", "abc-def-123"),
        ("Server=db;Uid=app;Pwd={};", "plainword"),
        ("the token password={}", "hunter22"),
        ("https://example.com/?access_token={}", RANDOM),
    ],
)
def test_secrets_are_masked_and_their_surroundings_stay(template, secret):
    assert clean(template.format(secret)) == template.format(MASK)


@pytest.mark.parametrize("shape", SECRETS)
def test_no_part_of_an_invented_secret_is_left(shape):
    for seed in range(3):
        text, values = filled(shape, seed)
        assert not leaks(clean(text), values)
        assert clean(clean(text)) == clean(text)


@pytest.mark.parametrize("shape", HARMLESS)
def test_hashes_ids_code_and_prose_are_left_alone(shape):
    for seed in range(3):
        text, _ = filled(shape, seed)
        assert clean(text) == text


def test_control_codes_become_harmless():
    assert clean("\x1b[31mred\x1b[0m\r\n\x1b]0;title\x07\u202e\ud800\tend") == "red\n␛]0;title␇\ufffd\ufffd\tend"


def test_a_colour_code_does_not_hide_a_secret():
    assert clean(f"ghp_\x1b[1m{RANDOM}") == MASK


@pytest.mark.parametrize(
    "unit",
    [
        "password=",
        "token ",
        "://a:",
        "eyJ",
        "sk-",
        "Bearer ",
        "curl ",
        "key",
        "a:",
        "cookie: a=",
        "mysql ",
        "Ab1/",
        'token="',
        KEY_LINE[:5],
    ],
)
def test_repetitive_text_does_not_make_the_patterns_crawl(unit):
    assert clean(unit * 5_000 + "\nend of it").endswith(" of it")


PIECES = [
    "password",
    "token",
    "key",
    "=",
    ": ",
    " ",
    '"',
    "\n",
    "ab12cd34",
    RANDOM,
    "ghp_",
    "://a:",
    "@h",
    "\x1b[0m",
    " is ",
    ",",
    "(",
    "-",
    "Bearer ",
    "mysql -p",
    "\\",
    "DB_PASSWORD",
]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_cleaning_twice_changes_nothing_more(text):
    assert clean(clean(text)) == clean(text)


def test_one_line_keeps_to_its_limit():
    assert one_line("a\n  b", 10) == "a b"
    assert one_line("one two three", 8) == "one two…"
