import { OPTIONS, PRECISIONS, SIMDS, STATUSES, STRADDLES, STRUCTURES } from "./abi.js";
import { choice, integer, isUint32, optional, real, vector } from "./arguments.js";
import { allFloat, integers, isArray, itemShapes } from "./arrays.js";
import { separate, crowdStep } from "./crowd.js";
import { type Cells, readCells, readStats, type Stats } from "./inspect.js";
import { heap, scratch, view } from "./memory.js";
import { c, check, failure, refuse } from "./module.js";
import { addressOf, Queries } from "./queries.js";
import { item } from "./shapes.js";
import type { Crowd, IndexOptions, Integers, Item, Items, Precision, Vectors } from "./types.js";

const OPTION_NAMES: readonly string[] = [
  "dims",
  "radius",
  "structure",
  "precision",
  "cellSize",
  "capacity",
  "maxDepth",
  "minCellSize",
  "bounds",
  "straddle",
  "simd",
] satisfies (keyof IndexOptions)[];

function create(options: IndexOptions, dims: number, precision: Precision): number {
  // Ids or layers that were put here would otherwise be dropped without a word.
  const stray = Object.keys(options).find((name) => !OPTION_NAMES.includes(name));
  if (stray) refuse(`an index has no option ${stray}; ids and layers go beside {points}`);
  const { structure = "auto", straddle = "center", bounds } = options;
  const fields = scratch.struct(OPTIONS, {
    dims: dims === 2 || dims === 3 ? dims : refuse(`dims must be 2 or 3, not ${dims}`),
    structure: choice(STRUCTURES, structure, "structure"),
    radius: optional(real, options.radius, "radius"),
    precision: choice(PRECISIONS, precision, "precision"),
    cell_size: optional(real, options.cellSize, "cellSize"),
    capacity: optional(integer, options.capacity, "capacity", 1),
    max_depth: optional(integer, options.maxDepth, "maxDepth", 1),
    min_cell_size: optional(real, options.minCellSize, "minCellSize"),
    bounds_min: bounds && vector(bounds.min, dims, "bounds.min"),
    bounds_max: bounds && vector(bounds.max, dims, "bounds.max"),
    straddle: choice(STRADDLES, straddle, "straddle"),
    simd: SIMDS.indexOf(options.simd === false ? "scalar" : "best"),
  });
  return scratch.receive((slot) => c.closeby_index_create(fields, slot));
}

/** Points, boxes or spheres in 2D or 3D, and the queries over them. */
export class Index extends Queries {
  readonly dims: 2 | 3;
  readonly precision: Precision;
  #still: Index | undefined;
  /** Set in a still part, so that its hybrid is not collected while it is in use. */
  readonly #hybrid: Index | undefined;

  /** An empty index. */
  constructor(options?: IndexOptions);
  /** @internal The still part of `hybrid`. */
  // eslint-disable-next-line @typescript-eslint/unified-signatures -- This one is not published.
  constructor(options: IndexOptions, hybrid: Index);
  constructor(options: IndexOptions = {}, hybrid?: Index) {
    super();
    if (isArray(options)) refuse("new Index takes options; Index.from takes items");
    this.dims = options.dims ?? 2;
    this.precision = options.precision ?? "double";
    this.#hybrid = hybrid;
    scratch.reset();
    if (hybrid) this.own(c.closeby_still(addressOf(hybrid, "hybrid")));
    else this.own(create(options, this.dims, this.precision), c.closeby_index_destroy);
    if (options.structure === "hybrid") {
      this.#still = new Index({ dims: this.dims, precision: this.precision }, this);
    }
  }

  /** An index of these items. It is float if they are all in Float32Arrays, and otherwise double. */
  static from(items: Items, options: IndexOptions = {}): Index {
    const { precision = allFloat(items) ? "float" : "double" } = options;
    const index = new Index({ ...options, precision });
    try {
      return index.set(items);
    } catch (error) {
      index.close();
      throw error;
    }
  }

  /**
   * The still part of a hybrid. Updates to the hybrid go to its moving items, and its queries find
   * both kinds. No id may be in both parts: see `firstId`.
   */
  get still(): Index {
    return this.#still ?? refuse('only an index with {structure: "hybrid"} has a still part');
  }

