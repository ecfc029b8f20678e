import { real } from "./arguments.js";
import { type BatchCall, run } from "./batch.js";
import type { Index } from "./index.js";
import { heap, scratch } from "./memory.js";
import { c, check } from "./module.js";
import { addressOf } from "./queries.js";
import { Resource } from "./resource.js";
import { Pairs } from "./results.js";
import type { BatchOptions, Filter } from "./types.js";

type Options = Filter & Pick<BatchOptions<never>, "maxEntries">;

/** Remembers a frame's pairs, to tell which began and which ended in the next. */
export class Changes extends Resource {
  /** The pairs that are new, sorted by first id and then second. Each update refills it. */
  readonly began = new Pairs();
  /** The pairs that are gone, in the same way. */
  readonly ended = new Pairs();

  constructor() {
    super();
    scratch.reset();
    const address = scratch.receive((slot) => c.closeby_changes_create(0, slot));
    this.own(address, c.closeby_changes_destroy);
  }

  /** Compares `index.pairs(radius)` with the pairs of the previous update. */
  update(index: Index, radius: number, options?: Options): this {
    const address = addressOf(index, "index");
    return this.#compare(index.dims, options, (query, result) =>
      c.closeby_pairs(address, real(radius, "radius"), query, result),
    );
  }

  /** Compares `a.pairsWith(b, radius)` with the pairs of the previous update. */
  updateBetween(a: Index, b: Index, radius: number, options?: Options): this {
    const [first, second] = [addressOf(a, "a"), addressOf(b, "b")];
    return this.#compare(a.dims, options, (query, result) =>
      c.closeby_pairs_between(first, second, real(radius, "radius"), query, result),
    );
  }

  #compare(dims: number, options: Options | undefined, findPairs: BatchCall): this {
    const changes = this.address;
    scratch.reset();
    const count = scratch.take(4);
    check(c.closeby_changes_update(changes, run(dims, options, findPairs)));
    this.began.loadIds(c.closeby_changes_began(changes, count), heap().u32[count >>> 2]);
    this.ended.loadIds(c.closeby_changes_ended(changes, count), heap().u32[count >>> 2]);
    return this;
  }
}
