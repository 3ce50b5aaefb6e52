// What reaches the speakers. Most tests render offline, on clocks that they drive themselves.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { launch, open } from "./support/browser.js";
import { makeProject, pack, wav } from "./support/project.js";

const RATE = 48000;
const DELAY = 0.03; // from a change to its sound
const FRAME = 0.016;

const tone = (time) => 0.5 * Math.cos(2 * Math.PI * 440 * time);
// It tells its own time. Any cut in it is a step of at least 0.3, and a fade's steps are tiny.
const ramp = (time) => 0.3 + time / 100;
const timeOf = (sample) => (sample - 0.3) * 100;

const scene = (src) => ({ duration: 60000, tracks: [{ kind: "audio", src }] });
const files = {
  "game.fbpack": pack(
    makeProject({
      "flipbook.json": { pack: { include: ["blip.wav"] } },
      "tone.wav": wav(12, tone),
      "ramp.wav": wav(60, ramp),
      "blip.wav": wav(0.05, () => 0.25),
      "scenes/tone.json": scene("tone.wav"),
      "scenes/ramp.json": scene("ramp.wav"),
    }),
  ),
};

/**
 * In the page: plays `target` through a context that renders only between frames. `frames` gives
 * each one's length and what to do before its update. Returns the samples, and each frame's times.
 */
async function record({ target, frames, state }) {
  const seconds = frames.reduce((sum, { length }) => sum + length, 0.5);
  const context = new OfflineAudioContext(2, Math.ceil(48000 * seconds), 48000);
  const stepOn = context.resume.bind(context);
  Object.defineProperty(context, "state", { get: () => state });
  context.resume = async () => {};
  window.setState = (next) => {
    state = next;
    context.dispatchEvent(new Event("statechange"));
  };
  window.setHidden = (hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  };
  // No time passes but the context's, and messages come in turn with timers.
  performance.now = () => 1000 * context.currentTime;
  window.MessageChannel = class extends MessageChannel {
    constructor() {
      super();
      this.port2.postMessage = () =>
        setTimeout(() => this.port1.dispatchEvent(new MessageEvent("message")));
    }
  };
  const nextTask = () => new Promise((resolve) => setTimeout(resolve));

  const pack = await (await fetch("game.fbpack")).arrayBuffer();
  const player = await window.Flipbook.create({ pack, manual: true, audioContext: context });
  window.player = player;
  void player.play(target);
  while (player.state.phase !== "playing") {
    player.update(0);
    await nextTask();
  }
  await nextTask();

  const log = [];
  let rendered;
  for (const { length, act, updates = true } of frames) {
    // A context stops only between its blocks of 128 frames.
    const before = context.currentTime;
    const reached = context.suspend(before + length - 64 / 48000);
    if (rendered) await stepOn();
    else rendered = context.startRendering();
    await reached;
    if (act) window.eval(act);
    if (updates) player.update(context.currentTime - before);
    await nextTask();
    log.push({ at: context.currentTime, ...(updates && { time: player.state.time }) });
  }
  await stepOn();
  const bytes = new Uint8Array((await rendered).getChannelData(1).buffer);
  return { bytes, log };
}

async function listen(t, target, script, state = "running") {
  const { page } = await open(t, { files });
  const { bytes, log } = await page.evaluate(record, { target, frames: script.flat(), state });
  const samples = new Float32Array(Uint8Array.from(bytes).buffer);
  const between = (from, to) => samples.slice(Math.round(RATE * from), Math.round(RATE * to));
  // The frame that ends each part of the script.
  const ends = script.map((_, i) => log[script.slice(0, i + 1).flat().length - 1]);
  return { samples, between, ends };
}

const run = (count, length = FRAME, more = {}) => Array(count).fill({ length, ...more });
const act = (code, more) => run(1, FRAME, { act: code, ...more });
const largest = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

