// What a game gives to a player and reads from it. Times are seconds.
import type { FlipbookError } from "./error.js";

/** A file's JSON, as text or as the object. Times in it stay milliseconds. */
export type Json = string | object;

/** "#rgb", "#rgba", "#rrggbb" or "#rrggbbaa". */
export type Color = string;
/** Straight RGBA, from 0 to 1. */
export type Rgba = [number, number, number, number];

// ---- Playing

export type EndReason = "finished" | "skipped" | "rewound" | "stopped" | "failed";

export type PlayResult =
  | { reason: Exclude<EndReason, "failed">; error?: undefined }
  | { reason: "failed"; error: FlipbookError };

export interface PlayOptions {
  /** As if sought there first. */
  from?: number | undefined;
}

export interface RewindOptions {
  /** Where to start; the end, unless it is given. */
  from?: number | undefined;
  /** From 0.01 to 1000; 2, unless it is given. */
  speed?: number | undefined;
}

/** "skipPress" fills the skip bar until "skipRelease". "up" and "down" move through a choice. */
export type Action = "advance" | "skip" | "skipPress" | "skipRelease" | "up" | "down";

/** While it is "idle", the last closing picture stays on screen. */
export type Phase = "idle" | "loading" | "playing" | "holding";

export interface State {
  phase: Phase;
  /** Names the playing of a scene or cutscene that is under way; 0 for none. */
  playback: number;
  /** From 0 to 1. */
  loadProgress: number;
  /** The clock stands until more of a streamed clip has arrived. */
  buffering: boolean;

  /** Of the scene or cutscene on screen; empty for none. */
  id: string;
  time: number;
  /** 0 for a cutscene. */
  duration: number;
  stageWidth: number;
  stageHeight: number;
  hasCaptions: boolean;
  /** The captions that are due now, whether or not they are shown; empty for none. */
  caption: string;
  /** The scene repeats from `loopFrom` to `loopTo`, and `time` with it, until `advance`. */
  looping: boolean;
  /** Both are 0 in a scene with no such stretch. */
  loopFrom: number;
  loopTo: number;

  skippable: boolean;
  paused: boolean;
  rewinding: boolean;
  /** Between "lock" and "unlock": a cutscene has control. */
  locked: boolean;
  /** With the next, for a game that draws its own hint and bar. */
  hintVisible: boolean;
  /** From 0 to 1. */
  skipProgress: number;
  /** The file that MUSIC is playing; empty for none. */
  music: string;

  /** Streamed frames that were not decoded when they were drawn. */
  lateFrames: number;
  /** Of decoded frames, now. */
  frameBytes: number;
  peakFrameBytes: number;
}

export interface Marker {
  time: number;
  /** A marker's name, or a cue's token. */
  text: string;
  isCue: boolean;
}

export type FlagValue = boolean | number | string;

export type Bus = "music" | "effects" | "voice";

// ---- Cutscenes

/** Pixels of your world, with y down; z is only carried along. */
export interface Point {
  x: number;
  y: number;
  z?: number | undefined;
}

export type Facing = "down" | "up" | "left" | "right";

export interface Actor extends Point {
  facing?: Facing | undefined;
  /** "idle", unless it is given. */
  animation?: string | undefined;
  /** From 0 to 1. */
  transparency?: number | undefined;
  hidden?: boolean | undefined;
}

/** Its point is in the middle of the picture. */
export interface Camera extends Point {
  /** From 0.01 to 100. */
  zoom?: number | undefined;
}

export interface StageActor {
  x: number;
  y: number;
  z: number;
  facing: Facing;
  animation: string;
  /** How long the animation has played. */
  animationTime: number;
  transparency: number;
  hidden: boolean;
  /** Empty for none. */
  emote: string;
  emoteTime: number;
  /** That it was spawned as. */
  prefab: string;
}

/** Who says what, in a say or a choice. Each is empty for none. */
export interface Speech {
  /** The name to show. */
  speaker: string;
  text: string;
  /** The speaker's key in the cast. */
  cast: string;
  mood: string;
  /** Of the name: "#rrggbb", or "#rrggbbaa". */
  color: Color;
  /** A path in the pack. */
  portrait: string;
}

/** One that has been shown, in the backlog. */
export interface Line extends Speech {
  cutscene: string;
  /** A sound's path; empty for none. */
  voice: string;
  /** The option that was taken; empty for a say, or until then. */
  chosen: string;
}

/** An open say or choice. */
export interface Dialogue extends Speech {
  /** The start of `text` that has appeared so far. */
  revealed: string;
  /** Those on offer; none for a say. */
  options: string[];
  /** From 1; 0 for a say. */
  selected: number;
}

