import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { Index, Pairs, Rows, Trace } from "closeby";
import { assertRefused, randomStream, sorted, sortedPairs, times } from "./support.js";

function distance(a, b) {
  return Math.sqrt(a.reduce((sum, value, axis) => sum + (value - b[axis]) * (value - b[axis]), 0));
}

function assertRowsAre(rows, answers) {
  assert.deepEqual([...rows].map(sorted), answers.map(sorted));
  assert.equal(rows.total, answers.flatMap((answer) => [...answer]).length);
}

function agreesWithBruteForce(structure, dims) {
  const draw = randomStream();
  const vector = (make) => times(dims, make);
  const points = times(600, () => vector(() => draw(10)));
  const centers = times(20, () => vector(() => draw(10)));
  const index = Index.from(points, { structure, dims, radius: 1 });
  const select = (keep) => times(points.length, (id) => id).filter((id) => keep(points[id], id));
  const byDistance = (center) =>
    select(() => true).sort((a, b) => distance(points[a], center) - distance(points[b], center));

  /** Checks a single query and its batch, for one shape at each centre. */
  function check(single, batch, contains) {
    const answers = centers.map((center) => select((point) => contains(point, center)));
    assert.ok(answers.some((answer) => answer.length > 0));
    assert.deepEqual(centers.map(single).map(sorted), answers);
    assertRowsAre(batch, answers);
  }

  test("within", () => {
    for (const radius of [1.5, 100]) {
      check(
        (center) => index.within(center, radius),
        index.batchWithin(centers, radius),
        (point, center) => distance(point, center) <= radius,
      );
    }
    const { ids, distances } = index.within(centers[0], 3, { distances: true });
    assert.deepEqual(
      [...distances],
      Array.from(ids, (id) => distance(points[id], centers[0])),
    );
  });

  test("in a box", () => {
    const upper = (corner) => corner.map((value, axis) => value + 2 + axis);
    check(
      (corner) => index.inBox(corner, upper(corner)),
      index.batchInBox(centers, centers.map(upper)),
      (point, corner) => point.every((v, axis) => v >= corner[axis] && v <= upper(corner)[axis]),
    );
  });

  test("in planes", () => {
    const region = (corner) =>
      corner.map((value, axis) => ({ normal: vector((i) => Number(i === axis)), offset: -value }));
    check(
      (corner) => index.inPlanes(region(corner)),
      index.batchInPlanes(centers.map(region)),
      (point, corner) => point.every((value, axis) => value >= corner[axis]),
    );
  });

  const last = dims - 1;
  const direction = vector((axis) => Number(axis === last));

  test("in a cone", () => {
    const cone = (position) => ({ position, direction, cosine: 0.6, range: 3 });
    check(
      (apex) => index.inCone(cone(apex)),
      index.batchInCone(centers.map(cone)),
      (point, apex) =>
        distance(point, apex) <= 3 && point[last] - apex[last] >= 0.6 * distance(point, apex),
    );
  });

  test("along a thick ray", () => {
    const ray = (origin) => ({ origin, direction, thickness: 3 });
    check(
      (origin) => index.cast(ray(origin), { maxHits: Infinity }),
      index.batchCast(centers.map(ray), { maxHits: Infinity }),
      (point, origin) =>
        distance(point, origin.with(last, Math.max(origin[last], point[last]))) <= 3,
    );
  });

  test("nearest", () => {
    for (const k of [1, 5, 300, 1000]) {
      const rows = index.batchNearest(centers, k, { distances: true });
      centers.forEach((center, row) => {
        const ids = byDistance(center).slice(0, k);
        const wanted = [ids, ids.map((id) => distance(points[id], center))];
        const hits = index.nearest(center, k);
        assert.deepEqual([[...hits.ids], [...hits.distances]], wanted);
        assert.deepEqual([[...rows.row(row)], [...rows.rowDistances(row)]], wanted);
      });
    }
    assert.equal(index.nearest(centers[0], Infinity).length, points.length);
  });

  test("every item's neighbours, and pairs", () => {
    const near = points.map((a, i) => select((b, j) => i !== j && distance(a, b) <= 1));
    const pairs = near.flatMap((ids, a) => ids.filter((b) => a < b).map((b) => [a, b]));
    assertRowsAre(index.allWithin(1), near);
    assert.deepEqual(sortedPairs(index.pairs(1)), pairs);
    assert.deepEqual([...index.allNearest(4).row(7)], byDistance(points[7]).slice(1, 5));
    assert.deepEqual(
      sortedPairs(Index.from(centers, { dims }).pairsWith(index, 1)),
      centers.flatMap((center, a) => select((p) => distance(p, center) <= 1).map((b) => [a, b])),
    );
  });
}

for (const structure of ["auto", "grid", "tree", "scan", "hybrid"]) {
  for (const dims of [2, 3]) {
    describe(`${structure}, ${dims}D`, () => agreesWithBruteForce(structure, dims));
  }
}

/** Items 10 to 13 at x = 0 to 3, on layers 1, 2, 1 and the top one. */
function line() {
  return Index.from({
    points: { x: [0, 1, 2, 3], y: [0, 0, 0, 0] },
    firstId: 10,
    layers: [1, 2, 1, 1 << 31],
  });
}

