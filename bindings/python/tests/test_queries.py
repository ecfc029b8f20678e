"""That each argument reaches the library, and each form of an answer agrees with the others."""

import numpy as np
import pytest
from closeby import MISSING, Boxes, Changes, Error, Index, Spheres, Trace
from numpy.testing import assert_allclose, assert_array_equal

ROW = [[x, 0] for x in range(5)]


@pytest.fixture
def points(random, dims, dtype):
    return random.uniform(-5, 5, (900, dims)).astype(dtype)


def assert_finds(masks, batch, singles):
    expected = [np.flatnonzero(mask).tolist() for mask in masks]
    assert any(expected)
    assert [sorted(row) for row in batch] == [sorted(row) for row in singles] == expected


def test_boxes(points):
    index, boxes = Index(points), [(lower, lower + 8) for lower in points[:9]]
    masks = [((points >= lower) & (points <= upper)).all(axis=1) for lower, upper in boxes]
    batch = index.batch_in_box(*zip(*boxes, strict=True))
    assert_finds(masks, batch, [index.in_box(*box) for box in boxes])


def test_planes(points, random, dims):
    index, regions = Index(points), random.normal(size=(dims + 1, 2, 9)).T
    masks = [(points @ planes[:, :-1].T + planes[:, -1] >= 0).all(axis=1) for planes in regions]
    assert_finds(masks, index.batch_in_planes(regions), map(index.in_planes, regions))


def test_cones(points, random, dims):
    index, apex = Index(points), np.ones(dims)
    directions, ranges = random.normal(size=(9, dims)), np.arange(1, 10)
    cones = list(zip(directions, ranges, strict=True))
    gaps = np.linalg.norm(points - apex, axis=1)
    masks = [
        ((points - apex) @ d >= 0.6 * gaps * np.linalg.norm(d)) & (gaps <= r) for d, r in cones
    ]
    batch = index.batch_in_cone(apex, directions, 0.6, ranges)
    assert_finds(masks, batch, [index.in_cone(apex, d, 0.6, r) for d, r in cones])
    distances, ids = index.in_cone(apex, directions[0], 0.6, 9, distances=True)
    assert_allclose(distances, gaps[ids], 1e-6)


def test_rays(structure):
    lower = np.array([[2.0 * x, 0] for x in range(600)])
    index = Index(Boxes(lower, lower + 1), structure=structure)
    assert_array_equal(index.cast((-1, 1), (1, -0.0)), [[1], [0]])
    assert_array_equal(index.cast((-1, 1), (1, 0), 4, max_hits=None), [[1, 3], [0, 1]])
    assert_array_equal(index.cast((-1, 1), (1, 0), max_hits=None)[1], range(600))
    assert len(index.cast((-1, 1), (1, 0), max_hits=None, any_hit=True)[1]) == 1
    assert len(index.cast((-1, 1.5), (1, 0))[1]) == 0

    hits = index.batch_cast((-1, 1.5), (1, 0), thickness=[0, 0.5], max_hits=2)
    assert hits.tolist() == [[], [0, 1]]
    assert_array_equal(hits.padded(1), [[[np.inf], [1]], [[MISSING], [0]]])
    assert index.batch_cast((-1, 1), (1, 0), max_hits=None, any_hit=True).total == 1


def test_k_above_n(structure):
    index = Index([[0, 0], [2, 0]], structure=structure)
    assert_array_equal(index.nearest((0.5, 0), 10**9), [[0.5, 1.5], [0, 1]])
    assert_array_equal(index.all_nearest(2), [[[2, np.inf]] * 2, [[1, MISSING], [0, MISSING]]])
    assert index.nearest((0, 0), 2, max_distance=0)[1].tolist() == [0]
    assert (index.all_nearest(1, max_distance=1)[1] == MISSING).all()


def test_filters():
    index = Index(ROW, ids=[10, 11, 12, 13, 2**32 - 2], layers=[1, 2, 1, 0, 3])
    assert (len(index), index.row_count) == (4, 5)
    assert sorted(index.within((0, 0), 9, layers=1, skip=12)) == [10, 2**32 - 2]
    assert index.batch_nearest(ROW[:2], skip=[10, 11])[1].tolist() == [[11], [10]]
    assert index.batch_nearest(ROW[:2], skip=10)[1].tolist() == [[11], [11]]
    index.set(ROW, layers=1, meets=[1, 1, 2, 1, 1], first_id=5)
    assert sorted(index.pairs(1).tolist()) == [[5, 6], [8, 9]]


