// A horde that chases the pointer round walls.

import type { Structure } from "closeby";
import { checked, chosen, color, element, show, slider } from "../page.js";
import { circle, type Point, Surface } from "../surface.js";
import { MAP_HEIGHT, MAP_WIDTH, spawn, topSpeed, WALLS, worldScale } from "./level.js";
import { Painter, type Scene } from "./painter.js";
import { Plot } from "./plot.js";
import { type Reply, Simulation } from "./simulation.js";

const COUNTS = [1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000, 200_000];

/** In world units. When steps come slowly, the horde slows down instead of leaping. */
const LONGEST_STRIDE = 0.45;

export class HordeView {
  readonly #surface = new Surface("horde-canvas", [1, 1]);
  readonly #painter = new Painter(this.#surface);
  readonly #plot = new Plot();
  readonly #simulation = new Simulation((reply) => {
    this.#receive(reply);
  });
  #agents = 0;
  #positions: Float32Array = new Float32Array(0);
  /** What is drawn: the agents before the latest step, since those are what its cells hold. */
  #scene: Scene = this.#spawn();
  #pointer: Point | undefined;
  #steps = 0;
  #steppedAt = 0;

  constructor() {
    const surface = this.#surface;
    const { canvas } = surface;
    canvas.onpointermove = (event) => (this.#pointer = surface.locate(event));
    canvas.onpointerleave = () => (this.#pointer = undefined);
    canvas.onwheel = (event) => {
      event.preventDefault();
      surface.zoom(Math.exp(-event.deltaY / 400), surface.locate(event));
    };
    element("horde-form", HTMLFormElement).oninput = ({ target }) => {
      if (target === element("overlay", HTMLInputElement)) return;
      this.#simulation.cancel();
      this.#plot.clear();
      this.#steps = 0;
      show({ "structure-used": "–", occupied: "–", fullest: "–", memory: "–", steps: 0 });
      if (COUNTS[slider("agents")] !== this.#agents) this.#scene = this.#spawn();
    };
  }

  frame(now: number): void {
    const target = this.#pointer ?? this.#wander(now);
    if (this.#simulation.idle) {
      this.#simulation.send({
        positions: this.#positions,
        target,
        seconds: Math.min((now - this.#steppedAt) / 1000, LONGEST_STRIDE / topSpeed(this.#agents)),
        structure: chosen("structure") as Structure,
        separation: checked("separation"),
        withCells: checked("overlay"),
      });
      this.#steppedAt = now;
    }

    this.#surface.fit();
    this.#painter.paint(this.#scene, topSpeed(this.#agents), checked("overlay"));
    this.#drawLevel(target);
    this.#plot.draw();

    const seconds = Math.floor(this.#simulation.waited / 1000);
    const slow = `This step has taken ${seconds} s so far. Choose the grid, or fewer agents.`;
    const hint = this.#painter.cellsTooSmall ? "Scroll to zoom in on the cells." : "";
    show({ notice: seconds > 0 ? slow : hint });
  }

  #spawn(): Scene {
    this.#agents = COUNTS[slider("agents")];
    const scale = worldScale(this.#agents);
    this.#surface.extent = [MAP_WIDTH * scale, MAP_HEIGHT * scale];
    show({ "agent-count": this.#agents });
    this.#positions = spawn(this.#agents);
    return { positions: this.#positions, velocities: new Float32Array(2 * this.#agents) };
  }

  #receive(reply: Reply): void {
    const { stats } = reply;
    this.#scene = { positions: this.#positions, velocities: reply.velocities, cells: reply.cells };
    this.#positions = reply.positions;
    this.#plot.add(reply.milliseconds);
    show({
      "structure-used": stats.structure,
      occupied: stats.occupiedCells,
      fullest: stats.largestCell,
      memory: `${(stats.bytes / 1e6).toFixed(2)} MB`,
      steps: ++this.#steps,
    });
  }

  /** The target while the pointer is away: a figure of eight. */
  #wander(now: number): Point {
    const [width, height] = this.#surface.extent;
    const angle = now / 9000;
    return [width * (0.5 + 0.4 * Math.sin(angle)), height * (0.5 + 0.2 * Math.sin(2 * angle))];
  }

  #drawLevel(target: Point): void {
    const surface = this.#surface;
    const context = surface.enterWorld();
    const scale = worldScale(this.#agents);
    const walls = new Path2D();
    for (const [left, top, right, bottom] of WALLS) {
      walls.rect(left * scale, top * scale, (right - left) * scale, (bottom - top) * scale);
    }
    context.lineWidth = surface.pixels(1);
    context.fillStyle = context.strokeStyle = color("raised");
    context.strokeRect(0, 0, ...surface.extent);
    context.fill(walls);
    context.strokeStyle = color("cell");
    context.stroke(walls);

    context.fillStyle = color("stage");
    context.fill(circle(target, surface.pixels(11)));
    context.fillStyle = context.strokeStyle = color("text");
    context.lineWidth = surface.pixels(2);
    context.stroke(circle(target, surface.pixels(10)));
    context.fill(circle(target, surface.pixels(4)));
  }
}