test("filters", () => {
  const index = line();
  assert.deepEqual(sorted(index.within([0, 0], 9, { layers: 1 })), [10, 12]);
  assert.deepEqual(sorted(index.within([0, 0], 9, { layers: ~1 })), [11, 13]);
  assert.deepEqual([...index.nearest([0, 0], 2, { skipId: 10 })], [11, 12]);
  assert.deepEqual([...index.nearest([0, 0], 9, { maxDistance: 0 })], [10]);
  assert.deepEqual([...index.allNearest(3, { maxDistance: 1 }).row(0)], [11]);
  assert.deepEqual([...index.pairs(2, { layers: 1 })], [[10, 12]]);
  assertRowsAre(index.batchNearest([0, 0, 3, 0], 1, { skipIds: [10, 13] }), [[11], [12]]);
  assertRowsAre(index.batchWithin([0, 0, 0, 0], [0, 1]), [[10], [10, 11]]);
});

test("a pair needs each item to meet a layer of the other", () => {
  const index = Index.from({ points: [0, 0, 0, 0, 0, 0], layers: [1, 1, 2], meets: [2, 2, 1] });
  assert.deepEqual(sortedPairs(index.pairs(0)).flat(), [0, 2, 1, 2]);
});

test("rays give the closest hit, any hit, or several", () => {
  const walls = Index.from({ min: [4, -1, 2, -1, 6, -1], max: [5, 1, 3, 1, 7, 1] });
  const ray = { origin: [0, 0], direction: [1, 0] };
  assert.deepEqual([[...walls.cast(ray)], [...walls.cast(ray).distances]], [[1], [2]]);
  assert.deepEqual([...walls.cast(ray, { maxHits: 2 })], [1, 0]);
  assert.equal(walls.cast(ray, { anyHit: true }).length, 1);
  assert.equal(walls.cast({ ...ray, length: 1.5 }).length, 0);
  assertRowsAre(walls.batchCast([ray, { ...ray, origin: [0, 5] }]), [[1], []]);
});

test("distances are to an item's surface", () => {
  const circles = Index.from({ centers: [0, 0, 3, 0, 9, 0], radius: [1, 2, 1] });
  assert.deepEqual([...circles.nearest([6, 0], 3).distances], [1, 2, 5]);
  assert.deepEqual([...circles.pairs(0)], [[0, 1]]);
});

test("counting stores nothing, and goes past 2 ** 31", () => {
  const rows = line().allWithin(1, { countOnly: true });
  assert.deepEqual(
    times(4, (row) => rows.count(row)),
    [1, 2, 2, 1],
  );
  assertRefused(() => rows.row(0), "argument", /countOnly/);

  const heap = Index.from(new Float32Array(2 * 65_537));
  const pairs = heap.pairs(1, { countOnly: true });
  assert.deepEqual([pairs.total, pairs.ids.length], [2_147_516_416, 0]);
  assertRefused(() => heap.pairs(1, { maxEntries: 1000 }), "too-large", /limit/);
});

test("a range of rows", () => {
  const rows = line().allWithin(1, { firstRow: 1, rowCount: 2 });
  assert.deepEqual([rows.firstRow, rows.length], [1, 2]);
  assert.deepEqual(
    times(4, (row) => sorted(rows.row(row))),
    [[], [10, 12], [11, 13], []],
  );
});

test("nothing gives empty results", () => {
  const index = Index.from([]);
  assert.deepEqual([...index.within([0, 0], 1), ...index.nearest([0, 0], 5)], []);
  assert.deepEqual([...index.allWithin(1), ...index.pairs(1), ...line().batchCast([])], []);
  assert.equal(line().pairs(0.5, { distances: true }).distances.length, 0);
});

test("a result passed as `out` is refilled in place", () => {
  const [index, rows, pairs] = [line(), new Rows(), new Pairs()];
  const { buffer } = index.allWithin(9, { out: rows, distances: true }).ids;
  assert.equal(index.allWithin(1, { out: rows }), rows);
  assert.equal(rows.ids.buffer, buffer);
  assertRowsAre(rows, [[11], [10, 12], [11, 13], [12]]);
  assertRefused(() => rows.distances, "argument", /distances: true/);

  const totals = [1, 9, 0].map((radius) => [...index.pairs(radius, { out: pairs })].length);
  assert.deepEqual(totals, [3, 6, 0]);
});

test("a small answer is small, whatever came before it", () => {
  Index.from(new Float32Array(2000)).allWithin(1);
  assert.ok(line().allWithin(1).ids.length < 100);
});

test("a trace lists what a query looked at", () => {
  const draw = randomStream();
  const index = Index.from(
    times(4000, () => draw(100)),
    { structure: "tree", capacity: 4 },
  );
  const trace = new Trace();
  // The second answer is large enough to be asked for twice, which must not count twice.
  for (const radius of [5, 200]) {
    const hits = index.within([50, 50], radius, { trace });
    assert.ok(hits.length > 0 && hits.ids.every((id) => trace.candidates.includes(id)));
    assert.equal(trace.candidatesTested, new Set(trace.candidates).size);
    assert.equal(trace.cellsVisited, trace.cells.length);
  }

  const short = new Trace({ limit: 3 });
  index.batchWithin([50, 50, 10, 10], 5, { trace: short });
  assert.deepEqual([short.candidates.length, short.cells.length], [3, 3]);
  assert.ok(short.candidatesTested > 3 && short.candidatesTested < 2000);
});