export interface Stage {
  playback: number;
  id: string;
  time: number;
  /** This is how the cutscene left things. */
  ended: boolean;
  actors: Record<string, StageActor>;
  camera: { x: number; y: number; z: number; zoom: number };
  /** In stage pixels: move the picture against it. */
  shake: { x: number; y: number };
  fade: Rgba;
  flash: Rgba;
  /** The height of each bar, in stage pixels. */
  letterbox: number;
  dialogue: Dialogue | undefined;
  /** The id of your own dialogue that is open; empty for none. */
  dialog: string;
  /** Show a continue hint. */
  awaitsAdvance: boolean;
}

/** One of your own steps, as it runs. */
export interface Step<Fields = Record<string, unknown>> {
  /** Names this running of it within its cutscene, across a snapshot too. */
  id: string;
  /** The step as its file has it. */
  fields: Fields;
  elapsed: number;
  /** Without one, it lasts until you say that it is over. */
  duration: number | undefined;
  /** Make no sound or show: `finish` follows with no `update`. */
  skipping: boolean;
  /** For `finish`: the cutscene was stopped under it. */
  stopped: boolean;
}

/**
 * These may read from the player and change flags. `start`, `update` and `restore` end the step by
 * returning true, or a promise that ends it when it settles. One that throws ends it too.
 */
export interface StepType<Fields = Record<string, unknown>> {
  start?(step: Step<Fields>): unknown;
  update?(step: Step<Fields>): unknown;
  /** Sets the final state: once for each start, by every way out. */
  finish?(step: Step<Fields>): void;
  /** Text for a snapshot. */
  save?(step: Step<Fields>): string;
  /** Is given that text in place of a start; without it, `start` is called. */
  restore?(step: Step<Fields>, saved: string): unknown;
}

/**
 * Runs one step of a cutscene, and resolves when it is over: for a choice, to the place of the
 * option that was taken, from 1. It rejects as "cancelled" once the cutscene has ended.
 */
export type RunStep = (step: Json) => Promise<number | undefined>;

// ---- Settings

export interface SkipStyle {
  hideHint?: boolean;
  hideBar?: boolean;
  /** In place of the string "flipbook.skip", or "Hold to skip". */
  hint?: string;
  /** A path in the pack. */
  font?: string;
  hintColor?: Color;
  barColor?: Color;
  trackColor?: Color;
  scale?: number;
  /** With `bottom`, their corner, from 0 to 1 across the stage. */
  right?: number;
  bottom?: number;
}

export interface CutsceneStyle {
  /** This and the next two are for a game that draws its own, from the stage. */
  hideDialogue?: boolean;
  hideBars?: boolean;
  hideFades?: boolean;
  boxAtTop?: boolean;
  /** A path in the pack. */
  font?: string;
  textColor?: Color;
  boxColor?: Color;
  /** Of the name, the selection and the continue hint. */
  accentColor?: Color;
  /** From 0.1 to 4. */
  scale?: number;
}

// ---- Drawing

/** As for `gl.viewport`. Unless they are given, it is the whole of the canvas. */
export interface Viewport {
  x?: number | undefined;
  y?: number | undefined;
  width?: number | undefined;
  height?: number | undefined;
  framebuffer?: WebGLFramebuffer | null | undefined;
}

export interface PictureImage {
  /** Equal ids mean equal pixels: upload each once. */
  id: string;
  width: number;
  height: number;
  /** Straight RGBA, top row first. Copy it before the next call to the player. */
  pixels: Uint8ClampedArray<ArrayBuffer>;
  opaque: boolean;
}

export interface Effect {
  preset: string;
  /** Its GLSL. */
  source: string;
  /** Since its track's `in`. */
  time: number;
  /** 0 is the input, and 1 the result. */
  opacity: number;
  params: Record<string, Rgba>;
  /** 1 with reduced flashing, else 0. */
  calm: number;
  /** Stage pixels to one of its params' pixels: 1, unless its scene is nested. */
  scale: number;
}

export interface Quad {
  kind: "quad";
  /** Without one, it is plain colour. */
  image: PictureImage | undefined;
  /** In order around a parallelogram: pixels from the top left, and 0 to 1 across the image. */
  corners: { x: number; y: number; u: number; v: number }[];
  /** Multiplies the image. */
  color: Rgba;
  blend: "normal" | "add" | "multiply" | "screen";
  nearest: boolean;
  effect: Effect | undefined;
  /** A tile, which meets others without a seam: do not antialias its edges. */
  hardEdges: boolean;
}

/** Its children as one picture: through `effects` in order, times the alpha of `mask`, if any. */
export interface Group extends Pick<Quad, "corners" | "color" | "blend"> {
  kind: "group";
  children: (Layer | Group)[];
  mask: (Layer | Group)[];
  effects: Effect[];
}

/** An effect filters all that was painted before it; in a group, only that. */
export type Layer = Quad | { kind: "effect"; effect: Effect };

export interface Picture<Layers = Layer> {
  /** 0 when nothing is on screen. */
  stageWidth: number;
  stageHeight: number;
  /** Where the stage lands, from the top left: clip to it. */
  x: number;
  y: number;
  width: number;
  height: number;
  background: Rgba;
  /** Bottom first. */
  layers: Layers[];
}
