// A small project, and a page with a player of it, for the tests of the class.
import { open } from "./browser.js";
import { bakeClip, makeProject, pack, png, wav } from "./project.js";

const cues = (...list) => ({ kind: "cue", cues: list.map(([t, token]) => ({ t, token })) });

/** Frame n of the clip "count" is due at n × 100 ms, and its red is 20 n. */
function make() {
  const portrait = "portraits/guard.png";
  const project = makeProject({
    "flipbook.json": {
      ...{ width: 160, height: 90, pack: { include: ["audio/*"] } },
      cast: { ann: { name: "Ann", color: "#0080ff", portraits: { glad: portrait } } },
    },
    "strings/de.json": { hello: "Grüße 👋" },
    "audio/hum.wav": wav(1, () => 0.5),
    "audio/hiss.wav": wav(1, (time) => Math.sin(1e9 * time ** 2) / 10),
    [portrait]: png(2, 2, () => [1, 2, 3, 255]),
    "scenes/intro.json": {
      duration: 1000,
      markers: { boom: 400 },
      onEnd: ["SETFLAG:seen"],
      tracks: [
        { clip: "count", fit: "cover" },
        cues([250, "RUMBLE:é\\|b|2|side=left"], [600, "SETFLAG:gold|5"]),
      ],
    },
    "scenes/blink.json": { duration: 50, bg: "#ff0000" },
    "scenes/green.json": { duration: 50, bg: "#00ff00", endMode: "hold" },
    "scenes/veil.json": { duration: 50, bg: "#ff000080", endMode: "hold" },
    "scenes/grain.json": {
      duration: 100,
      tracks: [
        { clip: "count", fit: "cover", offset: 500 },
        { kind: "text", text: "Flat" },
        { kind: "fx", preset: "grain" },
        { kind: "audio", src: "audio/hum.wav", trimEnd: 100 },
      ],
    },
    "cutscenes/gate.json": {
      actors: { hero: { at: [0, 0] } },
      marks: { gate: [0, 0] },
      steps: [
        { type: "move", actor: "hero", to: "gate", duration: 1000, ease: "linear" },
        { type: "spawn", actor: "guard", at: [5, 6], prefab: "soldier" },
        { type: "say", speaker: "Guard", text: "Hi", lid: "hello", portrait },
        { type: "choice", text: "Well?", options: [{ text: "Stay" }, { text: "Go", goto: "go" }] },
        { type: "token", token: "SETFLAG:stayed" },
        { type: "label", name: "go" },
        { type: "despawn", actor: "guard" },
      ],
    },
    "triggers.json": [
      { cutscene: "gate", on: "zoneEnter", room: "yard", zone: [100, 100, 50, 50] },
      { cutscene: "gate", on: "event", name: "knock" },
    ],
  });
  const subtitles = makeProject({ "fr.srt": "1\n00:00:00,200 --> 00:00:00,600\nSalut\n" });
  const frames = Array.from({ length: 10 }, (_, n) => png(16, 9, () => [20 * n, 0, 200, 255]));
  bakeClip(project, "count", frames, "--fps", "10", "--subtitles", `fr=${subtitles}/fr.srt`);
  return { project, pack: pack(project) };
}

let made;
export const game = () => (made ??= make());

/** Runs in the page. */
function addHelpers() {
  const frame = () => new Promise(requestAnimationFrame);
  Object.assign(window, {
    frame,
    events: [],
    kinds: () => window.events.splice(0).map(({ kind }) => kind).join(" "),
    async create(options) {
      const { Flipbook, canvas } = window;
      const player = await Flipbook.create({ canvas, pack: "game.fbpack", ...options });
      player.on("event", (event) => window.events.push(event));
      return player;
    },
    async until(condition) {
      for (let frames = 0; !condition(); await frame()) {
        if (++frames > 1000) throw new Error(`it never came that ${condition}`);
      }
    },
    /** The middle of a canvas, premultiplied. */
    pixel(canvas = window.canvas) {
      const gl = canvas.getContext("webgl2");
      const rgba = new Uint8Array(4);
      gl.readPixels(canvas.width >> 1, canvas.height >> 1, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, rgba);
      return [...rgba];
    },
    /** The code and message of what `call` throws or rejects with. */
    async refusal(call) {
      try {
        await call();
        return "it went through";
      } catch (error) {
        const isOurs = error instanceof window.FlipbookError;
        return isOurs ? `${error.code}: ${error.message}` : `${error}`;
      }
    },
  });
}

/** For a test that steps time itself, and gets the same results each time. */
export const stepped = { manual: true, offline: true };

/** Opens a page with the helpers above, and a `player` with these options unless they are null. */
export async function openGame(t, options, settings = {}) {
  const files = { "game.fbpack": game().pack, ...settings.files };
  const opened = await open(t, { ...settings, files });
  await opened.page.evaluate(addHelpers);
  if (options) {
    await opened.page.evaluate(async (given) => {
      window.player = await window.create(given);
    }, options);
  }
  return opened;
}
