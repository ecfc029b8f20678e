import { element } from "./page.js";

export type Point = [x: number, y: number];

/** A canvas that shows a world from (0, 0) to `extent`, whole or zoomed in. */
export class Surface {
  readonly canvas: HTMLCanvasElement;
  readonly context: CanvasRenderingContext2D;
  /** A world position p is drawn at pixel origin + p * scale. */
  origin: Point = [0, 0];
  scale = 1;
  #zoom = 1;

  constructor(
    id: string,
    public extent: Point,
  ) {
    this.canvas = element(id, HTMLCanvasElement);
    const context = this.canvas.getContext("2d");
    if (!context) throw new Error("this browser cannot draw on a canvas");
    this.context = context;
  }

  /** Matches the canvas to its size on screen, and keeps the world in view. */
  fit(margin = 0): void {
    const { canvas, extent } = this;
    const size = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.max(1, Math.round(side * devicePixelRatio)),
    );
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    const room = size.map((side) => Math.max(1, side - 2 * margin * devicePixelRatio));
    this.scale = this.#zoom * Math.min(room[0] / extent[0], room[1] / extent[1]);
    for (const axis of [0, 1]) {
      const spare = size[axis] - extent[axis] * this.scale;
      this.origin[axis] = spare >= 0 ? spare / 2 : clamp(this.origin[axis], spare, 0);
    }
  }

  /** Zooms about a world position. */
  zoom(factor: number, about: Point): void {
    const zoom = clamp(this.#zoom * factor, 1, 40);
    const scale = (this.scale * zoom) / this.#zoom;
    for (const axis of [0, 1]) this.origin[axis] += about[axis] * (this.scale - scale);
    this.#zoom = zoom;
    this.scale = scale;
  }

  /** The world position nearest to the pointer. */
  locate(event: MouseEvent): Point {
    const along = (offset: number, axis: number) =>
      clamp((offset * devicePixelRatio - this.origin[axis]) / this.scale, 0, this.extent[axis]);
    return [along(event.offsetX, 0), along(event.offsetY, 1)];
  }

  /** The length in the world of so many CSS pixels. */
  pixels(count: number): number {
    return (count * devicePixelRatio) / this.scale;
  }

  /** Makes the context draw in world coordinates. */
  enterWorld(): CanvasRenderingContext2D {
    this.context.setTransform(this.scale, 0, 0, this.scale, ...this.origin);
    return this.context;
  }
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

export function circle([x, y]: Point, radius: number): Path2D {
  const path = new Path2D();
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}
