// Answers. Each is copied out of the module, so it outlives later calls and the growth of memory.

import { VIEW } from "./abi.js";
import { type ArrayType, read, type TypedArray, view } from "./memory.js";
import { refuse } from "./module.js";

export type Distances = Float32Array | Float64Array;

function stored<T>(distances: T | undefined): T {
  return distances ?? refuse("this result has no distances: ask with {distances: true}");
}

function refuseCounts(): never {
  return refuse("this result has counts alone: ask without {countOnly: true}");
}

/** Copies from the module, into the buffer behind `old` if that has room. */
export function refill<T extends TypedArray>(
  old: TypedArray | undefined,
  Type: ArrayType<T>,
  address: number,
  length: number,
): T {
  const size = length * Type.BYTES_PER_ELEMENT;
  const oldSize = old?.buffer.byteLength ?? 0;
  // A buffer that has to grow once is being reused, and is likely to grow again.
  const buffer =
    old && oldSize > 0 && oldSize >= size
      ? (old.buffer as ArrayBuffer)
      : new ArrayBuffer(oldSize > 0 ? size + Math.floor(size / 4) : size);
  const copy = new Type(buffer, 0, length);
  copy.set(view(Type, address, length));
  return copy;
}

/** Copies the distances of the closeby_view at `source`, whose `length` is 0 if it has none. */
function refillDistances(
  old: Distances | undefined,
  source: number,
  double: boolean,
  length: number,
): Distances {
  return double
    ? refill(old, Float64Array, read(VIEW, source, "distances64"), length)
    : refill(old, Float32Array, read(VIEW, source, "distances"), length);
}

/** What a batch was asked to store. */
export interface Contents {
  countOnly: boolean;
  distances: boolean;
  double: boolean;
}

/** The answer to a single query. As with Node's Buffer, small arrays share an ArrayBuffer. */
export class Hits implements Iterable<number> {
  readonly ids: Uint32Array;
  readonly #distances: Float64Array | undefined;

  /** @internal */
  constructor(ids: Uint32Array, distances: Float64Array | undefined) {
    this.ids = ids;
    this.#distances = distances;
  }

  get length(): number {
    return this.ids.length;
  }

  /** One for each id; for a ray, its t. Throws if they were not stored. */
  get distances(): Float64Array {
    return stored(this.#distances);
  }

  [Symbol.iterator](): Iterator<number> {
    return this.ids[Symbol.iterator]();
  }
}

/** A list of ids for each item or query shape. Rows are numbered as in the input. */
export class Rows implements Iterable<Uint32Array> {
  /** The ids in all rows. */
  total = 0;
  /** The first row that was answered. */
  firstRow = 0;
  /** The number of rows that were answered. */
  length = 0;
  /** All rows, in no stated order and with gaps between them: use `start` and `count`. */
  ids: Uint32Array = new Uint32Array(0);
  #spans: Uint32Array = new Uint32Array(0);
  #distances: Distances | undefined;
  #countOnly = false;

  /** Laid out like `ids`, in the index's precision. Throws if they were not stored. */
  get distances(): Distances {
    return stored(this.#distances);
  }

  /** Where a row begins in `ids` and `distances`. */
  start(row: number): number {
    return this.#spans[2 * (row - this.firstRow)] ?? 0;
  }

  /** The length of a row: 0 for one that was not answered. */
  count(row: number): number {
    return this.#spans[2 * (row - this.firstRow) + 1] ?? 0;
  }

  /** The ids of a row, as a view of `ids`. */
  row(row: number): Uint32Array {
    if (this.#countOnly) refuseCounts();
    return this.ids.subarray(this.start(row), this.start(row) + this.count(row));
  }

  /** The distances of a row, as a view of `distances`. */
  rowDistances(row: number): Distances {
    return this.distances.subarray(this.start(row), this.start(row) + this.count(row));
  }

  *[Symbol.iterator](): Iterator<Uint32Array> {
    for (let i = 0; i < this.length; i++) yield this.row(this.firstRow + i);
  }

  /** @internal Copies the closeby_view at `source`. */
  load(source: number, { countOnly, distances, double }: Contents): this {
    const extent = countOnly ? 0 : read(VIEW, source, "extent");
    this.total = read(VIEW, source, "total");
    this.firstRow = read(VIEW, source, "first_row");
    this.length = read(VIEW, source, "row_count");
    this.ids = refill(this.ids, Uint32Array, read(VIEW, source, "ids"), extent);
    this.#spans = refill(this.#spans, Uint32Array, read(VIEW, source, "spans"), 2 * this.length);
    this.#distances = distances
      ? refillDistances(this.#distances, source, double, extent)
      : undefined;
    this.#countOnly = countOnly;
    return this;
  }
}

/** A list of pairs of ids. */
export class Pairs implements Iterable<[number, number]> {
  /** The number of pairs, also when they were only counted. */
  total = 0;
  /** Two for each pair, one pair after another. */
  ids: Uint32Array = new Uint32Array(0);
  #distances: Distances | undefined;

  /** One for each pair, in the index's precision. Throws if they were not stored. */
  get distances(): Distances {
    return stored(this.#distances);
  }

  *[Symbol.iterator](): Iterator<[number, number]> {
    if (this.ids.length < 2 * this.total) refuseCounts();
    for (let at = 0; at < this.ids.length; at += 2) yield [this.ids[at], this.ids[at + 1]];
  }

  /** @internal Copies `count` pairs. */
  loadIds(address: number, count: number): void {
    this.total = count;
    this.ids = refill(this.ids, Uint32Array, address, 2 * count);
  }

  /** @internal Copies the closeby_view at `source`. */
  load(source: number, { countOnly, distances, double }: Contents): this {
    const total = read(VIEW, source, "total");
    this.loadIds(read(VIEW, source, "ids"), countOnly ? 0 : total);
    this.total = total;
    this.#distances = distances
      ? refillDistances(this.#distances, source, double, total)
      : undefined;
    return this;
  }
}
