"""The recipe of tests/hash/README.md, which must give the same figures as in C."""

import numpy as np
import pytest
from closeby import Boxes, Index, Spheres

WORD = 2**32 - 1


class Recipe:
    def __init__(self, structure, workers):
        self.options = {"structure": structure, "workers": workers, "radius": 1}
        self.is_hybrid = structure == "hybrid"
        self.seed, self.hash = 1, 2166136261

    def draw(self, rows, spans):
        units = []
        for _ in range(rows * len(spans)):
            self.seed = (self.seed * 1664525 + 1013904223) & WORD
            units.append((self.seed >> 8) / 16777216)
        return np.reshape(units, (rows, -1)) * spans

    def mix(self, *words):
        for word in words:
            self.hash = ((self.hash ^ word) * 16777619) & WORD
            self.hash ^= self.hash >> 15

    def mix_entries(self, distances, ids):
        halves = distances.astype("<f8").view("<u4").reshape(-1, 2)
        self.mix(len(ids), *np.column_stack([ids, halves]).ravel().tolist())

    def mix_rows(self, neighbors):
        for row, ids in enumerate(neighbors):
            self.mix_entries(neighbors.distances_of(row), ids)

    def items(self, index, shape, count):
        dims = index.dims
        extra = {"points": [], "boxes": [1] * dims, "spheres": [0.5]}[shape]
        position, size = np.hsplit(self.draw(count, self.sides(index) + extra), [dims])
        rounded = index.dtype.type
        if shape == "boxes":
            return Boxes(rounded(position), rounded(position + size))
        if shape == "spheres":
            return Spheres(rounded(position), rounded(size[:, 0]))
        return rounded(position)

    def sides(self, index):
        return [24, 24] if index.dims == 2 else [10, 10, 10]

    def ask(self, index):
        self.mix_rows(index.all_within(1, distances=True))
        self.mix_entries(*index.pairs(0.5, distances=True))
        for distances, ids in zip(*index.all_nearest(3), strict=True):
            self.mix_entries(distances[distances < np.inf], ids[distances < np.inf])
        origin, direction = np.hsplit(self.draw(16, self.sides(index) + [2] * index.dims), 2)
        origin = origin.astype(index.dtype)
        self.mix_rows(index.batch_cast(origin, direction - 1, 20, thickness=0.25, max_hits=None))

    def queries(self, dtype, dims, shape):
        index = Index(dims=dims, dtype=dtype, **self.options)
        if self.is_hybrid:
            index.still.set(self.items(index, shape, 100), first_id=1000)
        index.set(self.items(index, shape, 400))
        self.ask(index)
        index.move(range(20), self.items(index, shape, 20))
        index.remove(range(20, 40))
        index.insert(range(400, 420), self.items(index, shape, 20))
        self.ask(index)

    def crowd(self):
        index = Index(dtype=np.float32, **self.options)
        walls = index.still if self.is_hybrid else Index(dtype=np.float32, structure="tree")
        walls.set(self.items(index, "boxes", 30), first_id=1000)
        agents = self.items(index, "points", 200)
        for _ in range(600):
            index.crowd_step(agents, 1 / 60, radius=1, speed=4, target=(12, 12), obstacles=walls)
        self.mix(*agents.astype("<f8").view("<u4").ravel().tolist())


@pytest.mark.parametrize("workers", [1, -1])
def test_hash_is_that_of_c(root, structure, workers):
    recipe = Recipe(structure, workers)
    for dtype in (np.float32, np.float64):
        for dims in (2, 3):
            for shape in ("points", "boxes", "spheres"):
                recipe.queries(dtype, dims, shape)
    recipe.crowd()
    expected = (root / "tests/hash/expected.txt").read_text().splitlines()
    assert f"{structure} {recipe.hash:08x}" in expected
