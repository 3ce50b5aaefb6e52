// A game in C links flipbook::player with Emscripten's own CMake toolchain, and plays in a page.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { availableParallelism, homedir } from "node:os";
import path from "node:path";
import { before, test } from "node:test";
import { open, screenshot } from "./support/browser.js";
import { newFolder, packageFolder, repository } from "./support/paths.js";
import { makeProject, pack, png, wav } from "./support/project.js";

const cache = process.env.XDG_CACHE_HOME ?? path.join(homedir(), ".cache");
const compiler = path.join(cache, "flipbook/bundle/web/compiler/bin");
const [AMPLITUDE, PITCH] = [0.25, 440];
const TOKENS = ["SCENEAUDIO:tone.wav|0|60000|1|0|0", "HELLO"];

const assets = makeProject({
  "game.fbpack": pack(
    makeProject({
      "green.png": png(40, 90, () => [0, 255, 0, 255]),
      "tone.wav": wav(60, (time) => AMPLITUDE * Math.sin(2 * Math.PI * PITCH * time)),
      "scenes/intro.json": {
        duration: 60_000,
        bg: "#ff0000",
        tracks: [
          { image: "green.png", anchor: "top-left", x: 0, y: 0 },
          { kind: "text", text: "█", style: { size: 40, color: "#0000ff" } },
          { kind: "audio", src: "tone.wav" },
          { kind: "cue", cues: [{ t: 200, token: "HELLO" }] },
        ],
      },
    }),
  ),
});

/** Gives the folder of the game. */
function build(...options) {
  const folder = newFolder();
  const source = path.join(repository, "tests/bindings/web/emscripten");
  const configure = ["cmake", "-G", "Ninja", "-S", source, "-B", folder, ...options];
  const run = (program, ...words) => execFileSync(program, words, { encoding: "utf8" });
  run(path.join(compiler, "emcmake"), ...configure, `-DPACK=${assets}/game.fbpack`);
  run("cmake", "--build", folder, "--parallel", String(availableParallelism()));
  return folder;
}

/** Plays it up to its token. Gives the page, and what the game has printed. */
async function play(t, folder, script = "") {
  const html = `<!doctype html><body style="margin: 0"><canvas width="160" height="90"></canvas>
    <script>var printed = [], Module = { print: (line) => printed.push(line) }; ${script}</script>
    <script src="game.js"></script>`;
  const { page } = await open(t, { folder, files: { "index.html": html }, path: "" });
  await page.waitForFunction(() => window.printed.includes("HELLO"));
  const picture = await screenshot(page);
  assert.deepEqual(picture.at(10, 45), [0, 255, 0, 255]);
  assert.deepEqual(picture.at(80, 45), [0, 0, 255, 255], "the built-in font");
  assert.deepEqual(picture.at(150, 45), [255, 0, 0, 255]);
  return { page, printed: await page.evaluate(() => window.printed) };
}

let installed;
before(() => {
  const moved = newFolder();
  cpSync(path.join(packageFolder, "../emscripten"), moved, { recursive: true });
  installed = build(`-Dflipbook_DIR=${moved}/lib/cmake/flipbook`);
});

test("from a package that was moved, it draws, reports events and sounds", async (t) => {
  const listen = `window.AudioContext = class extends AudioContext {
    destination = (window.heard = new AnalyserNode(this, { fftSize: 16384 }));
  };`;
  const { page, printed } = await play(t, installed, listen);
  assert.deepEqual(printed, TOKENS);

  // Only an unbroken tone has each sample follow from the two before. This spans several updates.
  await page.mouse.click(80, 45);
  const isPureTone = ([amplitude, pitch]) => {
    const samples = new Float32Array(window.heard.fftSize);
    window.heard.getFloatTimeDomainData(samples);
    const factor = 2 * Math.cos((2 * Math.PI * pitch) / window.heard.context.sampleRate);
    const follows = (next, i) => Math.abs(factor * samples[i + 1] - samples[i] - next) < 0.001;
    return Math.abs(Math.max(...samples) - amplitude) < 0.01 && samples.slice(2).every(follows);
  };
  await page.waitForFunction(isPureTone, [AMPLITUDE, PITCH], { polling: 100 });
});

test("with no Web Audio it plays on, with one warning", async (t) => {
  const { printed } = await play(t, installed, "delete window.AudioContext;");
  const warning = "this page has no Web Audio, so playback is silent";
  assert.deepEqual(printed.sort(), [...TOKENS, warning].sort());
});

test("from Flipbook's source, it plays the same", async (t) => {
  const { printed } = await play(t, build(`-DFLIPBOOK_SOURCE=${repository}`));
  assert.deepEqual(printed, TOKENS);
});
