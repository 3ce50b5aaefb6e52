/** A stretch of a file. Its first `filled` bytes have come, and the rest are on their way. */
export interface Part {
  readonly start: number;
  bytes: Uint8Array;
  filled: number;
  keep: boolean;
  /** The round in which it was last asked for. */
  asked: number;
}

/** From `start` up to, but without, `end`. */
export interface Range {
  start: number;
  end: number;
}

export const endOf = (part: Part): number => part.start + part.bytes.length;

/** The parts of one file that are in memory. They never overlap. */
export class Parts {
  #parts: Part[] = []; // in the order of the file

  add(part: Part): void {
    this.#parts.splice(this.#firstEndingAfter(part.start), 0, part);
  }

  /** Gives up what it still lacks, which can then be asked for again. */
  cutShort(part: Part): void {
    part.bytes = part.bytes.slice(0, part.filled);
    this.#parts = this.#parts.filter((one) => one.bytes.length > 0);
  }

  within({ start, end }: Range): Part[] {
    const found = [];
    for (let i = this.#firstEndingAfter(start); ; i++) {
      const part = this.#parts[i];
      if (!part || part.start >= end) return found;
      found.push(part);
    }
  }

  /** What is neither here nor on its way. */
  gaps(range: Range): Range[] {
    const gaps = [];
    let start = range.start;
    for (const part of this.within(range)) {
      if (part.start > start) gaps.push({ start, end: part.start });
      start = endOf(part);
    }
    if (start < range.end) gaps.push({ start, end: range.end });
    return gaps;
  }

  has(range: Range): boolean {
    let reached = range.start;
    for (const part of this.within(range)) {
      if (part.start > reached) return false;
      reached = part.start + part.filled;
    }
    return reached >= range.end;
  }

  read(start: number, into: Uint8Array): boolean {
    const range = { start, end: start + into.length };
    if (!this.has(range)) return false;
    for (const part of this.within(range)) {
      const from = Math.max(start, part.start);
      into.set(part.bytes.subarray(from - part.start, range.end - part.start), from - start);
    }
    return true;
  }

  /** Drops the longest unused of those that need not be kept, until they fit in `room` bytes. */
  trim(room: number, usedSince: number): void {
    const spare = this.#parts.filter((part) => !part.keep && part.filled === part.bytes.length);
    let excess = spare.reduce((sum, part) => sum + part.filled, 0) - room;
    if (excess <= 0) return;
    const dropped = new Set<Part>();
    for (const part of spare.sort((a, b) => a.asked - b.asked)) {
      if (excess <= 0 || part.asked >= usedSince) break;
      dropped.add(part);
      excess -= part.filled;
    }
    this.#parts = this.#parts.filter((part) => !dropped.has(part));
  }

  #firstEndingAfter(offset: number): number {
    let [low, high] = [0, this.#parts.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      const part = this.#parts[middle];
      if (part && endOf(part) <= offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
