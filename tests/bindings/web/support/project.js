// Makes projects and packs with the native tools.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { PNG } from "pngjs";
import { newFolder, packageFolder, toolsFolder } from "./paths.js";

/** A native program. It takes the folder to run in and the arguments, and gives what it printed. */
export const tool = (name) => (folder, ...words) =>
  execFileSync(path.join(toolsFolder, name), words, { cwd: folder, encoding: "utf8" });

export const sceneimport = tool("sceneimport");
export const sceneplay = tool("sceneplay");

/** `pixel(x, y)` gives [r, g, b, a]. */
export function png(width, height, pixel) {
  const image = new PNG({ width, height });
  for (let i = 0; i < width * height; ++i) {
    image.data.set(pixel(i % width, Math.floor(i / width)), 4 * i);
  }
  return PNG.sync.write(image);
}

/** Mono, at 48 kHz. `sample(time)` gives -1 to 1. */
export function wav(seconds, sample) {
  const rate = 48000;
  const samples = Int16Array.from({ length: seconds * rate }, (_, i) => 32767 * sample(i / rate));
  const text = (letters) => Buffer.from(letters);
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  return Buffer.concat([
    ...[text("RIFF"), words(36 + samples.byteLength), text("WAVEfmt ")],
    words(16, 0x0001_0001, rate, 2 * rate, 0x0010_0002), // PCM, 1 channel, 16 bits
    ...[text("data"), words(samples.byteLength), Buffer.from(samples.buffer)],
  ]);
}

/** `files` has bytes, text or JSON by path. The stage is 160 x 90 unless they say otherwise. */
export function makeProject(files, folder = newFolder()) {
  const all = { "flipbook.json": { width: 160, height: 90 }, ...files };
  for (const [name, content] of Object.entries(all)) {
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), isRaw ? content : JSON.stringify(content));
  }
  return folder;
}

/** Bakes a list of PNGs into the project's clip `id`, with sceneimport's options. */
export function bakeClip(project, id, frames, ...options) {
  const stills = newFolder();
  frames.forEach((frame, i) => writeFileSync(path.join(stills, `${10000 + i}.png`), frame));
  sceneimport(project, stills, "--id", id, "--quiet", ...options);
}

/** The bytes of a project's pack, which is exact unless the options say otherwise. */
export function pack(project, ...options) {
  const output = path.join(newFolder(), "game.fbpack");
  const chosen = options.length > 0 ? options : ["--quality", "exact"];
  sceneimport(project, "pack", "-o", output, "--cache", newFolder(), "--quiet", ...chosen);
  return readFileSync(output);
}

/** The bytes of the sample project's pack, as the demo has it. */
export function samplePack() {
  return readFileSync(path.join(packageFolder, "sample.fbpack"));
}
