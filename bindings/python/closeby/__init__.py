"""What is near this? Exact, repeatable neighbour search in 2D and 3D. Start with `Index`."""

import os

from . import _core
from ._changes import Changes
from ._error import Error
from ._index import Index
from ._inside import Stats, Trace
from ._items import Boxes, Spheres
from ._neighbors import MISSING, Neighbors

__all__ = [
    "MISSING",
    "Boxes",
    "Changes",
    "Error",
    "Index",
    "Neighbors",
    "Spheres",
    "Stats",
    "Trace",
]
__version__ = _core.VERSION

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_core.before_fork,
        after_in_parent=_core.after_fork_in_parent,
        after_in_child=_core.after_fork_in_child,
    )
