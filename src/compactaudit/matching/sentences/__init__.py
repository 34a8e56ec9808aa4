"""Whether a text still says what a statement said."""

from compactaudit.matching.sentences.passages import Passages
from compactaudit.matching.sentences.sentence import Sentence
from compactaudit.matching.sentences.survival import Comparison, compare

__all__ = ["Comparison", "Passages", "Sentence", "compare"]
