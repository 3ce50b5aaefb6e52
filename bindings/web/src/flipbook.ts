import { Emitter } from "./emitter.js";
import { FlipbookError } from "./error.js";
import type { FlipbookEvents, Listener } from "./events.js";
import { count64, finite, loadAll, oneOf, pointer, refuse, text } from "./native/c-types.js";
import type { Engine } from "./native/engine.js";
import { bus as busType, flag as flagType, line, picture } from "./native/header.js";
import { registerStep } from "./native/steps.js";
import { flagOf, pictureOf, stageOf } from "./native/values.js";
import { defaultMemoryBudget, openParts } from "./opening.js";
import type { FlipbookOptions } from "./options.js";
import { Script } from "./script.js";
import { type Parts, Session } from "./session.js";
import type * as T from "./types.js";

function jsonText(json: T.Json): string {
  try {
    return typeof json === "string" ? json : JSON.stringify(json);
  } catch (error) {
    throw new FlipbookError("usage", `this cannot be written as JSON (${String(error)})`);
  }
}

/** One that lacks x or y is a mistake, and not the origin. */
function pointOf(at: T.Point): { x: number; y: number; z: number } {
  const { x, y, z = 0 } = Object(at) as T.Point;
  return { x: finite(x), y: finite(y), z };
}

const destroyed = (): FlipbookError => new FlipbookError("usage", "this player has been destroyed");

/**
 * Plays the scenes and cutscenes of one pack. Times are seconds. A call that cannot be made throws
 * a FlipbookError, or rejects with one. A fault in the pack comes as an "error" event.
 */
export class Flipbook {
  /** Such as "1.2.3". */
  readonly version: string;

