"""A view of a growing list, so that each compaction can hold all that came before it without a copy."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import overload

from compactaudit.conversation.types import Block


class Prefix(Sequence[Block]):
    """The blocks that a list holds now. Later additions to the list do not show."""

    def __init__(self, blocks: list[Block]) -> None:
        self._blocks, self._length = blocks, len(blocks)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Block]:
        return islice(self._blocks, self._length)

    @overload
    def __getitem__(self, index: int) -> Block: ...
    @overload
    def __getitem__(self, index: slice) -> list[Block]: ...
    def __getitem__(self, index: int | slice) -> Block | list[Block]:
        if isinstance(index, slice):
            return [self._blocks[each] for each in range(self._length)[index]]
        return self._blocks[range(self._length)[index]]
