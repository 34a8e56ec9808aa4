"""Hides a secret that the user typed in reply to a question. Later masking sees one text at a time, and cannot."""

from compactaudit.agents.voices import TYPED, WRITTEN, Voice
from compactaudit.text.masking import MASK
from compactaudit.text.secrets.replies import is_secret_reply


class ReplyMasker:
    """Follows one conversation's texts in order."""

    def __init__(self) -> None:
        self._last_written = ""

    def masked(self, voice: Voice, text: str, question: str | None = None) -> str:
        """A text, or the mask in its place. `question` is what it answers, if not the assistant's last message."""
        if voice == WRITTEN:
            self._last_written = text
        elif voice == TYPED and is_secret_reply(question or self._last_written, text):
            return MASK
        return text
