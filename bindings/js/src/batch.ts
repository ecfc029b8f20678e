// Runs batch queries. One closeby_result serves them all, since each answer is copied out at once.

import { VIEW } from "./abi.js";
import { integer } from "./arguments.js";
import { integers } from "./arrays.js";
import type { Index } from "./index.js";
import { scratch } from "./memory.js";
import { c, check, failure, refuse } from "./module.js";
import type { Pairs, Rows } from "./results.js";
import { type AnyOptions, query } from "./shapes.js";
import type { ShapeBatchOptions } from "./types.js";

/** A batch call with all its arguments bound but the last two. */
export type BatchCall = (query: number, result: number) => number;

let result = 0;

/** Returns the closeby_result. `skipIds` is an address. */
export function run(
  dims: number,
  options: AnyOptions | undefined,
  call: BatchCall,
  skipIds = 0,
): number {
  result ||= scratch.receive((slot) => c.closeby_result_create(0, slot));
  const status = call(query(options, skipIds), result);
  if (status !== 0) throw failure(status, c.closeby_result_message(result));
  options?.trace?.end(dims);
  return result;
}

/** Runs a batch and copies its answer. `shapeCount` is the number of query shapes, if any. */
export function collect<Result extends Rows | Pairs>(
  Type: new () => Result,
  { dims, precision }: Pick<Index, "dims" | "precision">,
  options: ShapeBatchOptions<Result> & AnyOptions = {},
  call: BatchCall,
  shapeCount?: number,
): Result {
  const { out = new Type(), countOnly = false, distances = false, skipIds } = options;
  if (!(out instanceof Type)) refuse("out must be of the class that this query returns");
  if (skipIds && shapeCount === undefined) refuse("skipIds is for batches of query shapes");

  const answer = run(dims, options, call, integers(skipIds, shapeCount ?? 0, "skipIds", integer));
  const view = scratch.take(VIEW.size);
  check(c.closeby_result_view(answer, view));
  out.load(view, { countOnly, distances: distances && !countOnly, double: precision === "double" });
  return out;
}
