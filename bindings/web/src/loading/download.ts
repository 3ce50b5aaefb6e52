// One file, whole in memory or fetched in parts as they are asked for.
import { FlipbookError } from "../error.js";
import { type Answer, Interruption } from "./http.js";
import { endOf, type Part, Parts, type Range } from "./parts.js";

// In bytes.
const longestRequest = 512 * 1024;
const mostInFlight = 4 * longestRequest; // so that a seek has little to wait behind
const widestBridge = 1024; // a gap that costs less to fetch than another request
const roomForFrames = 64 * 1024 * 1024;

const mostRequests = 6;
const retryDelays = [250, 1000]; // milliseconds

export interface Origin {
  readonly name: string;
  readonly fetch: (range: Range) => Promise<Answer>;
  /** More has arrived, or has failed to. */
  onChange(received: number, failure?: FlipbookError): void;
}

type Wish = Range & { keep: boolean };

export class Download {
  readonly #parts = new Parts();
  readonly #inFlight = new Set<Part>();
  #wishes: Wish[] = []; // of this round, the most urgent first
  #round = 0;

  /** `opening` is the file's first chunks: all of them, if it has no `origin`. */
  constructor(
    readonly size: number,
    opening: readonly Uint8Array[],
    private readonly origin?: Origin,
  ) {
    let start = 0;
    for (const bytes of opening) {
      this.#parts.add({ start, bytes, filled: bytes.length, keep: true, asked: 0 });
      start += bytes.length;
    }
  }

  has(start: number, count: number): boolean {
    return this.#parts.has({ start, end: Math.min(start + count, this.size) });
  }

  /** A wish that finds no free request is forgotten: the engine repeats those that still hold. */
  ask(start: number, count: number, keep: boolean): void {
    const { origin } = this;
    if (!origin) return;
    const range = { start, end: Math.min(start + count, this.size) };
    for (const part of this.#parts.within(range)) {
      part.keep ||= keep;
      part.asked = this.#round;
    }
    for (const gap of this.#parts.gaps(range)) {
      if (this.#wishes.push({ ...gap, keep }) > 1) continue;
      queueMicrotask(() => {
        this.#grantWishes(origin);
      });
    }
  }

  read(start: number, into: Uint8Array): boolean {
    return this.#parts.read(start, into);
  }

  #hasRoom(): boolean {
    const bytes = [...this.#inFlight].reduce((sum, part) => sum + part.bytes.length, 0);
    return this.#inFlight.size < mostRequests && bytes < mostInFlight;
  }

  #grantWishes(origin: Origin): void {
    const wishes = this.#wishes;
    this.#wishes = [];
    this.#parts.trim(roomForFrames, this.#round++);
    for (const wish of wishes) {
      while (this.#hasRoom()) {
        const [gap] = this.#parts.gaps(wish);
        if (!gap) break;
        const { start, end } = this.#widen(gap, wishes);
        const bytes = new Uint8Array(end - start);
        const part = { start, bytes, filled: 0, keep: wish.keep, asked: this.#round };
        this.#parts.add(part);
        this.#inFlight.add(part);
        void this.#fill(part, origin);
      }
    }
  }

  /** One request for a gap and the wishes that lie beside it. */
  #widen(gap: Range, wishes: readonly Wish[]): Range {
    let range = { start: gap.start, end: Math.min(gap.end, gap.start + longestRequest) };
    for (const { start, end } of wishes) {
      if (start > range.end + widestBridge || end < range.start - widestBridge) continue;
      const both = { start: Math.min(start, range.start), end: Math.max(end, range.end) };
      if (both.end - both.start <= longestRequest && this.#parts.within(both).length === 0) {
        range = both;
      }
    }
    return range;
  }

  async #fill(part: Part, origin: Origin): Promise<void> {
    let failure: FlipbookError | undefined;
    for (let misses = 0; part.filled < part.bytes.length && !failure; ) {
      const before = part.filled;
      const error = await this.#receive(part, origin).catch((thrown: unknown) => thrown);
      if (part.filled > before) misses = 0;
      if (part.filled > before && error === undefined) continue;
      const delay = retryDelays[misses++];
      if (error instanceof Interruption && delay !== undefined) {
        await new Promise((resolve) => setTimeout(resolve, delay));
      } else if (error instanceof FlipbookError) {
        failure = error;
      } else {
        failure = new FlipbookError("io", "a part of it cannot be read", origin.name);
      }
    }
    this.#inFlight.delete(part);
    if (failure) this.#parts.cutShort(part);
    origin.onChange(0, failure);
  }

  async #receive(part: Part, origin: Origin): Promise<void> {
    const answer = await origin.fetch({ start: part.start + part.filled, end: endOf(part) });
    const hasChanged = answer.size !== undefined && answer.size !== this.size;
    let skip = answer.isPart ? 0 : part.start + part.filled; // a cache may ignore a range
    for await (const whole of answer.chunks) {
      if (hasChanged) break;
      const chunk = whole.subarray(skip, skip + part.bytes.length - part.filled);
      skip = Math.max(0, skip - whole.length);
      part.bytes.set(chunk, part.filled);
      part.filled += chunk.length;
      origin.onChange(chunk.length);
      if (!answer.isPart && part.filled === part.bytes.length) break;
    }
    if (hasChanged) {
      const reason = "it has been replaced on the server; load the page again";
      throw new FlipbookError("io", reason, origin.name);
    }
  }
}
