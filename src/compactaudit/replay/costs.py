"""What compacting by summary and by keep-or-drop would each cost, in dollars."""

from typing import NamedTuple

from compactaudit.audit.consequences import CHARACTERS_PER_TOKEN
from compactaudit.model import Compaction, Size

_MILLION = 1_000_000
WRITE_PREMIUM = 1.25
"""What writing to the prompt cache costs, as a multiple of the input price."""


class Prices(NamedTuple):
    """Dollars per million tokens. But for `cache_write`, the defaults are those of the published example."""

    input: float = 4.0
    output: float = 20.0
    cached: float = 0.2
    scorer: float = 0.042
    """The keep-or-drop scorer's input. It is not charged for output."""
    cache_write: float = 4.0 * WRITE_PREMIUM

    def summary(self, tokens_in: int, tokens_out: int) -> float:
        """Writing a summary while the prompt cache holds the conversation, as it does in a running session."""
        return (tokens_in * self.cached + tokens_out * self.output) / _MILLION

    def cold_summary(self, tokens_in: int, tokens_out: int) -> float:
        """Writing a summary after the cache has expired."""
        return (tokens_in * self.input + tokens_out * self.output) / _MILLION

    def scoring(self, tokens_in: int) -> float:
        """Scoring every row."""
        return tokens_in * self.scorer / _MILLION

    def cache_miss(self, tokens: int) -> float:
        """What one request costs beyond the usual when it must be written to the prompt cache."""
        return tokens * (self.cache_write - self.cached) / _MILLION

    def cached_request(self, tokens: int) -> float:
        """Sending a context that the prompt cache holds."""
        return tokens * self.cached / _MILLION


class Tokens(NamedTuple):
    """A number of tokens."""

    n: int
    recorded: bool
    """False for an estimate."""

    def __str__(self) -> str:
        return f"{'' if self.recorded else '~'}{self.n:,}"


class Cost(NamedTuple):
    """The bill for one way of compacting."""

    tokens_after: Tokens
    compacting: float
    cache_miss: float
    """The first request afterwards writes the rewritten context to the cache."""
    later_request: float
    """What that context adds to each request after the first."""

    @property
    def total(self) -> float:
        """What is paid once."""
        return self.compacting + self.cache_miss


class Bill(NamedTuple):
    """Prices one compaction from its recorded token counts."""

    compaction: Compaction
    size: Size
    prices: Prices

    @property
    def tokens_before(self) -> Tokens:
        """The context that was compacted."""
        recorded = self.compaction.tokens_before
        return Tokens(recorded or self.size.characters // CHARACTERS_PER_TOKEN, bool(recorded))

    @property
    def summary_tokens(self) -> Tokens:
        """The summary, whose own token count is never recorded."""
        return Tokens(self.size.summary_characters // CHARACTERS_PER_TOKEN, False)

    @property
    def cold_summary(self) -> float:
        """What writing the summary would cost after the cache has expired."""
        return self.prices.cold_summary(self.tokens_before.n, self.summary_tokens.n)

    def by_summary(self) -> Cost:
        """The real compaction."""
        recorded = self.compaction.tokens_after
        after = Tokens(recorded, True) if recorded else self._estimate(self.size.after_characters)
        return self._cost(self.prices.summary(self.tokens_before.n, self.summary_tokens.n), after)

    def by_pruning(self, characters_left: int) -> Cost:
        """A keep-or-drop pass that leaves this much."""
        return self._cost(self.prices.scoring(self.tokens_before.n), self._estimate(characters_left))

    def _cost(self, compacting: float, after: Tokens) -> Cost:
        return Cost(after, compacting, self.prices.cache_miss(after.n), self.prices.cached_request(after.n))

    def _estimate(self, characters: int) -> Tokens:
        """Read off the line through the two recorded sizes. Both hold the system prompt, which no rewrite removes."""
        size, before, after = self.size, self.tokens_before.n, self.compaction.tokens_after
        usable = after and after < before and size.after_characters < size.characters
        low_characters, low_tokens = (size.after_characters, after) if usable and after else (0, 0)
        slope = (before - low_tokens) / (size.characters - low_characters or 1)
        return Tokens(max(round(low_tokens + slope * (characters - low_characters)), 0), False)
