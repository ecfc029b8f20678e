import { integer, real } from "./arguments.js";
import { boxShapes, pointShapes, sphereShapes } from "./arrays.js";
import { type BatchCall, collect } from "./batch.js";
import { scratch } from "./memory.js";
import { c, refuse } from "./module.js";
import { Resource } from "./resource.js";
import { type Hits, Pairs, Rows } from "./results.js";
import { cones, planes, position, query, rays } from "./shapes.js";
import { HitBuffer } from "./single.js";
import type {
  BatchOptions,
  Boxes,
  CastOptions,
  Cone,
  Coordinates,
  Filter,
  NearestOptions,
  Plane,
  Precision,
  QueryOptions,
  Ray,
  Reals,
  ShapeBatchOptions,
  Vector,
} from "./types.js";

const hits = new HitBuffer();

/** The queries of an `Index`. Boundaries are included, and distances are to an item's surface. */
export abstract class Queries extends Resource {
  abstract readonly dims: 2 | 3;
  abstract readonly precision: Precision;

  /** @internal Starts a call, and returns the closeby_index. */
  protected enter(): number {
    scratch.reset();
    return this.address;
  }

  // ---- Single queries. One whose answer outgrows the buffer asks again. ----

  /** The items within `radius` of `center`, in no stated order. */
  within(center: Vector, radius: number, options?: QueryOptions): Hits {
    const status = c.closeby_within(
      this.enter(),
      position(center, this.dims, "center"),
      real(radius, "radius"),
      query(options),
      hits.begin(ALL, options?.distances === true),
    );
    return hits.end(status, this.dims, options) ?? this.within(center, radius, options);
  }

  /** The items that touch the box, in no stated order. */
  inBox(min: Vector, max: Vector, options?: Filter): Hits {
    const status = c.closeby_in_box(
      this.enter(),
      position(min, this.dims, "min"),
      position(max, this.dims, "max"),
      query(options),
      hits.begin(ALL, false),
    );
    return hits.end(status, this.dims, options) ?? this.inBox(min, max, options);
  }

  /** The items of which, for each plane, some part is on the inner side: frustum culling. */
  inPlanes(region: readonly Plane[], options?: Filter): Hits {
    const status = c.closeby_in_planes(
      this.enter(),
      planes(region, this.dims),
      region.length,
      query(options),
      hits.begin(ALL, false),
    );
    return hits.end(status, this.dims, options) ?? this.inPlanes(region, options);
  }

  /** The items of which some part is within the range, and some part within the angle. */
  inCone(cone: Cone, options?: QueryOptions): Hits {
    const status = c.closeby_in_cone(
      this.enter(),
      cones([cone], this.dims),
      query(options),
      hits.begin(ALL, options?.distances === true),
    );
    return hits.end(status, this.dims, options) ?? this.inCone(cone, options);
  }

  /** The `k` nearest items, in order of distance, then id. `k` may be Infinity. */
  nearest(center: Vector, k = 1, options?: Filter & NearestOptions): Hits {
    const status = c.closeby_nearest(
      this.enter(),
      position(center, this.dims, "center"),
      query(options),
      hits.begin(limit(k, "k", 0), true),
    );
    return hits.end(status, this.dims, options) ?? this.nearest(center, k, options);
  }

  /** The first items that the ray touches, in order of t, then id. `distances` holds t. */
  cast(ray: Ray, options?: Filter & CastOptions): Hits {
    const status = c.closeby_cast(
      this.enter(),
      rays([ray], this.dims),
      query(options),
      hits.begin(limit(options?.maxHits ?? 1, "maxHits", 1), true),
    );
    return hits.end(status, this.dims, options) ?? this.cast(ray, options);
  }

  // ---- Batches over the items ----

  /** For each item, the other items within `radius`. */
  allWithin(radius: number, options?: BatchOptions<Rows>): Rows {
    const index = this.enter();
    return collect(Rows, this, options, (query, result) =>
      c.closeby_all_within(index, real(radius, "radius"), query, result),
    );
  }

