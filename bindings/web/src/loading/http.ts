// Requests, with each way that they go wrong put into words.
import { FlipbookError } from "../error.js";
import type { Range } from "./parts.js";

const longestSilence = 15; // seconds

export interface Answer {
  /** It has only the range that was asked for, or the start of that. */
  readonly isPart: boolean;
  /** Of the whole file, if the server says. */
  readonly size: number | undefined;
  /** To be read to its end, or left by `break`. */
  readonly chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

/** A failure that a second try may not meet. */
export class Interruption extends FlipbookError {
  constructor(reason: string, url: URL) {
    super("io", reason, nameOf(url));
  }
}

/** Without a query, which may hold a key. */
export const nameOf = (url: URL): string =>
  url.protocol === "data:" ? "data:" : url.href.replace(/[?#].*/, "");

function sizeOf(response: Response): number | undefined {
  const { headers } = response;
  const stated =
    response.status === 206
      ? headers.get("content-range")?.split("/")[1]
      : !headers.has("content-encoding") && headers.get("content-length");
  return stated && /^\d+$/.test(stated) ? Number(stated) : undefined;
}

function refusal({ status, statusText }: Response, url: URL): FlipbookError {
  const reason = `the server answered ${String(status)} ${statusText}`.trim();
  if (status >= 500 || status === 429) return new Interruption(reason, url);
  return new FlipbookError(status === 404 ? "not-found" : "io", reason, nameOf(url));
}

function unreachable(url: URL): string {
  if (url.protocol === "file:") return "a page cannot read files from a disk; use a web server";
  const hint = url.origin === self.origin ? "" : ", or does not allow this page to read it (CORS)";
  return `the server cannot be reached${hint}`;
}

export async function request(url: URL, signal: AbortSignal, range?: Range): Promise<Answer> {
  const connection = new AbortController();
  const hangUp = (): void => {
    signal.removeEventListener("abort", hangUp);
    connection.abort();
  };
  signal.addEventListener("abort", hangUp);
  if (signal.aborted) hangUp();

  async function hear<T>(next: Promise<T>, failure: string): Promise<T> {
    // Counted one by one, so that time in which the page was frozen is not the server's fault.
    let seconds = 0;
    const timer = setInterval(() => {
      if (++seconds === longestSilence) hangUp();
    }, 1000);
    try {
      return await next;
    } catch {
      if (signal.aborted) throw new FlipbookError("cancelled", "loading was cancelled");
      const wasSilent = connection.signal.aborted;
      hangUp();
      throw new Interruption(wasSilent ? "the server has stopped answering" : failure, url);
    } finally {
      clearInterval(timer);
    }
  }

  async function* chunksOf(body: Response["body"]): AsyncGenerator<Uint8Array> {
    try {
      for (const reader = body?.getReader(); reader; ) {
        const { value } = await hear(reader.read(), "the connection dropped while it loaded");
        if (!value) return;
        yield value;
      }
    } finally {
      hangUp();
    }
  }

  const init: RequestInit = { signal: connection.signal };
  if (range) {
    init.headers = { range: `bytes=${String(range.start)}-${String(range.end - 1)}` };
    // A cache takes ranges one at a time, and may mix versions. The first may bring the whole file.
    init.cache = range.start === 0 ? "no-cache" : "no-store";
  }
  const response = await hear(fetch(url, init), unreachable(url));
  if (!response.ok) {
    hangUp();
    if (range?.start === 0 && response.status === 416) return request(url, signal); // it is tiny
    throw refusal(response, url);
  }
  const chunks = chunksOf(response.body);
  return { isPart: response.status === 206, size: sizeOf(response), chunks };
}

export interface DownloadProgress {
  /** In bytes. */
  loaded: number;
  /** The size of the file, unless the server keeps it back. */
  total: number | undefined;
}

/** All the chunks of an answer that is no web page, which many servers send for a missing file. */
export async function collect(
  answer: Answer,
  url: URL,
  onProgress?: (progress: DownloadProgress) => void,
): Promise<Uint8Array[]> {
  const chunks = [];
  let loaded = 0;
  for await (const chunk of answer.chunks) {
    if (loaded === 0 && /^\s*</.test(new TextDecoder().decode(chunk.subarray(0, 256)))) {
      const reason = "the server sent a web page in its place; is the file at this address?";
      throw new FlipbookError("invalid", reason, nameOf(url));
    }
    chunks.push(chunk);
    loaded += chunk.length;
    onProgress?.({ loaded, total: answer.size });
  }
  return chunks;
}
