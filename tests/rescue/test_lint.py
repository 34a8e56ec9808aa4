import pytest

from tests.builders import Chat, Repo

SESSION = "11111111-aaaa-4bbb-8ccc-000000000001"


@pytest.fixture
def repo(tmp_path):
    repo = Repo(tmp_path / "shop")
    repo.head = repo.commit({"src/cart.py": "a = 1\nb = 2\n", "my docs/a b.txt": "x"})
    return repo


@pytest.fixture
def transcript(home):
    chat = Chat("/srv/shop")
    chat.user("Use **SQLite** rather than Postgres,\nbecause it's one file. The password is hunter2abc.")
    chat.assistant("Done.")
    return chat.save(home / ".claude" / "projects" / "-srv-shop" / f"{SESSION}.jsonl")


@pytest.fixture
def lint(run, repo):
    """Lint one note in the repository. Returns the exit code, and each line's number and code."""

    def lint(text, name="decision_store.md"):
        note = repo.path / "notes" / name
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text(text, encoding="utf-8")
        result = run("lint", repo.path / "notes")
        lines = [line.removeprefix(f"{note}:").split()[:2] for line in result.out.splitlines()]
        return result.code, [(int(number.rstrip(":")), code) for number, code in lines]

    return lint


def test_a_bare_decision_lacks_both(lint):
    assert lint("We use SQLite.\n") == (1, [(1, "no-alternative"), (1, "no-evidence")])


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Rejected: Postgres.", True),
        ("- **Rejected:** none recorded", True),
        ("Rejected:\n- Postgres: a server to run", True),
        ("## Alternatives considered\n\nPostgres.", True),
        ("## Considered Options\n### Postgres", True),
        ("We chose SQLite over Postgres.", True),
        ("No alternative was recorded.", True),
        ("Rejected:\nWhy: it is small.", False),
        ("Rejected: TBD", False),
        ("## Alternatives\n## Consequences", False),
        ("```\nRejected: Postgres\n```", False),
    ],
)
def test_naming_an_alternative(lint, text, named):
    assert lint(f"See https://example.com/bench\n{text}\n") == ((0, []) if named else (1, [(1, "no-alternative")]))


@pytest.mark.parametrize(
    ("evidence", "expected"),
    [
        ("Receipts: commit:{head}", []),
        ("It landed in {head}.", []),
        ("See `src/cart.py`.", []),
        ("Receipts: file:src/cart.py#L2, url:https://example.com", []),
        ("See [the cart](../my%20docs/a%20b.txt).", []),
        ("Receipts: user statement", []),
        ("Receipts: #4821", []),
        ("Receipts: ticket:ab12345, Zendesk case 1234567a", []),
        ("Receipts: the talk in slack/ops/2026.thread", []),
        ("Receipts: 0badc0de", [(2, "missing-commit")]),
        ("Receipts: commit:deadbeef", [(2, "missing-commit")]),
        ("See commit `0badc0de`.", [(2, "missing-commit")]),
        ("Evidence: src/gone.py", [(2, "missing-file")]),
        ("See [the cart](gone.md).", [(2, "missing-file")]),
        ("Receipts: file:src/cart.py#L3", [(2, "missing-line")]),
        ("We might add `src/gone.py`.", [(1, "no-evidence")]),
        ("Receipts: none", [(1, "no-evidence")]),
    ],
)
def test_evidence_in_the_text(lint, repo, evidence, expected):
    assert lint(f"Rejected: Postgres\n{evidence.format(head=repo.head[:12])}\n") == (bool(expected), expected)


@pytest.mark.parametrize("receipts", ["[file:my docs/a b.txt, commit:deadbeef]", "\n    - file: gone.py"])
def test_receipts_in_frontmatter_that_is_not_valid_yaml(lint, receipts):
    text = f"---\ndescription: a: b\nmetadata:\n  type: project\n  receipts: {receipts}\n---\nA fact.\n"
    expected = (5, "missing-commit") if "[" in receipts else (6, "missing-file")
    assert lint(text, "project_fact.md") == (1, [expected])


