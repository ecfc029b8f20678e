from collections.abc import Sequence
from typing import Any, Literal, Self, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._items import Parts
from ._options import BatchOptions, FilterOptions, RowOptions
from ._types import Distances, Ids, Simd, Straddle, Structure

VERSION: str

def before_fork() -> None: ...
def after_fork_in_parent() -> None: ...
def after_fork_in_child() -> None: ...

@final
class Result:
    # Where a query stored no distances, `pairs` and `padded` give None in their place.
    def total(self) -> int: ...
    def pairs(self) -> tuple[Distances, Ids]: ...
    def rows(self) -> tuple[int, int, NDArray[np.uint32], Ids | None, Distances | None]: ...
    def packed(self) -> tuple[NDArray[np.int64], tuple[Distances | None, Ids]]: ...
    def padded(self, width: int, /) -> tuple[Distances, Ids]: ...

@final
class Changes:
    def update(self, pairs: Result, /) -> tuple[Ids, Ids]: ...

@final
class Handle:
    def __new__(
        cls,
        *,
        dims: int,
        is_double: bool,
        structure: Structure,
        radius: float,
        cell_size: float,
        capacity: int | None,
        max_depth: int | None,
        min_cell_size: float,
        lower: Sequence[float],
        upper: Sequence[float],
        straddle: Straddle,
        simd: Simd,
        workers: int,
    ) -> Self: ...
    def close(self) -> None: ...
    def closed(self) -> bool: ...
    def still(self) -> Handle | None: ...
    def counts(self) -> tuple[int, int]: ...
    def find(self, item_id: object, /) -> int | None: ...
    def order(self, as_ids: bool, /) -> Ids: ...
    def cells(self) -> NDArray[np.uint8]: ...
    def stats(self) -> dict[str, Any]: ...
    def update(
        self,
        verb: Literal["set", "insert", "move"],
        items: Parts,
        ids: ArrayLike | None,
        layers: ArrayLike | None,
        meets: ArrayLike | None,
        first_id: int,
        /,
    ) -> None: ...
    def remove(self, ids: ArrayLike, /) -> None: ...
    def within(
        self, center: ArrayLike, radius: float, distances: bool, options: FilterOptions, /
    ) -> Ids | tuple[Distances, Ids]: ...
    def in_box(self, lower: ArrayLike, upper: ArrayLike, options: FilterOptions, /) -> Ids: ...
    def in_planes(self, planes: ArrayLike, options: FilterOptions, /) -> Ids: ...
    def in_cone(
        self,
        apex: ArrayLike,
        direction: ArrayLike,
        cosine: float,
        max_distance: float,
        distances: bool,
        options: FilterOptions,
        /,
    ) -> Ids | tuple[Distances, Ids]: ...
    def nearest(
        self, center: ArrayLike, k: int, max_distance: float, options: FilterOptions, /
    ) -> tuple[Distances, Ids]: ...
    def cast(
        self,
        origin: ArrayLike,
        direction: ArrayLike,
        length: float,
        thickness: float,
        max_hits: int | None,
        any_hit: bool,
        options: FilterOptions,
        /,
    ) -> tuple[Distances, Ids]: ...
    def all_within(self, radius: float, options: RowOptions, /) -> Result: ...
    def all_nearest(self, k: int, max_distance: float, options: BatchOptions, /) -> Result: ...
    def pairs(
        self,
        radius: float,
        other: Handle | None,
        distances: bool,
        count_only: bool,
        options: BatchOptions,
        /,
    ) -> Result: ...
    def batch_within(
        self, centers: ArrayLike, radius: ArrayLike, options: RowOptions, /
    ) -> Result: ...
    def batch_in_box(
        self, lower: ArrayLike, upper: ArrayLike, options: RowOptions, /
    ) -> Result: ...
    def batch_in_planes(self, planes: ArrayLike, options: RowOptions, /) -> Result: ...
    def batch_in_cone(
        self,
        apex: ArrayLike,
        direction: ArrayLike,
        cosine: ArrayLike,
        max_distance: ArrayLike,
        options: RowOptions,
        /,
    ) -> Result: ...
    def batch_nearest(
        self, centers: ArrayLike, k: int, max_distance: float, options: BatchOptions, /
    ) -> Result: ...
    def batch_cast(
        self,
        origin: ArrayLike,
        direction: ArrayLike,
        length: ArrayLike,
        thickness: ArrayLike,
        max_hits: int | None,
        any_hit: bool,
        options: BatchOptions,
        /,
    ) -> Result: ...
    def separation(
        self, radius: float, layers: int | None, workers: int | None, /
    ) -> NDArray[np.float32]: ...
    def crowd_step(
        self,
        positions: NDArray[np.float32],
        seconds: float,
        radius: ArrayLike,
        speed: ArrayLike,
        target: ArrayLike | None,
        desired: ArrayLike | None,
        velocities: NDArray[np.float32] | None,
        fixed: ArrayLike | None,
        layers: ArrayLike | None,
        obstacles: Handle | None,
        obstacle_layers: int | None,
        separation: bool,
        first_id: int,
        workers: int | None,
        /,
    ) -> None: ...
