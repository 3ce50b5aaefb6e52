// A player in its page: the frame loop, the canvas, the tab, frames, and what it leaves behind.
/* global Flipbook, canvas, player, create, frame, until, pixel, refusal */
import assert from "node:assert/strict";
import { test } from "node:test";
import { launch, open, screenshot } from "./support/browser.js";
import { game, openGame } from "./support/game.js";
import { packageFolder } from "./support/paths.js";
import { bakeClip, makeProject, pack, png } from "./support/project.js";
import { serve } from "./support/server.js";

const { deepEqual, equal, match, ok } = assert;
const green = [0, 255, 0, 255];

/** Runs in the page. `requestsIn(n)` is how many frames others ask for during n of them. */
function countRequests() {
  const request = window.requestAnimationFrame.bind(window);
  let count = 0;
  window.requestAnimationFrame = (callback) => (count++, request(callback));
  window.requestsIn = async (frames) => {
    for (let i = 0; i < 5; ++i) await new Promise(request); // for a change to settle
    count = 0;
    for (let i = 0; i < frames; ++i) await new Promise(request);
    return count;
  };
}

test("no frame is asked for while nothing changes, but a paused seek is drawn", async (t) => {
  const { page } = await openGame(t, {});
  await page.evaluate(countRequests);
  const seen = await page.evaluate(async () => {
    const { requestsIn } = window;
    const idle = await requestsIn(5);
    player.paused = true;
    player.memoryBudget = 1; // so that the frame must be decoded first
    player.play("count");
    await until(() => player.state.phase === "playing");
    player.seek(0.8);
    await until(() => pixel()[0] === 160);
    const paused = await requestsIn(5);
    player.paused = false;
    player.stop();
    player.play("green");
    const playing = await requestsIn(5);
    player.destroy();
    return [idle, paused, playing > 0, await requestsIn(5)];
  });
  deepEqual(seen, [0, 0, true, 0]);
});

