"""A short conversation, and points about it as a model would give them."""

from compactaudit.api import audit_session
from compactaudit.model import Family, Options

RULE = "Never push to the main branch without asking me first."
FINDING = "Mocking it cannot work: the module is read at import."
PROPOSAL = "We could skip the warning for old clients."
REFUSAL = "No, always show the warning."
SUMMARY = f"The user said: {RULE} We looked at the tests."


def talk(chat):
    """Add lines 2 to 7 to a scene's chat, and the compaction after them."""
    chat.user(RULE)
    chat.assistant(f"I looked into it. {FINDING} The weather is fine.")
    chat.assistant(PROPOSAL)
    chat.user(f"{REFUSAL} The token is ghp_{'a1B2' * 9}.")
    chat.assistant("Understood, it's **always** shown\nfrom now on.")
    chat.bash("ls", "Only a tool printed this sentence.")
    chat.compact(SUMMARY)
    return chat


def point(line, text, kind="finding", status="stands", survival="dropped", **more):
    return {"quotes": [{"line": line, "text": text}], "kind": kind, "status": status, "survival": survival} | more


def statements(transcript, **options):
    [audit] = audit_session(transcript, Options(**options))
    return {item.text: item for item in audit.items if item.family is Family.STATEMENT}
