// Users' effects in WebGL 2, which is stricter than native ES, against what desktop GL draws.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { open, screenshot } from "./support/browser.js";
import { repository } from "./support/paths.js";
import { makeProject, pack, png, sceneplay } from "./support/project.js";

const corpus = path.join(repository, "tests/player/glsl/effects");
const wave = (angle) => 128 + 110 * Math.sin(angle);

function projectWith(effect) {
  return makeProject({
    "flipbook.json": { width: 48, height: 32 },
    "fx/own.frag": effect,
    "art.png": png(48, 32, (x, y) => [wave(x / 3), wave(y / 4), wave((x + y) / 7), 255]),
    "scenes/own.json": {
      duration: 2000,
      background: "#000000",
      tracks: [{ image: "art.png" }, { kind: "fx", preset: "own" }],
    },
  });
}

/** Draws the scene at 1.25 s. Gives the errors, and what the page then shows. */
async function show(t, project) {
  const files = { "game.fbpack": pack(project) };
  const context = { viewport: { width: 48, height: 32 } };
  const { page } = await open(t, { files, context });
  const errors = await page.evaluate(async () => {
    const { Flipbook, canvas } = window;
    Object.assign(canvas.style, { width: "48px", height: "32px" });
    const options = { canvas, pack: "game.fbpack", manual: true, offline: true };
    const player = await Flipbook.create(options);
    const messages = [];
    player.on("error", ({ message }) => messages.push(message));
    player.skipStyle = { hideHint: true };
    player.play("own");
    for (const seconds of [0, 1.25, 0]) {
      player.update(seconds);
      player.draw();
    }
    return messages;
  });
  return { errors, image: await screenshot(page) };
}

for (const file of readdirSync(corpus)) {
  test(`${file} draws as on a desktop`, async (t) => {
    const project = projectWith(readFileSync(path.join(corpus, file)));
    sceneplay(project, "render", "own", "--at", "1250", "-o", "native.png");
    const native = PNG.sync.read(readFileSync(path.join(project, "native.png")));
    const { errors, image } = await show(t, project);
    assert.deepEqual(errors, []);
    assert.equal(image.data.length, native.data.length);
    const worst = Math.max(...native.data.map((value, i) => Math.abs(value - image.data[i])));
    assert.ok(worst <= 3, `a channel is ${worst} off`);
  });
}

for (const mistake of ["float a = area;", "float a = (1;", "#error stop"]) {
  test(`"${mistake}" is reported with its file and line`, async (t) => {
    const lines = ["float early = time * 2;", "", mistake, "vec4 effect(vec2 p) {"];
    const { errors } = await show(t, projectWith(`${lines.join("\n")}\n  return vec4(early);\n}`));
    assert.equal(errors.length, 1);
    assert.match(errors[0], /fx\/own\.frag.*line 3\b.*does not compile/);
    t.diagnostic(errors[0]);
  });
}
