// All that the engine reads: a pack, and the two files of the default font.
import { FlipbookError } from "../error.js";
import { Download, type Origin } from "./download.js";
import { type Answer, collect, type DownloadProgress, nameOf, request } from "./http.js";
import type { Range } from "./parts.js";

export type { DownloadProgress };
export type PackSource = string | URL | ArrayBuffer | ArrayBufferView | Blob;

export interface FileOptions {
  /** Fetch everything first, so that no read has to wait. */
  whole?: boolean | undefined;
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: DownloadProgress) => void) | undefined;
  /** The folder of the default font, if that is not beside the script. */
  fonts?: string | URL | undefined;
}

const opening = { start: 0, end: 8 * 1024 }; // holds a small pack's manifest

// Milliseconds for which reads fail after a request has. What loads later tries the server again.
const failureLasts = 3000;

// Written out in full, so that bundlers see them.
function fontAddresses(folder: FileOptions["fonts"]): Map<string, URL> {
  const beside = new Map([
    ["flipbook-sans.ttf", () => new URL("./flipbook-sans.ttf", import.meta.url)],
    ["flipbook-sans-bold.ttf", () => new URL("./flipbook-sans-bold.ttf", import.meta.url)],
  ]);
  const base = folder === undefined ? undefined : addressOf(String(folder).replace(/\/?$/, "/"));
  return new Map([...beside].map(([name, url]) => [name, base ? new URL(name, base) : url()]));
}

function addressOf(address: string | URL): URL {
  try {
    return new URL(address, document.baseURI);
  } catch {
    throw new FlipbookError("usage", "this is not an address", String(address));
  }
}

const lengthOf = (chunks: Uint8Array[]): number => chunks.reduce((sum, c) => sum + c.length, 0);
const wholeFile = (chunks: Uint8Array[]): Download => new Download(lengthOf(chunks), chunks);

async function partOfBlob(blob: Blob, { start, end }: Range): Promise<Answer> {
  const bytes = new Uint8Array(await blob.slice(start, end).arrayBuffer());
  return { isPart: true, size: blob.size, chunks: [bytes] };
}

export class Files {
  /** What the engine calls the pack. */
  root = "game.fbpack";

  readonly #files = new Map<string, Download>();
  readonly #fonts: Map<string, URL>;
  readonly #fetching = new Set<string>(); // of the fonts
  readonly #failures = new Map<string, { error: FlipbookError; until: number }>(); // by path
  readonly #closing = new AbortController();
  #arrival: Promise<void> | undefined;
  #onArrival: (() => void) | undefined;

  private constructor(private readonly options: FileOptions) {
    this.#fonts = fontAddresses(options.fonts);
  }

  static async open(pack: PackSource, options: FileOptions): Promise<Files> {
    const files = new Files(options);
    const cancel = (): void => {
      files.close();
    };
    options.signal?.addEventListener("abort", cancel);
    if (options.signal?.aborted) cancel();
    try {
      const fonts = options.whole ? [...files.#fonts] : [];
      const [download] = await Promise.all([
        files.#openPack(pack),
        ...fonts.map(([name, url]) => files.#fetchFont(name, url)),
      ]);
      files.#files.set(files.root, download);
      return files;
    } catch (error) {
      cancel();
      throw error;
    } finally {
      options.signal?.removeEventListener("abort", cancel);
    }
  }

  /** Negative when there is no such file. */
  size(path: string): number {
    return this.#files.get(path)?.size ?? -1;
  }

  hasArrived(path: string, offset: number, count: number, keep: boolean): boolean {
    if (this.#failureOf(path)) return true;
    const file = this.#files.get(path);
    file?.ask(offset, count, keep);
    if (file) return file.has(offset, count);
    const font = this.#fonts.get(path);
    if (font && !this.#fetching.has(path)) void this.#fetchFont(path, font);
    return !font;
  }

  read(path: string, offset: number, into: Uint8Array): boolean {
    return this.#files.get(path)?.read(offset, into) ?? false;
  }

  /** Settles when more has arrived or has failed to, and on closing. */
  arrival(): Promise<void> {
    return (this.#arrival ??= new Promise((resolve) => (this.#onArrival = resolve)));
  }

  /** Why reads fail. The engine knows only that they do. */
  get failure(): FlipbookError | undefined {
    return [this.root, ...this.#fonts.keys()].map((path) => this.#failureOf(path)).find(Boolean);
  }

  retry(): void {
    this.#failures.clear();
  }

  close(): void {
    this.#closing.abort();
    this.#files.clear();
    this.#announce();
  }

  #failureOf(path: string): FlipbookError | undefined {
    const failure = this.#failures.get(path);
    return failure && performance.now() < failure.until ? failure.error : undefined;
  }

  #fail(path: string, error: FlipbookError): void {
    this.#failures.set(path, { error, until: performance.now() + failureLasts });
  }

  #announce(): void {
    this.#onArrival?.();
    this.#arrival = undefined;
  }

  async #fetchFont(name: string, url: URL): Promise<void> {
    this.#fetching.add(name);
    try {
      const answer = await request(url, this.#closing.signal);
      this.#files.set(name, wholeFile(await collect(answer, url)));
    } catch (error) {
      if (this.options.whole || !(error instanceof FlipbookError)) throw error;
      this.#fail(name, error);
    } finally {
      this.#fetching.delete(name);
      this.#announce();
    }
  }

  async #openPack(pack: PackSource): Promise<Download> {
    if (typeof pack === "string" || pack instanceof URL) return this.#openAddress(addressOf(pack));
    if (ArrayBuffer.isView(pack)) {
      return wholeFile([new Uint8Array(pack.buffer, pack.byteOffset, pack.byteLength)]);
    }
    // By their members, since one from another frame is no instance of this frame's class.
    const given = Object(pack) as Partial<Blob & ArrayBuffer>;
    if (given.byteLength !== undefined) return wholeFile([new Uint8Array(pack as ArrayBuffer)]);
    if (!given.arrayBuffer) {
      throw new FlipbookError("usage", "the pack must be an address, an ArrayBuffer or a Blob");
    }
    const blob = pack as Blob;
    if (this.options.whole) return wholeFile([new Uint8Array(await blob.arrayBuffer())]);
    return this.#inParts(blob.size, [], this.root, (range) => partOfBlob(blob, range));
  }

  async #openAddress(url: URL): Promise<Download> {
    this.root = /[\w.-]+\.fbpack$/.exec(url.pathname)?.[0] ?? this.root;
    const { signal } = this.#closing;
    const { whole, onProgress } = this.options;
    let answer = await request(url, signal, whole ? undefined : opening);
    if (answer.isPart) {
      const first = await collect(answer, url);
      if (answer.size !== undefined) {
        const fetch = (range: Range): Promise<Answer> => request(url, signal, range);
        return this.#inParts(answer.size, first, nameOf(url), fetch);
      }
      answer = await request(url, signal); // another site has not let us read its Content-Range
    }
    return wholeFile(await collect(answer, url, onProgress));
  }

  #inParts(total: number, first: Uint8Array[], name: string, fetch: Origin["fetch"]): Download {
    let loaded = lengthOf(first);
    const onChange = (received: number, failure?: FlipbookError): void => {
      if (failure) this.#fail(this.root, failure);
      this.#announce();
      loaded = Math.min(loaded + received, total);
      if (received > 0) this.options.onProgress?.({ loaded, total });
    };
    return new Download(total, first, { name, fetch, onChange });
  }
}

export const openFiles = (pack: PackSource, options: FileOptions): Promise<Files> =>
  Files.open(pack, options);
