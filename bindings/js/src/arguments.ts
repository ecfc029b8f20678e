// Checks for what C cannot see: crossing into WebAssembly wraps integers and turns null into 0.

import { refuse } from "./module.js";
import type { Vector } from "./types.js";

const MAX_UINT32 = 2 ** 32 - 1;

export function real(value: unknown, name: string): number {
  return typeof value === "number"
    ? value
    : refuse(`${name} must be a number, not ${String(value)}`);
}

export function isUint32(value: unknown): value is number {
  return typeof value === "number" && value >>> 0 === value;
}

export function integer(value: unknown, name: string, least = 0): number {
  if (isUint32(value) && value >= least) return value;
  return refuse(`${name} must be an integer from ${least} to ${MAX_UINT32}, not ${String(value)}`);
}

/** Takes negative values too, which `1 << 31` and `~1` are. */
export function bits(value: unknown, name: string): number {
  return integer(typeof value === "number" && (value | 0) === value ? value >>> 0 : value, name);
}

/** C reads a mask of 0 as all layers, the opposite of what it says here. */
export function mask(value: unknown, name: string): number {
  if (value === undefined) return 0;
  return bits(value, name) || refuse(`${name} must have at least one bit set`);
}

/** Checks a value that may be left out, which C then reads as 0. */
export function optional(
  validate: (value: unknown, name: string, least?: number) => number,
  value: unknown,
  name: string,
  least?: number,
): number {
  return value === undefined ? 0 : validate(value, name, least);
}

/** The C value of a name. */
export function choice<T extends string>(names: readonly T[], value: T, name: string): number {
  if (!names.includes(value)) refuse(`${name} must be one of ${names.join(", ")}, not ${value}`);
  return names.indexOf(value);
}

export function vector(value: Vector | undefined, dims: number, name: string): Vector {
  if (value?.length !== dims)
    refuse(`${name} must be an array of ${dims} numbers: dims is ${dims}`);
  for (let axis = 0; axis < dims; axis++) {
    if (typeof value[axis] !== "number") real(value[axis], `${name}[${axis}]`);
  }
  return value;
}

export function sameCount(count: number, wanted: number, name: string): void {
  if (count !== wanted) refuse(`${name} must have ${wanted} rows, not ${count}`);
}
