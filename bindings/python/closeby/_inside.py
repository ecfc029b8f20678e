"""Views of the inside of an index: statistics, cells and traces."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ._types import Cells, Ids, Shape, Simd, Structure

if TYPE_CHECKING:
    from ._index import Index


@dataclass(frozen=True, slots=True)
class Stats:
    """The state of an index. Of a hybrid, that of its moving part, though `bytes` covers both."""

    structure: Structure
    """The one in use: grid, tree or scan."""
    reason: str
    """Why that structure."""
    simd: Simd
    shape: Shape
    items: int
    nodes: int
    """All cells that `Index.cells` lists."""
    leaves: int
    """Cells that are not split, empty ones too."""
    occupied_cells: int
    mean_cell: float
    """Items in an occupied leaf."""
    largest_cell: int
    depth: int
    splits: int
    """Made by updates since the latest `set`, like `merges`."""
    merges: int
    bytes: int
    """Held by the index, scratch included, but not by results."""
    cell_size: float
    """Of a grid."""
    capacity: int
    """Of a tree."""


def cell_dtype(dims: int) -> np.dtype[np.void]:
    """The struct closeby_cell, without the axis that 2D leaves unused."""
    corner = np.dtype((np.float64, dims))
    return np.dtype(
        {
            "names": ["min", "max", "depth", "count", "leaf"],
            "formats": [corner, corner, np.uint32, np.uint32, np.uint32],
            "offsets": [0, 24, 48, 52, 56],
            "itemsize": 64,
        }
    )


class Trace:
    """What queries of an index looked at. Pass it to them as `trace=`, from one thread at a time.

    It counts everything, and lists the first `capacity` candidates and cells.
    """

    def __init__(self, index: "Index", capacity: int = 0) -> None:
        self._counts = np.zeros(2, np.uint64)
        self._candidates = np.zeros(capacity, np.uint32)
        self._cells = np.zeros(capacity, cell_dtype(index.dims))
        self._buffers = self._counts, self._candidates, self._cells

    @property
    def candidates_tested(self) -> int:
        """The number of items whose geometry was tested."""
        return int(self._counts[0])

    @property
    def cells_visited(self) -> int:
        """The number of cells or nodes that were visited."""
        return int(self._counts[1])

    @property
    def candidates(self) -> Ids:
        """The ids of the items that were tested."""
        return self._candidates[: self.candidates_tested].copy()

    @property
    def cells(self) -> Cells:
        """The cells that were visited, with the fields of `Index.cells`."""
        return self._cells[: self.cells_visited].copy()
