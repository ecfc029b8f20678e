"""The index: its options, its updates and its crowd."""

from numbers import Integral
from typing import Any, NoReturn, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._error import Error
from ._inside import Stats, cell_dtype
from ._items import Items, Parts, parts_of
from ._queries import Queries, optional_handle
from ._types import Cells, Ids, Simd, Straddle, Structure


def _as_arrays(items: Items) -> Parts:
    """The parts of a whole set of items, with lists converted once."""
    shape, first, second = parts_of(items)
    positions = np.asanyarray(first)
    if positions.ndim != 2 and positions.shape != (0,):
        raise Error(f"{shape} must have shape (n, 2) or (n, 3), not {positions.shape}", "mismatch")
    return shape, positions, None if second is None else np.asanyarray(second)


def _choose_dims(dims: int | None, parts: Parts) -> int:
    if dims is None:
        shape = np.shape(parts[1])
        dims = shape[1] if len(shape) == 2 else 2
    if dims not in (2, 3):
        raise Error(f"positions must have 2 or 3 coordinates, not {dims}", "mismatch")
    return dims


def _choose_dtype(dtype: DTypeLike | None, parts: Parts) -> np.dtype[np.floating]:
    if dtype is None:
        arrays = [np.asarray(part) for part in parts[1:]]
        narrow = all(array.dtype.type is np.float32 for array in arrays if array.ndim > 0)
        dtype = np.float32 if narrow else np.float64
    chosen: np.dtype[Any] = np.dtype(dtype)
    if chosen not in (np.float32, np.float64):
        raise TypeError(f"dtype must be float32 or float64, not {chosen}")
    return chosen


def _corners(bounds: ArrayLike | None, dims: int) -> list[list[float]]:
    """The root cell's two corners, with three axes each."""
    if bounds is None:
        return [[0.0] * 3] * 2
    if np.shape(bounds) != (2, dims):
        raise Error(f"bounds must have shape (2, {dims}), not {np.shape(bounds)}", "mismatch")
    corners = np.zeros((2, 3))
    corners[:, :dims] = bounds
    return [corner.tolist() for corner in corners]


