import assert from "node:assert/strict";
import { test } from "node:test";
import { Index } from "closeby";
import { assertRefused } from "./support.js";

const floats = (...values) => Float32Array.from(values);

/** Runs the crowd for a second. */
function walk(crowd, index = new Index({ precision: "float", radius: 1 })) {
  for (let step = 0; step < 60; step++) index.crowdStep({ radius: 1, speed: 2, ...crowd }, 1 / 60);
  return crowd.positions;
}

function assertNear(actual, wanted) {
  const near = wanted.every((value, i) => Math.abs(actual[i] - value) < 0.02);
  assert.ok(near, `${actual} is not near ${wanted}`);
}

test("separation pushes neighbours apart, into a new array or the caller's", () => {
  const index = Index.from(floats(0, 0, 0.5, 0, 9, 9));
  assertNear(index.separation(1), [-0.5, 0, 0.5, 0, 0, 0]);
  const out = { x: floats(7, 7, 7), y: floats(7, 7, 7) };
  assertNear(index.separation(2, { out }).x, [-0.75, 0.75, 0]);

  const [ax, ay, bx, by] = index.set(floats(5, 5, 5, 5)).separation(1);
  assertNear([Math.hypot(ax, ay), ax + bx, ay + by], [1, 0, 0]);
});

test("agents seek a target, their own goals, or a velocity", () => {
  const pair = () => floats(0, 0, 20, 0);
  assertNear(walk({ positions: pair(), target: [10, 0] }), [2, 0, 18, 0]);
  assertNear(
    walk({ positions: pair(), goals: floats(0, 9, 20, -9), speed: floats(1, 3) }),
    [0, 1, 20, -3],
  );
  assertNear(walk({ positions: pair(), desiredVelocities: floats(1, 0, 0, 9) }), [1, 0, 20, 2]);
  assertNear(walk({ positions: pair() }), [0, 0, 20, 0]);
});

test("agents part to their spacing, unless told not to", () => {
  const gap = (crowd) => {
    const [ax, , bx] = walk({ positions: floats(0, 0, 0.25, 0), ...crowd });
    return bx - ax;
  };
  assertNear([gap({}), gap({ radius: floats(1, 2) }), gap({ separation: false })], [1, 1.5, 0.25]);
});

test("fixed and absent agents stay put", () => {
  const positions = floats(0, 0, 0, 5, 0, 10);
  const desiredVelocities = floats(1, 0, 1, 0, 1, 0);
  walk({ positions, desiredVelocities, fixed: Uint8Array.of(1, 0, 0), layers: [1, 0, 1] });
  assertNear(positions, [0, 0, 0, 5, 1, 10]);
});

test("positions and velocities may share records with other fields", () => {
  const data = floats(0, 42, 0, 0, 0);
  walk({
    positions: { data, stride: 5, axes: [0, 2] },
    velocities: { data, stride: 5, axes: [3, 4] },
    target: [0, 100],
  });
  assertNear(data, [0, 42, 2, 0, 2]);
});

test("walls stop agents, from an index of their own or a hybrid's still part", () => {
  const wall = { min: floats(1, -9), max: floats(2, 9), layers: [1], firstId: 100 };
  const agent = () => ({ positions: floats(0, 0), target: [9, 0] });
  const obstacles = Index.from(wall);
  assertNear(walk({ ...agent(), obstacles }), [0.5, 0]);
  assertNear(walk({ ...agent(), obstacles, obstacleLayers: 2 }), [2, 0]);

  const world = new Index({ structure: "hybrid", precision: "float" });
  world.still.set(wall);
  assertNear(walk({ ...agent(), firstId: 7 }, world), [0.5, 0]);
  assert.ok(world.has(7));
});

test("a crowd that is refused is left as it was", () => {
  const positions = floats(0, 0, 1, 1);
  assertRefused(() => walk({ positions, speed: floats(1, NaN) }), "not-finite", /row 1/);
  assertRefused(() => walk({ positions }, new Index()), "mismatch");
  assertRefused(() => walk({ positions: [0, 0] }), "argument", /Float32Array/);
  assertRefused(() => walk({ positions, velocities: floats(0, 0) }), "argument", /velocities/);
  assertRefused(
    () => walk({ positions, target: [0, 0], goals: positions }),
    "argument",
    /only one/,
  );
  assertRefused(() => Index.from(positions).separation(1, { out: floats() }), "argument", /2 rows/);
  assert.deepEqual(positions, floats(0, 0, 1, 1));
});
