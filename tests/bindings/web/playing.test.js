// The class Flipbook with scenes: promises, events, controls and settings.
// Also in Firefox.
/* global Flipbook, canvas, player, events, kinds, create, until, pixel, refusal */
import assert from "node:assert/strict";
import { test } from "node:test";
import { game, openGame, stepped } from "./support/game.js";

const { deepEqual, equal, match } = assert;

test("a scene plays by itself, from an address or from bytes", async (t) => {
  const { page } = await openGame(t, null);
  const seen = await page.evaluate(async () => {
    const seen = [];
    for (const pack of ["game.fbpack", await (await fetch("game.fbpack")).arrayBuffer()]) {
      const player = await create({ pack });
      seen.push([await player.play("intro"), kinds(), player.flags, player.busy]);
      await until(() => pixel()[0] === 180);
      player.destroy();
    }
    return seen;
  });
  const order = "duck start token token token end unduck";
  const expected = [{ reason: "finished" }, order, { gold: 5, seen: true }, false];
  deepEqual(seen, [expected, expected]);
});

test("an event is a plain object, with seconds and a token's parts", async (t) => {
  const { page } = await openGame(t, stepped);
  const token = await page.evaluate(() => {
    player.play("intro");
    player.update(-0.004); // as a first frame's can be
    player.update(0.375);
    return JSON.stringify(events.at(-1));
  });
  deepEqual(JSON.parse(token), {
    ...{ kind: "token", playback: 1, id: "", time: 0.25, late: 0.125, skipped: false },
    ...{ token: "RUMBLE:é\\|b|2|side=left", verb: "RUMBLE" },
    ...{ args: ["é|b", "2"], named: { side: "left" } },
  });
});

test("listeners come and go, and none runs inside the call that it follows", async (t) => {
  const { page } = await openGame(t, stepped);
  const heard = await page.evaluate(async () => {
    const heard = [];
    const note = (name) => () => heard.push(name);
    const off = note("off");
    player.play("blink");
    player.on("duck", note("duck"));
    player.on("start", note("removed"))();
    player.on("start", off);
    player.off("start", off);
    player.once("start", note("once"));
    player.on("end", note("end"));
    player.play("blink");
    player.update(0);
    player.update(1);
    return [heard.join(" "), await refusal(() => player.on("tokn", off))];
  });
  equal(heard[0], "duck once end end");
  match(heard[1], /^usage: "tokn" is not one of duck, /);
});

test("play resolves with its reason, by every way out", async (t) => {
  const { page } = await openGame(t, stepped);
  const reasons = await page.evaluate(async () => {
    async function after(act, ...promises) {
      player.update(0);
      act();
      return (await Promise.all(promises)).map(({ reason }) => reason).join(" ");
    }
    const two = () => [player.play("intro"), player.play("clip:count")];
    const snapshot = player.save();
    return [
      await after(() => player.update(2), ...two()),
      await after(() => player.input("skip"), player.play("intro")),
      await after(() => player.update(0.25), player.rewind("intro", { speed: 4 })),
      await after(() => player.stop(), ...two()),
      await after(() => player.restore(snapshot), ...two()),
      await after(() => player.destroy(), ...two()),
    ];
  });
  const stopped = "stopped stopped";
  deepEqual(reasons, ["finished finished", "skipped", "rewound", stopped, stopped, stopped]);
});

test("a wrong target fails with its cause, and is an error event too", async (t) => {
  const { page } = await openGame(t, {});
  const [results, reported] = await page.evaluate(async () => {
    const results = await Promise.all([
      player.play("intr"),
      player.play("../up/a.json"),
      player.play(undefined),
      player.rewind("gate"),
      player.playJson("mine", { tracks: [{ clip: "none" }] }),
      player.playJson("mine", "{"),
    ]);
    const texts = results.map(({ reason, error }) => `${reason} ${error.code}: ${error.message}`);
    return [texts, results.every(({ error }) => events.some((event) => event.error === error))];
  });
  match(results[0], /^failed not-found: scenes\/intr.json: there is no scene "intr".*intro/);
  match(results[1], /^failed usage: /);
  equal(results[2], "failed usage: undefined is not text");
  equal(results[3], "failed usage: a cutscene cannot be rewound");
  match(results[4], /^failed not-found: .*none/);
  match(results[5], /^failed invalid: mine: line 1/);
  equal(reported, true);
});

test("a dropped connection fails the play with one error, and the next one works", async (t) => {
  const { page, site } = await openGame(t, {}, { allow: /ERR_EMPTY_RESPONSE|ERR_CONNECTION/ });
  site.intercept = (_, response) => Boolean(response.destroy());
  const failed = await page.evaluate(async () => {
    const { reason, error } = await player.play("grain");
    return [reason, error.code, error.message, events.filter((e) => e.kind === "error").length];
  });
  deepEqual([failed[0], failed[1], failed[3]], ["failed", "io", 1]);
  match(failed[2], /game\.fbpack|flipbook-sans/);
  site.intercept = undefined;
  deepEqual(await page.evaluate(() => player.play("grain")), { reason: "finished" });
});

