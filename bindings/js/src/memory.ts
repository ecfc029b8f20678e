// The module's memory. Growth moves no block, so addresses last, but it detaches every view.

import { type Field, type Fields, type Scalar, type Struct } from "./abi.js";
import { c, check, ClosebyError } from "./module.js";

function views(buffer: ArrayBuffer) {
  return {
    u8: new Uint8Array(buffer),
    u32: new Uint32Array(buffer),
    f64: new Float64Array(buffer),
  };
}

let current = views(new ArrayBuffer(0));

/** Views of all memory, valid until the next call that may allocate. */
export function heap(): typeof current {
  if (current.u32.length === 0) current = views(c.memory.buffer);
  return current;
}

export type TypedArray = Uint8Array | Uint32Array | Float32Array | Float64Array;

export interface ArrayType<T extends TypedArray> {
  new (length: number): T;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

/** A view of an array in the module, valid until the next call that may allocate. */
export function view<T extends TypedArray>(Type: ArrayType<T>, address: number, length: number): T {
  return new Type(heap().u8.buffer, address >>> 0, length);
}

/** malloc takes 32 bits, so a larger size would wrap. */
const LARGEST_BLOCK = 2 ** 32 - 1;

/** Memory that is kept from call to call. */
export class Block {
  #address = 0;
  #size = -1;

  /** Returns the address of at least `size` bytes. Growth loses the contents. */
  reserve(size: number): number {
    if (size > this.#size) this.#grow(size);
    return this.#address;
  }

  #grow(size: number): void {
    const roomy = Math.ceil(size * 1.25) + 64;
    const address = roomy <= LARGEST_BLOCK ? c.malloc(roomy) >>> 0 : 0;
    if (address === 0) {
      throw new ClosebyError(
        "memory",
        `no room for ${size} bytes in WebAssembly's 4 GiB of memory`,
      );
    }
    c.free(this.#address);
    this.#address = address;
    this.#size = roomy;
  }
}

/** What `Scratch.struct` takes for a field. */
type Value<F extends Field> =
  F extends Struct<infer Inner> ? Values<Inner> : F extends "vector" ? ArrayLike<number> : number;

/** Fields that are left out are zero, which C reads as the default. */
export type Values<F extends Fields> = { [Name in keyof F]?: Value<F[Name]> };

function write(layout: Struct, address: number, values: object): void {
  const { u32, f64 } = heap();
  for (const [name, value] of Object.entries(values) as [string, unknown][]) {
    if (value === undefined) continue;
    const field = layout.fields[name];
    const at = address + layout.offsets[name];
    if (field === "u32") u32[at >>> 2] = value as number;
    else if (field === "f64") f64[at >>> 3] = value as number;
    else if (field === "vector") f64.set(value as ArrayLike<number>, at >>> 3);
    else write(field as Struct, at, value as object);
  }
}

/** Reads a field of the struct at `address`. */
export function read<F extends Fields>(layout: Struct<F>, address: number, name: keyof F): number {
  const { u32, f64 } = heap();
  const at = address + layout.offsets[name];
  const field = layout.fields[name] as Scalar;
  if (field === "f64") return f64[at >>> 3];
  return u32[at >>> 2] + (field === "u64" ? u32[(at >>> 2) + 1] * 2 ** 32 : 0);
}

/** The arguments of one C call. The next call uses the same blocks again. */
class Scratch {
  readonly #blocks: Block[] = [];
  #taken = 0;

  reset(): void {
    this.#taken = 0;
  }

  take(size: number): number {
    return (this.#blocks[this.#taken++] ??= new Block()).reserve(size);
  }

  zeroed(size: number): number {
    const address = this.take(size);
    heap().u8.fill(0, address, address + size);
    return address;
  }

  struct<F extends Fields>(layout: Struct<F>, values: NoInfer<Values<F>>): number {
    const address = this.zeroed(layout.size);
    write(layout, address, values);
    return address;
  }

  copy<T extends TypedArray>(Type: ArrayType<T>, values: ArrayLike<number>): number {
    const address = this.take(values.length * Type.BYTES_PER_ELEMENT);
    view(Type, address, values.length).set(values);
    return address;
  }

  /** Makes a call whose last parameter receives a pointer or a count, and returns that. */
  receive(call: (slot: number) => number): number {
    const slot = this.take(4);
    check(call(slot));
    return heap().u32[slot >>> 2];
  }
}

export const scratch = new Scratch();
