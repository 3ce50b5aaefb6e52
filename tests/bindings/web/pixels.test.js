// WebAssembly has loops of its own for JPEG and checksums. They must give the native pixels.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { open } from "./support/browser.js";
import { bakeClip, makeProject, pack, png, sceneplay } from "./support/project.js";

const grain = (x, y) => (Math.imul(x * 7919 + y, 0x2c1b3c6d) >>> 13) % 40;

// Soft waves, whose colour is subsampled, beside stripes that overshoot the ends of the range.
function photo(x, y) {
  if (x % 128 > 90) return [x % 2 ? 255 : 0, y % 3 ? 0 : 255, (x + y) % 5 ? 255 : 0, 255];
  const light = Math.round(90 + 60 * Math.sin(x / 9) * Math.cos(y / 7)) + grain(x, y);
  return [light + (x >> 4), light, light - (y >> 5), 255];
}

function jpeg(width, height, ...options) {
  const samples = Buffer.alloc(3 * width * height);
  for (let i = 0; i < width * height; ++i) {
    samples.set(photo(i % width, Math.floor(i / width)).slice(0, 3), 3 * i);
  }
  const input = Buffer.concat([Buffer.from(`P6 ${width} ${height} 255\n`), samples]);
  return execFileSync("cjpeg", options, { input });
}

const clips = {
  photo: (x, y, t) => photo(x + (y > 40 ? 3 * t : 0), y),
  palette: (x, y, t) => [40 * ((x + t) % 7), 60 * (y % 5), 200, 255],
  veil: (x, y, t) => [...photo(x + t, y).slice(0, 3), Math.min(255, 2 * x + t)],
  cutout: (x, y, t) => ((x + t) % 50 < 30 ? photo(x, y) : [0, 0, 0, 0]),
};

// The large ones are decoded in pieces.
const stills = {
  "444.jpg": jpeg(101, 37, "-sample", "1x1"),
  "422.jpg": jpeg(101, 37, "-sample", "2x1"),
  "420.jpg": jpeg(131, 37, "-quality", "100"),
  "even.jpg": jpeg(64, 32, "-quality", "30"),
  "narrow.jpg": jpeg(5, 9),
  "grey.jpg": jpeg(101, 37, "-grayscale"),
  "arithmetic.jpg": jpeg(101, 37, "-arithmetic"),
  "large.jpg": jpeg(801, 660),
  "progressive.jpg": jpeg(801, 660, "-progressive"),
  "large.png": png(801, 660, photo),
};

// The native picture has been through blending, which rounds the colours that are not opaque.
function digest({ data, width }, part) {
  const hash = createHash("sha256");
  for (let y = 0; y < part.height; ++y) {
    const row = Buffer.from(data.subarray(4 * y * width, 4 * (y * width + part.width)));
    for (let at = 0; at < row.length; at += 4) if (row[at + 3] < 255) row.fill(0, at, at + 3);
    hash.update(row);
  }
  return hash.digest("hex");
}

test("every coding of a clip and of a still gives the native pixels", async (t) => {
  const shots = [
    ...Object.keys(clips).flatMap((clip) => [0, 200].map((offset) => ({ clip, offset }))),
    ...Object.keys(stills).map((image) => ({ image })),
  ];
  const corner = { anchor: "top-left", x: 0, y: 0 };
  const tracks = shots.map((shot, i) => ({ ...shot, ...corner, in: 100 * i, out: 100 * i + 99 }));
  const project = makeProject({
    ...stills,
    "flipbook.json": { width: 801, height: 660 },
    "scenes/all.json": { bg: "#00000000", duration: 100 * shots.length, tracks },
  });
  for (const [id, pixel] of Object.entries(clips)) {
    const frames = [0, 1, 2].map((t) => png(250, 90, (x, y) => pixel(x, y, t)));
    bakeClip(project, id, frames, "--fps", "10");
  }
  const files = { "game.fbpack": pack(project, "--quality", "high") };
  const folder = makeProject(files);
  sceneplay(folder, "render", "all", "--project", "game.fbpack", "-o", "out/", "--fps", "10", "-q");
  const rendered = readdirSync(path.join(folder, "out")).sort();

  const { page } = await open(t, { files });
  await page.evaluate(async () => {
    const { Flipbook, canvas } = window;
    window.player = await Flipbook.create({
      canvas,
      pack: "game.fbpack",
      manual: true,
      offline: true,
    });
    window.player.play("all");
    window.player.update(0);
  });
  for (const [i, shot] of shots.entries()) {
    const ours = await page.evaluate((time) => {
      window.player.seek(time);
      const { width, height, pixels } = window.player.compose(801, 660).layers[0].image;
      return { width, height, data: new Uint8Array(pixels) };
    }, i / 10);
    const native = PNG.sync.read(readFileSync(path.join(folder, "out", rendered[i])));
    assert.equal(digest(ours, ours), digest(native, ours), JSON.stringify(shot));
  }
});
