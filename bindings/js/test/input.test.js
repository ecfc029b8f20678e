import assert from "node:assert/strict";
import { test } from "node:test";
import { Changes, Index, Pairs } from "closeby";
import { assertRefused, sorted } from "./support.js";

test("coordinates come in many forms", () => {
  const flat = [0, 0, 10, 1, 20, 2];
  const forms = [
    [flat, "double"],
    [Float64Array.from(flat), "double"],
    [Int16Array.from(flat), "double"],
    [Float32Array.from(flat), "float"],
    [Float32Array.from([7, ...flat, 7]).subarray(1, -1), "float"],
    [
      [
        [0, 0],
        [10, 1],
        [20, 2],
      ],
      "double",
    ],
    [{ x: Float32Array.of(0, 10, 20), y: Float32Array.of(0, 1, 2) }, "float"],
    [{ x: Float32Array.of(0, 10, 20), y: [0, 1, 2] }, "double"],
    [{ data: Float32Array.of(0, 7, 0, 10, 7, 1, 20, 7, 2), stride: 3, axes: [0, 2] }, "float"],
  ];
  for (const [coordinates, precision] of forms) {
    for (const index of [Index.from(coordinates), Index.from({ points: coordinates })]) {
      const { ids, distances } = index.nearest([9, 1]);
      assert.deepEqual([index.precision, index.size, ids[0], distances[0]], [precision, 3, 1, 1]);
    }
  }
});

test("doubles keep their precision, and are never narrowed", () => {
  const far = [1e9, 0, 1e9 + 0.001, 0, 1e9 + 0.003, 0];
  for (const points of [far, Float64Array.from(far)]) {
    const pairs = Index.from(points).pairs(0.0015, { distances: true });
    assert.deepEqual([...pairs], [[0, 1]]);
    assert.deepEqual(pairs.distances, Float64Array.of(far[2] - far[0]));
    assertRefused(() => new Index({ precision: "float" }).set(points), "mismatch");
  }
  assert.equal(Index.from({ centers: new Float32Array(2), radius: [0.1] }).precision, "double");
  assert.equal(new Index().set(Float32Array.of(3, 4)).nearest([0, 0]).distances[0], 5);
});

test("ids use all 32 bits, and an item with no layer is absent", () => {
  const index = Index.from({
    points: [0, 0, NaN, NaN, 1, 0],
    ids: [2 ** 32 - 1, 5, 2 ** 31],
    layers: [1, 0, 1],
  });
  assert.deepEqual(sorted(index.within([0, 0], 1)), [2 ** 31, 2 ** 32 - 1]);
  assert.deepEqual([index.size, index.rowCount, index.rowOf(2 ** 31)], [2, 3, 2]);
});

test("a number that cannot be an id is in no index", () => {
  const index = Index.from({ points: [0, 0, 1, 1], ids: [0, 2 ** 32 - 1] });
  for (const id of [-1, 0.5, 2 ** 32, NaN]) assert.equal(index.has(id), false);
});

test("an empty plain array suits a float index", () => {
  const index = Index.from(Float32Array.of(0, 0));
  assert.equal(index.batchWithin([], []).length, 0);
  assert.equal(index.set([]).size, 0);
  assert.equal(index.crowdStep({ positions: [], radius: 1, speed: 1 }, 0.1).size, 0);
});

test("a maxDistance of Infinity is no limit", () => {
  const index = Index.from([0, 0, 1e9, 0]);
  const options = { maxDistance: Infinity };
  assert.deepEqual([...index.nearest([0, 0], 2, options)], [0, 1]);
  assert.equal(index.allNearest(1, options).total, 2);
});

test("a failed update names the row, and the index keeps what it held", () => {
  const index = Index.from([5, 5]);
  assertRefused(() => index.set([0, 0, NaN, 1, 1, 0]), "not-finite", /row 1/);
  assertRefused(() => index.set([3e30, 0, 1, 1]), "range", /row 0/);
  assertRefused(() => index.set({ min: [1, 1], max: [0, 2] }), "inverted-box", /row 0/);
  assertRefused(() => index.insert(0, [1, 1]), "duplicate-id");
  assertRefused(() => index.remove(9), "unknown-id");
  assert.deepEqual([...index.within([5, 5], 0)], [0]);
});

test("a failed query carries the library's message", () => {
  const index = Index.from([5, 5]);
  assertRefused(() => index.within([0, 0], -1), "negative", /negative/);
  assertRefused(() => index.batchNearest([0, 0, Infinity, 0], 1), "not-finite", /row 1/);
  assertRefused(() => index.pairsWith(new Index({ dims: 3 }), 1), "mismatch");
});

test("what WebAssembly would coerce or misread is refused", () => {
  const index = Index.from([0, 0, 1, 1]);
  const cases = [
    [() => new Index([0, 0]), /Index.from/],
    [() => new Index({ dims: 4 }), /dims/],
    [() => new Index({ structure: "octree" }), /auto, grid, tree/],
    [() => new Index({ maxDepth: 0 }), /maxDepth/],
    [() => Index.from([0, 0], { ids: [7] }), /no option ids/],
    [() => index.set([{ x: 0, y: 0 }]), /points\[0\] must be an array of 2 numbers/],
    [() => [...index.pairs(9, { countOnly: true })], /counts alone/],
    [() => new Changes().update(null, 1), /must be an Index/],
    [() => index.set([0, 0, 1]), /multiple of 2/],
    [() => index.set([0, null]), /points\[1\] must be a number/],
    [() => index.set([[0, 0], [1]]), /points\[1\] must be an array of 2 numbers/],
    [() => index.set({ x: [0, 1], y: [0] }), /2 rows, not 1/],
    [() => index.set({ x: [0], y: [0], z: [0] }), /2 arrays/],
    [() => index.set({ data: [0, 0], stride: 2, axes: [0, 2] }), /below the stride/],
    [() => index.set({ positions: [0, 0] }), /items must be/],
    [() => index.set(), /must be an array/],
    [() => index.set({ points: [0, 0], ids: [1, 2] }), /ids must have 1 rows/],
    [() => index.set({ points: [0, 0], ids: [-1] }), /ids\[0\]/],
    [() => index.set({ points: [0, 0], layers: [0.5] }), /layers\[0\]/],
    [() => index.set({ min: [0, 0], max: [] }), /max must have 1 rows/],
    [() => index.set({ centers: [0, 0] }), /radius must be a number/],
    [() => index.remove(2 ** 32), /id must be an integer/],
    [() => index.insert(5, { x: 0, y: 0 }), /an item must be/],
    [() => index.within([0, 0, 0], 1), /center must be an array of 2 numbers/],
    [() => index.within([0, 0], null), /radius must be a number/],
    [() => index.within([0, 0], 1, { layers: 0 }), /at least one bit/],
    [() => index.nearest([0, 0], 1.5), /k must be an integer/],
    [() => index.allWithin(1, { rowCount: 0 }), /rowCount/],
    [() => index.allWithin(1, { out: new Pairs() }), /out must be/],
    [() => index.allWithin(1, { skipIds: [0, 1] }), /skipIds/],
    [() => index.batchWithin([0, 0], 1, { skipIds: [] }), /skipIds must have 1 rows/],
    [() => index.batchInPlanes([[], [{ normal: [1, 0], offset: 0 }]]), /same number/],
    [() => index.pairsWith(new Changes(), 1), /must be an Index/],
    [() => index.still, /hybrid/],
  ];
  for (const [call, message] of cases) assertRefused(call, "argument", message);
  assert.deepEqual(sorted(index.within([0, 0], 2)), [0, 1]);
});
