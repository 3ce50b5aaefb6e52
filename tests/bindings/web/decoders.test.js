// The web's libraries are cut down (scripts/bundle/recipes-web.sh). They must give the native sound
// and pixels. The goldens do the same for fonts.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { open } from "./support/browser.js";
import { makeProject, pack, png, sceneplay, wav } from "./support/project.js";

/** Plays the scene `all` in the page, as `window.player`. */
async function start(t, files) {
  const { page } = await open(t, { files });
  await page.evaluate(async () => {
    const options = { pack: "game.fbpack", manual: true, offline: true, audio: "pull" };
    window.player = await window.Flipbook.create(options);
    window.player.play("all");
    window.player.update(0);
  });
  return page;
}

/** What sceneplay renders of that scene. */
function render(files, name, ...options) {
  const folder = makeProject(files);
  sceneplay(folder, "render", "all", "--project", "game.fbpack", "-o", name, "-q", ...options);
  return path.join(folder, name);
}

test("every codec of sound gives the native samples", async (t) => {
  // Its bursts bring out the short blocks.
  const source = wav(0.5, (time) => 0.4 * Math.sin(9000 * time * time) * (time % 0.2 < 0.15));
  const codings = {
    "vorbis.ogg": "-c:a libvorbis -ac 2",
    "coarse.ogg": "-c:a libvorbis -q:a -1 -ar 44100",
    "narrow.ogg": "-c:a libvorbis -ar 8000",
    "celt.opus": "-c:a libopus -b:a 128k -ac 2",
    "silk.opus": "-c:a libopus -b:a 10k -application voip",
    "hybrid.opus": "-c:a libopus -b:a 24k -application voip -ac 2",
    "lossless.flac": "-ac 2",
    "layer3.mp3": "-c:a libmp3lame",
  };
  const names = Object.keys(codings);
  const tracks = names.map((src, i) => ({ kind: "audio", src, at: 500 * i }));
  const project = makeProject({ "scenes/all.json": { duration: 500 * names.length, tracks } });
  for (const [name, options] of Object.entries(codings)) {
    const words = ["-v", "error", "-i", "-", ...options.split(" "), name];
    execFileSync("ffmpeg", words, { input: source, cwd: project });
  }
  const files = { "game.fbpack": pack(project) };
  const mix = readFileSync(render(files, "mix.wav"));
  const native = (i) => mix.readInt16LE(mix.indexOf("data") + 8 + 2 * i) / 32768;

  const page = await start(t, files);
  for (const [i, name] of names.entries()) {
    const ours = await page.evaluate(() => {
      window.player.update(0.5);
      return window.player.pullAudio(24_000).slice();
    });
    const worst = Math.max(...ours.map((sample, at) => Math.abs(sample - native(48_000 * i + at))));
    assert.ok(Math.max(...ours) > 0.1, `${name} is silent`);
    assert.ok(worst < 3 / 32768, `${name} is ${worst} off`);
  }
});

test("the PNGs that libpng decodes, and Little CMS, give the native pixels", async (t) => {
  const input = png(20, 10, (x, y) => [13 * x, 25 * y, (x * y) % 256, x < 18 ? 255 : 0]);
  const kinds = {
    interlaced: "-interlace PNG png32:-",
    deep: "-interlace PNG png64:-",
    palette: "-interlace PNG png8:-",
    grey: "-alpha off -colorspace gray -depth 2 -interlace PNG png:-",
    linear: "-set gamma 1 png32:-",
  };
  const place = (name, i) => ({ image: `${name}.png`, anchor: "top-left", x: 0, y: 10 * i });
  const files = {
    "game.fbpack": pack(
      makeProject({
        ...Object.fromEntries(
          Object.entries(kinds).map(([name, options]) => [
            `${name}.png`,
            execFileSync("convert", ["png:-", ...options.split(" ")], { input }),
          ]),
        ),
        "scenes/all.json": { bg: "#00000000", duration: 99, tracks: Object.keys(kinds).map(place) },
      }),
    ),
  };
  const native = PNG.sync.read(readFileSync(render(files, "still.png", "--at", "0")));

  const page = await start(t, files);
  const images = await page.evaluate(() =>
    window.player.compose(160, 90).layers.map(({ image }) => new Uint8Array(image.pixels)),
  );
  for (const [i, name] of Object.keys(kinds).entries()) {
    for (let y = 0; y < 10; ++y) {
      const opaquePart = (bytes, start) => [...bytes.subarray(4 * start, 4 * (start + 18))];
      const expected = opaquePart(native.data, 160 * (10 * i + y));
      assert.deepEqual(opaquePart(images[i], 20 * y), expected, `${name}, row ${y}`);
    }
  }
});
