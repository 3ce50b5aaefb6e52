// What one player holds as it plays three scenes in turn, each with a clip, a still, text, an
// effect and a sound.
import { Table, withPage } from "./kit.js";

const checkpoints = [10, 40, 70, 100];
// What each may grow by in 30 plays. Compiled JavaScript and spare textures come and go.
const slack = {
  "WebAssembly's memory, KiB": 0,
  "of that, ever written": 32,
  "GL objects": 8,
  "JavaScript's heap, KiB": 256,
  "array buffers, KiB": 96,
};

// Watches from outside, so that it does not depend on the player's own accounts.
async function create() {
  for (const way of ["instantiate", "instantiateStreaming"]) {
    const instantiate = WebAssembly[way];
    WebAssembly[way] = async (...given) => {
      const made = await instantiate(...given);
      const exported = Object.values((made.instance ?? made).exports);
      window.memory = exported.find((one) => one instanceof WebAssembly.Memory);
      return made;
    };
  }
  window.objects = new Set();
  const gl = WebGL2RenderingContext.prototype;
  for (const name of Object.keys(gl).filter((key) => /^(create|delete)[A-Z]/.test(key))) {
    const call = gl[name];
    gl[name] = function (...given) {
      const made = call.apply(this, given);
      if (made) window.objects.add(made);
      else window.objects.delete(given[0]);
      return made;
    };
  }
  window.player = await window.Flipbook.create({ canvas: window.canvas, pack: "game.fbpack" });
}

async function play([from, to]) {
  for (let i = from; i < to; ++i) await window.mustPlay(window.player.play(`little-${i % 3}`));
  await new Promise((resolve) => setTimeout(resolve, 300));
  const words = new Uint32Array(window.memory.buffer);
  return [words.length / 256, words.findLastIndex(Boolean) / 256, window.objects.size];
}

export async function memory(browser, footage) {
  const columns = [];
  await withPage(browser, { "game.fbpack": footage.pack("mixed") }, async (page) => {
    const devtools = await page.context().newCDPSession(page);
    await page.evaluate(create);
    for (const [i, plays] of checkpoints.entries()) {
      const inside = await page.evaluate(play, [checkpoints[i - 1] ?? 0, plays]);
      await devtools.send("HeapProfiler.collectGarbage");
      const { usedSize, backingStorageSize } = await devtools.send("Runtime.getHeapUsage");
      columns.push([...inside, usedSize / 1024, backingStorageSize / 1024].map(Math.round));
    }
  });
  const headings = checkpoints.map((plays) => `${plays} plays`);
  const table = new Table("Memory. Target: flat, but for one step", ...headings);
  for (const [i, [name, allowed]] of Object.entries(slack).entries()) {
    const row = columns.map((column) => column[i]);
    // A leak grows all the way. A heap may take one step, when a picture fits none of its gaps.
    const steps = row.slice(1).filter((figure, before) => figure > row[before] + allowed);
    table.row(name, row, steps.length <= 1);
  }
}
