// Calls that write to the caller's arrays: copy in, call, and copy back if it succeeded.

import { CROWD, SEEKS, VECTORS } from "./abi.js";
import { bits, integer, mask, optional, real, sameCount, vector } from "./arguments.js";
import { copyAxes, integers, isFloat, locate, points, type Positions, values } from "./arrays.js";
import { scratch, type Values, view } from "./memory.js";
import { c, check, failure, refuse } from "./module.js";
import { addressOf } from "./queries.js";
import { query } from "./shapes.js";
import type { Crowd, Vectors } from "./types.js";

/** A copy in scratch memory of vectors that C will write. */
class Output {
  readonly fields: Values<typeof VECTORS.fields>;
  readonly count: number;
  readonly #positions: Positions<Float32Array>;
  readonly #addresses: number[];

  constructor(input: Vectors, dims: number, name: string) {
    const positions = locate(input, dims, name);
    if (!isFloat(positions)) refuse(`${name} must be in a Float32Array: crowds are float only`);
    this.#positions = positions as Positions<Float32Array>;
    this.#addresses = copyAxes(positions, name);
    const [x, y, z] = this.#addresses;
    this.fields = { x, y, z, stride: positions.stride * 4 };
    this.count = positions.count;
  }

  copyBack(): void {
    const { axes, stride } = this.#positions;
    if (this.count === 0) return;
    const packed = stride === 1 || stride === axes.length;
    axes.forEach(({ array, offset }, axis) => {
      const copy = view(Float32Array, this.#addresses[axis] - offset * 4, array.length);
      // Records may hold other fields, even another output's, and those must stay as they are.
      if (!packed) for (let at = offset; at < array.length; at += stride) array[at] = copy[at];
      else if (offset === 0) array.set(copy);
    });
  }
}

export function separate(
  index: number,
  dims: number,
  radius: number,
  layers: number | undefined,
  out: Vectors,
): void {
  const pushes = new Output(out, dims, "out");
  sameCount(pushes.count, c.closeby_row_count(index), "out");
  const vectors = scratch.struct(VECTORS, pushes.fields);
  check(c.closeby_separation(index, real(radius, "radius"), query({ layers }), vectors));
  pushes.copyBack();
}

function seeking(crowd: Crowd, dims: number, count: number): Values<typeof CROWD.fields> {
  const { target, goals, desiredVelocities } = crowd;
  if ([target, goals, desiredVelocities].filter(Boolean).length > 1) {
    refuse("give only one of target, goals and desiredVelocities");
  }
  if (target) return { seek: SEEKS.indexOf("target"), target: vector(target, dims, "target") };
  const each = goals ?? desiredVelocities;
  if (!each) return { seek: SEEKS.indexOf("none") };

  const name = goals ? "goals" : "desiredVelocities";
  const fields = points(each, dims, name);
  sameCount(fields.count, count, name);
  return { seek: SEEKS.indexOf(goals ? "each" : "velocity"), goals: fields };
}

export function crowdStep(index: number, dims: number, crowd: Crowd, seconds: number): void {
  const positions = new Output(crowd.positions, dims, "positions");
  const velocities = crowd.velocities && new Output(crowd.velocities, dims, "velocities");
  const { count } = positions;
  if (velocities) sameCount(velocities.count, count, "velocities");
  if (crowd.fixed) sameCount(crowd.fixed.length, count, "fixed");

  const address = scratch.struct(CROWD, {
    positions: positions.fields,
    velocities: velocities?.fields,
    count,
    radius: values(crowd.radius, count, "radius"),
    speed: values(crowd.speed, count, "speed"),
    ...seeking(crowd, dims, count),
    fixed: crowd.fixed && scratch.copy(Uint8Array, crowd.fixed),
    layers: integers(crowd.layers, count, "layers", bits),
    obstacles: crowd.obstacles && addressOf(crowd.obstacles, "obstacles"),
    obstacle_layers: mask(crowd.obstacleLayers, "obstacleLayers"),
    no_separation: crowd.separation === false ? 1 : 0,
    first_id: optional(integer, crowd.firstId, "firstId"),
  });
  const status = c.closeby_crowd_step(index, address, real(seconds, "seconds"));
  if (status !== 0) throw failure(status, c.closeby_index_message(index));
  positions.copyBack();
  velocities?.copyBack();
}
