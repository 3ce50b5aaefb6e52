// Plays a project's scene tests (docs/testing.md) in the browser, against its native goldens.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { open } from "./browser.js";
import { repository } from "./paths.js";
import { pack } from "./project.js";

const SILENCE = -70; // dB

/** Runs in the page, as `sceneplay test` would run it. Times are milliseconds. */
async function playInPage(spec) {
  const { Flipbook } = window;
  const actions = { press: "skipPress", release: "skipRelease" };
  const ms = (text) => parseFloat(text) * (/\ds$/.test(text) ? 1000 : 1);
  const round = (value) => Math.round(1000 * value) / 1000 + 0;

  async function begin(options) {
    const settings = { manual: true, offline: true, standIns: true, language: spec.lang };
    const player = await Flipbook.create({ pack: "game.fbpack", ...settings, ...options });
    const inputs = (spec.input?.split(",") ?? []).map((input) => input.split(/[:=]/));
    const run = { player, inputs, elapsed: 0, events: [] };
    player.on("event", (event) => run.events.push({ ...event, elapsed: run.elapsed }));
    player.skipStyle = { hideHint: !spec.input };
    if (spec.autoAdvance !== undefined) player.autoAdvance = spec.autoAdvance / 1000;
    for (const flag of Object.entries(spec.flags ?? {})) player.setFlag(...flag);
    if (spec.rewind) player.rewind(spec.target, { speed: spec.rewind });
    else player.play(spec.target);
    run.goTo = (time) => {
      do {
        const step = Math.min(time, ms(inputs[0]?.[0] ?? "Infinity")) - run.elapsed;
        run.elapsed += step;
        player.update(step / 1000);
        while (inputs.length > 0 && ms(inputs[0][0]) <= run.elapsed) {
          const [, action, value] = inputs.shift();
          if (action === "choose") player.choose(Number(value));
          else if (action === "seek") player.seek(ms(value) / 1000);
          else if (action === "stop") player.stop();
          else player.input(actions[action] ?? action);
          player.update(0);
        }
      } while (run.elapsed < time);
    };
    run.goTo(0);
    return run;
  }

  function lineOf(event) {
    const { kind, id, token, speaker, text, options, voice, actor, prefab, skipped } = event;
    const option = { [kind === "chosen" ? "option" : "skipBranch"]: event.option };
    const { cast, mood, color } = event;
    const role = { cast, mood, color, portrait: cast && event.portrait };
    const unlessEmpty = Object.entries({ id, voice, actor, prefab, skipped, ...option, ...role });
    const given = Object.fromEntries(unlessEmpty.filter(([, value]) => value));
    const t = round(1000 * event.time);
    return { t, event: kind, token, speaker, text, options, reason: event.reason, ...given };
  }

  function stateOf({ flags, state, stage }) {
    const line = { event: "state", flags, music: state.music || null };
    if (!stage) return line;
    const point = ({ x, y, z }) => ({ x: round(x), y: round(y), z: round(z) || undefined });
    line.actors = {};
    for (const [name, actor] of Object.entries(stage.actors)) {
      const { facing, animation } = actor;
      const look = { emote: actor.emote || null, opacity: round(1 - actor.transparency) };
      line.actors[name] = { ...point(actor), visible: !actor.hidden, facing, animation, ...look };
    }
    line.camera = { ...point(stage.camera), zoom: round(stage.camera.zoom) };
    return { ...line, fade: round(stage.fade[3]), letterbox: round(stage.letterbox) };
  }

  // First the events, to the end or to a hold that no input will end.
  const traced = await begin();
  const { markers, state: first } = traced.player;
  const isOver = ({ phase, skipProgress }) =>
    phase === "idle" || (phase === "holding" && traced.inputs.length === 0 && skipProgress === 0);
  while (!isOver(traced.player.state) && traced.elapsed < 600_000) traced.goTo(traced.elapsed + 70);
  const length = round(traced.events.at(-1).elapsed - 1000 * traced.events.at(-1).late);
  const lines = traced.events.filter(({ kind }) => kind !== "warning").map(lineOf);
  const trace = JSON.stringify([...lines, stateOf(traced.player)]);
  traced.player.destroy();

  function timeOf(moment) {
    const [, name, offset = 0] = /^([a-z_]\w*)?([+-]?[\d.]+)?$/i.exec(moment);
    if (!name || name === "end") return (name ? length : 0) + Number(offset);
    const marked = 1000 * markers.find(({ text }) => text === name).time + Number(offset);
    return round(spec.rewind ? (1000 * first.duration - marked) / spec.rewind : marked);
  }

  // Then the pictures, and the sound in windows of 100 ms until a second after the end.
  const canvas = new OffscreenCanvas(...(spec.size ?? [first.stageWidth, first.stageHeight]));
  const { player, goTo, events } = await begin({ canvas, audio: "pull" });
  const gl = canvas.getContext("webgl2");
  const pictures = [];
  const loudness = [];
  function capture(name) {
    player.draw();
    const { width, height } = canvas;
    const bytes = new Uint8Array(4 * width * height);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    const text = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
    pictures.push({ name: String(name), width, height, base64: btoa(text) });
  }
  function listen() {
    const power = [0, 0];
    player.pullAudio(4800).forEach((sample, i) => (power[i % 2] += (sample * sample) / 4800));
    loudness.push(power.map((mean) => 10 * Math.log10(mean + 1e-30)));
  }
  const windows = Array.from({ length: Math.ceil(length / 100) + 10 }, (_, i) => 100 * (i + 1));
  const stops = [
    ...(spec.at ?? []).map((moment) => [timeOf(moment), () => capture(moment)]),
    ...windows.map((time) => [time, listen]),
  ];
  for (const [time, act] of stops.sort(([a], [b]) => a - b)) {
    goTo(time);
    act();
  }
  player.destroy();
  const errors = events.filter(({ kind }) => kind === "error").map(({ message }) => message);
  return { trace, pictures, loudness, errors };
}

