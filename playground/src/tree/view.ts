// A quadtree to edit, and a query that follows the pointer.

import type { Cell } from "closeby";
import { chosen, color, element, show, slider } from "../page.js";
import { circle, type Point, Surface } from "../surface.js";
import { type Probe, SIDE, TreeModel } from "./model.js";

const MARGIN_PIXELS = 20;
const PICK_PIXELS = 7;
const DRAG_PIXELS = 3;
const FLASH_MS = 700;

/** A point under a pressed pointer. Unless it was just added or has moved, letting go removes it. */
interface Grip {
  id: number;
  from: Point;
  keep: boolean;
}

function rectangle({ min, max }: Cell): [number, number, number, number] {
  return [min[0], min[1], max[0] - min[0], max[1] - min[1]];
}

export class TreeView {
  readonly #surface = new Surface("tree-canvas", [SIDE, SIDE]);
  readonly #model = new TreeModel();
  /** Each leaf, by its rectangle, and when a split or a merge made it. */
  #leaves = new Map<string, { cell: Cell; madeAt: number }>();
  #pointer: Point | undefined;
  #grip: Grip | undefined;

  constructor() {
    const model = this.#model;
    model.addCluster([SIDE / 2, SIDE / 2], SIDE, 70);
    model.addCluster([300, 330], 60, 130);
    model.addCluster([740, 700], 35, 90);
    this.#reshape();
    this.#listenToPointer();

    element("shape-form", HTMLFormElement).oninput = () => {
      this.#reshape();
    };
    element("scatter", HTMLButtonElement).onclick = () => {
      model.addCluster([Math.random() * SIDE, Math.random() * SIDE], 40, 50);
      this.#refresh();
    };
    element("clear", HTMLButtonElement).onclick = () => {
      for (const id of model.points.keys()) model.remove(id);
      this.#refresh();
    };
  }

  frame(now: number): void {
    const probe = this.#probe();
    const { canvas, context } = this.#surface;
    this.#surface.fit(MARGIN_PIXELS);
    context.resetTransform();
    context.clearRect(0, 0, canvas.width, canvas.height);
    this.#surface.enterWorld();
    this.#drawLeaves(now);
    if (probe) this.#drawProbe(probe);
    this.#drawPoints(this.#model.points.keys(), color("muted"), 2.2);
    this.#drawPoints(probe?.trace.candidates ?? [], color("warm"), 3);
    this.#drawPoints(probe?.hits ?? [], color("hot"), 3.6);
  }

  #listenToPointer(): void {
    const [surface, model] = [this.#surface, this.#model];
    const { canvas } = surface;
    canvas.onpointerdown = (event) => {
      if (event.button !== 0) return;
      const from = surface.locate(event);
      const picked = model.pick(from, surface.pixels(PICK_PIXELS));
      this.#grip = { id: picked ?? model.add(from), from, keep: picked === undefined };
      canvas.setPointerCapture(event.pointerId);
      this.#refresh();
    };
    canvas.onpointermove = (event) => {
      const [grip, to] = [this.#grip, surface.locate(event)];
      this.#pointer = to;
      if (!grip) return;
      const dragged = Math.hypot(to[0] - grip.from[0], to[1] - grip.from[1]);
      grip.keep ||= dragged > surface.pixels(DRAG_PIXELS);
      if (grip.keep) model.move(grip.id, to);
      this.#refresh();
    };
    canvas.onpointerup = () => {
      if (this.#grip?.keep === false) model.remove(this.#grip.id);
      this.#refresh();
    };
    canvas.onlostpointercapture = () => (this.#grip = undefined);
    canvas.onpointerleave = () => (this.#pointer = undefined);
  }

  #reshape(): void {
    const [capacity, maxDepth] = [slider("capacity"), slider("max-depth")];
    show({ "capacity-value": capacity, "max-depth-value": maxDepth });
    this.#model.reshape(capacity, maxDepth);
    this.#refresh(-Infinity);
  }

  /** New leaves flash from the time `now`. */
  #refresh(now = performance.now()): void {
    const { items, leaves, depth, splits, merges } = this.#model.stats();
    show({ points: items, leaves, depth, splits, merges });
    this.#leaves = new Map(
      this.#model.leaves().map((cell) => {
        const key = rectangle(cell).join();
        return [key, { cell, madeAt: this.#leaves.get(key)?.madeAt ?? now }];
      }),
    );
  }

  /** Runs the chosen query at the pointer, and shows its figures. */
  #probe(): Probe | undefined {
    const nearest = chosen("query") === "nearest";
    const [radius, k, at] = [slider("radius"), slider("k"), this.#pointer];
    element("within-controls", HTMLElement).hidden = nearest;
    element("nearest-controls", HTMLElement).hidden = !nearest;
    const probe = at && (nearest ? this.#model.nearest(at, k) : this.#model.within(at, radius));
    show({
      "radius-value": radius,
      "k-value": k,
      visited: probe?.trace.cellsVisited ?? "–",
      candidates: probe?.trace.candidatesTested ?? "–",
      hits: probe?.hits.length ?? "–",
    });
    return probe;
  }

  #drawLeaves(now: number): void {
    const { context } = this.#surface;
    const outlines = new Path2D();
    context.fillStyle = context.strokeStyle = color("cell");
    for (const { cell, madeAt } of this.#leaves.values()) {
      const flash = Math.max(1 - (now - madeAt) / FLASH_MS, 0);
      context.globalAlpha = 0.018 * cell.depth + 0.35 * flash;
      context.fillRect(...rectangle(cell));
      outlines.rect(...rectangle(cell));
    }
    context.globalAlpha = 0.5;
    context.lineWidth = this.#surface.pixels(1);
    context.stroke(outlines);
    context.globalAlpha = 1;
  }

  #drawProbe({ center, reach, trace }: Probe): void {
    const { context } = this.#surface;
    context.fillStyle = context.strokeStyle = color("cool");
    for (const cell of trace.cells) {
      context.globalAlpha = cell.leaf ? 0.8 : 0.35;
      context.strokeRect(...rectangle(cell));
      context.globalAlpha = cell.leaf ? 0.18 : 0;
      context.fillRect(...rectangle(cell));
    }
    context.globalAlpha = 1;
    context.strokeStyle = color("text");
    context.lineWidth = this.#surface.pixels(1.5);
    context.stroke(circle(center, reach));
  }

  #drawPoints(ids: Iterable<number>, fill: string, pixels: number): void {
    const { context } = this.#surface;
    context.fillStyle = fill;
    for (const id of ids) {
      const point = this.#model.points.get(id);
      if (point) context.fill(circle(point, this.#surface.pixels(pixels)));
    }
  }
}
