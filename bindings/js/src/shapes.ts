// Writes single shapes and query options. These run once for each single query, so they store
// their fields directly.

import { CONE, FLAGS, ITEM, PLANE, QUERY, RAY, SHAPES } from "./abi.js";
import { integer, mask, optional, real, vector } from "./arguments.js";
import { isArray } from "./arrays.js";
import { heap, scratch } from "./memory.js";
import { refuse } from "./module.js";
import type {
  BatchOptions,
  CastOptions,
  Cone,
  Item,
  NearestOptions,
  Plane,
  Ray,
  Vector,
} from "./types.js";

function writeVector(address: number, value: Vector, dims: number, name: string): void {
  vector(value, dims, name);
  const { f64 } = heap();
  const at = address >>> 3;
  f64[at] = value[0];
  f64[at + 1] = value[1];
  f64[at + 2] = dims === 3 ? value[2] : 0;
}

function writeReal(address: number, value: number, name: string): void {
  heap().f64[address >>> 3] = real(value, name);
}

function writeInteger(address: number, value: number): void {
  heap().u32[address >>> 2] = value;
}

export function position(value: Vector, dims: number, name: string): number {
  const address = scratch.take(24);
  writeVector(address, value, dims, name);
  return address;
}

export function planes(list: readonly Plane[], dims: number): number {
  const first = scratch.take(list.length * PLANE.size);
  let address = first;
  for (const { normal, offset } of list) {
    writeVector(address + PLANE.offsets.normal, normal, dims, "normal");
    writeReal(address + PLANE.offsets.offset, offset, "offset");
    address += PLANE.size;
  }
  return first;
}

export function cones(list: readonly Cone[], dims: number): number {
  const first = scratch.take(list.length * CONE.size);
  let address = first;
  for (const cone of list) {
    writeVector(address + CONE.offsets.position, cone.position, dims, "position");
    writeVector(address + CONE.offsets.direction, cone.direction, dims, "direction");
    writeReal(address + CONE.offsets.cosine, cone.cosine, "cosine");
    writeReal(address + CONE.offsets.range, cone.range, "range");
    address += CONE.size;
  }
  return first;
}

export function rays(list: readonly Ray[], dims: number): number {
  const first = scratch.take(list.length * RAY.size);
  let address = first;
  for (const { origin, direction, length = Infinity, thickness = 0 } of list) {
    writeVector(address + RAY.offsets.origin, origin, dims, "origin");
    writeVector(address + RAY.offsets.direction, direction, dims, "direction");
    writeReal(address + RAY.offsets.length, length, "length");
    writeReal(address + RAY.offsets.thickness, thickness, "thickness");
    address += RAY.size;
  }
  return first;
}

export function item(input: Item, dims: number): number {
  const value = isArray(input) ? { point: input } : input;
  const address = scratch.zeroed(ITEM.size);
  const at = ITEM.offsets;
  if ("point" in value) {
    writeVector(address + at.position, value.point, dims, "point");
  } else if ("min" in value) {
    writeVector(address + at.position, value.min, dims, "min");
    writeVector(address + at.max, value.max, dims, "max");
    writeInteger(address + at.shape, SHAPES.indexOf("boxes"));
  } else if ("center" in value) {
    writeVector(address + at.position, value.center, dims, "center");
    writeReal(address + at.radius, value.radius, "radius");
    writeInteger(address + at.shape, SHAPES.indexOf("spheres"));
  } else {
    refuse("an item must be a position, {point}, {min, max} or {center, radius}");
  }
  writeInteger(address + at.layers, mask(value.layers, "layers"));
  writeInteger(address + at.meets, mask(value.meets, "meets"));
  return address;
}

export type AnyOptions = BatchOptions<unknown> & NearestOptions & CastOptions;

/** Returns 0 if there are no options. `skipIds` is an address. */
export function query(options: AnyOptions | undefined, skipIds = 0): number {
  if (options === undefined) return 0;
  const { skipId, trace } = options;
  const maxDistance = options.maxDistance === Infinity ? undefined : options.maxDistance;
  const traceAddress = trace ? trace.begin() : 0;
  const address = scratch.take(QUERY.size);
  const { u32, f64 } = heap();
  const at = QUERY.offsets;
  const flags =
    (skipId === undefined ? 0 : FLAGS.skipId) |
    (maxDistance === undefined ? 0 : FLAGS.maxDistance) |
    (options.anyHit ? FLAGS.anyHit : 0) |
    (options.distances ? FLAGS.distances : 0) |
    (options.countOnly ? FLAGS.countOnly : 0);
  u32[(address + at.layers) >>> 2] = mask(options.layers, "layers");
  u32[(address + at.flags) >>> 2] = flags;
  u32[(address + at.skip_id) >>> 2] = optional(integer, skipId, "skipId");
  u32[(address + at.max_entries) >>> 2] = optional(integer, options.maxEntries, "maxEntries", 1);
  f64[(address + at.max_distance) >>> 3] = optional(real, maxDistance, "maxDistance");
  u32[(address + at.skip_ids) >>> 2] = skipIds;
  u32[(address + at.first_row) >>> 2] = optional(integer, options.firstRow, "firstRow");
  u32[(address + at.row_count) >>> 2] = optional(integer, options.rowCount, "rowCount", 1);
  u32[(address + at.trace) >>> 2] = traceAddress;
  for (let offset = at.reserved; offset < QUERY.size; offset += 8)
    f64[(address + offset) >>> 3] = 0;
  return address;
}
