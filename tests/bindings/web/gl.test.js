// The renderer in WebGL 2: on its own canvas, and as a guest in a game's context.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { open, screenshot } from "./support/browser.js";
import { makeProject, pack, png } from "./support/project.js";

const scene = (bg, ...tracks) => ({ duration: 60_000, bg, tracks });
const art = { image: "art/soft.png" };
const busyTracks = [
  { ...art, x: 20, y: 14 },
  { ...art, scale: 0.3, rot: 20, blend: "screen", fx: { preset: "bloom" } },
  { kind: "fx", preset: "sepia" },
];

const files = {
  "gl-game.js": readFileSync(new URL("support/gl-game.js", import.meta.url)),
  "game.fbpack": pack(
    makeProject({
      "flipbook.json": { width: 64, height: 36 },
      "art/soft.png": png(31, 23, (x, y) => [8 * x, 250, 11 * y, 60 + 3 * (x + y)]),
      "art/veil.png": png(32, 36, () => [200, 100, 0, 102]),
      "art/wide.png": png(16_000, 2, (x) => (x < 8000 ? [255, 0, 0, 255] : [0, 255, 0, 255])),
      "fx/broken.frag": "uniform float size = 1;\n\nvec4 effect(vec2 p) {\n  return missing;\n}\n",
      "scenes/busy.json": scene("#141e28", ...busyTracks),
      "scenes/veil.json": scene("#00000000", { image: "art/veil.png", x: 16 }),
      "scenes/wide.json": scene("#000000", { image: "art/wide.png", y: 1 }),
      "scenes/broken.json": scene("#204060", { kind: "fx", preset: "broken" }),
    }),
  ),
};

/** The page has gl-game.js as `game`. */
async function openGame(t, settings) {
  const { page } = await open(t, { files, ...settings });
  await page.evaluate(async () => (window.game = await import("./gl-game.js")));
  return page;
}

function assertAlike(actual, expected, tolerance) {
  assert.equal(actual.length, expected.length);
  const worst = Math.max(...actual.map((value, i) => Math.abs(value - expected[i])));
  assert.ok(worst <= tolerance, `off by ${worst}: ${actual.slice(0, 8)}, ${expected.slice(0, 8)}`);
}

const pixelAt = (pixels, x, y) => pixels.slice(4 * (64 * y + x)).slice(0, 4);

test("it draws in a game's context from hostile state, and leaves that as it was", async (t) => {
  const page = await openGame(t, { allow: /getParameter: invalid/ });
  const seen = await page.evaluate(async () => {
    const { game } = window;
    const plain = game.newContext();
    (await game.showing("busy", { gl: plain })).draw();
    const expected = game.pixelsOf(plain);

    const gl = game.newContext({ alpha: false, antialias: true, stencil: true });
    const targets = [game.newFramebuffer(gl), game.newFramebuffer(gl, gl.SRGB8_ALPHA8), null];
    game.setHostileState(gl);
    const errors = [gl.getError()];
    const before = game.stateOf(gl);
    const player = await game.showing("busy", { gl });
    for (const framebuffer of targets) player.draw({ framebuffer });
    player.destroy();
    errors.push(gl.getError());
    const after = game.stateOf(gl);
    const pictures = targets.map((target) => game.pixelsOf(gl, target));
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, targets[0]);
    const isSecondOn = gl.getParameter(gl.DRAW_BUFFER1) === gl.COLOR_ATTACHMENT1;
    const second = game.pixelsOf(gl, targets[0], 1);
    return { expected, errors, before, after, pictures, isSecondOn, second };
  });
  assert.deepEqual(seen.errors, [0, 0]);
  assert.ok(Object.keys(seen.before).length > 100);
  assert.deepEqual(seen.after, seen.before);
  assert.ok(new Set(seen.expected).size > 100);
  for (const picture of seen.pictures) assertAlike(picture, seen.expected, 1);
  assert.ok(seen.isSecondOn);
  assert.ok(seen.second.every((value, i) => value === [0, 0, 255, 255][i % 4]));
});

