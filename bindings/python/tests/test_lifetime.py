"""Closing, and the memory that results share with the library."""

import sys

import numpy as np
import pytest
from closeby import Changes, Error, Index
from numpy.testing import assert_array_equal


@pytest.fixture
def points(random):
    return random.uniform(0, 30, (2000, 2)).astype(np.float32)


def test_returned_arrays_never_change(points):
    index, kept = Index(points), []
    for frame in range(1, 9):
        index.set(points[: 200 * frame])
        rows = index.all_within(1, distances=True)
        arrays = index.pairs(1)[1:], rows[3], rows.distances_of(5), *index.all_nearest(2)
        kept += [(array, array.copy()) for array in arrays]
    index.close()
    Index(points[::-1]).pairs(2)
    for array, original in kept:
        assert_array_equal(array, original)


def test_memory_is_reused_once_nothing_refers_to_it(points):
    index, results = Index(points), set()
    for _ in range(20):
        pairs = index.pairs(1)  # The last frame's are still alive during this call.
        results.add((id(pairs.base), pairs.ctypes.data))
    assert len(results) == 2


def test_rows_are_read_only(points):
    rows = Index(points).all_within(1, distances=True)
    for array in (rows[0], next(iter(rows)), rows.counts, rows.offsets, rows.ids, rows.distances):
        assert not array.flags.writeable


def test_calls_keep_no_reference(points):
    index, ids = Index(points), np.arange(len(points), dtype=np.uint32)
    before = sys.getrefcount(points), sys.getrefcount(ids)
    index.move(ids, points)
    index.batch_cast(points, (1, 0), skip=ids)
    with pytest.raises(Error):
        index.insert(ids, points)
    assert (sys.getrefcount(points), sys.getrefcount(ids)) == before


@pytest.mark.parametrize(
    "call",
    [
        len,
        Index.stats,
        Index.cells,
        Index.order,
        Index.pairs,
        Changes().update,
        lambda index: 0 in index,
        lambda index: index.set([]),
        lambda index: index.remove(0),
        lambda index: index.nearest((0, 0)),
        lambda index: index.separation(1),
        lambda index: Index(dtype=np.float32).pairs(1, index),
    ],
)
def test_use_after_close(points, call):
    with Index(points, structure="hybrid") as index:
        assert not index.closed
    index.close()
    for part in (index, index.still):
        assert part.closed
        assert "closed" in repr(part)
        with pytest.raises(Error, match="the index is closed"):
            call(part)


def test_still_part_keeps_its_hybrid_alive(points):
    still = Index(structure="hybrid").still
    still.set(points)
    assert still.nearest(points[7])[1] == 7
    with pytest.raises(Error, match="belongs to its hybrid"):
        still.close()
