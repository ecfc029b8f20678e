// closeby.h as wasm32 lays it out. test/abi.test.js has the compiler check every name and number.

/** The size and alignment of each kind of scalar. Pointers and size_t are "u32". */
const SCALARS = { u32: [4, 4], u64: [8, 8], f64: [8, 8], vector: [24, 8] } as const;

export type Scalar = keyof typeof SCALARS;
export type Field = Scalar | Struct | readonly [Scalar, count: number];
export type Fields = Record<string, Field>;

export interface Struct<F extends Fields = Fields> {
  readonly fields: F;
  readonly offsets: { readonly [Name in keyof F]: number };
  readonly size: number;
  readonly alignment: number;
}

/** The size and alignment of a field. */
export function measure(field: Field): readonly [number, number] {
  if (typeof field === "string") return SCALARS[field];
  if ("size" in field) return [field.size, field.alignment];
  const [size, alignment] = SCALARS[field[0]];
  return [size * field[1], alignment];
}

function struct<const F extends Fields>(fields: F): Struct<F> {
  const roundUp = (value: number, step: number) => Math.ceil(value / step) * step;
  let end = 0;
  let alignment = 1;
  const offsets = Object.entries(fields).map(([name, field]) => {
    const [size, fieldAlignment] = measure(field);
    const offset = roundUp(end, fieldAlignment);
    end = offset + size;
    alignment = Math.max(alignment, fieldAlignment);
    return [name, offset];
  });
  return {
    fields,
    offsets: Object.fromEntries(offsets) as Struct<F>["offsets"],
    size: roundUp(end, alignment),
    alignment,
  };
}

export const OPTIONS = struct({
  dims: "u32",
  structure: "u32",
  radius: "f64",
  precision: "u32",
  threads: "u32",
  cell_size: "f64",
  capacity: "u32",
  max_depth: "u32",
  min_cell_size: "f64",
  bounds_min: "vector",
  bounds_max: "vector",
  straddle: "u32",
  simd: "u32",
  allocator: "u32",
  executor: "u32",
  reserved: ["u64", 4],
});

export const POINTS = struct({
  x: "u32",
  y: "u32",
  z: "u32",
  stride: "u32",
  count: "u32",
  x64: "u32",
  y64: "u32",
  z64: "u32",
  ids: "u32",
  layers: "u32",
  meets: "u32",
  tag_stride: "u32",
  first_id: "u32",
  reserved: ["u32", 3],
});

export const VALUES = struct({ all: "f64", each: "u32", each64: "u32", stride: "u32" });
export const BOXES = struct({ min: POINTS, max: POINTS });
export const SPHERES = struct({ center: POINTS, radius: VALUES });

export const ITEM = struct({
  position: "vector",
  max: "vector",
  radius: "f64",
  shape: "u32",
  layers: "u32",
  meets: "u32",
  reserved: ["u32", 3],
});

export const CELL = struct({
  min: "vector",
  max: "vector",
  depth: "u32",
  count: "u32",
  leaf: "u32",
  reserved: "u32",
});

export const STATS = struct({
  structure: "u32",
  simd: "u32",
  shape: "u32",
  items: "u32",
  nodes: "u64",
  leaves: "u64",
  occupied_cells: "u64",
  mean_cell: "f64",
  largest_cell: "u32",
  depth: "u32",
  splits: "u64",
  merges: "u64",
  bytes: "u64",
  cell_size: "f64",
  capacity: "u32",
  threads: "u32",
  reason: "u32",
  reserved: ["u64", 4],
});

export const TRACE = struct({
  candidates_tested: "u64",
  cells_visited: "u64",
  candidates: "u32",
  candidate_capacity: "u32",
  cells: "u32",
  cell_capacity: "u32",
});

export const QUERY = struct({
  layers: "u32",
  flags: "u32",
  skip_id: "u32",
  max_entries: "u32",
  max_distance: "f64",
  skip_ids: "u32",
  first_row: "u32",
  row_count: "u32",
  trace: "u32",
  reserved: ["u64", 2],
});

