"""Items with a size. Points need no class: they are an array of shape (n, dims)."""

from dataclasses import dataclass
from typing import TypeAlias

from numpy.typing import ArrayLike

from ._types import Shape


@dataclass(frozen=True, slots=True, eq=False)
class Boxes:
    """Axis-aligned boxes, by their lower and upper corners, each of shape (n, dims)."""

    lower: ArrayLike
    upper: ArrayLike


@dataclass(frozen=True, slots=True, eq=False)
class Spheres:
    """Spheres, or circles in 2D: centres of shape (n, dims), and one radius or one each."""

    centers: ArrayLike
    radius: ArrayLike


Items: TypeAlias = ArrayLike | Boxes | Spheres
Parts: TypeAlias = tuple[Shape, ArrayLike, ArrayLike | None]


def parts_of(items: Items) -> Parts:
    """The shape, the positions, and the upper corners or radii if there are any."""
    if isinstance(items, Boxes):
        return "boxes", items.lower, items.upper
    if isinstance(items, Spheres):
        return "spheres", items.centers, items.radius
    return "points", items, None
