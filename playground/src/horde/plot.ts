// The live plot of step times.

import { color, show } from "../page.js";
import { Surface } from "../surface.js";

const SAMPLES = 180;

function duration(milliseconds: number): string {
  if (milliseconds >= 1000) return `${(milliseconds / 1000).toFixed(1)} s`;
  return `${milliseconds.toFixed(milliseconds < 10 ? 2 : milliseconds < 100 ? 1 : 0)} ms`;
}

export class Plot {
  readonly #surface = new Surface("plot", [1, 1]);
  #times: number[] = [];

  add(milliseconds: number): void {
    this.#times = [...this.#times.slice(1 - SAMPLES), milliseconds];
  }

  clear(): void {
    this.#times = [];
  }

  draw(): void {
    const { canvas, context } = this.#surface;
    this.#surface.fit();
    const { width, height } = canvas;
    context.clearRect(0, 0, width, height);
    if (this.#times.length === 0) {
      show({ median: "–", p95: "–" });
      return;
    }

    const sorted = this.#times.toSorted((a, b) => a - b);
    const quantile = (share: number) => sorted[Math.ceil(share * sorted.length) - 1];
    const p95 = quantile(0.95);
    show({ median: duration(quantile(0.5)), p95: duration(p95) });

    const pixelsPerMs = height / (1.6 * p95 || 1);
    const barWidth = width / SAMPLES;
    const bars = new Path2D();
    this.#times.forEach((time, i) => {
      const left = width - (this.#times.length - i) * barWidth;
      bars.rect(left, height, barWidth, -time * pixelsPerMs);
    });
    const fade = context.createLinearGradient(0, height / 3, 0, height * 1.5);
    fade.addColorStop(0, color("cool"));
    fade.addColorStop(1, "transparent");
    context.fillStyle = fade;
    context.fill(bars);
    context.fillStyle = color("warm");
    context.fillRect(0, Math.round(height - p95 * pixelsPerMs), width, devicePixelRatio);
  }
}
