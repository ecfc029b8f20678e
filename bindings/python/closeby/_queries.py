"""The queries of an index. `_options` describes their keyword arguments."""

from math import inf
from typing import Literal, Unpack, overload

from numpy.typing import ArrayLike

from . import _core
from ._neighbors import Neighbors
from ._options import BatchOptions, FilterOptions, RowOptions
from ._types import Distances, Ids


def handle_of(index: "Queries") -> _core.Handle:
    """The handle of an index that came as an argument."""
    if not isinstance(index, Queries):
        raise TypeError(f"expected a closeby.Index, not {type(index).__name__}")
    return index._handle


def optional_handle(index: "Queries | None") -> _core.Handle | None:
    return None if index is None else handle_of(index)


class Queries:
    """The half of `Index` that only reads. Boundaries are always included."""

    _handle: _core.Handle

    # ---- For every item ----

    def all_within(self, radius: float, **options: Unpack[RowOptions]) -> Neighbors:
        """For each item, the others within `radius`, in no stated order."""
        return Neighbors(self._handle.all_within(radius, options))

    def all_nearest(
        self, k: int, *, max_distance: float = inf, **options: Unpack[BatchOptions]
    ) -> tuple[Distances, Ids]:
        """For each item, the `k` nearest others, as (distances, ids) of shape (rows, k).

        Rows are in order of distance, then id. Short ones are padded with infinity and `MISSING`.
        """
        return self._handle.all_nearest(k, max_distance, options).padded(k)

    # ---- Pairs ----

    @overload
    def pairs(
        self,
        radius: float = 0.0,
        other: "Queries | None" = None,
        *,
        distances: Literal[False] = False,
        **options: Unpack[BatchOptions],
    ) -> Ids: ...
    @overload
    def pairs(
        self,
        radius: float = 0.0,
        other: "Queries | None" = None,
        *,
        distances: Literal[True],
        **options: Unpack[BatchOptions],
    ) -> tuple[Distances, Ids]: ...
    def pairs(
        self,
        radius: float = 0.0,
        other: "Queries | None" = None,
        *,
        distances: bool = False,
        **options: Unpack[BatchOptions],
    ) -> Ids | tuple[Distances, Ids]:
        """Each pair within `radius` once, the smaller id first, as an array of shape (m, 2).

        Radius 0 gives the items that overlap. With `other`, each pair is an item of this index
        and then one of that. With `distances`, the answer is (distances, pairs).
        """
        answer = self._handle.pairs(
            radius, optional_handle(other), distances, False, options
        ).pairs()
        return answer if distances else answer[1]

    def count_pairs(
        self, radius: float = 0.0, other: "Queries | None" = None, **options: Unpack[BatchOptions]
    ) -> int:
        """The number of `pairs`, without storing them, and so without a limit."""
        return self._handle.pairs(radius, optional_handle(other), False, True, options).total()

    # ---- Single queries ----

    @overload
    def within(
        self,
        center: ArrayLike,
        radius: float,
        *,
        distances: Literal[False] = False,
        **options: Unpack[FilterOptions],
    ) -> Ids: ...
    @overload
    def within(
        self,
        center: ArrayLike,
        radius: float,
        *,
        distances: Literal[True],
        **options: Unpack[FilterOptions],
    ) -> tuple[Distances, Ids]: ...
    def within(
        self,
        center: ArrayLike,
        radius: float,
        *,
        distances: bool = False,
        **options: Unpack[FilterOptions],
    ) -> Ids | tuple[Distances, Ids]:
        """The ids within `radius` of `center`, in no stated order; or (distances, ids)."""
        return self._handle.within(center, radius, distances, options)

    def nearest(
        self,
        center: ArrayLike,
        k: int = 1,
        *,
        max_distance: float = inf,
        **options: Unpack[FilterOptions],
    ) -> tuple[Distances, Ids]:
        """(distances, ids) of at most `k` items, in order of distance, then id."""
        return self._handle.nearest(center, k, max_distance, options)

    def in_box(self, lower: ArrayLike, upper: ArrayLike, **options: Unpack[FilterOptions]) -> Ids:
        """The ids of the items that touch the box, in no stated order."""
        return self._handle.in_box(lower, upper, options)

    def in_planes(self, planes: ArrayLike, **options: Unpack[FilterOptions]) -> Ids:
        """The ids of the items in a convex region, such as a camera's frustum.

        Each row of `planes` is a normal and then an offset. Its inner side is where
        `normal @ p + offset >= 0`. An item is found if, for each plane, some part of it is there.
        """
        return self._handle.in_planes(planes, options)

    @overload
    def in_cone(
        self,
        apex: ArrayLike,
        direction: ArrayLike,
        cosine: float,
        max_distance: float,
        *,
        distances: Literal[False] = False,
        **options: Unpack[FilterOptions],
    ) -> Ids: ...
    @overload
    def in_cone(
        self,
        apex: ArrayLike,
        direction: ArrayLike,
        cosine: float,
        max_distance: float,
        *,
        distances: Literal[True],
        **options: Unpack[FilterOptions],
    ) -> tuple[Distances, Ids]: ...
    def in_cone(
        self,
        apex: ArrayLike,
        direction: ArrayLike,
        cosine: float,
        max_distance: float,
        *,
        distances: bool = False,
        **options: Unpack[FilterOptions],
    ) -> Ids | tuple[Distances, Ids]:
        """The ids in a view cone, in no stated order; or (distances, ids).

        `cosine` is that of half the opening angle. An item is found if some part of it is within
        the angle, and some part within `max_distance` of the apex.
        """
        return self._handle.in_cone(apex, direction, cosine, max_distance, distances, options)

    def cast(
        self,
        origin: ArrayLike,
        direction: ArrayLike,
        length: float = inf,
        *,
        thickness: float = 0.0,
        max_hits: int | None = 1,
        any_hit: bool = False,
        **options: Unpack[FilterOptions],
    ) -> tuple[Distances, Ids]:
        """(t, ids) of the first `max_hits` items on a ray, in order; None gives all of them.

        The ray is `origin + t * direction`, for t from 0 to `length`. `thickness` is the radius of
        a ball swept along it. `any_hit` stops at one hit, which need not be the closest.
        """
        return self._handle.cast(origin, direction, length, thickness, max_hits, any_hit, options)

    # ---- Batches: a row for each query shape ----

    def batch_within(
        self, centers: ArrayLike, radius: ArrayLike, **options: Unpack[RowOptions]
    ) -> Neighbors:
        """`within` for each centre, with one radius or one each."""
        return Neighbors(self._handle.batch_within(centers, radius, options))

    def batch_nearest(
        self,
        centers: ArrayLike,
        k: int = 1,
        *,
        max_distance: float = inf,
        **options: Unpack[BatchOptions],
    ) -> tuple[Distances, Ids]:
        """`nearest` for each centre, as arrays of shape (n, k), padded as in `all_nearest`."""
        return self._handle.batch_nearest(centers, k, max_distance, options).padded(k)

    def batch_in_box(
        self, lower: ArrayLike, upper: ArrayLike, **options: Unpack[RowOptions]
    ) -> Neighbors:
        """`in_box` for each pair of corners."""
        return Neighbors(self._handle.batch_in_box(lower, upper, options))

    def batch_in_planes(self, planes: ArrayLike, **options: Unpack[RowOptions]) -> Neighbors:
        """`in_planes` for each region. `planes` has shape (n, planes, dims + 1)."""
        return Neighbors(self._handle.batch_in_planes(planes, options))

    def batch_in_cone(
        self,
        apex: ArrayLike,
        direction: ArrayLike,
        cosine: ArrayLike,
        max_distance: ArrayLike,
        **options: Unpack[RowOptions],
    ) -> Neighbors:
        """`in_cone` for each cone. Each of the four is one for all, or one each."""
        return Neighbors(self._handle.batch_in_cone(apex, direction, cosine, max_distance, options))

    def batch_cast(
        self,
        origin: ArrayLike,
        direction: ArrayLike,
        length: ArrayLike = inf,
        *,
        thickness: ArrayLike = 0.0,
        max_hits: int | None = 1,
        any_hit: bool = False,
        **options: Unpack[BatchOptions],
    ) -> Neighbors:
        """`cast` for each ray, with t as the distances. Each array is one for all, or one each."""
        return Neighbors(
            self._handle.batch_cast(
                origin, direction, length, thickness, max_hits, any_hit, options
            )
        )
