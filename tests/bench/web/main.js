// What scripts/bench-web runs, once all is built.
import { mkdirSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { launch } from "../../bindings/web/support/launch.js";
import { newFolder } from "../../bindings/web/support/paths.js";
import { Footage } from "./footage.js";
import { memory } from "./memory.js";
import { preloading } from "./preloading.js";
import { seeking } from "./seeking.js";
import { tasks } from "./tasks.js";

const parts = { preloading, tasks, memory, seeking };

let browser;
try {
  const options = { footage: { type: "string" } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const unknown = positionals.find((name) => !Object.hasOwn(parts, name));
  if (unknown) throw new Error(`"${unknown}" is none of ${Object.keys(parts).join(", ")}`);

  const folder = path.resolve(values.footage ?? newFolder());
  mkdirSync(folder, { recursive: true });
  const footage = new Footage(folder);
  browser = await launch("--autoplay-policy=no-user-gesture-required");
  console.log(`Chromium ${browser.version()}, with ${footage.isReal ? "real" : "drawn"} footage`);
  for (const name of positionals.length > 0 ? positionals : Object.keys(parts)) {
    await parts[name](browser, footage);
  }
} catch (error) {
  console.error(error);
  process.exitCode = 2;
} finally {
  await browser?.close();
}
