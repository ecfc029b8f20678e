// Draws agents and cells pixel by pixel: a canvas cannot fill 200,000 paths in a frame.

import type { Surface } from "../surface.js";
import type { Reply } from "./simulation.js";

type Rgb = readonly [number, number, number];

/** From standing still to full speed. */
const SPEED_COLORS: Rgb[] = [
  [255, 84, 140],
  [255, 170, 84],
  [120, 230, 200],
  [70, 170, 255],
];
const SHADES = 64;
const CELL_COLOR: Rgb = [58, 74, 128];
const AGENT_RADIUS = 0.42;

/** Smaller cells would only blur into each other. */
const SMALLEST_CELL_PIXELS = 3;

/** One pixel of an ImageData, as a little-endian word. */
function pack([red, green, blue]: Rgb, alpha = 0): number {
  return ((alpha << 24) | (blue << 16) | (green << 8) | red) >>> 0;
}

const PALETTE = Uint32Array.from({ length: SHADES }, (_, shade) => {
  const place = (shade / SHADES) * (SPEED_COLORS.length - 1);
  const [low, high] = SPEED_COLORS.slice(Math.floor(place));
  const mix = (channel: number) => low[channel] + (high[channel] - low[channel]) * (place % 1);
  return pack([mix(0), mix(1), mix(2)]);
});

export type Scene = Pick<Reply, "positions" | "velocities" | "cells">;

export class Painter {
  cellsTooSmall = false;
  #image = new ImageData(1, 1);
  #pixels = new Uint32Array(1);
  /** All that the image depends on, so that it is not made again while a slow step runs. */
  #inputs: unknown[] = [];

  constructor(readonly surface: Surface) {}

  paint(scene: Scene, topSpeed: number, withCells: boolean): void {
    const { canvas, context, origin, scale } = this.surface;
    const { width, height } = canvas;
    const inputs = [scene, withCells, width, height, scale, ...origin];
    if (inputs.some((input, i) => input !== this.#inputs[i])) {
      this.#inputs = inputs;
      this.#clear(width, height);
      this.cellsTooSmall = withCells && scene.cells !== undefined && !this.#cells(scene.cells);
      this.#agents(scene, topSpeed);
    }
    context.putImageData(this.#image, 0, 0);
  }

  #clear(width: number, height: number): void {
    if (this.#image.width !== width || this.#image.height !== height) {
      this.#image = new ImageData(width, height);
      this.#pixels = new Uint32Array(this.#image.data.buffer);
    }
    this.#pixels.fill(0);
  }

  /** Outlines the leaves. Returns false if all are too small to draw. */
  #cells({ min, max, leaf }: NonNullable<Reply["cells"]>): boolean {
    const { width, height } = this.#image;
    const { origin, scale } = this.surface;
    const pixels = this.#pixels;
    const ink = pack(CELL_COLOR, 255);
    const across = (y: number, left: number, right: number) => {
      if (y < 0 || y >= height) return;
      for (let x = Math.max(left, 0); x <= right && x < width; x++) pixels[y * width + x] = ink;
    };
    const down = (x: number, top: number, bottom: number) => {
      if (x < 0 || x >= width) return;
      for (let y = Math.max(top, 0); y <= bottom && y < height; y++) pixels[y * width + x] = ink;
    };

    let any = false;
    for (let i = 0; i < leaf.length; i++) {
      if (!leaf[i] || (max[2 * i] - min[2 * i]) * scale < SMALLEST_CELL_PIXELS) continue;
      const left = Math.floor(origin[0] + min[2 * i] * scale);
      const top = Math.floor(origin[1] + min[2 * i + 1] * scale);
      const right = Math.floor(origin[0] + max[2 * i] * scale);
      const bottom = Math.floor(origin[1] + max[2 * i + 1] * scale);
      across(top, left, right);
      across(bottom, left, right);
      down(left, top, bottom);
      down(right, top, bottom);
      any = true;
    }
    return any;
  }

  /** Soft-edged discs, coloured by speed. */
  #agents({ positions, velocities }: Scene, topSpeed: number): void {
    const { width, height } = this.#image;
    const { origin, scale } = this.surface;
    const pixels = this.#pixels;
    const reach = Math.max(AGENT_RADIUS * scale, 0.5) + 0.5;
    for (let i = 0; i < positions.length; i += 2) {
      const centerX = origin[0] + positions[i] * scale - 0.5;
      const centerY = origin[1] + positions[i + 1] * scale - 0.5;
      const speed = Math.sqrt(velocities[i] ** 2 + velocities[i + 1] ** 2) / topSpeed;
      const rgb = PALETTE[Math.min(Math.floor(speed * SHADES), SHADES - 1)];
      const left = Math.max(Math.ceil(centerX - reach), 0);
      const right = Math.min(centerX + reach, width - 1);
      const bottom = Math.min(centerY + reach, height - 1);
      for (let y = Math.max(Math.ceil(centerY - reach), 0); y <= bottom; y++) {
        for (let x = left; x <= right; x++) {
          const cover = reach - Math.sqrt((x - centerX) ** 2 + (y - centerY) ** 2);
          const alpha = cover >= 1 ? 255 : (cover * 255) | 0;
          const at = y * width + x;
          if (alpha > 127 || alpha > pixels[at] >>> 24) pixels[at] = (alpha << 24) | rgb;
        }
      }
    }
  }
}
