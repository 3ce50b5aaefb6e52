// A static server on localhost, which sends no special header.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { packageFolder } from "./paths.js";

const types = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
};

// It gives `Flipbook`, `FlipbookError` and `canvas` to the functions that a test sends to it.
const testPage = `<!doctype html><meta charset="utf-8"><title>Test</title>
<body style="margin: 0"><canvas id="canvas" style="display: block; width: 160px; height: 90px">
</canvas><script type="module">
  import * as exported from "./flipbook.js";
  Object.assign(window, exported);
</script>`;

function reply(name, content, range) {
  if (content === undefined) return { status: 404, headers: {}, body: Buffer.from("Not found") };
  const body = Buffer.isBuffer(content) ? content : Buffer.from(content);
  const headers = { "Content-Type": types[path.extname(name)] ?? "application/octet-stream" };
  const [, from, to] = /^bytes=(\d*)-(\d*)$/.exec(range ?? "") ?? [];
  if (from === undefined) return { status: 200, headers, body };
  const first = from === "" ? Math.max(0, body.length - to) : Number(from);
  const last = from === "" || to === "" ? body.length - 1 : Math.min(to, body.length - 1);
  const fits = first <= last;
  headers["Content-Range"] = `bytes ${fits ? `${first}-${last}` : "*"}/${body.length}`;
  return { status: fits ? 206 : 416, headers, body: body.subarray(first, last + 1) };
}

/**
 * Serves `files` (bytes or text, by name), test.html and then `folder`, all under `base`.
 *
 * `intercept({ name, range, status, headers, body }, response)` is awaited before each answer. It
 * may change that answer, stall it, or write to `response` or destroy it and return true.
 *
 * The result has `url`, `close()`, `requests` (each `{ name, range, status, bytes }`), and `files`,
 * `ranges` and `intercept`, which a test may change.
 */
export async function serve({ folder = packageFolder, base = "/", ...settings } = {}) {
  const site = { files: {}, ranges: true, intercept: undefined, requests: [], ...settings };

  async function contentOf(name) {
    if (name === undefined) return undefined;
    if (name in site.files) return site.files[name];
    if (name === "test.html") return testPage;
    return readFile(path.join(folder, path.join("/", name))).catch(() => undefined);
  }

  const server = createServer(async (request, response) => {
    const asked = decodeURIComponent(new URL(request.url, "http://localhost").pathname);
    if (asked === "/favicon.ico") return response.writeHead(204).end();
    const name = asked.startsWith(base) ? asked.slice(base.length) || "index.html" : undefined;
    const { range } = request.headers;
    const content = await contentOf(name);
    const answer = { name, range, ...reply(name, content, site.ranges ? range : undefined) };
    if (site.ranges) answer.headers["Accept-Ranges"] = "bytes";
    site.requests.push({ name, range, status: answer.status, bytes: answer.body.length });
    if ((await site.intercept?.(answer, response)) === true) return;
    const headers = { "Content-Length": answer.body.length, ...answer.headers };
    response.writeHead(answer.status, headers).end(answer.body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  site.url = `http://127.0.0.1:${server.address().port}${base}`;
  site.close = () => server.close().closeAllConnections();
  return site;
}
