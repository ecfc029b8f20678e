import numpy as np
import pytest
from closeby import Boxes, Error, Index
from numpy.testing import assert_allclose, assert_array_equal

APART = [[0, 0], [0, 10]]


def walk(positions, index=None, **options):
    """Where a crowd stands after one second."""
    agents = np.float32(positions) if isinstance(positions, list) else positions
    index = Index(dims=agents.shape[1], dtype=np.float32) if index is None else index
    for _ in range(60):
        index.crowd_step(agents, 1 / 60, **{"radius": 1, "speed": 2, **options})
    return agents


def test_separation(dims):
    points = np.zeros((2, dims), np.float32)
    stacked = Index(points).separation(1)
    assert stacked.any()
    assert_array_equal(stacked[0], -stacked[1])

    points[1, -1] = 0.25
    assert_allclose(Index(points).separation(1)[1], 3 * points[1], atol=1e-3)
    assert not Index(points, layers=1).separation(1, layers=2).any()


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, APART),
        ({"target": (0, 99)}, [[0, 2], [0, 12]]),
        ({"target": [[99, 0], [-99, 10]]}, [[2, 0], [-2, 10]]),
        ({"desired": [[1, 0], [0, 9]]}, [[1, 0], [0, 12]]),
        ({"target": (0, 99), "speed": [1, 3]}, [[0, 1], [0, 13]]),
        ({"target": (0, 99), "fixed": [True, False]}, [[0, 0], [0, 12]]),
        ({"target": (0, 99), "layers": [1, 0]}, [[0, 2], [0, 10]]),
        ({"radius": 20, "separation": False}, APART),
    ],
)
def test_options(options, expected):
    assert_allclose(walk(APART, **options), expected, atol=1e-3)


def test_a_radius_each():
    left, right = walk([[0, 0], [0.5, 0]], radius=[1, 3], speed=8)
    assert np.linalg.norm(left - right) == pytest.approx(2, abs=0.2)


def test_moves_a_view_in_place_and_fills_the_index():
    xyz, velocities = np.zeros((1, 3), np.float32), np.zeros((1, 2), np.float32)
    index = Index(dtype=np.float32)
    walk(xyz[:, ::2], index, target=(0, 99), velocities=velocities, first_id=5)
    assert_allclose(xyz, [[0, 0, 2]], atol=1e-3)
    assert_allclose(velocities, [[0, 2]], atol=1e-3)
    assert index.ids().tolist() == [5]


def test_obstacles():
    world = Index(structure="hybrid", dtype=np.float32)
    world.still.set(Boxes([[1, -9]], [[2, 9]]), layers=1, first_id=100)
    for index, obstacles in ((world, None), (world, world.still), (None, world.still)):
        stopped = walk([[0, 0]], index, target=(99, 0), obstacles=obstacles)
        assert_allclose(stopped, [[0.5, 0]], atol=0.05)
    assert_allclose(walk([[0, 0]], world, target=(99, 0), obstacle_layers=2), [[2, 0]], atol=1e-3)


@pytest.mark.parametrize(
    ("error", "message", "options"),
    [
        (TypeError, "velocities", {"velocities": np.zeros((2, 2))}),
        (TypeError, "writable", {"velocities": np.broadcast_to(np.float32(0), (2, 2))}),
        (Error, "velocities", {"velocities": np.zeros((1, 2), np.float32)}),
        (Error, "not both", {"target": (0, 0), "desired": APART}),
        (Error, "desired", {"desired": [[1, 0]]}),
        (Error, "fixed", {"fixed": [True]}),
        (TypeError, "fixed", {"fixed": [0, 1]}),
        (Error, "row 1", {"speed": [1, np.nan]}),
    ],
)
def test_refusal_moves_nobody(error, message, options):
    agents = np.float32(APART)
    with pytest.raises(error, match=message):
        walk(agents, **options)
    assert_array_equal(agents, APART)