test("it keeps to its viewport, over the game's picture", async (t) => {
  const page = await openGame(t);
  const pixels = await page.evaluate(async () => {
    const { game } = window;
    const gl = game.newContext();
    const player = await game.showing("veil", { gl });
    gl.clearColor(0, 0, 1, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    player.draw({ x: 32, y: 18, width: 32, height: 18 });
    return game.pixelsOf(gl);
  });
  assertAlike(pixelAt(pixels, 40, 26), [0.4 * 200, 0.4 * 100, 0.6 * 255, 255], 1);
  for (const [x, y] of [[31, 26], [40, 17], [48, 26]]) {
    assert.deepEqual(pixelAt(pixels, x, y), [0, 0, 255, 255]);
  }
});

test("a deleted framebuffer is an error, and nothing else is drawn in", async (t) => {
  const page = await openGame(t, { allow: /bindFramebuffer/ });
  const { code, pixels } = await page.evaluate(async () => {
    const { game } = window;
    const gl = game.newContext();
    const player = await game.showing("busy", { gl });
    const framebuffer = game.newFramebuffer(gl);
    gl.deleteFramebuffer(framebuffer);
    try {
      player.draw({ framebuffer });
      return {};
    } catch (error) {
      return { code: error.code, pixels: game.pixelsOf(gl) };
    }
  });
  assert.equal(code, "usage");
  assert.ok(pixels.every((value) => value === 0));
});

test("a transparent scene shows the page, however often it is drawn", async (t) => {
  const page = await openGame(t);
  await page.evaluate(async () => {
    document.body.style.background = "rgb(0 50 250)";
    const player = await window.game.showing("veil", { canvas: window.canvas });
    player.draw();
    player.draw();
  });
  const shown = await screenshot(page);
  assertAlike(shown.at(40, 45), [0.4 * 200, 0.4 * 100 + 0.6 * 50, 0.6 * 250, 255], 1);
  assert.deepEqual(shown.at(120, 45), [0, 50, 250, 255]);
});

test("a frame wider than any texture is drawn", async (t) => {
  const page = await openGame(t);
  const { limit, pixels } = await page.evaluate(async () => {
    const gl = window.game.newContext();
    (await window.game.showing("wide", { gl })).draw();
    return { limit: gl.getParameter(gl.MAX_TEXTURE_SIZE), pixels: window.game.pixelsOf(gl) };
  });
  assert.ok(limit < 16_000);
  assert.deepEqual(pixelAt(pixels, 29, 35), [255, 0, 0, 255]);
  assert.deepEqual(pixelAt(pixels, 34, 35), [0, 255, 0, 255]);
});

test("an effect that does not compile names its own line, and is left out", async (t) => {
  const page = await openGame(t);
  const { messages, pixels } = await page.evaluate(async () => {
    const gl = window.game.newContext();
    const player = await window.game.showing("broken", { gl });
    const messages = [];
    player.on("error", (event) => messages.push(event.error.message));
    player.draw();
    player.update(0);
    return { messages, pixels: window.game.pixelsOf(gl) };
  });
  assert.equal(messages.length, 1);
  assert.match(messages[0], /^fx\/broken\.frag: line 4: the shader does not compile: .*missing/);
  assert.deepEqual(pixelAt(pixels, 9, 9), [0x20, 0x40, 0x60, 255]);
});

test("a game's context that is lost, even twice, is drawn in again", async (t) => {
  const page = await openGame(t);
  const { before, after } = await page.evaluate(async () => {
    const { game } = window;
    const gl = game.newContext();
    const loser = gl.getExtension("WEBGL_lose_context");
    const after = (name) =>
      new Promise((resolve) => gl.canvas.addEventListener(name, () => setTimeout(resolve)));
    const player = await game.showing("busy", { gl });
    player.draw();
    const before = game.pixelsOf(gl);
    for (let losses = 0; losses < 2; ++losses) {
      loser.loseContext();
      player.draw();
      await after("webglcontextlost");
      player.draw();
      loser.restoreContext();
      await after("webglcontextrestored");
    }
    for (let frame = 0; frame < 2000 && game.pixelsOf(gl)[3] === 0; ++frame) {
      await new Promise(requestAnimationFrame);
      player.draw();
    }
    return { before, after: game.pixelsOf(gl) };
  });
  assertAlike(after, before, 0);
});

for (const where of ["on its own canvas", "in a context whose state it need not keep"]) {
  test(`${where}, it waits for no shader, and steady frames ask the GPU nothing`, async (t) => {
    const page = await openGame(t);
    const seen = await page.evaluate(async (isOwn) => {
      const { game, canvas } = window;
      const gl = WebGL2RenderingContext;
      const seen = { links: 0, early: 0, draws: 0, asked: [] };
      let isLinking = false;
      game.spy((name, args, result) => {
        if (name === "linkProgram") [isLinking, seen.links] = [true, seen.links + 1];
        if (name === "getSyncParameter" && result === gl.SIGNALED) isLinking = false;
        if (name === "drawArrays") seen.draws += 1;
        if (/^get(ProgramParameter|ShaderParameter|Uniform)/.test(name)) seen.early += isLinking;
        if (!/^(get|is|check|finish|read|clientWait)/.test(name)) return;
        const constant = (key) => gl[key] === args.at(-1);
        seen.asked.push(`${name} ${Object.keys(gl).filter(constant)}`);
      });
      const place = isOwn ? { canvas } : { gl: game.newContext(), keepGlState: false };
      const framebuffer = isOwn ? null : game.newFramebuffer(place.gl);
      const options = { pack: "game.fbpack", manual: true, audio: "off", ...place };
      const player = await window.Flipbook.create(options);
      const frame = async () => {
        await new Promise(requestAnimationFrame);
        player.update(1 / 60);
        player.draw({ framebuffer });
      };
      seen.links = 0;
      void player.play("busy");
      while (player.state.phase !== "playing") await frame();
      await frame();
      Object.assign(seen, { draws: 0, asked: [] });
      await frame();
      return seen;
    }, where === "on its own canvas");
    assert.equal(seen.links, 3); // bloom has two
    assert.equal(seen.early, 0);
    assert.ok(seen.draws > 0);
    // What Chromium answers without its GPU process.
    const local = /^isEnabled|^isContextLost|BINDING|DRAW_BUFFER|CURRENT_PROGRAM|ACTIVE_TEXTURE/;
    const alsoLocal = /VIEWPORT|UNPACK_(ALIGNMENT|SKIP|.*WEBGL)|OBJECT_(NAME|TYPE)/;
    const slow = seen.asked.filter((call) => !local.test(call) && !alsoLocal.test(call));
    const ofCanvas = "getFramebufferAttachmentParameter FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING";
    assert.deepEqual(slow, where === "on its own canvas" ? [ofCanvas] : []); // also local
  });
}

test("a scene with effects starts even in a loop that never yields to the browser", async (t) => {
  const page = await openGame(t);
  const phase = await page.evaluate(async () => {
    const pack = await (await fetch("game.fbpack")).arrayBuffer();
    const gl = window.game.newContext();
    const player = await window.Flipbook.create({ gl, pack, audio: "off" });
    void player.play("busy");
    for (let frame = 0; frame < 1000 && player.state.phase !== "playing"; ++frame) {
      player.update(1 / 60);
      player.draw();
    }
    return player.state.phase;
  });
  assert.equal(phase, "playing");
});
