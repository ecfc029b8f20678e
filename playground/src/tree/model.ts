// Points in a quadtree that is patched, not rebuilt, as they come, move and go.

import { type Cell, Index, type Stats, Trace } from "closeby";
import type { Point } from "../surface.js";

export const SIDE = 1024;

/** What a query did. */
export interface Probe {
  center: Point;
  /** How far it reached: its radius, or the distance to its farthest hit. */
  reach: number;
  hits: Uint32Array;
  trace: Trace;
}

export class TreeModel {
  readonly points = new Map<number, Point>();
  #index = new Index();
  #nextId = 0;

  /** Builds a new tree of the same points. */
  reshape(capacity: number, maxDepth: number): void {
    this.#index.close();
    this.#index = Index.from(
      { points: [...this.points.values()], ids: [...this.points.keys()] },
      { structure: "tree", capacity, maxDepth, bounds: { min: [0, 0], max: [SIDE, SIDE] } },
    );
  }

  add(point: Point): number {
    const id = this.#nextId++;
    this.#index.insert(id, point);
    this.points.set(id, point);
    return id;
  }

  move(id: number, point: Point): void {
    this.#index.move(id, point);
    this.points.set(id, point);
  }

  remove(id: number): void {
    this.#index.remove(id);
    this.points.delete(id);
  }

  /** Adds points from a normal distribution, leaving none outside the root cell. */
  addCluster([x, y]: Point, spread: number, count: number): void {
    for (let added = 0; added < count;) {
      const distance = spread * Math.sqrt(-2 * Math.log(1 - Math.random()));
      const angle = 2 * Math.PI * Math.random();
      const point: Point = [x + distance * Math.cos(angle), y + distance * Math.sin(angle)];
      if (point.some((value) => value < 0 || value > SIDE)) continue;
      this.add(point);
      added++;
    }
  }

  pick(center: Point, maxDistance: number): number | undefined {
    return this.#index.nearest(center, 1, { maxDistance }).ids.at(0);
  }

  within(center: Point, radius: number): Probe {
    const trace = new Trace();
    return {
      center,
      reach: radius,
      hits: this.#index.within(center, radius, { trace }).ids,
      trace,
    };
  }

  nearest(center: Point, k: number): Probe {
    const trace = new Trace();
    const { ids, distances } = this.#index.nearest(center, k, { trace });
    return { center, reach: distances.at(-1) ?? 0, hits: ids, trace };
  }

  leaves(): Cell[] {
    return [...this.#index.cells()].filter((cell) => cell.leaf);
  }

  stats(): Stats {
    return this.#index.stats();
  }
}