@pytest.mark.parametrize(
    ("citation", "code"),
    [
        ('"Use SQLite rather than Postgres, because it’s one file." (user, session:{id}#L1)', None),
        ("“Use SQLite … one file” (session:11111111#L1)", None),
        ('"The password is [masked]" (session:{id})', None),
        ("session:{id}#L2", None),
        ('"Use MySQL rather than Postgres" (session:{id}#L1)', "wrong-quote"),
        ('"Use SQL" (session:{id}#L1)', "wrong-quote"),
        ('"one file … Use SQLite" (session:{id}#L1)', "wrong-quote"),
        ('"Use SQLite" (session:{id}#L2)', "wrong-quote"),
        ('"Done." (user, session:{id}#L2)', "wrong-speaker"),
        ('"Done." (assistant, session:{id}#L2, 2026-03-01T09:02:00Z)', "wrong-time"),
        ('"Done." (session:{id}#L9)', "missing-line"),
    ],
)
def test_a_quote_must_be_on_its_line(lint, transcript, citation, code):
    assert lint(f"Rejected: Postgres\nWhy: {citation.format(id=SESSION)}\n") == ((1, [(2, code)]) if code else (0, []))


@pytest.mark.parametrize("receipts", ["[OPS-4821]", "[4821]", "[ticket 4e21977, build:9f31c2a7]", "\n  - '#4821'"])
def test_a_free_form_receipt_is_evidence(lint, receipts):
    assert lint(f"---\nmetadata:\n  receipts: {receipts}\n---\nRejected: Postgres\n") == (0, [])


def test_an_expired_transcript_is_no_failure(lint):
    quote = f'"Use SQLite" (session:{SESSION}#L1)'
    assert lint(f"Rejected: {quote}\nWhy: {quote}\n") == (0, [(1, "cannot-check")])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("shopping.md", "Milk, and commit:deadbeef."),
        ("adr/README.md", "Decision records."),
        ("adr/0000-template.md", "Decision: what"),
        ("MEMORY.md", "Rejected: x"),
        ("sessions/decision_x.md", "Copy."),
        ("decision_old.md", "---\nmetadata:\n  status: retired\n---\nfile:gone.py"),
    ],
)
def test_what_is_not_a_live_decision_is_left_alone(lint, name, text):
    assert lint(text, name) == (0, [])


def test_each_section_of_a_log_is_a_decision(lint):
    text = "# Log\n## Store\nSQLite rather than Postgres: file:src/cart.py\n\n## Queue\nA table: file:src/cart.py\n"
    assert lint(text, "DECISIONS.md") == (1, [(5, "no-alternative")])


def test_notes_outside_the_project_need_its_repository(run, repo, home, tmp_path):
    text = f"Rejected: x\nReceipts: commit:{repo.head}, file:src/cart.py\n"
    notes = Repo(home / ".agents")
    notes.commit({"memory/decision_a.md": text})
    alone = run("lint", notes.path)
    assert (alone.code, alone.out.count("cannot-check")) == (0, 2)
    repo.git("clone", "-q", "--bare", repo.path, tmp_path / "bare")
    for given in (repo.path, tmp_path / "bare"):
        assert run("lint", notes.path, "--repo", given) == (0, "", "Checked 1 note: 0 findings.\n")


def test_a_shallow_clone_cannot_disprove_a_commit(run, repo, tmp_path):
    repo.commit({"decision_a.md": f"Rejected: x\nReceipts: commit:{repo.head}\n"})
    repo.git("clone", "-q", "--depth", "1", repo.path.as_uri(), tmp_path / "shallow")
    result = run("lint", tmp_path / "shallow" / "decision_a.md")
    assert (result.code, "cannot-check The clone is shallow" in result.out) == (0, True)


def test_bad_input_is_one_line(run, home):
    for arguments in (["nowhere"], [home, "--repo", home]):
        result = run("lint", *arguments)
        assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)


def test_odd_bytes_and_names_do_no_harm(run, repo):
    (repo.path / "decision_a.md").write_bytes(b"\xff\xfeRejected: \x00\r\nfile:\x1b[2Ja\x00b file:" + b"x" * 5000)
    result = run("lint", repo.path)
    assert (result.code, result.out.count("missing-file"), "\x1b" in result.out) == (1, 2, False)
