// The scenes of the C benchmark, from scenes/scenes.c.

import { readFile } from "node:fs/promises";

const bytes = await readFile(new URL("../build/scenes.wasm", import.meta.url));
const { exports: c } = (await WebAssembly.instantiate(bytes)).instance;
c._initialize();

/** Where the fields of a `scene` are, and its size. */
const SCENE = { radius: 8, min: 16, size: 24 };

/** The points of a 2D scene, and its usual search distance. */
export function scene(name, count, seed) {
  const made = c.malloc(SCENE.size + name.length + 1);
  const text = made + SCENE.size;
  new Uint8Array(c.memory.buffer).set(new TextEncoder().encode(`${name}\0`), text);
  if (c.scene_make(text, count, BigInt(seed), made) !== 0) throw new Error(`no scene ${name}`);

  const fields = new DataView(c.memory.buffer, made);
  const points = new Float32Array(c.memory.buffer, fields.getUint32(SCENE.min, true), 2 * count);
  const result = { points: points.slice(), radius: fields.getFloat64(SCENE.radius, true) };
  c.scene_free(made);
  c.free(made);
  return result;
}