  readonly #emitter: Emitter;
  readonly #download: { loaded: number; total: number | undefined };
  #session: Session | undefined; // until it is destroyed, so that its memory can go
  readonly #settings = {
    paused: false,
    fastForward: 1,
    autoAdvance: undefined as number | undefined,
    language: "",
    captions: true,
    reducedFlashing: false,
    memoryBudget: 0,
    skipStyle: {} as Readonly<T.SkipStyle>,
    cutsceneStyle: {} as Readonly<T.CutsceneStyle>,
    volume: 1,
    muted: false,
    buses: { music: 1, effects: 1, voice: 1 },
  };

  /** Fetches the engine and opens the pack. It rejects if either is missing, or WebGL 2 is. */
  static async create(options: FlipbookOptions): Promise<Flipbook> {
    if (Object(options) !== options) refuse(options, "an object such as { canvas, pack }");
    const emitter = new Emitter();
    const download: Flipbook["download"] = { loaded: 0, total: undefined };
    if (options.onProgress) emitter.on("progress", options.onProgress);
    const parts = await openParts(options, emitter, (progress) => {
      emitter.emit("progress", { kind: "progress", ...Object.assign(download, progress) });
    });
    const player = new Flipbook(parts, download);
    player.#settings.language = options.language ?? "";
    player.#settings.memoryBudget = options.memoryBudget || defaultMemoryBudget();
    return player;
  }

  private constructor(parts: Parts, download: Flipbook["download"]) {
    this.version = parts.engine.version;
    this.#emitter = parts.emitter;
    this.#download = download;
    this.#session = new Session(parts, () => (this.#session = undefined));
  }

  /**
   * Stops what plays, reports its last events, and frees everything. After it, `update`, `draw`,
   * `input` and `stop` do nothing, and other calls fail.
   */
  destroy(): void {
    this.#live?.close();
  }

  get destroyed(): boolean {
    return !this.#live;
  }

  // ---- Events

  /** Gives a function that removes the listener. */
  on<Kind extends keyof FlipbookEvents>(kind: Kind, listener: Listener<Kind>): () => void {
    return this.#emitter.on(kind, listener);
  }

  once<Kind extends keyof FlipbookEvents>(kind: Kind, listener: Listener<Kind>): () => void {
    return this.#emitter.on(kind, listener, true);
  }

  off<Kind extends keyof FlipbookEvents>(kind: Kind, listener: Listener<Kind>): void {
    this.#emitter.off(kind, listener);
  }

  // ---- Playing

  /**
   * Plays `target` now or, if something is playing, after all that is queued. It is the id of a
   * scene, cutscene or clip, an id with its kind ("clip:intro"), or a path in the pack. The promise
   * resolves when it has ended, by any way out, and never rejects.
   */
  play(target: string, options?: T.PlayOptions): Promise<T.PlayResult> {
    return this.#play((engine, out) => {
      engine.call("play", target, { from: options?.from }, out);
    });
  }

  /** The same backwards, under the look of a tape and firing nothing. */
  rewind(target: string, options?: T.RewindOptions): Promise<T.PlayResult> {
    const { from, speed: rewindSpeed = 2 } = options ?? {};
    return this.#play((engine, out) => {
      if (rewindSpeed === 0) refuse(0, "a speed from 0.01 to 1000");
      engine.call("play", target, { from, rewindSpeed }, out);
    });
  }

  /** Plays a scene that is not in the pack. An `id` such as "cutscene:gate" makes it a cutscene. */
  playJson(
    id: string,
    json: T.Json,
    options?: T.PlayOptions & { rewindSpeed?: number | undefined },
  ): Promise<T.PlayResult> {
    return this.#play((engine, out) => {
      engine.call("playJson", id, jsonText(json), options ?? {}, out);
    });
  }

  /**
   * Plays a cutscene whose steps come from `script`, and which ends when that returns. `json` has
   * its other fields, such as `marks`. If `script` throws, it ends, and this rejects with that.
   */
  async direct(
    id: string,
    script: (run: T.RunStep) => unknown,
    json?: T.Json,
  ): Promise<T.PlayResult> {
    if (typeof script !== "function") refuse(script, "a function");
    const steps = new Script(script, (step) =>
      this.#errand((engine) => {
        engine.call("runStep", jsonText(step));
      }, true),
    );
    const begin = (engine: Engine, out: number): void => {
      engine.call("beginCutscene", id, json === undefined ? json : jsonText(json), out);
    };
    return steps.end(await this.#play(begin, steps));
  }

  /** Acts on a token as if a cue had fired it, once any sound that it names has arrived. */
  fire(token: string): Promise<void> {
    return this.#errand((engine) => {
      engine.call("fire", token);
    });
  }

  /** Aborts what is loading or playing, firing no token. Clears the queue and the picture. */
  stop(): void {
    this.#live?.stop();
  }

  /** Fires nothing, and arms the cues at or after `time`. A scene must be loading or playing. */
  seek(time: number): void {
    this.#change("seek", time);
  }

  /** Seeks by a clip's own frames, or by thirtieths of a second in a scene. */
  stepFrames(count: number): void {
    this.#change("stepFrames", count);
  }

  /** A cutscene cannot be sought. This plays it again up to `time`, at once and unreported. */
  replay(time: number): void {
    this.#change("replay", time);
  }

  /** While nothing plays, input is ignored. */
  input(action: T.Action): void {
    if (this.#live) this.#change("input", action);
  }

  /** Only you set it: a hidden tab holds the player without changing this. */
  get paused(): boolean {
    return this.#settings.paused;
  }
  set paused(paused: boolean) {
    if (paused !== this.paused) this.#change("setPaused", paused);
    this.#settings.paused = this.#engine.ask("getState").paused;
  }

  /** A whole number from 1, for off, to 100. Lines close by themselves, and choices wait. */
  get fastForward(): number {
    return this.#settings.fastForward;
  }
  set fastForward(factor: number) {
    if (factor !== this.fastForward) this.#change("setFastForward", factor);
    this.#settings.fastForward = factor;
  }

  /**
   * Each say closes by itself this many seconds, up to 600, after its text is all there and its
   * voice has ended. Undefined turns that off.
   */
  get autoAdvance(): number | undefined {
    return this.#settings.autoAdvance;
  }
  set autoAdvance(delay: number | undefined) {
    if (delay !== this.autoAdvance) this.#change("setAutoAdvance", delay !== undefined, delay ?? 0);
    this.#settings.autoAdvance = delay;
  }

  // ---- The game's own loop

  /**
   * With `manual` or `gl`, call it every frame, also while nothing plays. If your game slows its
   * time, give real time as `unscaled`, and dialogue and the skip bar keep their pace.
   */
  update(elapsed: number, unscaled = elapsed): void {
    if (this.#live?.parts.manual === false) {
      throw new FlipbookError("usage", "to call update, create the player with manual: true");
    }
    this.#live?.update(elapsed, unscaled);
  }

  /** Fits the stage into the viewport. Call it while a scene loads too, to compile its effects. */
  draw(viewport: T.Viewport = {}): void {
    this.#live?.draw(viewport);
  }

  /** What `draw` would draw at this size, as textured quads, for another graphics API. */
  compose(width: number, height: number): T.Picture {
    return this.#compose("compose", width, height) as T.Picture;
  }

  /** The same exactly, with a group wherever quads cannot say it. */
  composeGroups(width: number, height: number): T.Picture<T.Layer | T.Group> {
    return this.#compose("composeGroups", width, height);
  }

  #compose(
    how: "compose" | "composeGroups",
    width: number,
    height: number,
  ): T.Picture<T.Layer | T.Group> {
    const engine = this.#engine;
    const composed = engine.receive(pointer(picture), (out) => {
      engine.call(how, width, height, out);
    });
    return pictureOf(composed, engine.heap);
  }

  // ---- State

  /** A copy, as it is now. */
  get state(): T.State {
    const state: T.State & { hasWork?: boolean } = this.#engine.ask("getState");
    delete state.hasWork;
    return state;
  }

  /** Something is loading, playing or waiting to. */
  get busy(): boolean {
    return this.#live?.busy ?? false;
  }

  /** The markers and then the cues of the scene on screen. */
  get markers(): T.Marker[] {
    const markers = [];
    for (let next; (next = this.#engine.ask("markerAt", markers.length)); ) markers.push(next);
    return markers;
  }

  /** Bytes of the pack that have been fetched, and its size if the server tells. */
  get download(): { loaded: number; total: number | undefined } {
    return { ...this.#download };
  }

  /** The ids of those in the pack. */
  get scenes(): string[] {
    return this.#list("scenes");
  }

  get cutscenes(): string[] {
    return this.#list("cutscenes");
  }

  /** The project's own, then those that have strings, or captions in the scene on screen. */
  get languages(): string[] {
    return this.#list("languages");
  }

  /** A file of the pack, such as a portrait for your own dialogue box. */
  readFile(path: string): Promise<Uint8Array<ArrayBuffer>> {
    const read = () => {
      const engine = this.#engine;
      return engine.heap.bytes(...engine.receiveSpan("readFile", path)).slice();
    };
    return this.#live?.read(read) ?? Promise.reject(destroyed());
  }

  // ---- Flags

  /** A copy of them all. */
  get flags(): Readonly<Record<string, T.FlagValue>> {
    const entries: [string, T.FlagValue][] = [];
    for (let flag; (flag = this.#engine.ask("nextFlag", entries.at(-1)?.[0])); ) {
      entries.push([flag.name, flagOf(flag)]);
    }
    return Object.freeze(Object.fromEntries(entries));
  }

  getFlag(name: string): T.FlagValue | undefined {
    const flag = this.#engine.ask("getFlag", name);
    return flag && flagOf(flag);
  }

  /** Undefined clears it. */
  setFlag(name: string, value: T.FlagValue | undefined): void {
    const kind = typeof value;
    const type = kind === "boolean" || kind === "number" ? kind : "text";
    if (value === undefined) this.#engine.call("clearFlag", name);
    else this.#engine.call("setFlag", { name, type, [type]: value });
  }

  /** Reads an expression such as "gold >= 10 and not banned" against the flags and the journal. */
  evaluate(expression: string): T.FlagValue {
    const engine = this.#engine;
    const result = engine.receive(pointer(flagType), (out) => {
      engine.call("evaluate", expression, out);
    });
    return flagOf(result);
  }

  // ---- Cutscenes

  /** Your world, from which each cutscene starts. It changes nothing in one that is playing. */
  setActor(name: string, actor: T.Actor): void {
    const at = pointOf(actor);
    const { facing, animation, transparency, hidden } = actor;
    this.#engine.call("setActor", { name, at, facing, animation, transparency, hidden });
  }

  setMark(name: string, at: T.Point): void {
    this.#engine.call("setMark", name, pointOf(at));
  }

  setCamera(camera: T.Camera): void {
    this.#engine.call("setCamera", pointOf(camera), camera.zoom ?? 1);
  }

  clearWorld(): void {
    this.#engine.call("clearWorld");
  }

  /**
   * Of the cutscene that plays, else of the last that did; none while one loads. Copy it into your
   * world after each update unless it has `ended`, and copy that of "unlock" too.
   */
  get stage(): T.Stage | undefined {
    const stage = this.#engine.ask("getStage");
    return stage && stageOf(stage);
  }

  /** From 1, among the options on offer. */
  choose(option: number): void {
    this.#change("choose", option);
  }

  /**
   * The option at a pointer event's offsetX and offsetY, or 0. For a picture that was composed, or
   * drawn to a framebuffer, give pixels from its top left.
   */
  optionAt(x: number, y: number): number {
    const at = this.#session?.parts.screen?.toPicture(x, y) ?? [x, y];
    return this.#engine.ask("optionAt", ...at);
  }

  /** Your dialogue system is done. The script goes to `label`, or else to its next step. */
  finishDialog(label?: string): void {
    this.#change("finishDialog", label);
  }

  /** The says and choices that have been shown, oldest first, in the language of this moment. */
  backlog(): Promise<T.Line[]> {
    const read = () => {
      const engine = this.#engine;
      return loadAll(pointer(line), engine.heap, ...engine.receiveSpan("getBacklog"));
    };
    return this.#live?.read(read) ?? Promise.reject(destroyed());
  }

  clearBacklog(): void {
    this.#engine.call("clearBacklog");
  }

  /** Before a cutscene that uses it is played or restored. */
  registerStep<Fields = Record<string, unknown>>(name: string, type: T.StepType<Fields>): void {
    registerStep(this.#engine, name, type);
  }

  // ---- Triggers

  /** Reads triggers.json, and has updates start the cutscenes that come due. */
  loadTriggers(): Promise<void> {
    return this.#errand((engine, session) => {
      engine.call("loadTriggers");
      session.hasTriggers = true;
    });
  }

  /** This and the next two need the triggers loaded. A new room forgets the position. */
  reportRoom(room: string): void {
    this.#engine.call("reportRoom", room);
  }

  reportPosition(at: T.Point): void {
    this.#engine.call("reportPosition", pointOf(at));
  }

  reportEvent(name: string): void {
    this.#engine.call("reportEvent", name);
  }

  /** The journal: how often a cutscene has started, by a trigger or not. */
  timesPlayed(cutscene: string): number {
    return this.#engine.ask("timesPlayed", cutscene);
  }

  /** Lets it be triggered again; with no argument, all of them. */
  forgetPlayed(cutscene?: string): void {
    this.#engine.call("forgetPlayed", cutscene);
  }

  // ---- Snapshots

  /** One line of JSON for your saved game. It fails only during `direct`. */
  save(): string {
    const engine = this.#engine;
    return engine.receive(text, (out) => {
      engine.call("save", out);
    });
  }

  /** Stops what plays, and carries on from the snapshot. When it rejects, nothing has changed. */
  restore(snapshot: string): Promise<void> {
    return this.#errand((engine) => {
      engine.call("restore", snapshot);
    });
  }

  // ---- Settings

  /** "pt-BR"; empty for the project's. What plays changes over once its strings have loaded. */
  get language(): string {
    return this.#settings.language;
  }
  set language(language: string) {
    if (language !== this.language) this.#change("setLanguage", language);
    this.#settings.language = language;
  }

  get captions(): boolean {
    return this.#settings.captions;
  }
  set captions(shown: boolean) {
    if (shown !== this.captions) this.#change("setCaptions", shown);
    this.#settings.captions = shown;
  }

  /** Calms the flicker of the presets and of rewinding. */
  get reducedFlashing(): boolean {
    return this.#settings.reducedFlashing;
  }
  set reducedFlashing(reduced: boolean) {
    if (reduced !== this.reducedFlashing) this.#change("setReducedFlashing", reduced);
    this.#settings.reducedFlashing = reduced;
  }

  /** Bytes of frames, past which clips stream, for the loads from now on. 0 sets the default. */
  get memoryBudget(): number {
    return this.#settings.memoryBudget;
  }
  set memoryBudget(bytes: number) {
    const budget = bytes === 0 ? defaultMemoryBudget() : bytes;
    this.#engine.call("setMemoryBudget", budget);
    this.#settings.memoryBudget = budget;
  }

  /** Assign a whole one: what it leaves out takes its default. */
  get skipStyle(): Readonly<T.SkipStyle> {
    return this.#settings.skipStyle;
  }
  set skipStyle(style: Readonly<T.SkipStyle>) {
    const edge = (share?: number) => (share === 0 ? Number.MIN_VALUE : share); // 0 is the default
    const [right, bottom] = [edge(style.right), edge(style.bottom)];
    this.#change("setSkipStyle", { ...style, right, bottom });
    this.#settings.skipStyle = Object.freeze({ ...style });
  }

  get cutsceneStyle(): Readonly<T.CutsceneStyle> {
    return this.#settings.cutsceneStyle;
  }
  set cutsceneStyle(style: Readonly<T.CutsceneStyle>) {
    this.#change("setCutsceneStyle", style);
    this.#settings.cutsceneStyle = Object.freeze({ ...style });
  }

  // ---- Sound

  /** Linear, from 0 to 10, over all buses. */
  get volume(): number {
    return this.#settings.volume;
  }
  set volume(volume: number) {
    if (!(finite(volume) >= 0 && volume <= 10)) refuse(volume, "a volume from 0 to 10");
    this.#settings.volume = volume;
    if (this.#session?.parts.sound) this.#session.parts.sound.volume = volume;
  }

  get muted(): boolean {
    return this.#settings.muted;
  }
  set muted(muted: boolean) {
    this.#settings.muted = muted;
    if (this.#session?.parts.sound) this.#session.parts.sound.muted = muted;
  }

  /** The browser holds sound back until a click or a key. The picture plays meanwhile. */
  get soundBlocked(): boolean {
    return this.#session?.parts.sound?.blocked ?? false;
  }

  getVolume(bus: T.Bus): number {
    return this.#settings.buses[oneOf(busType.names, bus)];
  }

  /** Linear, from 0 to 10. */
  setVolume(bus: T.Bus, volume: number): void {
    this.#engine.call("setVolume", bus, volume);
    this.#settings.buses[bus] = volume;
  }

  /** With `audio: "pull"`: the next `frames` pairs of left and right, unclipped. */
  pullAudio(frames: number): Float32Array<ArrayBuffer> {
    if (!this.#live) throw destroyed();
    if (!this.#live.parts.pulled) {
      throw new FlipbookError("usage", 'to call pullAudio, create the player with audio: "pull"');
    }
    if (!Number.isInteger(frames) || frames < 0) refuse(frames, "a number of frames");
    const gain = this.muted ? 0 : this.volume;
    return this.#live.pullAudio(frames).map((sample) => gain * sample);
  }

  get #live(): Session | undefined {
    return this.#session?.closing ? undefined : this.#session;
  }

  get #engine(): Engine {
    if (!this.#session) throw destroyed();
    return this.#session.parts.engine;
  }

  readonly #change: Engine["call"] = (name, ...values) => {
    this.#session?.changed();
    this.#engine.call(name, ...values);
  };

  #errand(call: (engine: Engine, session: Session) => void, endsAtStop = false): Promise<void> {
    const session = this.#live;
    if (!session) return Promise.reject(destroyed());
    return session.errand(() => {
      call(session.parts.engine, session);
    }, endsAtStop);
  }

  #play(queue: (engine: Engine, out: number) => void, script?: Script): Promise<T.PlayResult> {
    const session = this.#live;
    if (!session) return Promise.resolve({ reason: "failed", error: destroyed() });
    const { engine } = session.parts;
    return session.play(
      () => engine.receive(count64, queue.bind(undefined, engine)),
      script?.hear.bind(script),
    );
  }

  #list(listing: "scenes" | "cutscenes" | "languages"): string[] {
    const engine = this.#engine;
    return loadAll(text, engine.heap, ...engine.receiveSpan("list", listing));
  }
}
