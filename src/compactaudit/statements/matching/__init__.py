"""Whether a text still says what a statement said."""

from compactaudit.statements.matching.passages import Passages
from compactaudit.statements.matching.sentence import Sentence
from compactaudit.statements.matching.survival import Comparison, compare

__all__ = ["Comparison", "Passages", "Sentence", "compare"]
