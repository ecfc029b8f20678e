// The recipe of tests/hash/README.md, which must give the same hash as it does in C.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Index } from "closeby";
import { randomStream, times } from "./support.js";

class Recipe {
  draw = randomStream();
  hash = 2166136261;

  mix(word) {
    const product = Math.imul(this.hash ^ word, 16777619);
    this.hash = (product ^ (product >>> 15)) >>> 0;
  }

  number(value) {
    for (const word of new Uint32Array(Float64Array.of(value).buffer)) this.mix(word);
  }

  rows(rows) {
    for (let row = 0; row < rows.length; row++) {
      const distances = rows.rowDistances(row);
      this.mix(rows.count(row));
      rows.row(row).forEach((id, i) => {
        this.mix(id);
        this.number(distances[i]);
      });
    }
  }

  pairs(pairs) {
    this.mix(pairs.total);
    [...pairs].forEach(([a, b], i) => {
      this.mix(a);
      this.mix(b);
      this.number(pairs.distances[i]);
    });
  }

  position(dims) {
    return times(dims, () => this.draw(dims === 2 ? 24 : 10));
  }

  items({ dims, precision }, shape, count, firstId = 0) {
    const [positions, sizes] = [[], []];
    for (let i = 0; i < count; i++) {
      const position = this.position(dims);
      positions.push(...position);
      if (shape === "boxes") sizes.push(...position.map((value) => value + this.draw(1)));
      if (shape === "spheres") sizes.push(this.draw(0.5));
    }
    const Reals = precision === "float" ? Float32Array : Float64Array;
    const [first, second] = [Reals.from(positions), Reals.from(sizes)];
    if (shape === "boxes") return { min: first, max: second, firstId };
    return shape === "spheres"
      ? { centers: first, radius: second, firstId }
      : { points: first, firstId };
  }

  ask(index) {
    const distances = true;
    this.rows(index.allWithin(1, { distances }));
    this.pairs(index.pairs(0.5, { distances }));
    this.rows(index.allNearest(3, { distances }));
    const rays = times(16, () => ({
      origin: this.position(index.dims),
      direction: times(index.dims, () => this.draw(2) - 1),
      length: 20,
      thickness: 0.25,
    }));
    this.rows(index.batchCast(rays, { distances, maxHits: Infinity }));
  }

  search(options, shape) {
    const index = new Index(options);
    if (options.structure === "hybrid") index.still.set(this.items(index, shape, 100, 1000));
    this.ask(index.set(this.items(index, shape, 400)));
    index.moveMany(this.items(index, shape, 20));
    index.removeMany(times(20, (i) => 20 + i));
    this.ask(index.insertMany(this.items(index, shape, 20, 400)));
  }

  crowd(options) {
    const index = new Index(options);
    const obstacles =
      options.structure === "hybrid"
        ? index.still
        : new Index({ structure: "tree", precision: "float" });
    obstacles.set(this.items(index, "boxes", 30, 1000));
    const positions = this.items(index, "points", 200).points;
    for (let step = 0; step < 600; step++) {
      index.crowdStep({ positions, radius: 1, speed: 4, target: [12, 12], obstacles }, 1 / 60);
    }
    for (const value of positions) this.number(value);
  }

  run(options) {
    for (const precision of ["float", "double"]) {
      for (const dims of [2, 3]) {
        for (const shape of ["points", "boxes", "spheres"]) {
          this.search({ ...options, precision, dims }, shape);
        }
      }
    }
    this.crowd({ ...options, precision: "float" });
    return this.hash.toString(16).padStart(8, "0");
  }
}

const lines = readFileSync(new URL("../../../tests/hash/expected.txt", import.meta.url), "utf8");
const expected = Object.fromEntries(lines.split("\n").map((line) => line.split(" ")));

for (const structure of ["auto", "grid", "tree", "scan", "hybrid"]) {
  for (const simd of [true, false]) {
    test(`the result hash is C's: ${structure}, ${simd ? "SIMD" : "scalar"}`, () => {
      assert.equal(new Recipe().run({ structure, simd, radius: 1 }), expected[structure]);
    });
  }
}