def test_forms_of_neighbors_agree(points):
    index = Index(points)
    whole = index.all_within(1, distances=True)
    assert_array_equal(np.concatenate(list(whole)), whole.ids)
    assert_array_equal(np.concatenate([*map(whole.distances_of, range(900))]), whole.distances)
    assert_array_equal(np.diff(whole.offsets), whole.counts)
    assert_array_equal(whole[-1], whole[899])
    assert whole.total == whole.counts.sum() == 2 * index.count_pairs(1)
    with pytest.raises(IndexError):
        whole[900]

    part = index.all_within(1, rows=range(100, 150))
    assert part.first_row == 100
    assert [*map(sorted, part)] == [*map(sorted, whole)][100:150]
    assert part.to_sparse().shape == (50, 900)
    with pytest.raises(Error, match="columns"):
        part.to_sparse(columns=1)


def test_sparse_matrix_keeps_items_on_one_spot():
    matrix = Index([[1, 1], [1, 1]], ids=[0, 7]).all_within(1, distances=True).to_sparse()
    assert (matrix.shape, matrix.indices.tolist(), matrix.data.tolist()) == ((2, 8), [7, 0], [0, 0])


@pytest.mark.parametrize("workers", [2, -1, 1000])
def test_workers_change_nothing(random, workers):
    points = random.uniform(0, 200, (60_000, 2))
    alone, together = Index(points, 1), Index(points, 1, workers=workers)
    assert_array_equal(together.pairs(1), alone.pairs(1))
    assert_array_equal(alone.all_nearest(2, workers=workers), together.all_nearest(2, workers=1))


def test_updates(structure):
    index = Index(structure=structure)
    index.insert(7, (1, 1))
    index.insert([8, 9], [[2, 2], [3, 3]], layers=2)
    index.move(7, (90, 90))
    index.move([9, 8], [[4, 4], [5, 5]])
    assert index.nearest((0, 0), 3)[1].tolist() == [9, 8, 7]
    assert index.nearest((0, 0), layers=1)[1].tolist() == [7]
    index.remove(7)
    assert [item in index for item in (7, np.uint32(8), -1, "8")] == [False, True, False, False]
    assert [index.row_of(item) for item in index.ids()] == index.order().tolist()
    assert sorted(index.order()) == [1, 2]


def test_hybrid_and_changes():
    world, changes = Index(structure="hybrid"), Changes()
    world.still.set(Boxes([[0, 0], [1, 0]], [[1, 1], [9, 1]]), first_id=100)

    def frame(x):
        world.set(Spheres([[x, 0]], 0.25))
        return [pairs.tolist() for pairs in changes.update(world)]

    assert frame(0) == [[[0, 100]], []]
    assert frame(0.5) == [[], []]
    assert frame(5) == [[[0, 101]], [[0, 100]]]
    assert Changes().update(Index([[5, 3]]), 2, world.still)[0].tolist() == [[0, 101]]
    assert not hasattr(world.still, "still")


def test_large_nearest_covers_both_parts_of_a_hybrid(random):
    world = Index([[0, 0]], structure="hybrid")
    world.still.set(random.random((700, 2)), first_id=1)
    assert sorted(world.nearest((0, 0), 1000)[1]) == list(range(701))


def test_options_show_in_stats_and_cells():
    points = [[2.5, 2], [13, 3.5], [3.2, 12.8], [6, 7], [2, 9], [11.6, 11.2]]
    points += [[11.9, 11.5], [11.7, 11.4], [12, 11.1], [11.8, 11.3]]
    options = {"structure": "tree", "bounds": [[0, 0], [16, 16]], "capacity": 2}
    for limit in ({"max_depth": 4}, {"min_cell_size": 1}):
        index = Index(points, simd="scalar", **options, **limit)
        stats, cells = index.stats(), index.cells()
        assert (stats.structure, stats.simd, stats.shape) == ("tree", "scalar", "points")
        assert (stats.items, stats.leaves, stats.depth, stats.capacity) == (10, 13, 4, 2)
        assert (len(cells), cells["leaf"].sum()) == (stats.nodes, 13)
        (crowded,) = cells[(cells["depth"] == 4) & (cells["count"] == 4)]
        assert_array_equal([crowded["min"], crowded["max"]], [[11, 11], [12, 12]])
    assert Index(points, structure="grid", cell_size=4).stats().cell_size == 4


def test_trace_counts_each_query_once(points):
    index = Index(points, structure="scan")
    trace = Trace(index, capacity=1000)
    index.within(points[0], 99, trace=trace)
    assert sorted(trace.candidates) == list(range(900))
    index.within(points[0], 1, trace=trace)
    assert (trace.candidates_tested, len(trace.candidates)) == (1800, 1000)
    assert len(trace.cells) == trace.cells_visited == 2
