// The sample project's scene tests, against the traces, pictures and sound of the native player.
// Also in Firefox.
import { cpSync, readdirSync } from "node:fs";
import path from "node:path";
import { newFolder, repository } from "./support/paths.js";
import { sceneimport } from "./support/project.js";
import { sceneTests } from "./support/scene-tests.js";

/** A copy with the clips that its cutscenes use. */
function bake() {
  const project = newFolder();
  const unused = /\/(clips|\.pack-cache|scenes\/(title|logo|credits)\.json)$/;
  const filter = (name) => !unused.test(name);
  cpSync(path.join(repository, "samples/project"), project, { recursive: true, filter });
  const sheets = readdirSync(path.join(project, "sheets")).filter((name) => name.endsWith(".json"));
  for (const sheet of sheets) sceneimport(project, `sheets/${sheet}`, "--quiet");
  sceneimport(project, "footage/sample.mp4", "--quiet");
  return project;
}

sceneTests("samples/project", { bake });
