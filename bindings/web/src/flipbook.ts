import type { FlipbookEvents, Listener } from "./events.js";
import type { FlipbookOptions } from "./options.js";
import type * as T from "./types.js";

/** A call that cannot be made throws a FlipbookError, or rejects with one. */
export declare class Flipbook {
  static create(options: FlipbookOptions): Promise<Flipbook>;
  readonly version: string;
  readonly destroyed: boolean;
  destroy(): void;

  on<K extends keyof FlipbookEvents>(kind: K, listener: Listener<K>): () => void;
  once<K extends keyof FlipbookEvents>(kind: K, listener: Listener<K>): () => void;
  off<K extends keyof FlipbookEvents>(kind: K, listener: Listener<K>): void;

  /** These never reject. */
  play(target: string, options?: T.PlayOptions): Promise<T.PlayResult>;
  rewind(target: string, options?: T.RewindOptions): Promise<T.PlayResult>;
  playJson(id: string, json: T.Json, options?: T.PlayOptions): Promise<T.PlayResult>;
  direct(id: string, script: (run: T.RunStep) => unknown, json?: T.Json): Promise<T.PlayResult>;
  fire(token: string): Promise<void>;
  stop(): void;
  seek(time: number): void;
  stepFrames(count: number): void;
  replay(time: number): void;
  input(action: T.Action): void;
  paused: boolean;
  fastForward: number;

  update(elapsed: number, unscaled?: number): void;
  draw(viewport?: T.Viewport): void;
  compose(width: number, height: number): T.Picture;

  readonly state: T.State;
  /** Something is loading, playing or waiting to. */
  readonly busy: boolean;
  readonly markers: T.Marker[];
  /** The project's own first. */
  readonly languages: string[];
  readonly scenes: string[];
  readonly cutscenes: string[];
  readFile(path: string): Promise<Uint8Array<ArrayBuffer>>;
  readonly download: { loaded: number; total: number | undefined };

  readonly flags: Record<string, T.FlagValue>;
  getFlag(name: string): T.FlagValue | undefined;
  setFlag(name: string, value: T.FlagValue | undefined): void;

  setActor(name: string, actor: T.Actor): void;
  setMark(name: string, at: T.Point): void;
  setCamera(camera: T.Camera): void;
  clearWorld(): void;
  readonly stage: T.Stage | undefined;
  choose(option: number): void;
  /** In CSS pixels of the canvas, as a pointer event's offsetX and offsetY are; 0 for none. */
  optionAt(x: number, y: number): number;
  finishDialog(label?: string): void;
  registerStep<Fields>(name: string, type: T.StepType<Fields>): void;

  loadTriggers(): Promise<void>;
  reportRoom(room: string): void;
  reportPosition(at: T.Point): void;
  reportEvent(name: string): void;
  timesPlayed(cutscene: string): number;
  forgetPlayed(cutscene?: string): void;

  save(): string;
  restore(snapshot: string): Promise<void>;

  /** Empty for the project's. */
  language: string;
  captions: boolean;
  reducedFlashing: boolean;
  memoryBudget: number;
  skipStyle: Readonly<T.SkipStyle>;
  cutsceneStyle: Readonly<T.CutsceneStyle>;

  volume: number;
  muted: boolean;
  readonly soundBlocked: boolean;
  getVolume(bus: T.Bus): number;
  setVolume(bus: T.Bus, volume: number): void;
  pullAudio(frames: number): Float32Array;
}
