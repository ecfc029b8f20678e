import { ClosebyError } from "./module.js";

const unclosed = new FinalizationRegistry<() => void>((release) => {
  release();
});

/** The owner of a C object. */
export abstract class Resource implements Disposable {
  #address = 0;
  #release: (() => void) | undefined;

  /** @internal Without `destroy`, the object is borrowed. */
  protected own(address: number, destroy?: (address: number) => unknown): void {
    this.#address = address;
    this.#release = destroy?.bind(null, address);
    if (this.#release) unclosed.register(this, this.#release, this);
  }

  /** @internal */
  get address(): number {
    if (this.#address === 0) throw new ClosebyError("closed", "this object has been closed");
    return this.#address;
  }

  get closed(): boolean {
    return this.#address === 0;
  }

  /** Frees the memory now, not when the garbage collector gets to it. Later use throws. */
  close(): void {
    if (this.closed) return;
    unclosed.unregister(this);
    this.#address = 0;
    this.#release?.();
  }

  [Symbol.dispose](): void {
    this.close();
  }
}