export const HITS = struct({ ids: "u32", distances: "u32", capacity: "u32", count: "u32" });
export const PLANE = struct({ normal: "vector", offset: "f64" });
export const CONE = struct({
  position: "vector",
  direction: "vector",
  cosine: "f64",
  range: "f64",
});
export const RAY = struct({
  origin: "vector",
  direction: "vector",
  length: "f64",
  thickness: "f64",
});

export const VIEW = struct({
  spans: "u32",
  ids: "u32",
  distances: "u32",
  distances64: "u32",
  total: "u64",
  extent: "u64",
  first_row: "u32",
  row_count: "u32",
});

export const VECTORS = struct({ x: "u32", y: "u32", z: "u32", stride: "u32" });

export const CROWD = struct({
  positions: VECTORS,
  velocities: VECTORS,
  count: "u32",
  radius: VALUES,
  speed: VALUES,
  target: "vector",
  goals: POINTS,
  fixed: "u32",
  layers: "u32",
  obstacles: "u32",
  obstacle_layers: "u32",
  seek: "u32",
  no_separation: "u32",
  first_id: "u32",
  reserved: ["u64", 4],
});

// A name's position in its list is its value in C.
export const STATUSES = [
  "ok",
  "argument",
  "memory",
  "not-finite",
  "range",
  "negative",
  "inverted-box",
  "unknown-id",
  "duplicate-id",
  "too-many",
  "too-large",
  "mismatch",
  "thread",
  "cone",
] as const;
export const STRUCTURES = ["auto", "grid", "tree", "scan", "hybrid"] as const;
export const PRECISIONS = ["float", "double"] as const;
export const SHAPES = ["points", "boxes", "spheres"] as const;
export const STRADDLES = ["center", "loose", "parent", "every"] as const;
export const SIMDS = ["best", "scalar", "sse2", "neon", "wasm", "avx2", "avx512"] as const;
export const SEEKS = ["target", "each", "velocity", "none"] as const;

export const FLAGS = { skipId: 1, maxDistance: 2, anyHit: 4, distances: 8, countOnly: 16 } as const;

/** Every parameter is an address or a number. A result is a status, an address or a count. */
type Call = (...parameters: number[]) => number;

/** The module's functions. The build exports these and no others. */
export const FUNCTIONS = [
  "_initialize",
  "malloc",
  "free",
  "closeby_status_text",
  "closeby_version",
  "closeby_index_create",
  "closeby_index_destroy",
  "closeby_index_message",
  "closeby_still",
  "closeby_set_points",
  "closeby_set_boxes",
  "closeby_set_spheres",
  "closeby_insert_points",
  "closeby_insert_boxes",
  "closeby_insert_spheres",
  "closeby_move_points",
  "closeby_move_boxes",
  "closeby_move_spheres",
  "closeby_remove_ids",
  "closeby_insert",
  "closeby_move",
  "closeby_remove",
  "closeby_item_count",
  "closeby_row_count",
  "closeby_find",
  "closeby_order",
  "closeby_cells",
  "closeby_index_stats",
  "closeby_within",
  "closeby_in_box",
  "closeby_in_planes",
  "closeby_in_cone",
  "closeby_nearest",
  "closeby_cast",
  "closeby_result_create",
  "closeby_result_message",
  "closeby_result_view",
  "closeby_all_within",
  "closeby_all_nearest",
  "closeby_pairs",
  "closeby_pairs_between",
  "closeby_changes_create",
  "closeby_changes_destroy",
  "closeby_changes_update",
  "closeby_changes_began",
  "closeby_changes_ended",
  "closeby_batch_within",
  "closeby_batch_in_box",
  "closeby_batch_in_planes",
  "closeby_batch_in_cone",
  "closeby_batch_nearest",
  "closeby_batch_cast",
  "closeby_separation",
  "closeby_crowd_step",
] as const;

export type Exports = Record<(typeof FUNCTIONS)[number], Call> & { memory: WebAssembly.Memory };
