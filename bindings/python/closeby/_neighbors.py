"""The answer of a batch, as rows of differing lengths."""

from collections.abc import Iterator
from functools import cached_property
from operator import index as as_integer
from typing import TYPE_CHECKING, Any, Final, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._error import Error
from ._types import Distances, Ids

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MISSING: Final = 2**32 - 1
"""The id that pads a short row. Its distance is infinity."""

Scalar = TypeVar("Scalar", bound=np.generic)


def _stored_ids(ids: Ids | None) -> Ids:
    if ids is None:
        raise Error("no ids were stored: the query had count_only=True")
    return ids


def _stored_distances(distances: Distances | None) -> Distances:
    if distances is None:
        raise Error("no distances were stored: give the query distances=True")
    return distances


def _read_only(array: NDArray[Scalar]) -> NDArray[Scalar]:
    array.flags.writeable = False
    return array


class Neighbors:
    """A row of ids for each item or query: `neighbors[i]` is an array.

    Rows are read in place. `offsets`, `ids` and `distances` hold them end to end, as in the CSR
    format, and are copied out on first use. All of these are read-only, and never change.
    """

    def __init__(self, result: _core.Result) -> None:
        self._result = result
        first_row, self._index_rows, self._spans, self._ids, self._distances = result.rows()
        self.first_row: Final = first_row
        """Where `rows=` began: `neighbors[0]` is the answer for that row of the input."""

    def __len__(self) -> int:
        return len(self._spans)

    def __getitem__(self, row: SupportsIndex) -> Ids:
        return self._row(_stored_ids(self._ids), row)

    def __iter__(self) -> Iterator[Ids]:
        ids = _read_only(_stored_ids(self._ids))
        return (ids[start : start + count] for start, count in self._spans.tolist())

    def __repr__(self) -> str:
        return f"<closeby.Neighbors: {self.total} ids in {len(self)} rows>"

    def distances_of(self, row: SupportsIndex) -> Distances:
        """The distances that go with `neighbors[row]`."""
        return self._row(_stored_distances(self._distances), row)

    @property
    def total(self) -> int:
        """The number of ids in all rows."""
        return self._result.total()

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        """The length of each row."""
        return _read_only(self._spans[:, 1].astype(np.int64))

    @property
    def offsets(self) -> NDArray[np.int64]:
        """Row i is `ids[offsets[i]:offsets[i + 1]]`."""
        return _read_only(self._packed[0])

    @property
    def ids(self) -> Ids:
        """All rows, end to end."""
        return _read_only(self._packed[2])

    @property
    def distances(self) -> Distances:
        """The distance, or for rays the t, that goes with each of `ids`."""
        return _read_only(_stored_distances(self._packed[1]))

    def tolist(self) -> list[list[int]]:
        """The rows as plain lists."""
        return [row.tolist() for row in self]

    def padded(self, width: int) -> tuple[Distances, Ids]:
        """(distances, ids) of shape (rows, width). Rows are cut, or padded with `MISSING`."""
        _stored_distances(self._distances)
        return self._result.padded(width)

    def to_sparse(self, columns: int | None = None) -> "csr_array[Any]":
        """A SciPy matrix with an entry at (row, id): the distance if stored, or else True.

        A distance of 0 is an explicit entry. By default there is a column for each row of the
        index, and more if an id needs them.
        """
        from scipy.sparse import csr_array  # noqa: PLC0415 - SciPy is optional.

        offsets, distances, ids = self._pack()
        needed = int(ids.max()) + 1 if ids.size else 0
        if columns is None:
            columns = max(self._index_rows, needed)
        if columns < needed:
            raise Error(f"id {needed - 1} does not fit in {columns} columns", "range")
        values = np.ones(len(ids), bool) if distances is None else distances
        return csr_array((values, ids, offsets), shape=(len(self), columns))

    def _row(self, values: NDArray[Scalar], row: SupportsIndex) -> NDArray[Scalar]:
        start, count = self._spans[as_integer(row)].tolist()
        return _read_only(values[start : start + count])

    def _pack(self) -> tuple[NDArray[np.int64], Distances | None, Ids]:
        _stored_ids(self._ids)
        offsets, (distances, ids) = self._result.packed()
        return offsets, distances, ids

    _packed = cached_property(_pack)
