// The entry point for Node.

import { readFile } from "node:fs/promises";
import { start } from "./module.js";

start(await WebAssembly.instantiate(await readFile(new URL("./closeby.wasm", import.meta.url))));

export * from "./api.js";