/** A canvas holds premultiplied colour, from its bottom row up. */
function comparePicture({ width, height, base64 }, golden, channel) {
  assert.deepEqual([width, height], [golden.width, golden.height]);
  const drawn = Buffer.from(base64, "base64");
  const image = new PNG({ width, height });
  let pixels = 0;
  let worst = 0;
  for (let at = 0; at < drawn.length; at += 4) {
    const row = Math.floor(at / 4 / width);
    const from = at + 4 * width * (height - 1 - 2 * row);
    let off = 0;
    for (let c = 0; c < 4; ++c) {
      const expected = Math.round(golden.data[at + c] * (c < 3 ? golden.data[at + 3] / 255 : 1));
      off = Math.max(off, Math.abs(drawn[from + c] - expected));
      image.data[at + c] = c < 3 ? (255 * drawn[from + c]) / drawn[from + 3] : drawn[from + c];
    }
    worst = Math.max(worst, off);
    if (off > channel) pixels += 1;
  }
  return { pixels, worst, image };
}

/**
 * Registers a test for each of `project`'s tests/*.json, played from an exact pack. A picture that
 * fails is left in build/web-failures/.
 *
 * `bake()` gives the folder to pack, if that is not `project` as it is. `prepare()` runs in the
 * page first, and `label` tells such tests apart. `only` names those to run.
 */
export function sceneTests(project, settings = {}) {
  const { bake = () => project, prepare, label = "", only } = settings;
  const folder = path.resolve(repository, project, "tests");
  const read = (...names) => readFileSync(path.join(folder, ...names));
  const readLines = (...names) => JSON.parse(`[${String(read(...names)).trim().split("\n")}]`);
  let packed;

  for (const file of readdirSync(folder).filter((name) => name.endsWith(".json"))) {
    const name = path.basename(file, ".json");
    if (only && !only.includes(name)) continue;
    test(`${project}: ${name}${label}`, async (t) => {
      const spec = JSON.parse(read(file));
      const tolerance = { channel: 2, pixels: 0, loudness: 0.1, ...spec.tolerance };
      packed ??= pack(path.resolve(repository, bake()));
      const { page } = await open(t, { files: { "game.fbpack": packed } });
      if (prepare) await page.evaluate(prepare);
      const { trace, pictures, loudness, errors } = await page.evaluate(playInPage, spec);

      assert.deepEqual(errors, []);
      assert.deepEqual(JSON.parse(trace), readLines("golden", name, "trace.jsonl"));

      const changes = readLines("golden", name, "loudness.jsonl");
      loudness.forEach((levels, i) => {
        const { left, right } = changes.findLast((change) => change.t <= 100 * i);
        [left, right].forEach((expected, side) => {
          const off = Math.abs(Math.max(levels[side], SILENCE) - expected);
          assert.ok(off <= tolerance.loudness, `the sound at ${100 * i} ms is ${off} dB off`);
        });
      });

      const failures = pictures.flatMap((picture) => {
        const golden = PNG.sync.read(read("golden", name, `${picture.name}.png`));
        const { pixels, worst, image } = comparePicture(picture, golden, tolerance.channel);
        if (pixels <= tolerance.pixels) return [];
        const kept = path.join(repository, "build/web-failures", name, `${picture.name}.png`);
        mkdirSync(path.dirname(kept), { recursive: true });
        writeFileSync(kept, PNG.sync.write(image));
        return [`${kept} differs in ${pixels} pixels, by up to ${worst}`];
      });
      assert.deepEqual(failures, []);
      assert.equal(pictures.length, spec.at?.length ?? 0);
    });
  }
}
