// The entry point for pages and web workers.

import { start } from "./module.js";

start(await WebAssembly.instantiateStreaming(fetch(new URL("./closeby.wasm", import.meta.url))));

export * from "./api.js";
