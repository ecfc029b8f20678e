"""Each row of the docs' table for those coming from cKDTree."""

import numpy as np
import pytest
from closeby import MISSING, Index
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import cKDTree

RADIUS = 1.3


@pytest.fixture
def scatter(random, dims, dtype):
    # On a fine lattice, so that no distance is near enough to RADIUS for float32 to matter.
    return lambda count: (random.integers(0, 640, (count, dims)) / 64).astype(dtype)


@pytest.fixture
def points(scatter):
    return scatter(700)


@pytest.fixture
def index(points, structure):
    return Index(points, structure=structure)


@pytest.fixture
def tree(points):
    return cKDTree(points)


def test_pairs(index, tree):
    distances, pairs = index.pairs(RADIUS, distances=True)
    assert sorted(map(tuple, pairs.tolist())) == sorted(tree.query_pairs(RADIUS))
    assert_allclose(distances, np.linalg.norm(np.subtract(*tree.data[pairs.T]), axis=1), 1e-6)
    assert_array_equal(index.pairs(RADIUS), pairs)
    assert index.count_pairs(RADIUS) == len(pairs)


def test_pairs_between(index, tree, scatter):
    others = scatter(300)
    lists = tree.query_ball_tree(cKDTree(others), RADIUS)
    expected = sorted([a, b] for a, row in enumerate(lists) for b in row)
    assert sorted(index.pairs(RADIUS, Index(others)).tolist()) == expected
    assert index.count_pairs(RADIUS, Index(others)) == tree.count_neighbors(cKDTree(others), RADIUS)


def test_all_nearest(index, tree, dtype):
    distances, ids = index.all_nearest(5)
    assert (distances.dtype, ids.dtype, ids.shape) == (dtype, np.uint32, (700, 5))
    assert_allclose(distances, tree.query(tree.data, 6)[0][:, 1:], 1e-6)
    assert_allclose(np.linalg.norm(tree.data[ids] - tree.data[:, None], axis=2), distances, 1e-6)


def test_nearest(index, tree, scatter):
    centers = scatter(50)
    distances, ids = index.batch_nearest(centers, 40, max_distance=RADIUS)
    expected, found = tree.query(centers, 40, distance_upper_bound=RADIUS)
    assert_allclose(distances, expected, 1e-6)
    assert_array_equal(ids == MISSING, found == tree.n)
    for k in (1, 512, 513, 700):
        assert_allclose(index.nearest(centers[0], k)[0], tree.query(centers[0], k)[0], 1e-6)


def test_within(index, tree, scatter, dtype):
    centers, radii = scatter(50), np.linspace(0.1, 20, 50).astype(dtype)
    expected = tree.query_ball_point(centers, radii).tolist()
    assert [sorted(row) for row in index.batch_within(centers, radii).tolist()] == expected
    assert [sorted(index.within(*ball)) for ball in zip(centers, radii, strict=True)] == expected
    counts = index.batch_within(centers, RADIUS, count_only=True).counts
    assert_array_equal(counts, tree.query_ball_point(centers, RADIUS, return_length=True))


def test_sparse_matrix(index, tree):
    expected = tree.sparse_distance_matrix(tree, RADIUS, output_type="coo_matrix")
    matrix = index.all_within(RADIUS, distances=True).to_sparse()
    assert_allclose(matrix.toarray(), expected.toarray(), 1e-6)
    assert matrix.nnz == index.all_within(RADIUS).to_sparse().sum() == expected.nnz - tree.n
