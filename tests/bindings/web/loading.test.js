// How a pack and the default font come over the network, and how that goes wrong.
/* global Flipbook, canvas */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { open, screenshot } from "./support/browser.js";
import { packageFolder } from "./support/paths.js";
import { bakeClip, makeProject, pack, png } from "./support/project.js";

let seed = 1;
const noise = () => (seed = (seed * 48271) % 0x7fffffff) & 255;
// The left edge tells the frame's number, and the rest cannot be compressed.
const frames = (count) =>
  Array.from({ length: count }, (_, i) =>
    png(160, 90, (x) => (x < 16 ? [i, 0, 0, 255] : [noise(), noise(), noise(), 255])),
  );

const words = (style) => ({ duration: 200, tracks: [{ kind: "text", text: "Hello", style }] });
const project = makeProject({
  "scenes/short.json": { tracks: [{ clip: "short" }] },
  "scenes/film.json": { tracks: [{ clip: "film" }], onEnd: ["SETFLAG:watched"] },
  "scenes/words.json": words({ size: 40 }),
  "scenes/own.json": words({ font: "fonts/own.ttf" }),
  "scenes/blank.json": { duration: 60_000, tracks: [] },
  "fonts/own.ttf": readFileSync(path.join(packageFolder, "flipbook-sans-bold.ttf")),
});
bakeClip(project, "short", frames(4), "--fps", "20");
bakeClip(project, "film", frames(120), "--fps", "4", "--stream");
const bytes = pack(project);
const files = { "game.fbpack": bytes };
const frameBytes = 144 * 90 * 3;

const isPack = ({ name }) => name === "game.fbpack";
const fetched = (site) => site.requests.filter(isPack).reduce((sum, one) => sum + one.bytes, 0);
const fontsFetched = (site) => site.requests.map((one) => one.name).filter((n) => /ttf$/.test(n));
const allow = /Failed to load resource/;

/** Gives the page a `player`, its `errors` and `progress`, and `ending()` for a play's result. */
const create = (page, options = {}) =>
  page.evaluate(async (given) => {
    const progress = [];
    const onProgress = ({ loaded, total }) => progress.push([loaded, total]);
    const all = { canvas, pack: "game.fbpack", audio: "off", onProgress, ...given };
    const player = await Flipbook.create(all).catch((error) => error);
    if (player instanceof Error) return `${player.code}: ${player.message}`;
    const errors = [];
    player.on("error", ({ message }) => errors.push(message));
    const ending = (played) => played.then(({ reason, error }) => [reason, error?.message]);
    Object.assign(window, { player, errors, progress, ending });
    return "created";
  }, options);
const play = (page, target) => page.evaluate((id) => window.ending(window.player.play(id)), target);
const finished = ["finished", undefined];

test("a scene fetches only what it uses", async (t) => {
  const { page, site } = await open(t, { files });
  await create(page);
  assert.deepEqual(await play(page, "short"), finished);
  assert.ok(fetched(site) > 4 * frameBytes && fetched(site) < 5 * frameBytes, `${fetched(site)}`);
  assert.deepEqual(fontsFetched(site), []);
  const count = site.requests.length;
  assert.deepEqual(await play(page, "short"), finished);
  assert.equal(site.requests.length, count);
});

test("a stream starts early, waits for the server, and goes on", async (t) => {
  const { page, site } = await open(t, { files });
  await create(page);
  await page.evaluate(() => void window.player.play("film"));
  await page.waitForFunction(() => window.player.state.phase === "playing");
  assert.ok(fetched(site) < bytes.length / 3);

  let release;
  const held = new Promise((resolve) => (release = resolve));
  site.intercept = () => held;
  await page.evaluate(() => window.player.seek(20.1));
  await page.waitForFunction(() => window.player.state.buffering);
  await page.waitForTimeout(300);
  assert.equal(await page.evaluate(() => window.player.state.time), 20.1);
  await page.evaluate(() => (window.player.paused = true));
  release();
  await page.waitForFunction(() => !window.player.state.buffering);
  let shown;
  for (let i = 0; i < 50 && shown !== 80; ++i) [shown] = (await screenshot(page)).at(4, 40);
  assert.equal(shown, 80);
  assert.ok(fetched(site) < bytes.length / 2);
});

