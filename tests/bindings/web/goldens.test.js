// The scenes of tests/golden in WebGL 2, against the pictures of the native player.
// Also in Firefox.
import { cpSync } from "node:fs";
import path from "node:path";
import { newFolder, repository } from "./support/paths.js";
import { sceneTests } from "./support/scene-tests.js";

/** A copy in which the fonts are files, and not links out of the project. */
function bake() {
  const project = newFolder();
  cpSync(path.join(repository, "tests/golden"), project, { recursive: true, dereference: true });
  return project;
}

function hideExtensions() {
  WebGL2RenderingContext.prototype.getExtension = () => null;
}

sceneTests("tests/golden", { bake });
sceneTests("tests/golden", {
  bake,
  prepare: hideExtensions,
  label: ", with no extensions",
  only: ["fx_full_screen", "fx_sprite", "sprite"],
});
