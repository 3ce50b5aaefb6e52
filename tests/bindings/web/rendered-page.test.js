// The page that `sceneplay render` writes.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { open, screenshot } from "./support/browser.js";
import { packageFolder } from "./support/paths.js";
import { makeProject, sceneplay } from "./support/project.js";

const project = makeProject({
  "strings/de.json": { met: "Du schon wieder" },
  "scenes/blue.json": { duration: 100, bg: "#0000ff", endMode: "hold" },
  "cutscenes/talk.json": {
    steps: [
      { type: "if", flag: "met", goto: "again" },
      { type: "say", text: "Who are you?" },
      { type: "label", name: "again" },
      { type: "say", lid: "met", text: "You again" },
    ],
  },
});

/** Gives the site's folder. */
function render(target, output, ...options) {
  sceneplay(project, "render", target, "-o", output, "--runtime", packageFolder, ...options);
  return path.join(project, path.dirname(output));
}

test("a page plays from a subfolder, and fills the window", async (t) => {
  const folder = render("blue", "site/index.html");
  const context = { viewport: { width: 480, height: 270 } };
  const { page } = await open(t, { folder, base: "/games/ours/", path: "", context });
  await page.waitForFunction(
    () => document.querySelector("flipbook-player").player?.state.phase === "holding",
  );
  assert.equal(await page.title(), "blue");
  const image = await screenshot(page);
  for (const x of [2, 477]) assert.deepEqual(image.at(x, 2), [0, 0, 255, 255]);
  assert.equal(await page.evaluate(() => document.documentElement.scrollHeight), 270);
});

test("a page keeps its language and flags, under any name", async (t) => {
  const folder = render("talk", "talk/50% #1 & é.html", "--lang", "de", "--flag", "met");
  const { page } = await open(t, { folder, path: encodeURIComponent("50% #1 & é.html") });
  await page.getByText("Du schon wieder").first().waitFor({ state: "attached" });
});

test("a page says what to do when it is opened from a disk, or lacks the player", async (t) => {
  const folder = render("blue", "broken/index.html");
  const { page, site } = await open(t, { folder, path: null, allow: /CORS|Failed to load/ });
  await page.goto(pathToFileURL(path.join(folder, "index.html")).href);
  await page.getByText("Upload its whole folder").waitFor();
  rmSync(path.join(folder, "flipbook.js"));
  await page.goto(site.url);
  await page.getByText("The player did not load").waitFor();
});
