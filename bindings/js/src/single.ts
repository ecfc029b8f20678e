// The buffers that single queries fill, and the copy out of them.

import { HITS } from "./abi.js";
import { Block, heap } from "./memory.js";
import { failure } from "./module.js";
import { Hits } from "./results.js";
import type { Filter } from "./types.js";

// A typed array with a buffer of its own costs several queries' time, and a view of a shared one
// next to nothing. A slab is filled once, so no answer is ever overwritten.
const SLAB_SIZE = 8192;
let slab = new ArrayBuffer(0);
let slabIds = new Uint32Array(slab);
let slabUsed = 0;

/** Returns the offset of `size` fresh bytes in `slab`. */
function carve(size: number): number {
  // The length is 0 at first, and if the caller has transferred the slab to another thread.
  if (slabUsed + size >= slabIds.length * 4) {
    slab = new ArrayBuffer(Math.max(size, SLAB_SIZE));
    slabIds = new Uint32Array(slab);
    slabUsed = 0;
  }
  const offset = slabUsed;
  slabUsed += Math.ceil(size / 8) * 8;
  return offset;
}

/** A closeby_hits, followed by its distances and ids. It grows to the largest answer so far. */
export class HitBuffer {
  readonly #block = new Block();
  #room = 0;
  #address = 0;
  #capacity = 0;
  #wanted = 0;
  #withDistances = false;

  /** Returns the closeby_hits for a query that is to find up to `wanted` items. */
  begin(wanted: number, withDistances: boolean): number {
    if (this.#room === 0) this.#grow(256);
    this.#wanted = wanted;
    this.#capacity = Math.min(wanted, this.#room);
    this.#withDistances = withDistances;
    const { u32 } = heap();
    const address = this.#address;
    u32[(address + HITS.offsets.distances) >>> 2] = withDistances ? address + HITS.size : 0;
    u32[(address + HITS.offsets.capacity) >>> 2] = this.#capacity;
    return address;
  }

  /** The answer, or undefined if it may not have fitted: the buffer has then grown for a retry. */
  end(status: number, dims: number, options: Filter | undefined): Hits | undefined {
    if (status !== 0) throw failure(status);
    const count = heap().u32[(this.#address + HITS.offsets.count) >>> 2];
    if (count >= this.#capacity && this.#capacity < this.#wanted) {
      this.#grow(Math.max(count + 1, Math.min(this.#wanted, 4 * this.#room)));
      return undefined;
    }
    options?.trace?.end(dims);
    return this.#copy(count);
  }

  #grow(room: number): void {
    this.#address = this.#block.reserve(HITS.size + 12 * room);
    this.#room = room;
    heap().u32[(this.#address + HITS.offsets.ids) >>> 2] = this.#address + HITS.size + 8 * room;
  }

  #copy(count: number): Hits {
    const { u32, f64 } = heap();
    const distanceBytes = this.#withDistances ? 8 * count : 0;
    const offset = carve(distanceBytes + 4 * count);

    const ids = new Uint32Array(slab, offset + distanceBytes, count);
    const firstId = u32[(this.#address + HITS.offsets.ids) >>> 2] >>> 2;
    for (let i = 0; i < count; i++) ids[i] = u32[firstId + i];
    if (!this.#withDistances) return new Hits(ids, undefined);

    const distances = new Float64Array(slab, offset, count);
    const firstDistance = (this.#address + HITS.size) >>> 3;
    for (let i = 0; i < count; i++) distances[i] = f64[firstDistance + i];
    return new Hits(ids, distances);
  }
}
