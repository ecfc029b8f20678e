// Looking inside: statistics, cells and traces.

import { CELL, SHAPES, SIMDS, STATS, STRUCTURES, TRACE } from "./abi.js";
import { integer } from "./arguments.js";
import { heap, read, scratch, view } from "./memory.js";
import { c, check, text } from "./module.js";

/** Of a hybrid, this describes the moving part, though `bytes` covers both. */
export interface Stats {
  structure: "grid" | "tree" | "scan";
  /** Why this structure. */
  reason: string;
  simd: "wasm" | "scalar";
  shape: (typeof SHAPES)[number];
  items: number;
  /** All cells that `Index.cells` lists. */
  nodes: number;
  /** Those that are not split, empty ones too. */
  leaves: number;
  /** Leaves that hold an item. */
  occupiedCells: number;
  /** Items in an occupied leaf. */
  meanCell: number;
  largestCell: number;
  depth: number;
  /** Made by updates since the latest `set`, like `merges`. */
  splits: number;
  merges: number;
  bytes: number;
  /** Of a grid. */
  cellSize: number;
  /** Of a tree. */
  capacity: number;
}

export function readStats(index: number): Stats {
  const address = scratch.zeroed(STATS.size);
  check(c.closeby_index_stats(index, address));
  const field = (name: keyof typeof STATS.fields) => read(STATS, address, name);
  return {
    structure: STRUCTURES[field("structure")] as Stats["structure"],
    reason: text(field("reason")),
    simd: SIMDS[field("simd")] as Stats["simd"],
    shape: SHAPES[field("shape")],
    items: field("items"),
    nodes: field("nodes"),
    leaves: field("leaves"),
    occupiedCells: field("occupied_cells"),
    meanCell: field("mean_cell"),
    largestCell: field("largest_cell"),
    depth: field("depth"),
    splits: field("splits"),
    merges: field("merges"),
    bytes: field("bytes"),
    cellSize: field("cell_size"),
    capacity: field("capacity"),
  };
}

export interface Cell {
  min: Float64Array;
  max: Float64Array;
  depth: number;
  /** Items in this cell and the cells below it. */
  count: number;
  leaf: boolean;
}

/** A list of cells, in columns. Iterating gives each as a `Cell`. */
export class Cells implements Iterable<Cell> {
  /** Lower corners, one after another, like the upper ones in `max`. */
  readonly min: Float64Array;
  readonly max: Float64Array;
  readonly depth: Uint32Array;
  readonly count: Uint32Array;
  /** 1 for a cell that is not split. */
  readonly leaf: Uint8Array;
  readonly length: number;
  readonly #dims: number;

  /** @internal Copies an array of closeby_cell. */
  constructor(address: number, length: number, dims: number) {
    this.min = new Float64Array(length * dims);
    this.max = new Float64Array(length * dims);
    this.depth = new Uint32Array(length);
    this.count = new Uint32Array(length);
    this.leaf = new Uint8Array(length);
    this.length = length;
    this.#dims = dims;

    const { u32, f64 } = heap();
    const at = CELL.offsets;
    for (let i = 0, cell = address; i < length; i++, cell += CELL.size) {
      for (let axis = 0; axis < dims; axis++) {
        this.min[i * dims + axis] = f64[((cell + at.min) >>> 3) + axis];
        this.max[i * dims + axis] = f64[((cell + at.max) >>> 3) + axis];
      }
      this.depth[i] = u32[(cell + at.depth) >>> 2];
      this.count[i] = u32[(cell + at.count) >>> 2];
      this.leaf[i] = u32[(cell + at.leaf) >>> 2];
    }
  }

  *[Symbol.iterator](): Iterator<Cell> {
    const dims = this.#dims;
    for (let i = 0; i < this.length; i++) {
      yield {
        min: this.min.subarray(i * dims, (i + 1) * dims),
        max: this.max.subarray(i * dims, (i + 1) * dims),
        depth: this.depth[i],
        count: this.count[i],
        leaf: this.leaf[i] === 1,
      };
    }
  }
}

export function readCells(index: number, dims: number): Cells {
  const count = scratch.receive((slot) => c.closeby_cells(index, 0, 0, slot));
  const cells = scratch.take(count * CELL.size);
  scratch.receive((slot) => c.closeby_cells(index, cells, count, slot));
  return new Cells(cells, count, dims);
}

/** What the latest query to be given this as its `trace` option looked at. */
export class Trace {
  candidatesTested = 0;
  cellsVisited = 0;
  /** The ids of the first `limit` candidates. */
  candidates = new Uint32Array(0);
  /** The first `limit` cells. */
  cells = new Cells(0, 0, 2);
  readonly limit: number;
  #address = 0;

  /** A `limit` of 0 keeps the counts alone. */
  constructor({ limit = 4096 }: { limit?: number } = {}) {
    this.limit = integer(limit, "limit");
  }

  /** @internal Returns an empty closeby_trace in scratch memory. */
  begin(): number {
    this.#address = scratch.struct(TRACE, {
      candidates: scratch.take(this.limit * 4),
      candidate_capacity: this.limit,
      cells: scratch.take(this.limit * CELL.size),
      cell_capacity: this.limit,
    });
    return this.#address;
  }

  /** @internal Copies it out. */
  end(dims: number): void {
    const field = (name: keyof typeof TRACE.fields) => read(TRACE, this.#address, name);
    this.candidatesTested = field("candidates_tested");
    this.cellsVisited = field("cells_visited");
    const listed = Math.min(this.candidatesTested, this.limit);
    this.candidates = view(Uint32Array, field("candidates"), listed).slice();
    this.cells = new Cells(field("cells"), Math.min(this.cellsVisited, this.limit), dims);
  }
}
