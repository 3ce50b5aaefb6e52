// Saved games go both ways between a browser and tests/releases/0.1.0/game.c.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { open } from "./support/browser.js";
import { repository } from "./support/paths.js";
import { makeProject, pack, tool } from "./support/project.js";

const release = path.join(repository, "tests/releases/0.1.0");
const read = (name) => readFileSync(path.join(release, name), "utf8");
const files = { "game.fbpack": pack(path.join(release, "project")) };
const moments = { scene: 500, between: 1200, choice: 2400, scene_in_cutscene: 2850 };

/** Runs in the page, as that game does. It gives what it heard, and then saves. */
async function playGame({ snapshot, until = 20_000 }) {
  const options = { pack: "game.fbpack", manual: true, offline: true, audio: "pull" };
  const player = await window.Flipbook.create(options);
  const heard = [];
  player.on("event", ({ time, id, token, text }) => {
    heard.push([`${Math.round(1000 * time)}:`, id, token, text].filter(Boolean).join(" "));
  });
  await player.loadTriggers();
  if (snapshot) {
    await player.restore(snapshot);
  } else {
    player.setFlag("gold", 12.5);
    player.setFlag("name", "Zoë");
    player.play("intro");
  }
  for (let ms = 50, idle = 0, reading = 0; ms <= until; ms += 50) {
    player.update(0.05);
    reading = player.stage?.dialogue ? (reading % 600) + 50 : 0;
    if (reading === 600) player.input("advance");
    if (!player.busy && ++idle === 10) player.reportRoom("yard");
  }
  await null; // for the last input's events
  return { heard, flags: player.flags, saved: player.save() };
}

test("a native game's snapshots go on in the browser", async (t) => {
  const { page } = await open(t, { files });
  for (const name of [...Object.keys(moments), "inflated"]) {
    const snapshot = read(`snapshots/${name}.json`);
    const { heard, flags } = await page.evaluate(playGame, { snapshot });
    const transcript = read(`transcripts/${name}.txt`);
    const lines = transcript.matchAll(/^event \d+ at (.*?)( reason| hero at|$)/gm);
    assert.deepEqual(heard, Array.from(lines, ([, line]) => line));
    assert.deepEqual(flags, { gate_open: true, gold: 12.5, name: "Zoë", seen_intro: true });
  }
});

test("the browser's snapshots go on in a native game", async (t) => {
  const { page } = await open(t, { files });
  for (const [name, until] of Object.entries(moments)) {
    const { saved } = await page.evaluate(playGame, { until });
    const folder = makeProject({ ...files, "saved.json": saved });
    const printed = tool("game_c_now")(folder, "game.fbpack", "saved.json");
    assert.equal(printed, read(`transcripts/${name}.txt`));
  }
});
