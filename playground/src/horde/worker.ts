// Steps the horde off the page's thread, so that a step of many seconds freezes nothing.

import { Index } from "closeby";
import { FlowField } from "./flow-field.js";
import { obstacles, topSpeed, worldScale } from "./level.js";
import type { Reply, Request } from "./simulation.js";

class World {
  readonly #index: Index;
  readonly #walls: Index;
  readonly #field: FlowField;
  readonly #desiredVelocities: Float32Array;

  constructor(
    readonly agents: number,
    readonly structure: Request["structure"],
  ) {
    this.#index = new Index({ structure, radius: 1, precision: "float" });
    this.#walls = obstacles(worldScale(agents));
    this.#field = new FlowField(worldScale(agents));
    this.#desiredVelocities = new Float32Array(2 * agents);
  }

  step({ positions, target, seconds, separation, withCells }: Request): Reply {
    const speed = topSpeed(this.agents);
    const desiredVelocities = this.#desiredVelocities;
    const velocities = new Float32Array(positions.length);
    this.#field.steer(positions, target, speed, desiredVelocities);

    const start = performance.now();
    this.#index.crowdStep(
      {
        positions,
        velocities,
        desiredVelocities,
        radius: 1,
        speed,
        separation,
        obstacles: this.#walls,
      },
      seconds,
    );
    const milliseconds = performance.now() - start;

    const cells = withCells ? this.#index.cells() : undefined;
    return { positions, velocities, milliseconds, stats: this.#index.stats(), cells };
  }

  close(): void {
    this.#index.close();
    this.#walls.close();
  }
}

let world: World | undefined;

addEventListener("message", ({ data: request }: MessageEvent<Request>) => {
  const agents = request.positions.length / 2;
  if (world?.agents !== agents || world.structure !== request.structure) {
    world?.close();
    world = new World(agents, request.structure);
  }
  const reply = world.step(request);
  const arrays = [reply.positions, reply.velocities, reply.cells?.min, reply.cells?.max];
  postMessage(reply, { transfer: arrays.flatMap((array) => (array ? [array.buffer] : [])) });
});

// Messages that come while the WebAssembly module loads are lost, so the page waits for this one.
postMessage("ready");
