// Makes the parts of a player, side by side. If one fails, none is left behind.
import type { Emitter } from "./emitter.js";
import { FlipbookError } from "./error.js";
import { contextOf } from "./gl/renderer.js";
import { type DownloadProgress, type Files, openFiles } from "./loading/files.js";
import { oneOf, refuse } from "./native/c-types.js";
import { Engine, Pending } from "./native/engine.js";
import { newInstance } from "./native/instance.js";
import type { FlipbookOptions } from "./options.js";
import { Screen } from "./screen.js";
import type { Parts } from "./session.js";
import { SoundOutput } from "./sound/output.js";
import { warmUpAudio } from "./sound/warm-up.js";

const MIB = 2 ** 20;

/**
 * A sixteenth of the device's memory, from 128 to 512 MiB, or 256 MiB where the browser does not
 * tell. A phone closes a tab that takes too much, and WebAssembly never gives memory back.
 */
export function defaultMemoryBudget(): number {
  const { deviceMemory: gibibytes = 4 } = navigator as { deviceMemory?: number };
  return Math.min(Math.max(64 * gibibytes, 128), 512) * MIB;
}

function contextFor({ canvas, gl }: FlipbookOptions): WebGL2RenderingContext | undefined {
  if (gl === undefined && canvas === undefined) return undefined;
  // By their members, since one from another frame is no instance of this frame's class.
  if (gl !== undefined) return "drawArrays" in Object(gl) ? gl : refuse(gl, "a WebGL 2 context");
  return canvas && "getContext" in Object(canvas) ? contextOf(canvas) : refuse(canvas, "a canvas");
}

/** So that the lists of the pack's contents never have to wait. */
async function openPack(engine: Engine, files: Files, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    try {
      engine.call("openRoot");
      engine.receiveSpan("list", "languages");
      return;
    } catch (error) {
      if (!(error instanceof Pending)) throw error;
    }
    await files.arrival();
  }
}

/** What is made after `signal` has aborted is closed at once. */
async function assemble(
  options: FlipbookOptions,
  emitter: Emitter,
  onProgress: (progress: DownloadProgress) => void,
  signal: AbortSignal,
): Promise<Parts> {
  function owned<Part extends { close(): void }>(part: Part): Part {
    if (signal.aborted) part.close();
    signal.throwIfAborted();
    signal.addEventListener("abort", () => {
      part.close();
    });
    return part;
  }

  const { offline = false, audio = offline ? "off" : "on", fonts } = options;
  oneOf(offline ? ["off", "pull"] : ["on", "off", "pull"], audio);
  const gl = contextFor(options);
  const drawing = { shared: gl === options.gl, keepsState: options.keepGlState };
  const { audioContext: context, audioDestination: destination } = options;
  const [files, [glue, screen]] = await Promise.all([
    openFiles(options.pack, { whole: offline, signal, onProgress, fonts }).then(owned),
    newInstance(options.wasm).then(
      (glue) => [glue, gl && owned(new Screen(glue, gl, drawing))] as const,
    ),
    audio === "on" && !context && !destination && warmUpAudio(),
  ]);
  const sound = audio === "on" ? owned(new SoundOutput({ context, destination })) : undefined;
  const engine = new Engine(glue, files, {
    language: options.language,
    memoryBudget: options.memoryBudget || defaultMemoryBudget(),
    audio: audio === "off" ? "off" : "pull",
    sampleRate: sound?.sampleRate ?? options.sampleRate,
    offline,
    standIns: options.standIns,
  });
  await Promise.all([openPack(engine, files, signal), screen?.ready]);
  const manual = options.manual === true || options.gl !== undefined;
  return { engine, files, emitter, screen, sound, manual, offline, pulled: audio === "pull" };
}

export async function openParts(
  options: FlipbookOptions,
  emitter: Emitter,
  onProgress: (progress: DownloadProgress) => void,
): Promise<Parts> {
  const failed = new AbortController();
  let cancel = (): void => undefined;
  try {
    return await new Promise((resolve, reject) => {
      cancel = () => {
        reject(new FlipbookError("cancelled", "the player was given up before it was made"));
      };
      options.signal?.addEventListener("abort", cancel);
      if (options.signal?.aborted) cancel();
      else assemble(options, emitter, onProgress, failed.signal).then(resolve, reject);
    });
  } catch (error) {
    failed.abort();
    throw error;
  } finally {
    options.signal?.removeEventListener("abort", cancel);
  }
}
