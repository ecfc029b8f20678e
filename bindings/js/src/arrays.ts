// Copies the caller's arrays into scratch memory, and describes them in C's structs.

import { BOXES, POINTS, SPHERES, type VALUES } from "./abi.js";
import { bits, integer, optional, real, sameCount, vector } from "./arguments.js";
import { scratch, type Values } from "./memory.js";
import { refuse } from "./module.js";
import type { Boxes, Coordinates, Integers, Items, Reals, Spheres, Tags, Vector } from "./types.js";

/** Coordinates in any of their forms: where each axis starts, and the step between positions. */
export interface Positions<T extends Reals = Reals> {
  axes: { array: T; offset: number }[];
  stride: number;
  count: number;
}

export function isArray(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || ArrayBuffer.isView(value);
}

function hasNamedParts<T>(value: T): value is Exclude<T & object, ArrayLike<unknown>> {
  return typeof value === "object" && value !== null && !isArray(value);
}

function records(
  array: Reals,
  stride: number,
  offsets: readonly number[],
  name: string,
): Positions {
  if (!isArray(array)) refuse(`${name} must be an array, {x, y, z} or {data, stride}`);
  if (array.length % stride !== 0) {
    refuse(`${name} has ${array.length} values, which is not a multiple of ${stride}`);
  }
  return {
    axes: offsets.map((offset) => ({ array, offset })),
    stride,
    count: array.length / stride,
  };
}

function flatten(vectors: readonly Vector[], dims: number, name: string): Float64Array {
  const flat = new Float64Array(vectors.length * dims);
  for (let row = 0; row < vectors.length; row++) {
    const position = vector(vectors[row], dims, `${name}[${row}]`);
    for (let axis = 0; axis < dims; axis++) flat[row * dims + axis] = position[axis];
  }
  return flat;
}

export function locate(input: Coordinates, dims: number, name: string): Positions {
  const firstAxes = [0, 1, 2].slice(0, dims);
  if (!hasNamedParts(input)) {
    const nested = Array.isArray(input) && typeof input[0] === "object";
    return records(nested ? flatten(input, dims, name) : (input as Reals), dims, firstAxes, name);
  }
  if ("x" in input) {
    const columns = input.z === undefined ? [input.x, input.y] : [input.x, input.y, input.z];
    if (columns.length !== dims || !columns.every(isArray)) {
      refuse(`${name} must have ${dims} arrays: dims is ${dims}`);
    }
    for (const column of columns) sameCount(column.length, input.x.length, `each axis of ${name}`);
    return {
      axes: columns.map((array) => ({ array, offset: 0 })),
      stride: 1,
      count: input.x.length,
    };
  }
  if (!("data" in input)) refuse(`${name} must be an array, {x, y, z} or {data, stride}`);
  const { data, stride, axes = firstAxes } = input;
  integer(stride, `${name}.stride`, 1);
  if (axes.length !== dims || axes.some((axis) => integer(axis, `${name}.axes`) >= stride)) {
    refuse(`${name}.axes must be ${dims} offsets below the stride`);
  }
  return records(data, stride, axes, name);
}

/** An empty array of any type has nothing to narrow, so it suits a float index too. */
function holdsFloats(array: Reals): boolean {
  return array instanceof Float32Array || array.length === 0;
}

export function isFloat({ axes }: Positions): boolean {
  return axes.every(({ array }) => holdsFloats(array));
}

function copyReals(array: Reals, float: boolean, name: string): number {
  if (Array.isArray(array)) {
    const stray = array.findIndex((value) => typeof value !== "number");
    if (stray >= 0) real(array[stray], `${name}[${stray}]`);
  }
  return float ? scratch.copy(Float32Array, array) : scratch.copy(Float64Array, array);
}

/** Copies each array once, and returns the address of each axis. */
export function copyAxes(positions: Positions, name: string): number[] {
  const float = isFloat(positions);
  const copies = new Map<Reals, number>();
  return positions.axes.map(({ array, offset }) => {
    const address = copies.get(array) ?? copyReals(array, float, name);
    copies.set(array, address);
    return address + offset * (float ? 4 : 8);
  });
}

