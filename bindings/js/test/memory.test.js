import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { Changes, Index, Trace } from "closeby";
import { c } from "../dist/module.js";
import { assertRefused, randomStream, sorted, times } from "./support.js";

const memorySize = () => c.memory.buffer.byteLength;

function scatter(count) {
  const draw = randomStream();
  return new Float32Array(2 * count).map(() => draw(Math.sqrt(count)));
}

test("results survive later queries and the growth of memory", () => {
  const index = Index.from(scatter(300), { radius: 1 });
  const ask = () => {
    const [trace, distances] = [new Trace(), true];
    const rows = index.allWithin(3, { distances });
    const pairs = index.pairs(1, { distances });
    const hits = index.within([5, 5], 3, { distances, trace });
    const { began } = new Changes().update(index, 1);
    return [
      ...[rows.row(7), rows.rowDistances(7), pairs.ids, pairs.distances, hits.ids, hits.distances],
      ...[began.ids, trace.candidates, index.cells().min, index.order().ids, index.separation(1)],
    ];
  };
  const kept = ask();
  const copies = kept.map((array) => array.slice());
  assert.ok(copies.every((array) => array.length > 0));

  const before = memorySize();
  const large = Index.from(scatter(200_000), { radius: 1 });
  large.allWithin(1, { distances: true });
  times(5000, (i) => large.nearest([i / 20, 9], 5));
  assert.ok(memorySize() > before);
  assert.deepEqual(kept, copies);
  assert.deepEqual(ask(), copies);
});

test("queries go on after a result's buffer is transferred", () => {
  const index = Index.from([0, 0]);
  const { buffer } = index.within([0, 0], 1).ids;
  structuredClone(buffer, { transfer: [buffer] });
  assert.deepEqual([[...index.within([9, 9], 1)], [...index.within([0, 0], 1)]], [[], [0]]);
});

test("use after close is an error", () => {
  const [index, open, changes] = [
    Index.from([0, 0]),
    new Index({ precision: "float" }),
    new Changes(),
  ];
  const hybrid = new Index({ structure: "hybrid" });
  assertRefused(() => hybrid.still.close(), "argument", /closes with its hybrid/);
  for (const resource of [index, changes, hybrid]) {
    resource[Symbol.dispose]();
    resource.close();
    assert.ok(resource.closed);
  }
  const crowd = { positions: new Float32Array(2), radius: 1, speed: 1, obstacles: index };
  const calls = [
    () => index.within([0, 0], 1),
    () => index.allWithin(1),
    () => index.set([0, 0]),
    () => index.size,
    () => hybrid.still.stats(),
    () => open.pairsWith(index, 1),
    () => open.crowdStep(crowd, 1),
    () => changes.update(open, 1),
    () => new Changes().update(index, 1),
  ];
  for (const call of calls) assertRefused(call, "closed");
});

test("indexes are freed when closed, and when collected", async () => {
  const points = scatter(50_000);
  const bytes = Index.from(points).stats().bytes;
  const rounds = Math.ceil((2 * memorySize()) / bytes);
  const limit = memorySize() + 8 * bytes;
  for (let round = 0; round < rounds; round++) Index.from(points).close();
  for (let round = 0; round < rounds; round++) {
    Index.from(points);
    globalThis.gc();
    await setTimeout(0);
  }
  assert.ok(memorySize() <= limit);
});

test("a still part keeps its hybrid alive", async () => {
  const { still } = new Index({ structure: "hybrid" });
  still.set([1, 1]);
  globalThis.gc();
  await setTimeout(10);
  times(10, () => Index.from([5, 5, 6, 6]));
  assert.deepEqual([...still.within([1, 1], 0)], [0]);
});

// Last, since it leaves no memory below 2 GiB. The pages that it takes are never touched.
test("addresses past 2 GiB work, and running out of memory is an error", () => {
  for (let size = 2 ** 30; size >= 16; size /= 2) {
    let address;
    do address = c.malloc(size);
    while (address > 0);
    c.free(address);
  }
  const index = Index.from(scatter(300_000), { radius: 1 });
  assert.ok(index.address >= 2 ** 31);
  const [x, y] = scatter(300_000);
  const near = sorted(index.within([x, y], 30, { skipId: 0 }));
  assert.deepEqual(sorted(index.allWithin(30, { rowCount: 1 }).row(0)), near);

  assertRefused(() => index.within([0, 0], 1, { trace: new Trace({ limit: 2 ** 30 }) }), "memory");
  assertRefused(() => index.allNearest(4000, { maxEntries: 2 ** 31 }), "memory");
  assert.deepEqual(sorted(index.within([x, y], 30, { skipId: 0 })), near);
});
