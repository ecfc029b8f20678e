// What the public calls take.

import type { PRECISIONS, STRADDLES, STRUCTURES } from "./abi.js";
import type { Index } from "./index.js";
import type { Trace } from "./inspect.js";

export type Structure = (typeof STRUCTURES)[number];
export type Precision = (typeof PRECISIONS)[number];
export type Straddle = (typeof STRADDLES)[number];

/** One position or direction, with a value for each axis. */
export type Vector = ArrayLike<number>;

/** A float index takes only Float32Array, since narrowing would change the answer. */
export type Reals = Float32Array | Float64Array | readonly number[];

/** Ids, or masks of 32 layer bits. */
export type Integers = Uint32Array | Int32Array | readonly number[];

/** An array for each axis. */
export interface Columns<T = Reals> {
  x: T;
  y: T;
  z?: T;
}

/** Records of `stride` values each, with the coordinates at the offsets `axes`. */
export interface Strided<T = Reals> {
  data: T;
  stride: number;
  /** Default: the first two or three. `[0, 2]` reads XYZ records on the XZ plane. */
  axes?: readonly number[];
}

/** Many positions: `[x0, y0, x1, y1, ...]`, `[[x0, y0], [x1, y1], ...]`, columns or records. */
export type Coordinates = Reals | readonly Vector[] | Columns | Strided;

/** Many vectors that closeby writes. */
export type Vectors = Float32Array | Columns<Float32Array> | Strided<Float32Array>;

export interface Box {
  min: Vector;
  max: Vector;
}

/** A circle in 2D. */
export interface Sphere {
  center: Vector;
  radius: number;
}

export interface Boxes {
  min: Coordinates;
  max: Coordinates;
}

export interface Spheres {
  centers: Coordinates;
  /** One for all, or one each. */
  radius: number | Reals;
}

export interface Tags {
  /** Any distinct 32-bit values. Default: `firstId` + the position in the input. */
  ids?: Integers;
  firstId?: number;
  /** Default: all bits. An item with none is absent, and its position is not read. */
  layers?: Integers;
  /** Default: all bits. A pair needs each item to meet a layer of the other. */
  meets?: Integers;
}

/** Many items. Bare coordinates are points. */
export type Items = Coordinates | (({ points: Coordinates } | Boxes | Spheres) & Tags);

/** One item. A bare vector is a point. A move ignores `layers` and `meets`. */
export type Item =
  Vector | (({ point: Vector } | Box | Sphere) & { layers?: number; meets?: number });

export interface IndexOptions {
  /** Default: 2. */
  dims?: 2 | 3;
  /** The usual search distance: a hint, never a limit. */
  radius?: number;
  /** Default: "auto", chosen at each build from the items and the options alone. */
  structure?: Structure;
  /** Default: "double", except in `Index.from`, where it follows the items. */
  precision?: Precision;
  /** Grid: the default is `radius`, or else follows the items' spacing. */
  cellSize?: number;
  /** Tree: a cell that holds more splits. */
  capacity?: number;
  /** Tree: the root has depth 0. Default: until positions are the same. */
  maxDepth?: number;
  /** Tree: no cell gets smaller. */
  minCellSize?: number;
  /** Tree: the root cell. It grows to hold any item. */
  bounds?: Box;
  /** Tree: where an item that lies across a cell border is kept. All give the same answers. */
  straddle?: Straddle;
  /** False selects the scalar code, which gives the same answers. */
  simd?: boolean;
}

/** The inner side is where dot(normal, p) + offset >= 0. */
export interface Plane {
  normal: Vector;
  offset: number;
}

export interface Cone {
  position: Vector;
  direction: Vector;
  /** Of half the opening angle, from -1 (all round) to 1. */
  cosine: number;
  range: number;
}

/** The points origin + t * direction, for t from 0 to `length`. */
export interface Ray {
  origin: Vector;
  direction: Vector;
  /** Default: Infinity. The segment from a to b has direction b - a and length 1. */
  length?: number;
  /** The radius of a ball that is swept along the ray. */
  thickness?: number;
}

export interface Filter {
  /** Find only items on one of these layers. In a pair, both must be. */
  layers?: number;
  /** Leave out the item with this id. */
  skipId?: number;
  /** Records what the query looks at. */
  trace?: Trace;
}

export interface QueryOptions extends Filter {
  /** Store distances too. `nearest` and `cast` always do; their batches only if asked. */
  distances?: boolean;
}

export interface NearestOptions {
  /** Find nothing farther. Default: Infinity. */
  maxDistance?: number;
}

export interface CastOptions {
  /** Default: 1, the closest hit. Infinity gives all hits, in order. */
  maxHits?: number;
  /** Stop at one hit, which need not be the closest: enough for line of sight. */
  anyHit?: boolean;
}

export interface BatchOptions<Result> extends QueryOptions {
  /** A result to fill again, so that a frame allocates no new arrays. */
  out?: Result;
  /** Store counts alone. No limit applies. */
  countOnly?: boolean;
  /** The most ids or pairs to store. Default: 2 ** 28. */
  maxEntries?: number;
  /** Answer from this row on, so that a huge answer can be streamed. */
  firstRow?: number;
  /** Default: the rest. */
  rowCount?: number;
}

export interface ShapeBatchOptions<Result> extends BatchOptions<Result> {
  /** An id to leave out for each query shape. */
  skipIds?: Integers;
}

/** Give one of `target`, `goals` and `desiredVelocities`. With none, agents only part. */
export interface Crowd {
  /** Read, then moved. */
  positions: Vectors;
  /** Written, never read: agents have no inertia. */
  velocities?: Vectors;
  /** The spacing wanted between centres; a pair uses the mean of its two. */
  radius: number | Float32Array;
  /** The limit, in units a second. */
  speed: number | Float32Array;
  /** Where all walk to. */
  target?: Vector;
  /** Where each walks to. */
  goals?: Vectors;
  /** The velocity that each wants, as from a flow field. */
  desiredVelocities?: Vectors;
  /** Where nonzero, the agent pushes but does not move. */
  fixed?: Uint8Array;
  /** Where 0, the agent is absent, and left alone. */
  layers?: Integers;
  /** Agents slide along these items. Default: the still part, if the index is a hybrid. */
  obstacles?: Index;
  obstacleLayers?: number;
  /** False lets agents walk through each other. */
  separation?: boolean;
  /** The id that the first agent gets in the index. */
  firstId?: number;
}
