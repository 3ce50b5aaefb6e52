// Where the tests find what was built. The variables name other places than scripts/test uses.
import { mkdtempSync, rmSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const repository = fileURLToPath(new URL("../../../../", import.meta.url));

const given = (name, otherwise) => path.resolve(repository, process.env[name] ?? otherwise);

/** The npm package under test. */
export const packageFolder = given("FLIPBOOK_PACKAGE", "build/package/web");
/** Has the native sceneimport and sceneplay. */
export const toolsFolder = given("FLIPBOOK_TOOLS", "build/release/bin");
/** Emscripten's, where scripts/libraries installs it. */
export const compiler = path.join(
  process.env.XDG_CACHE_HOME || path.join(homedir(), ".cache"),
  "flipbook/bundle/web/compiler/bin/em++",
);

let scratch;

/** A new folder, which lasts as long as the process. */
export function newFolder() {
  if (!scratch) {
    scratch = mkdtempSync(path.join(tmpdir(), "flipbook-web-"));
    process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
  }
  return mkdtempSync(scratch + path.sep);
}