function assertNear(actual, expected, margin) {
  assert.ok(Math.abs(actual - expected) <= margin, `${actual} is not ${expected} ± ${margin}`);
}

/** Past the attack, nothing is steeper than full scale spread over 5 ms. */
function assertNoClick(samples) {
  const body = samples.slice(RATE * DELAY + 1);
  assertNear(largest(body.slice(1).map((sample, i) => sample - body[i])), 0, 1 / 240);
}

function assertInStep({ samples }, { at, time }) {
  assertNear(timeOf(samples[Math.round(RATE * at)]), time, 0.05);
}

test("a sound is whole from its first sample, through stalls and slow frames", async (t) => {
  const { between, ends } = await listen(t, "tone", [
    [...run(10), ...run(1, 0.25), ...run(3), ...run(1, 0.1), ...run(1, 0.25), ...run(15, 0.1)],
    act(`player.fire("SOUND:blip.wav")`),
    run(20),
  ]);
  const blip = Math.round(RATE * ends[1].at);
  const expected = (i) => tone(i / RATE) + (i >= blip && i < blip + 0.05 * RATE ? 0.25 : 0);
  const errors = between(DELAY, ends[2].at).map((sample, i) => sample - expected(i));
  assertNear(largest(errors), 0, 1e-3);
});

test("pause, seek, volume, mute and stop act at once, and none clicks", async (t) => {
  const then = (code) => [...act(code), ...run(9)];
  const heard = await listen(t, "ramp", [
    run(10),
    then("player.paused = true"),
    then("player.paused = false"),
    then("player.seek(30)"),
    then("player.volume = 0.5"),
    then("player.muted = true"),
    then("player.muted = false; player.volume = 1"),
    then(`player.setVolume("music", 0); player.setVolume("effects", 0)`),
    then(`player.setVolume("music", 1); player.setVolume("effects", 1)`),
    then("player.stop()"),
  ]);
  const [playing, paused, resumed, sought, halved, muted, loud, busDown, busUp, stopped] =
    heard.ends;
  assertNoClick(heard.samples);
  assert.ok(sought.time > 30);
  for (const end of [playing, resumed, sought, loud, busUp]) assertInStep(heard, end);
  assertNear(heard.samples[Math.round(RATE * halved.at)], ramp(halved.time) / 2, 1e-3);
  for (const { at } of [paused, busDown, stopped]) {
    assert.equal(largest(heard.between(at - 0.1, at)), 0);
  }
  assertNear(largest(heard.between(muted.at - 0.03, muted.at)), 0, 1e-4);
});

test("sound fades when the page freezes, is hidden or destroys the player", async (t) => {
  const still = { updates: false };
  const heard = await listen(t, "ramp", [
    run(5),
    run(1, 0.9),
    run(5),
    [...act("setHidden(true)", still), ...run(2, 0.1)],
    [...act("setHidden(false)"), ...run(5)],
    [...act("player.destroy()", still), ...run(1, 0.2, still)],
  ]);
  const [, frozen, thawed, hidden, shown, destroyed] = heard.ends;
  assertNoClick(heard.samples);
  for (const end of [thawed, shown]) assertInStep(heard, end);
  for (const { at } of [frozen, hidden, destroyed]) {
    assert.equal(largest(heard.between(at - 0.16, at)), 0);
  }
});

test("sound joins in step when it may, without what was fired meanwhile", async (t) => {
  const script = [
    run(8, 0.1, { act: `player.fire("SOUND:blip.wav")` }),
    run(1, 0.1),
    [...act(`setState("running")`), ...run(5)],
    [...act(`setState("interrupted")`), ...run(3, 0.1)],
    [...act(`setState("running")`), ...run(5)],
  ];
  const heard = await listen(t, "ramp", script, "suspended");
  const [, blocked, joined, interrupted, rejoined] = heard.ends;
  assert.equal(largest(heard.between(0, blocked.at)), 0);
  assertNoClick(heard.between(0, joined.at));
  assert.equal(largest(heard.between(interrupted.at - 0.25, interrupted.at)), 0);
  for (const end of [joined, rejoined]) assertInStep(heard, end);
  assert.ok(largest(heard.samples) < ramp(3));
});