test("calls that wait for a file take effect in their order, and stop drops a play", async (t) => {
  const { page, site } = await openGame(t, {});
  let release;
  const released = new Promise((resolve) => (release = resolve));
  site.intercept = () => released;
  const waiting = await page.evaluate(async () => {
    const sound = player.fire("SOUND:audio/hiss.wav");
    const dropped = player.play("intro");
    const { busy } = player;
    player.stop();
    window.all = Promise.all([sound, player.fire("SECOND"), player.playJson("x", { duration: 0 })]);
    return [busy, await dropped, kinds()];
  });
  deepEqual(waiting, [true, { reason: "stopped" }, ""]);
  release();
  await page.evaluate(() => window.all);
  const order = await page.evaluate(() => events.map(({ verb, kind }) => verb ?? kind));
  deepEqual(order, ["SOUND", "SECOND", "duck", "start", "end", "unduck"]);
});

test("seeking, stepping, pausing and fast-forward show the right frame", async (t) => {
  const { page } = await openGame(t, stepped);
  const frames = await page.evaluate(() => {
    player.captions = false;
    function frameAfter(act, step = 0) {
      act();
      player.update(step);
      player.draw();
      return pixel()[0] / 20;
    }
    return [
      frameAfter(() => player.play("count", { from: 0.35 })),
      frameAfter(() => player.seek(0.7)),
      frameAfter(() => player.stepFrames(-5)),
      frameAfter(() => (player.paused = true), 0.3),
      frameAfter(() => Object.assign(player, { paused: false, fastForward: 4 }), 0.1),
    ];
  });
  deepEqual(frames, [3, 7, 2, 2, 6]);
  const rewound = await page.evaluate(() => {
    player.fastForward = 1;
    player.stop();
    player.rewind("count", { from: 0.75 });
    player.update(0);
    player.update(0.125);
    return [player.state.rewinding, player.state.time];
  });
  deepEqual(rewound, [true, 0.5]);
});

test("the state, markers and contents are those of the pack", async (t) => {
  const { page } = await openGame(t, stepped);
  const seen = await page.evaluate(async () => {
    player.play("intro");
    player.update(0);
    player.input("skipPress");
    player.update(0.25, 0.55);
    const { state, markers, scenes, cutscenes, languages, version, download } = player;
    const portrait = (await player.readFile("portraits/guard.png")).subarray(1, 4);
    const missing = await refusal(() => player.readFile("none.png"));
    const file = new TextDecoder().decode(portrait);
    return { state, markers, scenes, cutscenes, languages, version, download, file, missing };
  });
  const frameBytes = 10 * 16 * 9 * 4;
  deepEqual(seen.state, {
    ...{ phase: "playing", playback: 1, loadProgress: 1, buffering: false, id: "intro" },
    ...{ time: 0.25, duration: 1, stageWidth: 160, stageHeight: 90 },
    ...{ looping: false, loopFrom: 0, loopTo: 0 },
    ...{ hasCaptions: false, caption: "", skippable: true, paused: false, rewinding: false },
    ...{ locked: false, hintVisible: true, skipProgress: 0.5, music: "" },
    ...{ lateFrames: 0, frameBytes, peakFrameBytes: frameBytes },
  });
  deepEqual(seen.markers[0], { time: 0.4, text: "boom", isCue: false });
  deepEqual(seen.markers[2], { time: 0.6, text: "SETFLAG:gold|5", isCue: true });
  deepEqual(seen.scenes, ["blink", "grain", "green", "intro", "veil"]);
  deepEqual([seen.cutscenes, seen.languages], [["gate"], ["en", "de", "fr"]]);
  deepEqual(seen.download, { loaded: game().pack.length, total: game().pack.length });
  equal(seen.file, "PNG");
  match(seen.missing, /^not-found: none\.png/);
  match(seen.version, /^\d+\.\d+\.\d+$/);
});

test("flags hold any text, and refuse what is no value", async (t) => {
  const { page } = await openGame(t, stepped);
  const seen = await page.evaluate(async () => {
    const given = [["__proto__", "\ufeff𝄞"], ["gone", 1], ["no", false], ["pi", Math.PI]];
    for (const flag of given) player.setFlag(...flag);
    player.setFlag("gone", undefined);
    const wrong = [NaN, {}, "a\0b"].map((value) => refusal(() => player.setFlag("x", value)));
    return [Object.entries(player.flags), player.getFlag("gone"), await Promise.all(wrong)];
  });
  deepEqual(seen[0], [["__proto__", "\ufeff𝄞"], ["no", false], ["pi", Math.PI]]);
  equal(seen[1], undefined);
  for (const refused of seen[2]) match(refused, /^usage: /);
});