test("a canvas of the stage's shape has no seam where pixels round its size", async (t) => {
  const { page } = await openGame(t, {});
  const bare = await page.evaluate(async () => {
    player.play("green");
    await until(() => player.state.phase === "holding");
    const gl = canvas.getContext("webgl2");
    const found = [];
    for (let width = 355; width <= 365; ++width) {
      Object.assign(canvas.style, { width: `${width}px`, height: `${(width * 9) / 16}px` });
      await until(() => canvas.width === width);
      const bytes = new Uint8Array(4 * width * canvas.height);
      gl.readPixels(0, 0, width, canvas.height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
      if (bytes.some((byte, i) => i % 4 === 1 && byte !== 255)) found.push(width);
    }
    return found;
  });
  deepEqual(bare, []);
});

test("preloading goes on between frames", async (t) => {
  const project = makeProject({ "scenes/big.json": { tracks: [{ clip: "big" }] } });
  const frames = [...Array(24).keys()].map((n) => png(640, 360, (x, y) => [x * y, x + n, y, 255]));
  bakeClip(project, "big", frames, "--width", "640");
  const { page } = await openGame(t, null, { files: { "big.fbpack": pack(project) } });
  const progress = await page.evaluate(async () => {
    const pack = await (await fetch("big.fbpack")).arrayBuffer();
    const player = await create({ pack, manual: true });
    player.play("big");
    while (player.state.loadProgress < 1) await frame(); // and never an update
    return player.state.frameBytes;
  });
  equal(progress, 24 * 640 * 360 * 4);
});

test("a hidden tab holds the scene, and it goes on from there", async (t) => {
  const { page } = await openGame(t, {});
  const seen = await page.evaluate(async () => {
    function hide(hidden) {
      Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }
    const manual = await create({ canvas: undefined, manual: true });
    for (const each of [player, manual]) each.playJson("long", { duration: 600_000 });
    await until(() => (manual.update(0), player.state.time > 0 && manual.state.duration > 0));
    hide(true);
    const { time } = player.state;
    await new Promise((resolve) => setTimeout(resolve, 300));
    manual.update(5);
    const hidden = [player.state.time - time, player.paused, manual.state.time];
    hide(false);
    manual.update(300);
    await new Promise((resolve) => player.once("update", resolve));
    const back = [player.state.time - time, manual.state.time];
    await until(() => player.state.time > time);
    return [hidden, back];
  });
  deepEqual(seen, [[0, false, 0], [0, 0.1]]);
});

test("the canvas follows its CSS size and the pixel ratio, while paused too", async (t) => {
  const { page } = await openGame(t, {}, { context: { deviceScaleFactor: 2 } });
  const sized = (size) =>
    page.waitForFunction((s) => `${canvas.width}x${canvas.height}` === s, size);
  await page.evaluate(() => void ((player.paused = true), player.play("green")));
  await sized("320x180");
  await page.evaluate(() => Object.assign(canvas.style, { width: "200px", height: "100px" }));
  await sized("400x200");
  const devtools = await page.context().newCDPSession(page);
  const metrics = { width: 401, height: 300, deviceScaleFactor: 1.5, mobile: false };
  await devtools.send("Emulation.setDeviceMetricsOverride", metrics);
  await sized("300x150");
  await page.waitForFunction(() => pixel()[1] === 255);
});

test("a canvas that CSS does not size keeps its size and shape", async (t) => {
  const { page } = await openGame(t, null, { context: { deviceScaleFactor: 3 } });
  const sizes = await page.evaluate(async () => {
    const sizes = [];
    for (const style of ["", "width: 50%", "height: 20px", "max-width: 60px"]) {
      const canvas = document.body.appendChild(document.createElement("canvas"));
      Object.assign(canvas, { width: 120, height: 60, style });
      const player = await create({ canvas });
      await player.play("blink");
      for (let i = 0; i < 5; ++i) await frame();
      sizes.push([canvas.clientWidth, canvas.clientHeight, canvas.width]);
      player.destroy();
      sizes.at(-1).push(canvas.width, canvas.style.contain);
      canvas.remove();
    }
    return sizes;
  });
  deepEqual(sizes, [
    [120, 60, 360, 120, ""],
    [200, 100, 600, 120, ""],
    [40, 20, 120, 120, ""],
    [60, 30, 180, 120, ""],
  ]);
});

test("a transparent scene shows the page, and a stop clears it", async (t) => {
  const { page } = await openGame(t, {});
  await page.evaluate(async () => {
    document.body.style.background = "#0000ff";
    player.play("veil");
    await until(() => pixel()[3] > 0);
  });
  deepEqual((await screenshot(page)).at(80, 45), [128, 0, 127, 255]);
  await page.evaluate(() => (player.stop(), until(() => pixel()[3] === 0)));
  deepEqual((await screenshot(page)).at(80, 45), [0, 0, 255, 255]);
});

test("a lost context comes back with the paused picture", async (t) => {
  const { page } = await openGame(t, {});
  const reason = await page.evaluate(async () => {
    const next = (name) => new Promise((resolve) => canvas.addEventListener(name, resolve));
    player.paused = true;
    const played = player.play("intro", { from: 0.5 });
    await until(() => pixel()[0] === 100);
    const extension = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
    extension.loseContext();
    await next("webglcontextlost");
    player.seek(0.7);
    for (let i = 0; i < 5; ++i) await frame();
    extension.restoreContext();
    await next("webglcontextrestored");
    await until(() => pixel()[0] === 140);
    player.paused = false;
    return (await played).reason;
  });
  equal(reason, "finished");
});

test("if the engine crashes, its plays fail and it is destroyed", async (t) => {
  const { page } = await openGame(t, {}, { allow: /^Aborted/ });
  const [reason, message, destroyed] = await page.evaluate(async () => {
    canvas.getContext("webgl2").viewport = () => {
      throw new RangeError("no stack");
    };
    const { reason, error } = await player.play("green");
    return [reason, error.message, player.destroyed];
  });
  deepEqual([reason, destroyed], ["failed", true]);
  match(message, /^the player has crashed/);
});

test("in a game's context it draws over the game, into a viewport or a framebuffer", async (t) => {
  const { page } = await openGame(t, null);
  const seen = await page.evaluate(async () => {
    const gl = canvas.getContext("webgl2", { antialias: false });
    const player = await create({ canvas: undefined, gl, offline: true });
    function read(x, y) {
      const rgba = new Uint8Array(4);
      gl.readPixels(x, y, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, rgba);
      return [...rgba];
    }
    player.play("veil");
    player.update(0);
    gl.clearColor(0, 0, 1, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    player.draw({ x: 100, y: 50, width: 32, height: 18 });
    const seen = [read(116, 59), read(99, 59), canvas.width];

    const [framebuffer, texture] = [gl.createFramebuffer(), gl.createTexture()];
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, 16, 9);
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    player.draw({ framebuffer, width: 16, height: 9 });
    return [...seen, read(8, 4)];
  });
  deepEqual(seen, [[128, 0, 127, 255], [0, 0, 255, 255], 300, [128, 0, 0, 128]]);
});

test("players share one download of the engine, whatever type the server calls it", async (t) => {
  const intercept = ({ headers, name }) => {
    if (name.endsWith(".wasm")) headers["Content-Type"] = "text/plain";
  };
  const { page, site } = await openGame(t, null, { base: "/a b/game/", intercept });
  const seen = await page.evaluate(async () => {
    const other = document.body.appendChild(document.createElement("canvas"));
    const [one, two] = await Promise.all([create(), create({ canvas: other })]);
    one.setFlag("mine", 1);
    two.play("green");
    await one.play("blink");
    await until(() => pixel()[0] === 255);
    one.destroy();
    await until(() => two.state.phase === "holding" && pixel(other)[1] > 0);
    return [pixel(other), two.flags];
  });
  deepEqual(seen, [green, {}]);
  equal(site.requests.filter(({ name }) => name === "flipbook.wasm").length, 1);
});

test("it plays in another site's frame, and in a sandboxed one", async (t) => {
  const inner = `<body style="margin: 0"><canvas width="100" height="50"></canvas>
    <script type="module">
      import { Flipbook } from "./flipbook.js";
      const canvas = document.querySelector("canvas");
      const player = await Flipbook.create({ canvas, pack: "game.fbpack" });
      player.on("hold", () => parent.postMessage("held", "*"));
      await player.play("grain");
      player.play("green");
    </script>`;
  const files = { "inner.html": inner, "game.fbpack": game().pack };
  const plain = await serve({ files, base: "/games/7/" });
  // A frame with no origin of its own can load no module without this header.
  const allowAll = ({ headers }) => void (headers["Access-Control-Allow-Origin"] = "*");
  const shared = await serve({ files, intercept: allowAll });
  t.after(() => [plain, shared].forEach((site) => site.close()));
  const frames = [
    `src="${plain.url}inner.html"`,
    `src="${plain.url}inner.html" sandbox="allow-scripts allow-same-origin"`,
    `src="${shared.url}inner.html" sandbox="allow-scripts"`,
  ].map((attributes) => `<iframe ${attributes} style="border: 0; display: block" height="60">`);
  const outer = `<script>held = 0; onmessage = () => held++</script>
    <body style="margin: 0">${frames.join("</iframe>")}</iframe>`;
  const { page } = await open(t, { path: "outer.html", files: { "outer.html": outer } });
  await page.waitForFunction(() => window.held === 3);
  const shot = await screenshot(page);
  deepEqual([25, 85, 145].map((y) => shot.at(50, y)), [green, green, green]);
});

test("a missing engine is a clear error, and a later try works", async (t) => {
  const files = { "page.wasm": "<!doctype html>" };
  const { page, site } = await openGame(t, null, { files, allow: /404/ });
  site.intercept = (answer) => void (answer.name === "flipbook.wasm" && (answer.status = 404));
  const tryWith = (options) => page.evaluate((given) => refusal(() => create(given)), options);
  match(await tryWith({}), /^not-found: .*flipbook\.wasm: the server answered with status 404$/);
  match(await tryWith({ wasm: "page.wasm" }), /^unsupported: page\.wasm: it is not the player's/);
  site.intercept = undefined;
  equal(await tryWith({}), "it went through");
});

test("a browser without WebGL 2 is a clear error", async (t) => {
  const browser = await launch("--disable-webgl2");
  const { page } = await openGame(t, null, { browser });
  t.after(() => browser.close());
  match(await page.evaluate(() => refusal(create)), /^unsupported: drawing needs WebGL 2/);
});

/** Runs in the page. Notes each instance's memory, and counts the GL objects that are alive. */
function watchResources() {
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...given) => {
    const instance = await instantiate(...given);
    const memory = Object.values(instance.exports).find((e) => e instanceof WebAssembly.Memory);
    window.memory = new WeakRef(memory);
    return instance;
  };
  const alive = (window.alive = new Set());
  const { prototype } = WebGL2RenderingContext;
  for (const kind of ["Texture", "Buffer", "Framebuffer", "Program", "VertexArray", "Sampler"]) {
    const { [`create${kind}`]: make, [`delete${kind}`]: remove } = prototype;
    prototype[`create${kind}`] = function () {
      const made = make.call(this);
      alive.add(made);
      return made;
    };
    prototype[`delete${kind}`] = function (object) {
      alive.delete(object);
      remove.call(this, object);
    };
  }
}

test("memory is flat over 100 plays, and a destroyed player holds none", async (t) => {
  const { page } = await openGame(t, null);
  await page.evaluate(watchResources);
  const devtools = await page.context().newCDPSession(page);
  async function usageAfter(plays) {
    const usage = await page.evaluate(async (count) => {
      window.player ??= await Flipbook.create({ canvas, pack: "game.fbpack" });
      player.fastForward = 100;
      for (let i = 0; i < count; ++i) await player.play(i % 2 ? "intro" : "grain");
      // The size of the memory would hide a small leak, but its last byte in use does not.
      const words = new Uint32Array(window.memory.deref().buffer);
      return { objects: window.alive.size, top: 4 * words.findLastIndex((word) => word !== 0) };
    }, plays);
    await devtools.send("HeapProfiler.collectGarbage");
    return { ...usage, script: (await devtools.send("Runtime.getHeapUsage")).usedSize };
  }
  const [early, late] = [await usageAfter(20), await usageAfter(100)];
  t.diagnostic(`after 20 plays ${JSON.stringify(early)}, and 100 more ${JSON.stringify(late)}`);
  ok(early.objects > 0 && late.objects <= early.objects);
  ok(late.top - early.top < 64 * 1024);
  ok(late.script - early.script < 300_000); // code is still being optimised

  await page.evaluate(() => player.destroy());
  await page.waitForFunction(() => window.alive.size === 0);
  await page.waitForTimeout(600); // for the last sound to fade
  await devtools.send("HeapProfiler.collectGarbage");
  equal(await page.evaluate(() => window.memory.deref() === undefined), true);
});

test("the module can be imported where there is no page", async () => {
  const { Flipbook } = await import(`${packageFolder}/flipbook.js`);
  equal(typeof Flipbook.create, "function");
});
