// The page's end of the worker.

import type { Cells, Stats, Structure } from "closeby";
import type { Point } from "../surface.js";

export interface Request {
  positions: Float32Array;
  target: Point;
  seconds: number;
  structure: Structure;
  separation: boolean;
  withCells: boolean;
}

export interface Reply {
  positions: Float32Array;
  velocities: Float32Array;
  /** Of `crowdStep` alone, which includes building the index. */
  milliseconds: number;
  stats: Stats;
  cells?: Pick<Cells, "min" | "max" | "leaf">;
}

/** A step that has run this long is not worth waiting for, once its answer is unwanted. */
const PATIENCE_MS = 100;

export class Simulation {
  #worker = this.#start();
  #ready = false;
  #sentAt: number | undefined;
  #wanted = true;

  constructor(readonly receive: (reply: Reply) => void) {}

  get idle(): boolean {
    return this.#ready && this.#sentAt === undefined;
  }

  /** Milliseconds that the current step has taken so far. */
  get waited(): number {
    return this.#sentAt === undefined ? 0 : performance.now() - this.#sentAt;
  }

  send(request: Request): void {
    this.#sentAt = performance.now();
    this.#wanted = true;
    this.#worker.postMessage(request);
  }

  /** Drops the step that is under way, if any. */
  cancel(): void {
    const cancelled = this.#sentAt;
    if (cancelled === undefined) return;
    this.#wanted = false;
    setTimeout(() => {
      if (this.#sentAt !== cancelled) return;
      this.#worker.terminate();
      this.#ready = false;
      this.#sentAt = undefined;
      this.#worker = this.#start();
    }, PATIENCE_MS);
  }

  #start(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Reply | "ready">) => {
      this.#ready = true;
      this.#sentAt = undefined;
      if (data !== "ready" && this.#wanted) this.receive(data);
    };
    return worker;
  }
}
