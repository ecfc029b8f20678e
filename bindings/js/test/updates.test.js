import assert from "node:assert/strict";
import { test } from "node:test";
import { Changes, Index } from "closeby";
import { sorted, sortedPairs } from "./support.js";

const SHAPES = {
  points: { one: (point) => point, many: (points) => ({ points }) },
  boxes: {
    one: (min) => ({ min, max: min.map((value) => value + 1) }),
    many: (min) => ({ min, max: min.map((value) => value + 1) }),
  },
  spheres: {
    one: (center) => ({ center, radius: 1 }),
    many: (centers) => ({ centers, radius: 1 }),
  },
};

for (const [shape, { one, many }] of Object.entries(SHAPES)) {
  test(`${shape} come, move and go`, () => {
    const index = new Index();
    const at = (x) => sorted(index.within([x, x], 0));
    index.insert(7, one([1, 1])).insertMany({ ...many([10, 10, 20, 20]), ids: [8, 9] });
    assert.deepEqual([at(1), at(10), at(20), index.stats().shape], [[7], [8], [9], shape]);
    assert.deepEqual(at(1.5), shape === "points" ? [] : [7]);

    index.move(7, one([90, 90])).moveMany({ ...many([90, 90]), ids: [9] });
    assert.deepEqual([at(1), at(20), at(90)], [[], [], [7, 9]]);

    index.remove(7).removeMany([8]);
    assert.deepEqual([at(10), at(90), index.size], [[], [9], 1]);
    assert.deepEqual([index.has(7), index.has(9)], [false, true]);
  });
}

test("a single item has layers too", () => {
  const index = new Index().insert(1, { point: [0, 0], layers: 4, meets: 1 });
  index.insert(2, { point: [0, 0], layers: 2 });
  assert.deepEqual([[...index.within([0, 0], 0, { layers: 4 })], [...index.pairs(0)]], [[1], []]);
});

test("cells and statistics follow a tree as it splits and merges", () => {
  const bounds = { min: [0, 0], max: [16, 16] };
  const index = new Index({ structure: "tree", bounds, capacity: 2, maxDepth: 4 });
  const x = [2.5, 13, 3.2, 6, 2, 11.6, 11.9, 11.7, 12, 11.8];
  const y = [2, 3.5, 12.8, 7, 9, 11.2, 11.5, 11.4, 11.1, 11.3];
  index.insertMany({ x, y });

  const { structure, simd, items, nodes, leaves, depth, largestCell, capacity } = index.stats();
  assert.deepEqual(
    { structure, simd, items, nodes, leaves, depth, largestCell, capacity },
    {
      structure: "tree",
      simd: "wasm",
      items: 10,
      nodes: 17,
      leaves: 13,
      depth: 4,
      largestCell: 4,
      capacity: 2,
    },
  );
  assert.deepEqual(
    [...index.cells()].find((cell) => cell.leaf && cell.count === 4),
    {
      min: Float64Array.of(11, 11),
      max: Float64Array.of(12, 12),
      depth: 4,
      count: 4,
      leaf: true,
    },
  );

  x.forEach((_, id) => index.remove(id));
  assert.equal(index.cells().length, 1);
});

test("a grid takes its options", () => {
  const stats = Index.from([0, 0, 1, 1, 9, 9], {
    structure: "grid",
    cellSize: 4,
    simd: false,
  }).stats();
  assert.deepEqual([stats.cellSize, stats.simd, stats.occupiedCells], [4, "scalar", 2]);
  assert.ok(stats.bytes > 0 && stats.reason.length > 0);
});

test("spatial order keeps neighbours together", () => {
  const points = [0, 0, 100, 100, 0.1, 0, 100.1, 100];
  const { rows, ids } = Index.from(
    { points, firstId: 50 },
    { structure: "tree", capacity: 1 },
  ).order();
  assert.deepEqual(
    [sorted(rows.slice(0, 2)), sorted(rows.slice(2))],
    [
      [0, 2],
      [1, 3],
    ],
  );
  assert.deepEqual(
    ids,
    rows.map((row) => row + 50),
  );
});

test("a hybrid finds both parts, but never pairs two still items", () => {
  const world = new Index({ structure: "hybrid", radius: 1 });
  world.still.set({ min: [0, 0, 1, 0], max: [2, 1, 3, 1], firstId: 100 });
  world.set([0.5, 1.5, 0.5, 2.25]);
  assert.deepEqual(sortedPairs(world.pairs(0.7)), [[0, 100]]);
  assert.deepEqual([...world.nearest([0.5, 1.1], 2)], [100, 0]);
  assert.deepEqual([...world.set([]).nearest([3, 0])], [101]);
});

test("pairs begin and end", () => {
  const [index, changes] = [new Index(), new Changes()];
  const frame = (x) => {
    const { began, ended } = changes.update(index.set([0, 0, x, 0, 5, 0]), 1);
    return [[...began], [...ended]];
  };
  assert.deepEqual(frame(1), [[[0, 1]], []]);
  assert.deepEqual(frame(0.5), [[], []]);
  assert.deepEqual(frame(4), [[[1, 2]], [[0, 1]]]);

  const zones = Index.from({ min: [4.5, -1], max: [6, 1], ids: [9] });
  assert.deepEqual([...new Changes().updateBetween(zones, index, 0).began], [[9, 2]]);
});