test("settings change the picture, which compose gives as quads", async (t) => {
  const { page } = await openGame(t, stepped);
  const seen = await page.evaluate(async () => {
    const layers = () => player.compose(160, 90).layers;
    player.play("count", { from: 0.3 });
    player.update(0);
    const withCaption = layers().length;
    player.captions = false;
    const [{ image, corners }, ...others] = layers();
    const clip = [image.width, [...image.pixels.subarray(0, 4)], corners[2], typeof image.id];
    const captions = [withCaption > 1, others.length, player.state.caption];

    player.skipStyle = { hideHint: true, barColor: "#f008" };
    player.input("skipPress");
    player.update(0, 0.5);
    const bar = layers().at(-1).color.map((part) => Math.round(255 * part));

    player.stop();
    player.reducedFlashing = true;
    player.play("grain");
    player.update(0);
    const { preset, calm } = layers().find(({ kind }) => kind === "effect").effect;

    const other = await create({ manual: true, offline: true });
    other.memoryBudget = 1;
    other.play("intro");
    other.update(0);
    other.draw();
    return { clip, captions, bar, effect: [preset, calm], frameBytes: other.state.frameBytes };
  });
  deepEqual(seen.clip, [16, [60, 0, 200, 255], { x: 160, y: 90, u: 1, v: 1 }, "string"]);
  deepEqual(seen.captions, [true, 0, "Salut"]);
  deepEqual(seen.bar, [255, 0, 0, 0x88]);
  deepEqual(seen.effect, ["grain", 1]);
  assert.ok(seen.frameBytes > 0 && seen.frameBytes <= 4 * 16 * 9 * 4, "the clip streams");
});

test("volumes multiply, in the sound that a game pulls", async (t) => {
  const { page } = await openGame(t, { ...stepped, audio: "pull", sampleRate: 8000 });
  const levels = await page.evaluate(async () => {
    await player.fire("MUSIC:audio/hum.wav");
    function levelAfter(act) {
      act();
      player.update(0.1);
      return Math.round(1000 * player.pullAudio(800).at(-1));
    }
    return [
      levelAfter(() => player.setVolume("effects", 0)),
      levelAfter(() => player.setVolume("music", 0.5)),
      levelAfter(() => (player.volume = 0.4)),
      levelAfter(() => (player.muted = true)),
      player.getVolume("music"),
      player.state.music,
    ];
  });
  deepEqual(levels, [500, 250, 100, 0, 0.5, "audio/hum.wav"]);
});

test("a wrong call throws, says why, and changes nothing", async (t) => {
  const { page } = await openGame(t, { audio: "off" });
  const [refused, settings] = await page.evaluate(async () => {
    const calls = [
      () => player.seek(1),
      () => player.seek("1"),
      () => player.input("jump"),
      () => (player.fastForward = 1.5),
      () => (player.volume = -1),
      () => (player.skipStyle = { barColor: "red" }),
      () => player.setActor("hero", { y: 1 }),
      () => player.update(0.1),
      () => player.restore("{}"),
      () => Flipbook.create({ canvas: null, pack: "game.fbpack" }),
      () => Flipbook.create({ canvas, pack: "game.fbpack", signal: AbortSignal.abort() }),
    ];
    const refused = [];
    for (const call of calls) refused.push(await refusal(call));
    return [refused, [player.fastForward, player.volume, player.skipStyle]];
  });
  match(refused.splice(8, 1)[0], /^invalid: .*snapshot/);
  deepEqual(refused, [
    "usage: nothing is playing, so there is nothing to seek",
    'usage: "1" is not a number of seconds',
    'usage: "jump" is not one of advance, skip, skipPress, skipRelease, up, down',
    "usage: 1.5 is not a whole number",
    "usage: -1 is not a volume from 0 to 10",
    'usage: "red" is not a colour such as "#ffb040"',
    "usage: undefined is not a number",
    "usage: to call update, create the player with manual: true",
    "usage: null is not a canvas",
    "cancelled: the player was given up before it was made",
  ]);
  deepEqual(settings, [1, 1, {}]);
});

test("a listener may throw, or call the player", async (t) => {
  const { page, problems } = await openGame(t, {}, { allow: /clumsy/ });
  const seen = await page.evaluate(async () => {
    let next;
    player.once("start", () => {
      throw new Error("clumsy");
    });
    player.once("start", () => {
      next = player.play("blink");
      player.input("skip");
    });
    return [(await player.play("intro")).reason, (await next).reason, kinds()];
  });
  deepEqual(seen, ["skipped", "finished", "duck start token token token end start end unduck"]);
  equal(problems.length, 1);
});

test("a listener may destroy the player, and still hears the end", async (t) => {
  const { page } = await openGame(t, stepped);
  const seen = await page.evaluate(async () => {
    player.on("token", () => player.destroy());
    player.on("end", () => player.destroy());
    const played = player.play("intro");
    player.update(0);
    player.update(0.3);
    player.draw();
    player.update(1);
    const later = await player.play("intro");
    const reading = await refusal(() => player.state);
    return [(await played).reason, kinds(), player.destroyed, later.error.message, reading];
  });
  const gone = "this player has been destroyed";
  deepEqual(seen, ["stopped", "duck start token end unduck", true, gone, `usage: ${gone}`]);
});
