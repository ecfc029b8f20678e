"""The keyword arguments that queries share. None means the default."""

from typing import TypedDict

from numpy.typing import ArrayLike

from ._inside import Trace


class FilterOptions(TypedDict, total=False):
    """For every query."""

    layers: int | None
    """Find only items on one of these layers. In a pair, both must be."""
    skip: ArrayLike | None
    """An id to leave out. A `batch_` query also takes one for each of its shapes."""
    trace: Trace | None
    """Add what the query looked at to this."""


class BatchOptions(FilterOptions, total=False):
    """For queries that answer many rows at once."""

    workers: int | None
    """Threads to use, or -1 for all cores. Default: that of the index."""
    rows: range | None
    """Answer these rows alone, so that a huge answer can be taken in pieces."""
    max_entries: int | None
    """Refuse an answer with more ids or pairs than this. Default 2**28; at most 2**31."""


class RowOptions(BatchOptions, total=False):
    """For batches whose rows are in no stated order."""

    distances: bool
    """Store distances too."""
    count_only: bool
    """Store the counts alone. No limit applies."""
