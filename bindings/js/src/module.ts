// The one instance of the C library, and its errors.

import { type Exports, STATUSES } from "./abi.js";

/** The C functions. An entry point sets this before it exports anything. */
export let c: Exports;

export function start({ instance }: WebAssembly.WebAssemblyInstantiatedSource): void {
  c = instance.exports as Exports;
  c._initialize();
}

/** The C string at an address. */
export function text(address: number): string {
  const bytes = new Uint8Array(c.memory.buffer, address >>> 0);
  return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
}

/** The version of the C library. */
export function version(): string {
  return text(c.closeby_version());
}

/** A status of the C library, or "closed" for the use of an object after `close()`. */
export type ErrorCode = Exclude<(typeof STATUSES)[number], "ok"> | "closed";

/** What closeby throws. A call that throws leaves the index as it was. */
export class ClosebyError extends Error {
  override readonly name = "ClosebyError";

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/** The error for a failed status. `detail` is the address of a fuller message, which may be "". */
export function failure(status: number, detail = 0): ClosebyError {
  const message = (detail && text(detail)) || text(c.closeby_status_text(status));
  return new ClosebyError(STATUSES[status] as ErrorCode, message);
}

export function check(status: number): void {
  if (status !== 0) throw failure(status);
}

/** Turns down an argument that cannot be handed to C. */
export function refuse(message: string): never {
  throw new ClosebyError("argument", message);
}
