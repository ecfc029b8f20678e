import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  worker: { format: "es" },
  preview: {
    host: "127.0.0.1",
    // Browsers round timers to 0.1 ms or more, longer than a small step, unless the page is isolated.
    headers: {
      "Cross-Origin-Opener-Policy": "same-origin",
      "Cross-Origin-Embedder-Policy": "require-corp",
    },
  },
});
