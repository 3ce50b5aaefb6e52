// Gives the engine's structs the shapes that types.ts and events.ts promise.
import type { PlaybackEvent } from "../events.js";
import type { Dialogue, Effect, FlagValue, Group, Layer, Picture, Rgba, Stage } from "../types.js";
import type { ValueOf } from "./c-types.js";
import type { Engine } from "./engine.js";
import * as c from "./header.js";
import type { Heap } from "./heap.js";

export const flagOf = (flag: ValueOf<typeof c.flag>): FlagValue => flag[flag.type];

function dialogueOf(open: ValueOf<typeof c.dialogue>): Dialogue {
  const { speaker, text, portrait, options, selected, cast, mood, color } = open;
  const shown = new TextEncoder().encode(text).subarray(0, open.revealed);
  const revealed = new TextDecoder("utf-8", { ignoreBOM: true }).decode(shown);
  return { speaker, text, revealed, portrait, options, selected, cast, mood, color };
}

export function stageOf(stage: ValueOf<typeof c.stage>): Stage {
  const { playback, id, time, ended, letterbox, dialog, awaitsAdvance } = stage;
  const actors = stage.actors.map(({ name, at, ...rest }) => [name, { ...at, ...rest }] as const);
  return {
    ...{ playback, id, time, ended, letterbox, dialog, awaitsAdvance },
    actors: Object.fromEntries(actors),
    camera: { ...stage.camera, zoom: stage.zoom },
    shake: { x: stage.shakeX, y: stage.shakeY },
    fade: stage.fade as Rgba,
    flash: stage.flash as Rgba,
    dialogue: stage.dialogue && dialogueOf(stage.dialogue),
  };
}

export function eventOf(event: ValueOf<typeof c.event>, engine: Engine): PlaybackEvent {
  const { kind, playback, id, time, late, speaker, text, voice, option, actor } = event;
  const timed = { playback, id, time, late };
  const { portrait, cast, mood, color } = event;
  const line = { speaker, text, voice, portrait, cast, mood, color };
  switch (kind) {
    case "token": {
      const { token, verb, skipped } = event;
      const all = event.args.map((value, i) => [event.argNames[i] ?? "", value] as const);
      const args = all.filter(([name]) => name === "").map(([, value]) => value);
      const named = Object.fromEntries(all.slice(args.length));
      return { kind, ...timed, token, verb, args, named, skipped };
    }
    case "end":
      return { kind, ...timed, reason: event.reason };
    case "error":
    case "warning": {
      const error = engine.errorOf(event.error as ValueOf<typeof c.error>);
      return { kind, ...timed, error, message: error.message };
    }
    case "unlock":
      return { kind, ...timed, stage: event.stage && stageOf(event.stage) };
    case "say":
      return { kind, ...timed, ...line };
    case "choice":
      return { kind, ...timed, ...line, options: event.options };
    case "chosen":
      return { kind, ...timed, text, option };
    case "closeDialog":
      return { kind, ...timed, option };
    case "spawn":
      return { kind, ...timed, actor, prefab: event.prefab };
    case "despawn":
      return { kind, ...timed, actor };
    default:
      return { kind, ...timed };
  }
}

function effectOf(effect: ValueOf<typeof c.effect>): Effect {
  const { preset, source, time, opacity, calm, scale } = effect;
  const params = Object.fromEntries(effect.params.map(({ name, value }) => [name, value as Rgba]));
  return { preset, source, time, opacity, params, calm, scale };
}

function layerOf(layer: ValueOf<typeof c.layer>, heap: Heap): Layer | Group {
  const { corners, blend, nearest, hardEdges } = layer;
  const laid = { corners, blend, color: layer.color as Rgba };
  if (layer.kind === "group") {
    const load = (address: number): Layer | Group => layerOf(c.layer.load(heap, address), heap);
    const [children, mask] = [layer.children.map(load), layer.mask.map(load)];
    return { kind: "group", ...laid, children, mask, effects: layer.effects.map(effectOf) };
  }
  const effect = layer.effect && effectOf(layer.effect);
  if (layer.kind === "effect" && effect) return { kind: "effect", effect };
  const image = layer.image && {
    ...layer.image,
    pixels: new Uint8ClampedArray(
      heap.view.buffer,
      layer.image.pixels,
      4 * layer.image.width * layer.image.height,
    ),
  };
  return { kind: "quad", ...laid, image, effect, nearest, hardEdges };
}

export function pictureOf(picture: ValueOf<typeof c.picture>, heap: Heap): Picture<Layer | Group> {
  const { stageWidth, stageHeight, x, y, width, height } = picture;
  return {
    ...{ stageWidth, stageHeight, x, y, width, height },
    background: picture.background as Rgba,
    layers: picture.layers.map((layer) => layerOf(layer, heap)),
  };
}
