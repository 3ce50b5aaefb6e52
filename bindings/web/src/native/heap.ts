import type { Glue } from "flipbook-glue";
import { FlipbookError } from "../error.js";

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** The engine's memory. A view of it lasts until the next call, which may make it grow. */
export class Heap {
  readonly #glue: Glue;
  readonly #borrowed: number[] = [];
  #view = new DataView(new ArrayBuffer(0));

  constructor(glue: Glue) {
    this.#glue = glue;
  }

  get view(): DataView<ArrayBuffer> {
    const { buffer } = this.#glue.HEAPU8;
    return this.#view.buffer === buffer ? this.#view : (this.#view = new DataView(buffer));
  }

  bytes(address: number, count: number): Uint8Array<ArrayBuffer> {
    return this.#glue.HEAPU8.subarray(address, address + count);
  }

  text(address: number, count = this.#glue.HEAPU8.indexOf(0, address) - address): string {
    return address === 0 ? "" : decoder.decode(this.bytes(address, count));
  }

  /** Frees what `body` has borrowed. */
  scope<T>(body: () => T): T {
    const kept = this.#borrowed.length;
    try {
      return body();
    } finally {
      for (const address of this.#borrowed.splice(kept)) this.#glue._free(address);
    }
  }

  /** Zeroed bytes, until the innermost scope ends. */
  borrow(count: number): number {
    const address = count < 2 ** 31 ? this.#glue._malloc(count) >>> 0 : 0;
    if (address === 0) throw new FlipbookError("limit", "the player is out of memory");
    this.#borrowed.push(address);
    this.bytes(address, count).fill(0);
    return address;
  }

  borrowText(text: string): number {
    const encoded = encoder.encode(text);
    const address = this.borrow(encoded.length + 1);
    this.bytes(address, encoded.length).set(encoded);
    return address;
  }
}
