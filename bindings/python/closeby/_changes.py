"""Pairs that began and ended, for triggers and areas of interest."""

from typing import Unpack

from . import _core
from ._index import Index
from ._options import BatchOptions
from ._queries import handle_of, optional_handle
from ._types import Ids


class Changes:
    """Remembers one frame's pairs, to tell which began and which ended in the next."""

    def __init__(self) -> None:
        self._memory = _core.Changes()

    def update(
        self,
        index: Index,
        radius: float = 0.0,
        other: Index | None = None,
        **options: Unpack[BatchOptions],
    ) -> tuple[Ids, Ids]:
        """Compares `index.pairs(radius, other)` with the pairs of the previous update.

        Returns (began, ended), each sorted and of shape (m, 2). At first, every pair begins.
        """
        pairs = handle_of(index).pairs(radius, optional_handle(other), False, False, options)
        return self._memory.update(pairs)
