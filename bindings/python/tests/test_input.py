"""Arrays as people have them, and input that must be refused."""

import copy
import pickle
import tracemalloc

import numpy as np
import pytest
from closeby import Boxes, Changes, Error, Index, Spheres
from numpy.testing import assert_array_equal

LINE = [[0, 0], [10, 1], [20, 2]]


def unaligned(points):
    records = np.zeros(len(points), [("flag", "u1"), ("position", points.dtype, 2)])
    records["position"] = points
    return records["position"]


LAYOUTS = {
    "transposed": lambda points: points.T.copy().T,
    "rows reversed": lambda points: points[::-1].copy()[::-1],
    "columns reversed": lambda points: points[:, ::-1].copy()[:, ::-1],
    "sliced": lambda points: points.repeat(2, axis=0).repeat(2, axis=1)[::2, ::2],
    "unaligned": unaligned,
    "byte-swapped": lambda points: points.astype(points.dtype.newbyteorder()),
    "read-only": lambda points: np.broadcast_to(points, points.shape),
    "memoryview": memoryview,
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_any_layout(layout, structure, dtype, random):
    index = Index(layout(np.array(LINE, dtype)), structure=structure)
    assert index.dtype == dtype
    assert_array_equal(index.nearest((9, 1)), [[1], [1]])

    points = random.random((200, 2)).astype(dtype)
    index.set(layout(points))
    assert_array_equal(
        index.batch_nearest(layout(points), 3), Index(points).batch_nearest(points, 3)
    )


def test_broadcast_rows_are_all_the_same():
    index = Index(np.broadcast_to([3.0, 3.0], (100, 2)))
    assert len(index.pairs(0)) == 4950
    assert index.batch_within(LINE, np.broadcast_to(5.0, 3)).counts.tolist() == [100, 0, 0]


def test_float_arrays_are_not_copied(dtype, random):
    points = random.random((50_000, 3)).astype(dtype)[:, ::2]
    tracemalloc.start()  # It sees NumPy's memory, and not the library's.
    Index(points)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < points.nbytes / 10


@pytest.mark.parametrize(
    "items",
    [
        LINE,
        np.int8(LINE),
        np.uint64(LINE),
        np.float16(LINE),
        Boxes(np.float32(LINE), np.float64(LINE)),
        Spheres(np.float32(LINE), np.zeros(3)),
    ],
)
def test_all_but_float32_is_float64(items):
    index = Index(items)
    assert index.dtype == np.float64
    assert_array_equal(index.nearest((9.1, 1)), [[10 - 9.1], [1]])


def test_float64_keeps_its_precision():
    points = 1e9 + np.array([[0, 0], [0.001, 0], [0.003, 0]])
    assert Index(points).pairs(0.0015).tolist() == [[0, 1]]


@pytest.mark.parametrize(
    "call",
    [
        lambda index, x: index.set([[x, 0]]),
        lambda index, x: index.set(Spheres([[0, 0]], [x])),
        lambda index, x: index.insert(9, (x, 0)),
        lambda index, x: index.move(0, (x, 0)),
        lambda index, x: index.within(np.array([x, 0]), 1),
        lambda index, x: index.in_box((0, 0), (np.float64(x), 1)),
        lambda index, x: index.cast(np.array([x, 0]), (1, 0)),
        lambda index, x: index.batch_nearest([[x, 0]]),
    ],
)
def test_nothing_is_narrowed(call):
    index = Index(LINE, dtype=np.float32)
    for inexact in (0.1, 2**24 + 1, 1e300):
        with pytest.raises(Error, match="would lose precision"):
            call(index, inexact)
    call(index, 0.5)


def test_a_query_in_plain_numbers_takes_the_precision_of_the_index():
    index = Index(np.float32([[0.1, 0.2], [5, 0.2]]))
    assert_array_equal(index.nearest((0.1, 0.2)), [[0], [0]])
    assert index.within([0.1, 0.2], 0).tolist() == [0]
    assert index.in_box((0.1, 0.2), (0.1, 0.2)).tolist() == [0]
    assert index.cast((1.1, 0.2), (1, 0))[1].tolist() == [1]


def test_masks_may_be_negative():
    wall, top = 1, -(2**31)
    index = Index(LINE, layers=np.int32([wall, 2, top]), meets=-1)
    assert sorted(index.within((0, 0), 99, layers=~wall)) == [1, 2]
    assert index.within((0, 0), 99, layers=2**31).tolist() == [2]
    assert index.pairs(99, layers=~2).tolist() == [[0, 2]]


def test_a_masked_array_with_nothing_masked_is_read():
    assert Index(np.ma.masked_invalid(LINE)).pairs(11).shape == (2, 2)


@pytest.mark.parametrize("empty", [[], np.empty((0, 2)), np.empty((0, 2), np.float32)])
def test_nothing(empty, structure):
    index = Index(empty, structure=structure)
    assert index.pairs(1).shape == (0, 2)
    assert [array.shape for array in index.all_nearest(3)] == [(0, 3), (0, 3)]
    assert index.all_within(1, distances=True).to_sparse().shape == (0, 0)
    assert index.batch_within([[0, 0]], 1).tolist() == [[]]
    assert index.nearest((0, 0))[1].shape == index.order().shape == (0,)

    index.set([[0, 0], [9, 9]])
    index.remove([])
    assert [array.shape for array in index.pairs(1, distances=True)] == [(0,), (0, 2)]
    assert index.batch_nearest(empty, 2)[0].shape == (0, 2)
    assert index.batch_cast(empty, (1, 0)).offsets.tolist() == [0]


REFUSALS = [
    ("not_finite", "row 1", lambda index: index.set([[0, 0], [np.nan, 1], [1, 0]])),
    ("not_finite", "row 1", lambda index: index.batch_nearest([[0, 0], [-np.inf, 1]])),
    ("not_finite", "", lambda index: index.nearest((0, 0), max_distance=np.nan)),
    ("range", "row 0.*1e\\+?18", lambda index: index.set([[3e30, 0], [1, 1]])),
    ("range", r"2\*\*53.*row 1", lambda index: index.set([[0, 0], [2**53 + 1, 0]])),
    ("range", "ids.*row 1", lambda index: index.remove([0, -1])),
    ("range", "ids", lambda index: index.remove(2**32)),
    ("range", "k must be from 1", lambda index: index.all_nearest(0)),
    ("range", "k must be from 1", lambda index: index.nearest((0, 0), -1)),
    ("range", "layers", lambda index: index.pairs(1, layers=0)),
    ("range", "layers", lambda index: index.pairs(1, layers=2**64)),
    ("range", "layers", lambda index: index.pairs(1, layers=-(2**32))),
    ("range", "layers", lambda index: index.set(LINE, layers=np.uint64(2**64 - 1))),
    ("argument", "points has masked", lambda index: index.set(np.ma.masked_equal(LINE, 10))),
    ("argument", "centers has masked", lambda i: i.batch_nearest(np.ma.masked_equal(LINE, 10))),
    ("negative", "", lambda index: index.pairs(-1)),
    ("inverted_box", "row 0", lambda index: index.set(Boxes([[1, 1]], [[0, 2]]))),
    ("unknown_id", "row 1", lambda index: index.remove([0, 7])),
    ("unknown_id", "7", lambda index: index.row_of(7)),
    ("duplicate_id", "", lambda index: index.insert(1, (5, 5))),
    ("too_many", "limit", lambda index: index.set(np.broadcast_to([0, 0], (2**40, 2)))),
    ("too_many", "limit is 32", lambda index: index.in_planes(np.ones((33, 3)))),
    ("too_large", "", lambda index: index.pairs(99, max_entries=2)),
    ("too_large", "max_entries", lambda index: index.all_nearest(2**28)),
    ("mismatch", r"\(3, 3\)", lambda index: index.set(np.zeros((3, 3)))),
    ("mismatch", r"\(2,\)", lambda index: index.set([1, 2])),
    ("mismatch", "upper", lambda index: index.set(Boxes(LINE, np.empty((0, 2))))),
    ("mismatch", "radius", lambda index: index.batch_within(LINE, [1, 2])),
    ("mismatch", "ids", lambda index: index.move(0, LINE)),
    ("mismatch", "layers", lambda index: index.set(LINE, layers=[1])),
    ("mismatch", "skip", lambda index: index.batch_nearest(LINE, skip=[1])),
    ("mismatch", "direction", lambda index: index.batch_cast(LINE, LINE[1:])),
    ("mismatch", "planes", lambda index: index.in_planes(LINE)),
    ("mismatch", "use batch_nearest", lambda index: index.nearest(LINE)),
    ("mismatch", "", lambda index: index.insert(9, Spheres((0, 0), 1))),
    ("mismatch", "", lambda index: index.pairs(1, Index(dims=3))),
    ("mismatch", "float32", lambda index: index.separation(1)),
    ("mismatch", "2 or 3", lambda _: Index(np.zeros((5, 4)))),
    ("mismatch", "bounds", lambda _: Index(bounds=(0, 8))),
    ("argument", "workers", lambda index: index.pairs(1, workers=0)),
    ("argument", "rows", lambda index: index.all_within(1, rows=range(0))),
    ("argument", "auto, grid, tree", lambda _: Index(structure="kd")),
    ("argument", "distances=True", lambda index: index.all_within(1).distances),
    ("argument", "count_only", lambda index: index.all_within(1, count_only=True)[0]),
]


@pytest.mark.parametrize(("status", "message", "call"), REFUSALS)
def test_refusal_names_its_cause_and_changes_nothing(status, message, call):
    index = Index(LINE)
    with pytest.raises(Error, match=message or ".") as caught:
        call(index)
    assert pickle.loads(pickle.dumps(caught.value)).status == status
    assert index.batch_within(LINE, 0).tolist() == [[0], [1], [2]]


@pytest.mark.parametrize(
    ("message", "call"),
    [
        ("points must hold", lambda index: index.set([["1", "2"]])),
        ("points must hold", lambda index: index.set([[1j, 2]])),
        ("points must hold", lambda index: index.set([[None, 2]])),
        ("ids must hold", lambda index: index.remove([0.5])),
        ("ids must hold", lambda index: index.remove([True, False])),
        ("ids must hold", lambda index: index.remove(None)),
        ("ids must hold", lambda index: index.move(None, (1, 1))),
        ("k must be an integer", lambda index: index.all_nearest(2.5)),
        ("'workers'", lambda index: index.within((0, 0), 1, workers=2)),
        ("'count_only'", lambda index: index.all_nearest(1, count_only=True)),
        ("closeby.Index", lambda index: index.pairs(1, LINE)),
        ("closeby.Index", lambda _: Changes().update(LINE)),
        ("closeby.Trace", lambda index: index.pairs(1, trace=True)),
        ("float32 or float64", lambda _: Index(dtype=int)),
        ("pickled", pickle.dumps),
        ("copied", copy.copy),
    ],
)
def test_wrong_type(message, call):
    with pytest.raises(TypeError, match=message):
        call(Index(LINE))


def test_count_past_what_can_be_stored():
    index = Index(np.zeros((65_537, 2), np.float32))
    assert index.count_pairs(1) == 2_147_516_416
    with pytest.raises(Error, match="268435456"):
        index.pairs(1)