type Points = Values<typeof POINTS.fields> & { count: number };

export function points(input: Coordinates, dims: number, name: string): Points {
  const positions = locate(input, dims, name);
  const { count, stride } = positions;
  const [x, y, z] = copyAxes(positions, name);
  if (isFloat(positions)) return { x, y, z, count, stride: stride * 4 };
  return { x64: x, y64: y, z64: z, count, stride: stride * 8 };
}

export function values(
  input: number | Reals,
  count: number,
  name: string,
): Values<typeof VALUES.fields> {
  if (!isArray(input)) return { all: real(input, name) };
  sameCount(input.length, count, name);
  const float = holdsFloats(input);
  return { [float ? "each" : "each64"]: copyReals(input, float, name) };
}

/** Returns 0 for an array that is left out. `validate` is `integer` or `bits`. */
export function integers(
  input: Integers | undefined,
  count: number,
  name: string,
  validate: typeof bits,
): number {
  if (input === undefined) return 0;
  if (!isArray(input)) refuse(`${name} must be an array`);
  sameCount(input.length, count, name);
  if (!(input instanceof Uint32Array)) {
    for (let row = 0; row < count; row++) {
      const value = input[row];
      if (value >>> 0 !== value) validate(value, `${name}[${row}]`);
    }
  }
  return scratch.copy(Uint32Array, input);
}

function tagged(untagged: Points, tags: Tags): Points {
  const { count } = untagged;
  return {
    ...untagged,
    ids: integers(tags.ids, count, "ids", integer),
    layers: integers(tags.layers, count, "layers", bits),
    meets: integers(tags.meets, count, "meets", bits),
    first_id: optional(integer, tags.firstId, "firstId"),
  };
}

/** A struct in scratch memory that describes `count` shapes. */
export interface Shapes {
  shape: "points" | "boxes" | "spheres";
  address: number;
  count: number;
}

export function pointShapes(input: { points: Coordinates } & Tags, dims: number): Shapes {
  const fields = tagged(points(input.points, dims, "points"), input);
  return { shape: "points", address: scratch.struct(POINTS, fields), count: fields.count };
}

export function boxShapes(input: Boxes & Tags, dims: number): Shapes {
  const min = tagged(points(input.min, dims, "min"), input);
  const max = points(input.max, dims, "max");
  sameCount(max.count, min.count, "max");
  return { shape: "boxes", address: scratch.struct(BOXES, { min, max }), count: min.count };
}

export function sphereShapes(input: Spheres & Tags, dims: number): Shapes {
  const center = tagged(points(input.centers, dims, "centers"), input);
  const { count } = center;
  const radius = values(input.radius, count, "radius");
  return { shape: "spheres", address: scratch.struct(SPHERES, { center, radius }), count };
}

function named(items: Items): Exclude<Items, Coordinates> {
  if (!hasNamedParts(items)) return { points: items };
  // Tags that are given beside bare columns or records still count.
  return "x" in items || "data" in items ? { ...items, points: items } : items;
}

export function itemShapes(items: Items, dims: number): Shapes {
  const input = named(items);
  if ("points" in input) return pointShapes(input, dims);
  if ("min" in input) return boxShapes(input, dims);
  if ("centers" in input) return sphereShapes(input, dims);
  return refuse("items must be coordinates, {points}, {min, max} or {centers, radius}");
}

/** Whether a float index can hold these items without narrowing any value. */
export function allFloat(items: unknown): boolean {
  if (!hasNamedParts(items)) return items instanceof Float32Array;
  const geometry = ["points", "min", "max", "centers", "radius", "x", "y", "z", "data"];
  return Object.entries(items).every(
    ([name, part]) => !geometry.includes(name) || typeof part !== "object" || allFloat(part),
  );
}
