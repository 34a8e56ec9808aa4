"""Secrets are put together from pieces here, so that scanners do not take this file for a leak."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compactaudit.text.masking import MASK, clean
from compactaudit.text.plain import one_line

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


@pytest.mark.parametrize(
    "text",
    [
        "token = get_token()",
        "token = self.next_token",
        "Client(token=auth_token, password=db_password)",
        "login(password=password)",
        "password: string;",
        "password: SecretStr",
        "token: uint32",
        "if token == other:",
        "max_token=10000000",
        "api_key = os.environ['API_KEY']",
        "password: ${{ secrets.DB_PASSWORD }}",
        "TOKEN=$GITHUB_TOKEN",
        "secret: <your secret here>",
        "key = 'user_name'",
        "sort(key=itemgetter0)",
        "Two-pass: summarise first",
        "first_pass = result",
        "Forgot password: send a link",
        "The token is refreshed hourly, and the password is hashed.",
        "Use a Bearer authentication header.",
        "task-list-for-the-2026-release-candidate",
        "http://localhost:8080?email=a@example.com",
        "git@example.com:team/project.git",
        "docker run -u 1000:1000 image",
        "commit 3f2a9c1d8e7b6a5f4c3d2e1f0a9b8c7d6e5f4a3b",
    ],
)
def test_ordinary_code_and_prose_are_left_alone(text):
    assert clean(text) == text


def test_control_codes_become_harmless():
    assert clean("\x1b[31mred\x1b[0m\r\n\x1b]0;title\x07\u202e\ud800\tend") == "red\n␛]0;title␇\ufffd\ufffd\tend"


def test_a_colour_code_does_not_hide_a_secret():
    assert clean(f"ghp_\x1b[1m{RANDOM}") == MASK


@pytest.mark.parametrize("unit", ["password=", "token ", "://a:", "eyJ", "sk-", "Bearer ", "curl ", KEY_LINE[:5]])
def test_repetitive_text_does_not_make_the_patterns_crawl(unit):
    assert clean(unit * 20_000 + "\nend of it").endswith(" of it")


PIECES = ["password", "token", "key", "=", ": ", " ", '"', "\n", "ab12cd34", RANDOM, "ghp_", "://a:", "@h", "\x1b[0m"]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_cleaning_twice_changes_nothing_more(text):
    assert clean(clean(text)) == clean(text)


def test_one_line_keeps_to_its_limit():
    assert one_line("a\n  b", 10) == "a b"
    assert one_line("one two three", 8) == "one two…"
