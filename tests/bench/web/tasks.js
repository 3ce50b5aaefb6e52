// The longest task on the page's thread, from making a player to the end of what it plays.
import path from "node:path";
import { packageFolder } from "../../bindings/web/support/paths.js";
import { Table, mebibyte, withPage } from "./kit.js";

const limitMs = 50;

async function inThePage({ target, memoryBudget, rewinds, seconds }) {
  performance.mark("began");
  const { canvas, Flipbook } = window;
  const player = await Flipbook.create({ canvas, pack: "game.fbpack", memoryBudget });
  if (seconds) player.once("start", () => setTimeout(() => player.stop(), 1000 * seconds));
  await window.mustPlay(rewinds ? player.rewind(target, { speed: 1 }) : player.play(target));
  return player.state.lateFrames;
}

// Each has its `wall` and `cpu` time, and how much of it was spent waiting for the `gpu` process.
function tasksOf(trace) {
  const events = JSON.parse(trace).traceEvents;
  const began = events.find(({ name }) => name === "began");
  const ours = events.filter(({ pid, tid, dur }) => pid === began.pid && tid === began.tid && dur);
  const waits = ours.filter(({ name }) => /^CommandBufferProxyImpl::(Wait|Initialize)/.test(name));
  const tasks = ours.filter(
    ({ name, ts, dur }) => name === "ThreadControllerImpl::RunTask" && ts + dur >= began.ts,
  );
  if (tasks.length === 0) throw new Error("this Chromium's trace names its tasks otherwise");
  return tasks.map(({ ts, dur, tdur = 0 }) => {
    const within = waits.filter((wait) => wait.ts >= ts && wait.ts < ts + dur);
    const gpu = within.reduce((sum, wait) => sum + wait.dur, 0);
    return { wall: dur / 1000, cpu: tdur / 1000, gpu: gpu / 1000 };
  });
}

export async function tasks(browser, footage) {
  const table = new Table(
    `The longest task, in ms. Target: under ${limitMs}, less waits for the software GPU`,
    ...["less waits", "CPU", "with waits", "late frames"],
  );
  const streamed = { target: "loop", memoryBudget: 100 * mebibyte };
  const scenes = ["4k-clip", "1080p-png", "4k-png", "4k-jpeg", "4k-progressive"];
  scenes.push("long-ogg", "long-mp3", "text", "effects");
  const sample = path.join(packageFolder, "sample.fbpack");
  for (const [name, pack, options] of [
    ["the sample's sunset", sample, { target: "sunset", seconds: 2 }],
    ["the sample's town", sample, { target: "cutscene:town", seconds: 2 }],
    ["1080p, preloaded", footage.pack("1080p"), { target: "loop", seconds: 1 }],
    ["1080p, streamed", footage.pack("1080p"), streamed],
    ["1080p, streamed backwards", footage.pack("1080p"), { ...streamed, rewinds: true }],
    ...scenes.map((target) => [target, footage.pack("mixed"), { target }]),
  ]) {
    await withPage(browser, { "game.fbpack": pack }, async (page) => {
      await browser.startTracing(page, { categories: ["toplevel", "gpu", "blink.user_timing"] });
      const late = await page.evaluate(inThePage, options);
      const all = tasksOf(await browser.stopTracing());
      const longest = (time) => all.reduce((most, task) => Math.max(most, time(task)), 0);
      const own = longest(({ wall, gpu }) => wall - gpu);
      const times = [own, longest(({ cpu }) => cpu), longest(({ wall }) => wall)];
      table.row(name, [...times.map(Math.round), late], own < limitMs);
    });
  }
}
