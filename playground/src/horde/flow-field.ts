// Which way to walk. closeby keeps agents apart and out of walls, but finding a path is the game's
// job: this is a map of travel times to the target, in which crowded ground is slow.

import { clamp, type Point } from "../surface.js";
import { MAP_HEIGHT, MAP_WIDTH, WALLS } from "./level.js";

/** A cell for each map unit, and a rim all round that is never reached. */
const COLUMNS = MAP_WIDTH + 2;
const CELLS = COLUMNS * (MAP_HEIGHT + 2);
const UNREACHED = 1e9;
const WALL_COST = 200;
const CROWDING_COST = 3;

function cellAt(x: number, y: number): number {
  const column = 1 + clamp(Math.floor(x), 0, MAP_WIDTH - 1);
  const row = 1 + clamp(Math.floor(y), 0, MAP_HEIGHT - 1);
  return row * COLUMNS + column;
}

export class FlowField {
  readonly #isWall = new Uint8Array(CELLS);
  readonly #crowding = new Float32Array(CELLS);
  readonly #time = new Float32Array(CELLS);
  readonly #heading = new Float32Array(2 * CELLS);

  /** `scale` is the number of world units in a map unit. */
  constructor(readonly scale: number) {
    for (const [left, top, right, bottom] of WALLS) {
      for (let y = top; y < bottom; y++) this.#isWall.fill(1, cellAt(left, y), cellAt(right, y));
    }
  }

  /** Writes the velocity that each agent wants. */
  steer(positions: Float32Array, target: Point, speed: number, velocities: Float32Array): void {
    this.#measureCrowding(positions);
    this.#solve(cellAt(target[0] / this.scale, target[1] / this.scale));
    this.#findHeadings();

    const heading = this.#heading;
    for (let i = 0; i < positions.length; i += 2) {
      // Blend the headings at the four nearest cell centres.
      const x = clamp(positions[i] / this.scale - 0.5, 0, MAP_WIDTH - 1);
      const y = clamp(positions[i + 1] / this.scale - 0.5, 0, MAP_HEIGHT - 1);
      const u = x - Math.floor(x);
      const v = y - Math.floor(y);
      const corner = 2 * cellAt(x, y);
      for (let axis = 0; axis < 2; axis++) {
        const at = corner + axis;
        const upper = heading[at] * (1 - u) + heading[at + 2] * u;
        const lower = heading[at + 2 * COLUMNS] * (1 - u) + heading[at + 2 * COLUMNS + 2] * u;
        velocities[i + axis] = speed * (upper * (1 - v) + lower * v);
      }
    }
  }

  /** A running mean of the agents per unit of area. */
  #measureCrowding(positions: Float32Array): void {
    const { scale } = this;
    const weight = 0.05;
    const crowding = this.#crowding;
    for (let cell = 0; cell < CELLS; cell++) crowding[cell] *= 1 - weight;
    for (let i = 0; i < positions.length; i += 2) {
      crowding[cellAt(positions[i] / scale, positions[i + 1] / scale)] += weight / (scale * scale);
    }
  }

  /** Solves the eikonal equation by sweeping the map twice in each of four directions. */
  #solve(goal: number): void {
    const time = this.#time.fill(UNREACHED);
    time[goal] = 0;
    for (let sweep = 0; sweep < 8; sweep++) {
      for (let j = 1; j <= MAP_HEIGHT; j++) {
        const row = sweep & 2 ? MAP_HEIGHT + 1 - j : j;
        for (let i = 1; i <= MAP_WIDTH; i++) {
          const cell = row * COLUMNS + (sweep & 1 ? MAP_WIDTH + 1 - i : i);
          const crowding = Math.min(this.#crowding[cell], 1);
          const cost = this.#isWall[cell] ? WALL_COST : 1 + CROWDING_COST * crowding;
          const a = Math.min(time[cell - 1], time[cell + 1]);
          const b = Math.min(time[cell - COLUMNS], time[cell + COLUMNS]);
          const gap = Math.abs(a - b);
          const arrival =
            gap >= cost
              ? Math.min(a, b) + cost
              : (a + b + Math.sqrt(2 * cost * cost - gap * gap)) / 2;
          if (arrival < time[cell]) time[cell] = arrival;
        }
      }
    }
  }

  #findHeadings(): void {
    const time = this.#time;
    const downhill = (cell: number, step: number) => {
      const back = Math.max(time[cell] - time[cell - step], 0);
      const ahead = Math.max(time[cell] - time[cell + step], 0);
      return ahead > back ? ahead : -back;
    };
    for (let cell = COLUMNS; cell < CELLS - COLUMNS; cell++) {
      const x = downhill(cell, 1);
      const y = downhill(cell, COLUMNS);
      const length = Math.sqrt(x * x + y * y) || 1;
      this.#heading[2 * cell] = x / length;
      this.#heading[2 * cell + 1] = y / length;
    }
  }
}