test("without ranges the pack is fetched once, with progress", async (t) => {
  const intercept = async (answer, response) => {
    if (!isPack(answer)) return false;
    response.writeHead(200, { "Content-Length": bytes.length }).write(bytes.subarray(0, 100_000));
    await new Promise((resolve) => setTimeout(resolve, 300));
    return Boolean(response.end(bytes.subarray(100_000)));
  };
  const { page, site } = await open(t, { files, ranges: false, intercept });
  await create(page);
  assert.deepEqual(await play(page, "short"), finished);
  assert.equal(site.requests.filter(isPack).length, 1);
  const progress = await page.evaluate(() => window.progress);
  assert.ok(progress.length > 1 && progress[0][0] < bytes.length);
  assert.deepEqual(progress.at(-1), [bytes.length, bytes.length]);
});

test("a pack may be bytes, a view of some, or a Blob", async (t) => {
  const { page } = await open(t, { files });
  const reasons = await page.evaluate(async () => {
    const buffer = await (await fetch("game.fbpack")).arrayBuffer();
    const padded = new Uint8Array(buffer.byteLength + 10);
    padded.set(new Uint8Array(buffer), 3);
    const all = [];
    for (const pack of [buffer, padded.subarray(3, -7), new Blob([buffer])]) {
      const player = await Flipbook.create({ canvas, pack, audio: "off" });
      all.push((await player.play("short")).reason);
      player.destroy();
    }
    return all;
  });
  assert.deepEqual(reasons, ["finished", "finished", "finished"]);
});

test("a server may ignore a later range, or keep the size to itself", async (t) => {
  const { page, site } = await open(t, { files });
  await create(page);
  site.ranges = false;
  assert.deepEqual(await play(page, "short"), finished);
  site.ranges = true;
  site.intercept = ({ headers }) => void delete headers["Content-Range"];
  await page.reload();
  await create(page);
  assert.deepEqual(await play(page, "short"), finished);
});

test("what is not the pack is named as such", async (t) => {
  const others = {
    "page.fbpack": "\ufeff\n<!doctype html><title>Home</title>",
    "text.fbpack": "version https://git-lfs.github.com/spec/v1",
    "cut.fbpack": bytes.subarray(0, 200_000),
    "empty.fbpack": "",
  };
  const { page, site } = await open(t, { files: others, allow });
  for (site.ranges of [true, false]) {
    const said = (name) => create(page, { pack: name });
    assert.equal(
      await said("none.fbpack?key=secret"),
      `not-found: ${site.url}none.fbpack: the server answered 404 Not Found`,
    );
    assert.match(await said("page.fbpack"), /^invalid: .*page\.fbpack: the server sent a web page/);
    assert.match(await said("text.fbpack"), /^invalid: text\.fbpack: this is not a pack/);
    assert.match(await said("cut.fbpack"), /^invalid: .*cut\.fbpack.*cut short/);
    assert.match(await said("empty.fbpack"), /^invalid: empty\.fbpack: .*cut short/);
  }
});

/** Sends half of each answer that `drops`, and hangs up. */
const dropping = (drops) => async (answer, response) => {
  if (!isPack(answer) || !drops(answer)) return false;
  response.writeHead(answer.status, { ...answer.headers, "Content-Length": answer.body.length });
  response.write(answer.body.subarray(0, answer.body.length / 2), () => response.destroy());
  return true;
};

test("a connection that drops once is taken up again", async (t) => {
  const { page, site } = await open(t, { files, allow });
  await create(page);
  let drops = 0;
  site.intercept = dropping(({ body }) => body.length > frameBytes && drops++ === 0);
  assert.deepEqual(await play(page, "short"), finished);
  assert.ok(drops > 0);
});