  /** For each item, the `k` nearest other items, in order of distance, then id. */
  allNearest(k: number, options?: BatchOptions<Rows> & NearestOptions): Rows {
    const index = this.enter();
    return collect(Rows, this, options, (query, result) =>
      c.closeby_all_nearest(index, integer(k, "k"), query, result),
    );
  }

  /**
   * Each pair within `radius` once, the smaller id first. Radius 0 gives the items that overlap.
   * A hybrid gives moving-moving and moving-still pairs.
   */
  pairs(radius: number, options?: BatchOptions<Pairs>): Pairs {
    const index = this.enter();
    return collect(Pairs, this, options, (query, result) =>
      c.closeby_pairs(index, real(radius, "radius"), query, result),
    );
  }

  /** Each pair of an item of this index, which comes first, and an item of `other`. */
  pairsWith(other: Queries, radius: number, options?: BatchOptions<Pairs>): Pairs {
    const [first, second] = [this.enter(), addressOf(other, "other")];
    return collect(Pairs, this, options, (query, result) =>
      c.closeby_pairs_between(first, second, real(radius, "radius"), query, result),
    );
  }

  // ---- Batches of query shapes: a row for each, as its single query would give ----

  /** `radius` is one for all, or one for each centre. */
  batchWithin(centers: Coordinates, radius: number | Reals, options?: ShapeOptions): Rows {
    const index = this.enter();
    const { address, count } = sphereShapes({ centers, radius }, this.dims);
    return this.#rows(count, options, (query, result) =>
      c.closeby_batch_within(index, address, query, result),
    );
  }

  batchInBox(min: Boxes["min"], max: Boxes["max"], options?: ShapeOptions): Rows {
    const index = this.enter();
    const { address, count } = boxShapes({ min, max }, this.dims);
    return this.#rows(count, options, (query, result) =>
      c.closeby_batch_in_box(index, address, query, result),
    );
  }

  /** All regions have the same number of planes. */
  batchInPlanes(regions: readonly (readonly Plane[])[], options?: ShapeOptions): Rows {
    const index = this.enter();
    const planeCount = regions.at(0)?.length ?? 0;
    if (regions.some((region) => region.length !== planeCount)) {
      refuse("all regions must have the same number of planes");
    }
    const address = planes(regions.flat(), this.dims);
    return this.#rows(regions.length, options, (query, result) =>
      c.closeby_batch_in_planes(index, address, planeCount, regions.length, query, result),
    );
  }

  batchInCone(list: readonly Cone[], options?: ShapeOptions): Rows {
    const index = this.enter();
    const address = cones(list, this.dims);
    return this.#rows(list.length, options, (query, result) =>
      c.closeby_batch_in_cone(index, address, list.length, query, result),
    );
  }

  batchNearest(centers: Coordinates, k: number, options?: ShapeOptions & NearestOptions): Rows {
    const index = this.enter();
    const { address, count } = pointShapes({ points: centers }, this.dims);
    return this.#rows(count, options, (query, result) =>
      c.closeby_batch_nearest(index, address, integer(k, "k"), query, result),
    );
  }

  batchCast(list: readonly Ray[], options?: ShapeOptions & CastOptions): Rows {
    const index = this.enter();
    const address = rays(list, this.dims);
    const maxHits = limit(options?.maxHits ?? 1, "maxHits", 1);
    return this.#rows(list.length, options, (query, result) =>
      c.closeby_batch_cast(
        index,
        address,
        list.length,
        maxHits === ALL ? 0 : maxHits,
        query,
        result,
      ),
    );
  }

  #rows(shapeCount: number, options: ShapeOptions | undefined, call: BatchCall): Rows {
    return collect(Rows, this, options, call, shapeCount);
  }
}

type ShapeOptions = ShapeBatchOptions<Rows>;

/** More hits than any query can have: each part of a hybrid holds 2 ** 28 items at most. */
const ALL = 2 ** 29 + 1;

function limit(value: number, name: string, least: number): number {
  return value === Infinity ? ALL : integer(value, name, least);
}

/** The closeby_index of an argument. */
export function addressOf(index: Queries, name: string): number {
  return index instanceof Queries ? index.address : refuse(`${name} must be an Index`);
}
