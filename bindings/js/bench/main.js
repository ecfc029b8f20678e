// Times closeby beside kdbush, flatbush and d3-quadtree, and prints a Markdown table.
// An argument is a pattern that picks the jobs to run.

import { Index, Rows } from "closeby";
import { randomStream } from "../test/support.js";
import { closeby, found, PEERS } from "./libraries.js";
import { scene } from "./scenes.js";

const QUERIES = 20_000;

// The peers do their sums in doubles, so a few items on the very boundary differ from a float index.
const TOLERANCE = 1e-4;

/** Runs the contenders in turn. Each returns a function that sums the ids that it found. */
function race(contenders, rounds) {
  const times = contenders.map(() => []);
  for (let round = 0; round < rounds; round++) {
    const sums = contenders.map(({ run }, i) => {
      const start = performance.now();
      const checksum = run(round);
      times[i].push(performance.now() - start);
      return checksum();
    });
    if (!sums.every((sum) => Math.abs(sum - sums[0]) <= TOLERANCE * sums[0] && sum > 0)) {
      throw new Error(`answers disagree: ${sums}`);
    }
  }
  return times.map((list) => list.sort((a, b) => a - b)[Math.floor(rounds / 2)]);
}

function report(job, run, peers, target, format, rounds = 9) {
  if (!job.match(process.argv[2])) return;
  console.error(job);
  const heats = race([{ run }, ...peers], 3).slice(1);
  const best = peers[heats.indexOf(Math.min(...heats))];
  const [ours, theirs] = race([{ run }, best], rounds);
  const ratio = theirs / ours;
  const cells = [job, format(ours), `${best.name} ${format(theirs)}`, `${ratio.toFixed(1)}x`];
  console.log(`| ${[...cells, `${target}x`, ratio >= target ? "pass" : "miss"].join(" | ")} |`);
}

function sum(ids) {
  let total = 0;
  for (let i = 0; i < ids.length; i++) total += ids[i];
  return total;
}

/** A frame is the build and every item's answer, stored. `k` is undefined for "within". */
function frame(name, count, k) {
  // A branch predictor learns a few small frames.
  const length = count <= 10_000 ? 64 : 9;
  const frames = Array.from({ length }, (_, seed) => scene(name, count, seed));
  const { radius } = frames[0];
  const index = new Index({ precision: "float", radius: k ? undefined : radius });
  const out = new Rows();
  const ours = (round) => {
    index.set(frames[round].points);
    const rows = k ? index.allNearest(k, { out }) : index.allWithin(radius, { out });
    return () => sum([...rows].map(sum));
  };

  const [spans, ids] = [new Uint32Array(2 * count), new Uint32Array(32 * count)];
  const theirs = (build) => (round) => {
    const { points } = frames[round];
    const { order, within, nearest } = build(points);
    let stored = 0;
    for (const id of order) {
      const [x, y] = [points[2 * id], points[2 * id + 1]];
      const hits = k ? nearest(x, y, k + 1) : within(x, y, radius);
      spans[2 * id] = stored;
      for (let i = 0; i < hits; i++) if (found[i] !== id) ids[stored++] = found[i];
      spans[2 * id + 1] = stored;
    }
    return () => sum(ids.subarray(0, stored));
  };

  const peers = PEERS.filter(({ build }) => !k || build(Float32Array.of(0, 0)).nearest);
  report(
    `Frame: all ${k ? `${k} nearest` : "within"}, ${name} ${count / 1000}k`,
    ours,
    peers.map((peer) => ({ name: peer.name, run: theirs(peer.build) })),
    10,
    (milliseconds) => `${milliseconds.toPrecision(3)} ms`,
    frames.length,
  );
}

/** Queries at random places near the items. `pick` chooses the query from a library's. */
function single(title, name, count, pick, k) {
  const { points, radius } = scene(name, count, 1);
  const draw = randomStream();
  const places = Float32Array.from({ length: 2 * QUERIES }, (_, i) => {
    return points[i % points.length] + radius * (draw(1) - 0.5);
  });
  const runner = (query) => () => {
    let total = 0;
    for (let i = 0; i < places.length; i += 2) {
      const hits = query(places[i], places[i + 1], k ?? radius);
      for (let j = 0; j < hits; j++) total += found[j];
    }
    return () => total;
  };
  const peers = PEERS.map((peer) => ({ name: peer.name, query: pick(peer.build(points)) }));
  report(
    `One query: ${title}, ${name} ${count / 1000}k`,
    runner(pick(closeby(points, k ? undefined : radius))),
    peers.filter(({ query }) => query).map((peer) => ({ ...peer, run: runner(peer.query) })),
    1,
    (milliseconds) => `${((milliseconds * 1e6) / QUERIES).toFixed(0)} ns`,
  );
}

console.log("| Job | closeby | Fastest peer | Ratio | Target | Verdict |");
console.log("|---|---|---|---|---|---|");
frame("crowd", 10_000);
frame("packed", 100_000);
frame("plazas", 100_000, 5);
for (const [name, count] of Object.entries({ crowd: 10_000, plazas: 100_000 })) {
  single("within", name, count, ({ within }) => within);
  single("in a box", name, count, ({ inBox }) => inBox);
  single("1 nearest", name, count, ({ closest, nearest }) => closest ?? nearest, 1);
  single("5 nearest", name, count, ({ nearest }) => nearest, 5);
}
