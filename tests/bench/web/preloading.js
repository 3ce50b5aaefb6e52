// From `play` to the start of a clip that is held whole, beside the native player on one thread.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { toolsFolder } from "../../bindings/web/support/paths.js";
import { Table, mebibyte, withPage } from "./kit.js";

const rounds = 3;

function natively(pack, target, threads) {
  const printed = execFileSync(path.join(toolsFolder, "bench_preload"), [pack, target, threads]);
  const [ms, bytes] = String(printed).split(" ").map(Number);
  return { ms, bytes };
}

async function inThePage({ target, fetches }) {
  const pack = fetches ? "game.fbpack" : await (await fetch("game.fbpack")).arrayBuffer();
  const player = await window.Flipbook.create({ canvas: window.canvas, pack, audio: "off" });
  player.memoryBudget = 2 ** 30;
  const began = performance.now();
  return new Promise((resolve, reject) => {
    player.on("start", () => {
      resolve({ ms: performance.now() - began, bytes: player.state.frameBytes });
      player.stop();
    });
    window.mustPlay(player.play(target)).catch(reject);
  });
}

export async function preloading(browser, footage) {
  const table = new Table(
    `Preloading, in ms; the best of ${rounds}. Target: at most twice the native time`,
    ...["frames, MiB", "native", "web", "ratio", "web, fetching too"],
  );
  const clips = ["720p", "1080p", "alpha", "sample"].map((name) => [name, name, "clip:clip"]);
  const stills = ["4k-png", "4k-jpeg"].map((scene) => [scene, "mixed", scene]);
  for (const [name, packName, target] of [...clips, ...stills]) {
    const pack = footage.pack(packName);
    const onTheWeb = (fetches) =>
      withPage(browser, { "game.fbpack": pack }, (page) =>
        page.evaluate(inThePage, { target, fetches }),
      );
    const native = [];
    const web = [];
    for (let round = 0; round < rounds; ++round) {
      // One thread may be the game's own, or one that decodes. The quicker is the peer.
      native.push(natively(pack, target, "-1"), natively(pack, target, "1"));
      web.push(await onTheWeb(false));
    }
    const fetching = await onTheWeb(true);
    const { bytes } = native[0];
    if (web[0].bytes !== bytes) throw new Error(`${name}: the two hold different frames`);
    const [theirs, ours] = [native, web].map((runs) => Math.min(...runs.map(({ ms }) => ms)));
    const whole = [bytes / mebibyte, theirs, ours].map(Math.round);
    const cells = [...whole, (ours / theirs).toFixed(2), Math.round(fetching.ms)];
    table.row(name, cells, ours <= 2 * theirs);
  }
}