// Two players play by themselves. Each one's last sample is read where it leaves for the speakers.
const livePage = (before = "") => `<!doctype html><body style="height: 100vh"><script type="module">
  import { Flipbook } from "./flipbook.js";
  const taps = [];
  const { connect } = AudioNode.prototype;
  AudioNode.prototype.connect = function (to) {
    const isLast = to instanceof AudioDestinationNode;
    if (isLast) taps.push(connect.call(this, new AnalyserNode(to.context)));
    return connect.call(this, to);
  };
  ${before}
  const players = [];
  for (const from of [0, 20]) {
    players.push(await Flipbook.create({ pack: "game.fbpack" }));
    void players.at(-1).play("ramp", { from });
  }
  window.report = () => players.map((player, i) => {
    const samples = new Float32Array(2048);
    taps[i]?.getFloatTimeDomainData(samples);
    return { time: player.state.time, blocked: player.soundBlocked, sample: samples.at(-1) };
  });
</script>`;

/** Gives `until(holds)`, which waits for both players. Playwright's own calls count as gestures. */
async function openLive(t, { path = "live.html", before, ...settings }) {
  const html = { "live.html": livePage(before), "outer.html": `<iframe src="live.html"></iframe>` };
  const { page, site } = await open(t, { files: { ...files, ...html }, path: null, ...settings });
  const messages = [];
  page.on("console", (message) => messages.push(message.text()));
  const session = await page.context().newCDPSession(page);
  await page.goto(site.url + path);
  async function until(holds) {
    let report;
    for (let tries = 0; tries < 500; ++tries, await sleep(100)) {
      const asked = { expression: "(frames[0] ?? window).report?.()", returnByValue: true };
      report = (await session.send("Runtime.evaluate", asked)).result.value;
      if (report?.every(holds)) return report;
    }
    assert.fail(`the players stay at ${JSON.stringify(report)}`);
  }
  return { page, messages, until };
}

const hasPlayed = ({ time }, i) => time > 20 * i + 0.5;
const isInStep = ({ time, sample }) => Math.abs(timeOf(sample) - time) < 0.1;

test("under the autoplay policy the picture plays, and a click brings sound in step", async (t) => {
  const browser = await launch("--autoplay-policy=document-user-activation-required");
  const { page, messages, until } = await openLive(t, { browser });
  t.after(() => browser.close());
  for (const { blocked, sample } of await until(hasPlayed)) {
    assert.deepEqual({ blocked, sample }, { blocked: true, sample: 0 });
  }
  await page.mouse.click(10, 10);
  await until((player) => isInStep(player) && !player.blocked);
  assert.deepEqual(messages, []);
});

test("a click in the page around an iframe brings its sound too", async (t) => {
  const browser = await launch("--autoplay-policy=document-user-activation-required");
  const { page, until } = await openLive(t, { browser, path: "outer.html" });
  t.after(() => browser.close());
  await until((player, i) => hasPlayed(player, i) && player.blocked);
  await page.mouse.click(390, 290);
  await until(isInStep);
});

test("where autoplay is allowed, sound needs no gesture", async (t) => {
  const browser = await launch("--autoplay-policy=no-user-gesture-required");
  const { until } = await openLive(t, { browser });
  t.after(() => browser.close());
  await until(isInStep);
});

for (const [lack, before] of [
  ["Web Audio", "delete window.AudioContext"],
  ["a device", `window.AudioContext = function () { throw new Error("no device"); }`],
]) {
  test(`without ${lack} the picture plays`, async (t) => {
    const { page, until } = await openLive(t, { before });
    await until(hasPlayed);
    await page.mouse.click(10, 10);
    await until(({ blocked }) => !blocked);
  });
}