test("a whole download that drops is an error", async (t) => {
  const { page } = await open(t, { files, allow, ranges: false, intercept: dropping(() => true) });
  assert.match(await create(page), /^io: .*game\.fbpack: the (connection dropped|server cannot)/);
});

test("a server that falls silent is given up on", async (t) => {
  const intercept = (answer) => isPack(answer) && new Promise(() => {});
  const { page, site } = await open(t, { files, allow, intercept });
  await page.clock.install();
  let said;
  void create(page).then((text) => (said = text));
  while (!site.requests.some(isPack)) await page.waitForTimeout(20);
  for (let i = 0; i < 100 && !said; ++i) await page.clock.runFor(1000);
  assert.equal(said, `io: ${site.url}game.fbpack: the server has stopped answering`);
});

test("a server that goes away fails the scene, and a later play tries again", async (t) => {
  const { page, site } = await open(t, { files, allow });
  await create(page);
  await page.evaluate(() => void (window.film = window.ending(window.player.play("film"))));
  await page.waitForFunction(() => window.player.state.phase === "playing");
  site.intercept = (_, response) => Boolean(response.destroy());
  await page.evaluate(() => window.player.seek(20));
  const message = `${site.url}game.fbpack: the server cannot be reached`;
  assert.deepEqual(await page.evaluate(() => window.film), ["failed", message]);
  assert.deepEqual(await page.evaluate(() => window.errors), [message]);
  assert.equal(await page.evaluate(() => window.player.getFlag("watched")), true);
  assert.deepEqual(await play(page, "short"), ["failed", message]);
  site.intercept = undefined;
  assert.deepEqual(await play(page, "short"), finished);
});

test("a pack that is replaced on the server is not mixed with the old", async (t) => {
  const { page, site } = await open(t, { files: { ...files } });
  await create(page);
  site.files["game.fbpack"] = Buffer.concat([bytes, Buffer.alloc(1)]);
  assert.match((await play(page, "short")).join(), /^failed,.*replaced on the server/);
});

const inked = async (page) => {
  const picture = await screenshot(page);
  let count = 0;
  for (let i = 0; i < 160 * 90; ++i) count += picture.at(i % 160, Math.floor(i / 160))[0] > 99;
  return count > 0;
};

test("the default font is fetched for text that needs it, before that starts", async (t) => {
  const { page, site } = await open(t, { files });
  await create(page);
  assert.deepEqual(await play(page, "own"), finished);
  assert.deepEqual(fontsFetched(site), []);
  const layers = await page.evaluate(async () => {
    const { player } = window;
    const played = player.play("words");
    const atStart = await new Promise((resolve) =>
      player.once("start", () => resolve(player.compose(160, 90).layers.length)),
    );
    await played;
    return atStart;
  });
  assert.ok(layers > 0);
  assert.deepEqual(fontsFetched(site), ["flipbook-sans.ttf"]);
});

test("the skip hint shows once its font has come", async (t) => {
  const { page, site } = await open(t, { files });
  await create(page);
  await page.evaluate(() => void window.player.play("blank"));
  await page.waitForFunction(() => window.player.state.phase === "playing");
  assert.deepEqual([await inked(page), fontsFetched(site)], [false, []]);
  await page.evaluate(() => window.player.input("advance"));
  let shows = false;
  for (let i = 0; i < 50 && !shows; ++i) shows = await inked(page);
  assert.deepEqual([shows, fontsFetched(site)], [true, ["flipbook-sans.ttf"]]);
});

test("a font that was not uploaded fails only the scenes that need it", async (t) => {
  const { page, site } = await open(t, { files, allow });
  await create(page, { fonts: "lost" });
  const message = `${site.url}lost/flipbook-sans.ttf: the server answered 404 Not Found`;
  assert.deepEqual(await play(page, "words"), ["failed", message]);
  assert.deepEqual(await play(page, "short"), finished);
});