  override close(): void {
    if (this.#hybrid?.closed === false) refuse("a still part closes with its hybrid");
    super.close();
    this.#still?.close();
  }

  // ---- Updates ----

  /** Replaces all items with a copy of these. An item's row is its position in the input. */
  set(items: Items): this {
    return this.#updateMany("set", items);
  }

  /** Adds an item of the shape that the index holds; an empty index takes any. */
  insert(id: number, value: Item): this {
    return this.#updated(c.closeby_insert(this.enter(), integer(id, "id"), item(value, this.dims)));
  }

  move(id: number, value: Item): this {
    return this.#updated(c.closeby_move(this.enter(), integer(id, "id"), item(value, this.dims)));
  }

  remove(id: number): this {
    return this.#updated(c.closeby_remove(this.enter(), integer(id, "id")));
  }

  insertMany(items: Items): this {
    return this.#updateMany("insert", items);
  }

  /** Moves the items with these `ids`, by patching or by rebuilding, whichever is cheaper. */
  moveMany(items: Items): this {
    return this.#updateMany("move", items);
  }

  removeMany(ids: Integers): this {
    const index = this.enter();
    const address = integers(ids, ids.length, "ids", integer);
    return this.#updated(c.closeby_remove_ids(index, address, ids.length));
  }

  #updateMany(verb: "set" | "insert" | "move", items: Items): this {
    const index = this.enter();
    const { shape, address } = itemShapes(items, this.dims);
    return this.#updated(c[`closeby_${verb}_${shape}`](index, address));
  }

  #updated(status: number): this {
    if (status !== 0) throw failure(status, c.closeby_index_message(this.address));
    return this;
  }

  // ---- Crowds: float indexes only ----

  /**
   * A push for each row, away from its neighbours closer than `radius`: the sum of
   * (1 - distance / radius) times the unit vector. Spheres add their two radii to `radius`.
   */
  separation(radius: number, options?: { layers?: number }): Float32Array;
  separation<Out extends Vectors>(radius: number, options: { layers?: number; out: Out }): Out;
  separation(radius: number, options: { layers?: number; out?: Vectors } = {}): Vectors {
    const { layers, out = new Float32Array(this.rowCount * this.dims) } = options;
    separate(this.enter(), this.dims, radius, layers, out);
    return out;
  }

  /** Moves the crowd on by `seconds`, and fills the index with the agents as they stood before. */
  crowdStep(crowd: Crowd, seconds: number): this {
    crowdStep(this.enter(), this.dims, crowd, seconds);
    return this;
  }

  // ---- Looking inside ----

  /** The number of items. */
  get size(): number {
    return c.closeby_item_count(this.address);
  }

  /** The number of rows, which includes absent and removed items. */
  get rowCount(): number {
    return c.closeby_row_count(this.address);
  }

  has(id: number): boolean {
    return this.rowOf(id) !== undefined;
  }

  /** The row of the item with this id, if there is one. */
  rowOf(id: number): number | undefined {
    const index = this.enter();
    if (!isUint32(real(id, "id"))) return undefined;
    const row = scratch.take(4);
    const status = c.closeby_find(index, id, row);
    if (STATUSES[status] === "unknown-id") return undefined;
    check(status);
    return heap().u32[row >>> 2];
  }

  /** The items in spatial order. Frames are fastest when the caller's arrays are nearly in it. */
  order(): { rows: Uint32Array; ids: Uint32Array } {
    const index = this.enter();
    const { size } = this;
    const [rows, ids] = [scratch.take(4 * size), scratch.take(4 * size)];
    check(c.closeby_order(index, rows, ids));
    return {
      rows: view(Uint32Array, rows, size).slice(),
      ids: view(Uint32Array, ids, size).slice(),
    };
  }

  /** A grid's occupied cells, all of a tree's cells (parents first), or a scan's one cell. */
  cells(): Cells {
    return readCells(this.enter(), this.dims);
  }

  /** Takes time in proportion to the items. */
  stats(): Stats {
    return readStats(this.enter());
  }
}
