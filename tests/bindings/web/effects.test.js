// Users' effects in WebGL 2, which is stricter than native ES, against what desktop GL draws.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { open, screenshot } from "./support/browser.js";
import { repository } from "./support/paths.js";
import { makeProject, pack, png, sceneplay } from "./support/project.js";

const stage = { width: 48, height: 32 };
const wave = (angle) => 128 + 110 * Math.sin(angle);

/** Makes a scene of each effect. `show(name)` draws one at 1.25 s, and gives the errors. */
async function openEffects(t, effects) {
  const files = {
    "flipbook.json": stage,
    "art.png": png(48, 32, (x, y) => [wave(x / 3), wave(y / 4), wave((x + y) / 7), 255]),
  };
  for (const [preset, text] of effects) {
    const tracks = [{ image: "art.png" }, { kind: "fx", preset }];
    files[`fx/${preset}.frag`] = text;
    files[`scenes/${preset}.json`] = { duration: 2000, tracks };
  }
  const project = makeProject(files);
  const site = { files: { "game.fbpack": pack(project) }, context: { viewport: stage } };
  const { page } = await open(t, site);
  await page.evaluate(async () => {
    const { Flipbook, canvas } = window;
    Object.assign(canvas.style, { width: "48px", height: "32px" });
    const options = { canvas, pack: "game.fbpack", manual: true, offline: true };
    window.player = await Flipbook.create(options);
    window.errors = [];
    window.player.on("error", ({ message }) => window.errors.push(message));
  });
  const show = (name) =>
    page.evaluate((scene) => {
      const { player, errors } = window;
      player.stop();
      player.play(scene);
      player.update(0);
      player.seek(1.25);
      player.update(0);
      player.draw();
      player.update(0);
      return errors.splice(0);
    }, name);
  return { project, page, show };
}

test("effects in many styles draw as on a desktop", async (t) => {
  const corpus = path.join(repository, "tests/player/glsl/effects");
  const read = (file) => [path.basename(file, ".frag"), readFileSync(path.join(corpus, file))];
  const effects = readdirSync(corpus).map(read);
  assert.ok(effects.length >= 7);
  const { project, page, show } = await openEffects(t, effects);
  for (const [name] of effects) {
    await t.test(name, async () => {
      sceneplay(project, "render", name, "--at", "1.25s", "-o", `${name}.png`);
      const native = PNG.sync.read(readFileSync(path.join(project, `${name}.png`))).data;
      assert.deepEqual(await show(name), []);
      const { data } = await screenshot(page);
      assert.equal(data.length, native.length);
      const worst = Math.max(...Array.from(native, (value, i) => Math.abs(value - data[i])));
      assert.ok(worst <= 3, `a channel is ${worst} off`);
    });
  }
});

test("a mistake is reported with its file and line", async (t) => {
  const mistakes = [
    ["type", "float a = area;", /dimension mismatch/],
    ["syntax", "float a = (1;", /syntax error/],
    ["name", "float sample, sample;", /'sample' : redefinition/],
    ["directive", "#error stop here", /compile: stop here$/],
  ];
  const around = (line) =>
    `float early = time * 2;\n\n${line}\nvec4 effect(vec2 p) {\n  return vec4(early);\n}`;
  const effects = mistakes.map(([name, line]) => [name, around(line)]);
  const { show } = await openEffects(t, effects);
  for (const [name, , cause] of mistakes) {
    const errors = await show(name);
    assert.equal(errors.length, 1);
    assert.ok(errors[0].startsWith(`fx/${name}.frag: line 3: `), errors[0]);
    assert.match(errors[0], cause);
  }
});
