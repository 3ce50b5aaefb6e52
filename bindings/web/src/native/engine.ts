// One flipbook_player, called with JavaScript's values.
import type { Glue } from "flipbook-glue";
import { FlipbookError } from "../error.js";
import type { Files } from "../loading/files.js";
import type { CType, Given, Scalar, ValueOf } from "./c-types.js";
import { array, given, text, uint32 } from "./c-types.js";
import * as c from "./header.js";
import { Heap } from "./heap.js";

type Values<Types> = { -readonly [I in keyof Types]: ValueOf<Types[I]> };
type Commands = typeof c.commands;
type Queries = typeof c.queries;
type Tail<List> = List extends readonly [unknown, ...infer Rest] ? Rest : never;
type Export = (...raw: (number | bigint)[]) => number;

/** Thrown by a call that needs a file which is on its way. Nothing has changed. */
export class Pending extends Error {}

export class Engine {
  readonly heap: Heap;
  /** The flipbook_player*. */
  readonly player: number;
  /** Set when the WebAssembly has trapped. Its memory cannot be trusted after that. */
  crash: FlipbookError | undefined;
  /** A step's callback is running, so the engine may only be read. */
  inCallback = false;

  readonly #glue: Glue;
  readonly #files: Files;
  readonly #exports = new Map<string, Export>(); // by their names in header.ts

  constructor(glue: Glue, files: Files, options: Given<ValueOf<typeof c.options>>) {
    this.#glue = glue;
    this.#files = files;
    this.heap = new Heap(glue);
    const all = { ...options, root: files.root, files: this.#serve(options.offline), threads: -1 };
    this.player = this.receive(uint32, (out) => {
      const status = this.#export("create")(given(c.options).encode(all, this.heap), out);
      if (status === 0) return;
      throw c.status.decode(status, this.heap) === "usage"
        ? new FlipbookError("usage", "a sample rate must be from 8,000 to 384,000")
        : new FlipbookError("limit", "the player is out of memory");
    });
  }

  get version(): string {
    return text.decode(this.#export("version")(), this.heap);
  }

  /** Throws a FlipbookError, or Pending. */
  call<Name extends keyof Commands>(name: Name, ...values: Values<Commands[Name]>): void {
    this.check(this.#invoke(name, c.commands[name], values));
  }

  ask<Name extends keyof Queries>(
    name: Name,
    ...values: Values<Tail<Queries[Name]>>
  ): ValueOf<Queries[Name][0]> {
    const [result, ...parameters] = c.queries[name];
    return result.decode(this.#invoke(name, parameters, values), this.heap) as never;
  }

  /** What `call` writes to the address that it is given. */
  receive<T>(type: CType<T>, call: (out: number) => void): T {
    return this.heap.scope(() => {
      const out = this.heap.borrow(type.size);
      call(out);
      return type.load(this.heap, out);
    });
  }

  /** The address and the length that the command gives. */
  receiveSpan(name: "list" | "readFile" | "getBacklog", ...subject: string[]): [number, number] {
    const [address = 0, length = 0] = this.receive(array(uint32, 2), (out) => {
      this.call(name, ...([...subject, out, out + uint32.size] as never));
    });
    return [address, length];
  }

  /** Throws unless it is FLIPBOOK_OK. */
  check(status: number): void {
    if (status === 0) return;
    const code = c.status.decode(status, this.heap);
    if (code === "pending") throw new Pending();
    const error = this.ask("lastError");
    throw error ? this.errorOf(error) : new FlipbookError(code, "the player is out of memory");
  }

  errorOf({ code, message, file, place }: ValueOf<typeof c.error>): FlipbookError {
    // The engine knows only that a read failed, and the download knows why.
    if (code === "io" && this.#files.failure) return this.#files.failure;
    return new FlipbookError(code === "pending" ? "io" : code, message, file, place);
  }

  /** Runs code that enters the WebAssembly. */
  enter<T>(body: () => T): T {
    if (this.crash) throw this.crash;
    try {
      return body();
    } catch (error) {
      throw (this.crash = new FlipbookError("limit", `the player has crashed (${String(error)})`));
    }
  }

  /** A C function pointer, for the life of the instance. `callback` must not throw. */
  pointerTo(signature: string, callback: (...raw: never[]) => unknown): number {
    return this.#glue.addFunction(callback, signature);
  }

  #export(name: string): Export {
    let found = this.#exports.get(name);
    if (!found) {
      const symbol = `_flipbook_${name.replace(/[A-Z]/g, "_$&").toLowerCase()}`;
      found = Reflect.get(this.#glue, symbol) as Export;
      this.#exports.set(name, found);
    }
    return found;
  }

  #invoke(name: string, parameters: readonly Scalar<unknown>[], values: unknown): number {
    return this.heap.scope(() => {
      const raw = parameters.map((type, i) => type.encode((values as unknown[])[i], this.heap));
      return this.enter(() => this.#export(name)(this.player, ...raw));
    });
  }

  #serve(whole: boolean | undefined): Given<ValueOf<typeof c.files>> {
    const files = this.#files;
    const { heap } = this;
    const name = (path: number): string => text.decode(path, heap);
    const size = (_: number, path: number) => BigInt(files.size(name(path)));
    const read = (_: number, path: number, offset: bigint, into: number, count: number) =>
      files.read(name(path), Number(offset), heap.bytes(into >>> 0, count >>> 0));
    const hasArrived = (_: number, path: number, offset: bigint, count: bigint, keep: number) =>
      files.hasArrived(name(path), Number(offset), Number(BigInt.asUintN(64, count)), keep !== 0);
    return {
      fileSize: this.pointerTo("jii", size),
      read: this.pointerTo("iiijii", read),
      list: this.pointerTo("viiii", () => undefined),
      hasArrived: whole ? 0 : this.pointerTo("iiijji", hasArrived),
    };
  }
}
