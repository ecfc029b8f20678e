/// <reference lib="esnext.disposable" preserve="true" />

export { Changes } from "./changes.js";
export { Index } from "./index.js";
export { Cells, type Cell, type Stats, Trace } from "./inspect.js";
export { ClosebyError, type ErrorCode, version } from "./module.js";
export { Hits, Pairs, Rows } from "./results.js";
export type * from "./types.js";