class Index(Queries):
    """Points, boxes or spheres in 2D or 3D, ready to be searched.

    Any number of threads may share an index. Queries run side by side; an update waits for those
    before it, and runs alone. The arrays that it returns stay valid, and never change.

    Args:
        points: An array of shape (n, 2) or (n, 3), `Boxes` or `Spheres`. It is copied.
        radius: The usual search distance: a hint, never a limit.
        ids, layers, meets, first_id: As in `set`.
        dims: 2 or 3. Default: that of `points`, or else 2.
        dtype: The precision. Default: float32 for float32 arrays, and otherwise float64.
        structure: What to search with. All give the same sets. A "hybrid" also has a `still` part.
        workers: Threads for updates, and the default for batches; -1 means all cores.
        cell_size: Of a grid. Default: `radius`, or else it follows the items' spacing.
        capacity: A cell of a tree that holds more than this splits.
        max_depth, min_cell_size: Where a tree stops splitting.
        bounds: The lower and upper corner of a tree's root, which grows to hold any item.
        straddle: Where a tree keeps a sized item that lies across a cell border.
        simd: The widest instruction set to use.
    """

    def __init__(
        self,
        points: Items = (),
        radius: float | None = None,
        *,
        ids: ArrayLike | None = None,
        layers: ArrayLike | None = None,
        meets: ArrayLike | None = None,
        first_id: int = 0,
        dims: int | None = None,
        dtype: DTypeLike | None = None,
        structure: Structure = "auto",
        workers: int = 1,
        cell_size: float | None = None,
        capacity: int | None = None,
        max_depth: int | None = None,
        min_cell_size: float | None = None,
        bounds: ArrayLike | None = None,
        straddle: Straddle = "center",
        simd: Simd = "best",
    ) -> None:
        parts = _as_arrays(points)
        self._dims = _choose_dims(dims, parts)
        self._dtype = _choose_dtype(dtype, parts)
        lower, upper = _corners(bounds, self._dims)
        self._handle = _core.Handle(
            dims=self._dims,
            is_double=self._dtype == np.float64,
            structure=structure,
            radius=radius or 0.0,
            cell_size=cell_size or 0.0,
            capacity=capacity,
            max_depth=max_depth,
            min_cell_size=min_cell_size or 0.0,
            lower=lower,
            upper=upper,
            straddle=straddle,
            simd=simd,
            workers=workers,
        )
        self._handle.update("set", parts, ids, layers, meets, first_id)

        self._still: Index | None = None
        if still := self._handle.still():
            self._still = object.__new__(Index)
            vars(self._still).update(vars(self), _handle=still, _still=None)

    def close(self) -> None:
        """Frees the memory now, once running calls have ended. Later calls raise `Error`."""
        self._handle.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("an Index cannot be pickled or copied: build another from its items")

    # ---- Updates ----

    def set(
        self,
        items: Items,
        *,
        ids: ArrayLike | None = None,
        layers: ArrayLike | None = None,
        meets: ArrayLike | None = None,
        first_id: int = 0,
    ) -> None:
        """Replaces all items, reusing the memory. An item's row is its position in the input.

        Args:
            items: An array of points, `Boxes` or `Spheres`.
            ids: Distinct integers below 2**32. Default: `first_id` + the row.
            layers: 32 bits for all items, or for each. Default: all. With none, an item is absent.
            meets: Likewise. A pair needs each of the two to meet a layer of the other.
            first_id: The id of row 0, if there are no `ids`.
        """
        self._handle.update("set", _as_arrays(items), ids, layers, meets, first_id)

    def insert(
        self,
        ids: ArrayLike,
        items: Items,
        *,
        layers: ArrayLike | None = None,
        meets: ArrayLike | None = None,
    ) -> None:
        """Adds one item, or many. Each gets the row that was freed last, or a new one."""
        self._handle.update("insert", parts_of(items), ids, layers, meets, 0)

    def move(self, ids: ArrayLike, items: Items) -> None:
        """Gives new geometry to one item, or to many. Rows, layers and meets stay."""
        self._handle.update("move", parts_of(items), ids, None, None, 0)

    def remove(self, ids: ArrayLike) -> None:
        """Removes one item, or many. Their rows stay, empty, until `insert` reuses them."""
        self._handle.remove(ids)

    @property
    def still(self) -> "Index":
        """A hybrid's still items. Updates to the hybrid leave them alone; its queries find them.

        No id may be in both parts: give one of them a `first_id`.
        """
        if self._still is None:
            raise AttributeError('only an index with structure="hybrid" has a still part')
        return self._still

    # ---- Crowds ----

    def separation(
        self, radius: float, *, layers: int | None = None, workers: int | None = None
    ) -> NDArray[np.float32]:
        """Each row's push away from its neighbours, of shape (rows, dims). Needs float32.

        It is the sum, over the neighbours closer than the spacing s, of (1 - distance / s) times
        the unit vector away from each. s is `radius`, plus the two radii for spheres.
        """
        return self._handle.separation(radius, layers, workers)

    def crowd_step(
        self,
        positions: NDArray[np.float32],
        seconds: float,
        *,
        radius: ArrayLike,
        speed: ArrayLike,
        target: ArrayLike | None = None,
        desired: ArrayLike | None = None,
        velocities: NDArray[np.float32] | None = None,
        fixed: ArrayLike | None = None,
        layers: ArrayLike | None = None,
        obstacles: "Index | None" = None,
        obstacle_layers: int | None = None,
        separation: bool = True,
        first_id: int = 0,
        workers: int | None = None,
    ) -> None:
        """Moves a crowd on, in place. The index, a float32 one, gets the agents as they stood.

        Args:
            positions: Read, then moved.
            seconds: The length of the step.
            radius: The spacing wanted between centres, for all or for each; a pair uses its mean.
            speed: The limit in units a second, for all or for each.
            target: Where to walk: one point for all, or one each.
            desired: In place of `target`, the velocity that each wants. With neither, they part.
            velocities: Gets each agent's velocity in this step.
            fixed: Where True, the agent pushes but does not move.
            layers: Where 0, the agent is absent, and left alone.
            obstacles: Agents slide along these items. Default: a hybrid's still part.
            obstacle_layers: The layers of `obstacles` that block. Default: all.
            separation: If False, agents walk through each other.
            first_id: The id that the first agent gets in the index.
            workers: Threads to use. Default: that of the index.
        """
        self._handle.crowd_step(
            positions,
            seconds,
            radius,
            speed,
            target,
            desired,
            velocities,
            fixed,
            layers,
            optional_handle(obstacles),
            obstacle_layers,
            separation,
            first_id,
            workers,
        )

    # ---- Looking inside ----

    @property
    def dims(self) -> int:
        """2 or 3."""
        return self._dims

    @property
    def dtype(self) -> np.dtype[np.floating]:
        """The precision of the items, of the arithmetic and of the distances."""
        return self._dtype

    @property
    def closed(self) -> bool:
        """Whether `close` was called."""
        return self._handle.closed()

    @property
    def row_count(self) -> int:
        """The rows of an `all_` query: one for each item, absent and removed ones too."""
        return self._handle.counts()[1]

    def __len__(self) -> int:
        return self._handle.counts()[0]

    def __contains__(self, item_id: object) -> bool:
        is_id = isinstance(item_id, Integral) and 0 <= int(item_id) < 2**32
        return is_id and self._handle.find(item_id) is not None

    def __repr__(self) -> str:
        state = "closed" if self.closed else f"{len(self)} items"
        return f"<closeby.Index: {self._dims}D {self._dtype}, {state}>"

    def row_of(self, item_id: int) -> int:
        """The row of the item with this id."""
        row = self._handle.find(item_id)
        if row is None:
            raise Error(f"no item has id {item_id}", "unknown_id")
        return row

    def order(self) -> Ids:
        """The items' rows in spatial order. Frames are fastest on input that is nearly in it."""
        return self._handle.order(False)

    def ids(self) -> Ids:
        """The items' ids, in the same order as `order`."""
        return self._handle.order(True)

    def stats(self) -> Stats:
        """The structure in use, why it was chosen, and how full its cells are."""
        return Stats(**self._handle.stats())

    def cells(self) -> Cells:
        """A grid's occupied cells, all of a tree's (parents first), or a scan's one.

        It is a structured array, with the fields min, max, depth, count and leaf.
        """
        return self._handle.cells().view(cell_dtype(self._dims))
