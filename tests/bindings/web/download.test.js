// The store of a file's parts, without a browser.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { setImmediate as nextTask } from "node:timers/promises";
import { buildSync } from "esbuild";
import { repository } from "./support/paths.js";

const entryPoints = [path.join(repository, "bindings/web/src/loading/download.ts")];
const [bundle] = buildSync({ entryPoints, bundle: true, format: "esm", write: false }).outputFiles;
const { Download } = await import(`data:text/javascript,${encodeURIComponent(bundle.text)}`);

const mebibyte = 1024 * 1024;
const byteAt = (offset) => (offset % 251) ^ (Math.floor(offset / 65536) & 255);

/** A file of `size` bytes, whose server gives `most` at a time. */
function remote(size, most = Infinity) {
  const requests = [];
  const fetch = async ({ start, end }) => {
    const bytes = new Uint8Array(Math.min(end - start, most));
    for (let i = 0; i < bytes.length; ++i) bytes[i] = byteAt(start + i);
    requests.push({ start, end: start + bytes.length });
    return { isPart: true, size, chunks: [bytes.subarray(0, 7), bytes.subarray(7)] };
  };
  const onChange = (_, failure) => assert.ifError(failure);
  const file = new Download(size, [], { name: "file", fetch, onChange });
  const get = async (start, count, keep = false) => {
    for (file.ask(start, count, keep); !file.has(start, count); file.ask(start, count, keep)) {
      await nextTask();
    }
  };
  return { file, requests, get };
}

test("any ranges read right, and no byte is fetched twice", async () => {
  let seed = 5;
  const below = (limit) => (seed = (seed * 48271) % 0x7fffffff) % limit;
  for (const [size, most] of [[50_000, 900], [3 * mebibyte], [2 ** 33]]) {
    const { file, requests, get } = remote(size, most);
    const anywhere = () => size - 1 - below(Math.min(size, 3 * mebibyte));
    for (let i = 0; i < 100; ++i) {
      for (let others = below(9); others > 0; --others) file.ask(anywhere(), below(3000), false);
      const start = anywhere();
      const into = new Uint8Array(Math.min(below(i % 20 ? 2000 : mebibyte), size - start));
      await get(start, into.length);
      assert.ok(file.read(start, into));
      assert.ok(into.every((byte, at) => byte === byteAt(start + at)));
    }
    requests.sort((a, b) => a.start - b.start);
    assert.ok(requests.every(({ start }, i) => i === 0 || start >= requests[i - 1].end));
  }
});

test("neighbours share a request, also backwards", async () => {
  const { file, requests } = remote(mebibyte);
  for (const start of [30_000, 20_000, 10_000, 500_000]) file.ask(start, 9900, false);
  await nextTask();
  assert.deepEqual(requests, [
    { start: 10_000, end: 39_900 },
    { start: 500_000, end: 509_900 },
  ]);
});

test("a long film keeps 64 MiB of its frames, and all of its sound", async () => {
  const { file, get } = remote(100 * mebibyte);
  await get(0, mebibyte, true);
  for (let i = 1; i < 100; ++i) await get(i * mebibyte, mebibyte);
  const held = Array.from({ length: 100 }, (_, i) => file.has(i * mebibyte, mebibyte));
  assert.deepEqual([0, 1, 30, 40, 99].map((i) => held[i]), [true, false, false, true, true]);
});
