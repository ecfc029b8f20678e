import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { preview } from "vite";

/** Serves the built page on a free port. */
export function serve(config) {
  const root = fileURLToPath(new URL("..", import.meta.url));
  return preview({ root, preview: { port: 0 }, ...config });
}

/** Starts the Chromium that CHROMIUM names, or the one on PATH. */
export function launch() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim(),
    args: ["--disable-gpu", "--disable-quic"],
  });
}

/** Waits until the figure with this id is at least `least`. */
export function reaches(page, id, least) {
  return page.waitForFunction(
    ([id, least]) => Number(document.getElementById(id).textContent.replaceAll(",", "")) >= least,
    [id, least],
  );
}
