// The tarball of `npm pack`, in a new Vite project that holds the examples of docs/web.md.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { before, test } from "node:test";
import { build, createServer } from "vite";
import { open, screenshot } from "./support/browser.js";
import { newFolder, packageFolder, repository } from "./support/paths.js";
import { makeProject, pack } from "./support/project.js";

const manual = readFileSync(path.join(repository, "docs/web.md"), "utf8");
const examples = (language) =>
  Array.from(manual.matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, "gm")), (m) => m[1]);

// Its text needs both files of the default font.
const game = pack(
  makeProject({
    "scenes/intro.json": {
      duration: 100,
      bg: "#00ff00",
      onEnd: ["DONE"],
      tracks: [
        { kind: "text", text: "Plain", y: 30, style: { size: 12 } },
        { kind: "text", text: "Bold", y: 60, style: { size: 12, bold: true } },
      ],
    },
  }),
);

const root = newFolder();
const run = (program, ...words) => execFileSync(program, words, { cwd: root, encoding: "utf8" });

before(() => {
  const compilerOptions = { strict: true, target: "ES2022", module: "preserve", types: [] };
  const files = {
    "package.json": { name: "game", private: true, type: "module" },
    "tsconfig.json": { compilerOptions },
    "index.html": `<link rel="icon" href="data:,"><body style="margin: 0"><canvas></canvas>
      <script type="module" src="./main.ts"></script>`,
    "main.ts": examples("ts")[0],
    "public/game.fbpack": game,
    "types.ts": `import { Flipbook } from "flipbook-player";
      declare const player: Flipbook;
      // @ts-expect-error: only a token has one
      player.on("start", (event) => event.token);`,
  };
  const given = `import { Flipbook } from "flipbook-player";
    declare const player: Flipbook, gl: WebGL2RenderingContext, dt: number;`;
  for (const [i, example] of examples("ts").slice(1).entries()) {
    files[`example${i}.ts`] = `${given}\n{\n${example}}`;
  }
  makeProject(files, root);
  const tarball = run("npm", "pack", "--silent", packageFolder).trim();
  run("npm", "install", "--offline", "--no-audit", "--no-fund", `./${tarball}`);
});

async function expectItToPlay(page, url) {
  const logged = [];
  page.on("console", (message) => message.type() === "log" && logged.push(message.text()));
  await page.goto(url);
  while (logged.length < 2) await page.waitForEvent("console");
  assert.deepEqual(logged, ["DONE", "finished"]);
  assert.deepEqual((await screenshot(page)).at(40, 10), [0, 255, 0, 255]);
  assert.equal(await page.evaluate(() => typeof customElements.get("flipbook-player")), "function");
}

test("the manual's examples agree with the package's declarations", () => {
  const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  const { status, stdout } = spawnSync("node", [tsc, "--noEmit"], { cwd: root, encoding: "utf8" });
  assert.deepEqual([stdout, status], ["", 0]);
});

test("it plays from Vite's development server", async (t) => {
  const server = await createServer({ root, logLevel: "warn", server: { host: "127.0.0.1" } });
  await server.listen(0);
  const { page } = await open(t, { path: null });
  t.after(() => server.close());
  await expectItToPlay(page, server.resolvedUrls.local[0]);
});

test("it plays from Vite's build, in a subfolder", async (t) => {
  await build({ root, base: "./", logLevel: "warn" });
  const { page, site } = await open(t, { path: null, folder: `${root}/dist`, base: "/jam/" });
  await expectItToPlay(page, site.url);
});
