// The map. Agents keep one world unit apart, so the world is the map scaled to fit their number.

import { Index } from "closeby";

export const MAP_WIDTH = 96;
export const MAP_HEIGHT = 64;

/** Each is [left, top, right, bottom]. */
export const WALLS = [
  [16, 10, 18, 26],
  [16, 38, 18, 54],
  [30, 20, 32, 44],
  [40, 10, 56, 12],
  [40, 52, 56, 54],
  [43, 22, 47, 26],
  [49, 38, 53, 42],
  [64, 12, 66, 28],
  [64, 36, 66, 52],
  [78, 14, 82, 18],
  [78, 46, 82, 50],
  [80, 28, 82, 36],
];

const BORDERS = [
  [-9, -9, 0, MAP_HEIGHT + 9],
  [MAP_WIDTH, -9, MAP_WIDTH + 9, MAP_HEIGHT + 9],
  [0, -9, MAP_WIDTH, 0],
  [0, MAP_HEIGHT, MAP_WIDTH, MAP_HEIGHT + 9],
];

/** World units in one map unit. */
export function worldScale(agents: number): number {
  const agentsPerArea = 0.3;
  return Math.sqrt(agents / agentsPerArea / (MAP_WIDTH * MAP_HEIGHT));
}

/** In world units a second. */
export function topSpeed(agents: number): number {
  return 8 * Math.sqrt(worldScale(agents));
}

/** The walls and borders, at this many world units to a map unit. */
export function obstacles(scale: number): Index {
  const data = Float32Array.from([...WALLS, ...BORDERS].flat(), (value) => value * scale);
  return Index.from({ min: { data, stride: 4 }, max: { data, stride: 4, axes: [2, 3] } });
}

/** Random positions that are clear of the walls. */
export function spawn(agents: number): Float32Array {
  const scale = worldScale(agents);
  const walls = obstacles(scale);
  const positions = new Float32Array(2 * agents);
  for (let placed = 0; placed < agents;) {
    const spot = [Math.random() * MAP_WIDTH * scale, Math.random() * MAP_HEIGHT * scale];
    if (walls.within(spot, 0.5).length === 0) positions.set(spot, 2 * placed++);
  }
  walls.close();
  return positions;
}
