// Makes a player behave as a video does. A player plays a thing once, and can be sought only
// meanwhile. So for a poster, or a seek after the end, this plays it paused, and holds its events
// back until it really runs.
import { FlipbookError } from "../error.js";
import type { PlaybackEvent } from "../events.js";
import { Flipbook } from "../flipbook.js";
import type { FlagValue, State } from "../types.js";
import type { Landmark } from "./scrub-bar.js";

interface Wishes {
  readonly pack: string;
  readonly scene: string;
  readonly poster: string;
  readonly loop: boolean;
}

interface Owner {
  /** Gives the player its settings, and the flags to start with. */
  prepare(player: Flipbook): void;
  emit(type: string, detail?: object): void;
  render(): void;
}

interface Cue {
  target?: string;
  from?: number | undefined;
  rewindSpeed?: number;
}

const hush = "STOPMUSIC:fade=300";

function onlyTarget(player: Flipbook): string {
  const ids = [...player.scenes, ...player.cutscenes];
  if (ids.length === 1 && ids[0]) return ids[0];
  const some = ids.slice(0, 12).join(", ") + (ids.length > 12 ? ", …" : "");
  const offer = some ? `this pack has ${some}` : "this pack has no scene or cutscene";
  throw new FlipbookError("usage", `the "scene" attribute is missing; ${offer}`);
}

export class Transport {
  /** Of the player, once something is on screen. */
  state: State | undefined;
  markers: Landmark[] = [];
  /** The project's own first. */
  languages: string[] = [];
  download: { loaded: number; total: number | undefined } | undefined;
  error: Error | undefined;
  paused = true;
  ended = false;
  isCutscene = false;
  /** It has run, so the page has heard of it. */
  begun = false;

  readonly #wishes: Wishes;
  readonly #owner: Owner;
  #player: Flipbook | undefined;
  #loading: AbortController | undefined;
  #next: Cue = {};
  /** What the state calls the wished scene, which may be named by a path. */
  #ownId: string | undefined;
  #active = false;
  #started = false;
  #onPoster = false;
  #scrubbing = false;
  #wantedTime: number | undefined;
  #held: PlaybackEvent[] = [];
  #fault: Error | undefined;
  /** What was cued before, and has yet to report its end: each is the playbacks up to `last`. */
  #stopped: { last: number; begun: boolean }[] = [];
  #lastPlayback = 0;
  #lastTime = NaN;
  #flagsBefore: Record<string, FlagValue> = {};
  readonly #flagsChanged = new Set<string>();
  #waiting: { resolve: () => void; reject: (error: Error) => void }[] = [];

  constructor(wishes: Wishes, owner: Owner) {
    this.#wishes = wishes;
    this.#owner = owner;
  }

  /** A crash, or the page, may have destroyed it. */
  get player(): Flipbook | undefined {
    return this.#player?.destroyed ? undefined : this.#player;
  }

  /** Its pack did not open, or its player is gone. */
  get needsLoading(): boolean {
    return this.#player ? this.#player.destroyed : this.error !== undefined;
  }

  /** Nobody has played it or sought in it. */
  get isUntouched(): boolean {
    return this.paused && !this.begun && this.time === 0;
  }

  get isLoading(): boolean {
    if (this.error || !this.#loading) return false;
    const { phase, buffering } = this.state ?? {};
    return this.#active ? !this.#started || phase === "loading" || !!buffering : !this.player;
  }

  get time(): number {
    if (this.#wantedTime !== undefined) return this.#wantedTime;
    if (this.#onPoster || !this.#started) return 0;
    return (this.isCutscene ? this.player?.stage?.time : this.state?.time) ?? 0;
  }

  get duration(): number {
    return this.isCutscene ? Infinity : (this.state?.duration ?? NaN);
  }

  /** The scene has a stretch that repeats, and has yet to get past it. */
  get takesAdvance(): boolean {
    return !this.state?.rewinding && this.time < (this.state?.loopTo ?? 0);
  }

  /** Keeps what has been asked for so far, such as to play. */
  async load(canvas: HTMLCanvasElement): Promise<void> {
    const { signal } = (this.#loading = new AbortController());
    try {
      await Promise.resolve(); // a script may be about to change more
      signal.throwIfAborted();
      const { pack } = this.#wishes;
      if (!pack) throw new FlipbookError("usage", 'the "pack" attribute is missing');
      const player = await Flipbook.create({
        pack,
        canvas,
        signal,
        standIns: true,
        onProgress: (progress) => {
          if (signal.aborted) return;
          this.download = progress;
          this.#owner.emit("progress", progress);
          this.#owner.render();
        },
      });
      if (signal.aborted) {
        player.destroy();
        return;
      }
      this.#player = player;
      this.languages = player.languages;
      player.skipStyle = { hideHint: true };
      player.cutsceneStyle = { hideDialogue: true };
      player.on("event", this.#hear.bind(this));
      player.on("update", this.#follow.bind(this, player));
      this.#cue(this.#next);
    } catch (error) {
      if (!signal.aborted) this.#fail(error as Error);
    }
  }

  unload(): void {
    this.reset();
    this.#loading?.abort();
    this.player?.destroy();
    this.#player = this.#loading = this.download = undefined;
    this.#stopped = [];
    this.languages = [];
    this.#lastPlayback = 0;
    this.#flagsChanged.clear();
  }

  /** Goes back to before anything was asked for, for another scene. */
  reset(): void {
    this.#stop();
    this.#next = {};
    this.#wantedTime = this.#ownId = this.state = this.error = undefined;
    this.markers = [];
    this.ended = this.isCutscene = this.#scrubbing = false;
    this.paused = true;
    this.#settle();
  }

  /** After a reset. */
  open(): void {
    this.#cue({});
  }

  /** Resolves once it runs, or something else has been asked for. */
  play(cue?: Cue): Promise<void> {
    const wasPaused = this.paused;
    this.paused = false;
    const atEnd = this.state?.phase === "playing" && this.time >= this.duration;
    const promise = new Promise<void>((resolve, reject) => this.#waiting.push({ resolve, reject }));
    if (wasPaused) this.#owner.emit("play");
    if (cue || this.ended || this.error) {
      this.#cue(cue ?? {});
    } else if (this.#next.rewindSpeed !== undefined) {
      this.#cue({ ...this.#shown(), from: this.time });
    } else if (this.#onPoster || (wasPaused && atEnd)) {
      this.#seekPlayer(0);
    }
    this.#run();
    return promise;
  }

  rewind(speed: number): Promise<void> {
    if (this.isCutscene) {
      return Promise.reject(new FlipbookError("usage", "a cutscene cannot be rewound"));
    }
    const from = this.time > 0 ? this.time : undefined;
    return this.play({ ...this.#shown(), from, rewindSpeed: speed });
  }

  pause(): void {
    if (this.paused) return;
    this.paused = true;
    this.#settle();
    this.#run();
    this.#owner.emit("pause");
  }

  seek(time: number): void {
    if (this.isCutscene && this.begun && time <= 0) this.#cue({});
    if (this.isCutscene || this.error) return;
    time = Math.max(0, time > this.duration ? this.duration : time);
    if (this.ended) {
      this.#cue({ ...this.#shown(), from: time });
    } else if (this.#started) {
      this.#seekPlayer(time);
      this.#owner.emit("seeked");
    } else {
      this.#wantedTime = this.#next.from = time;
    }
    this.#run();
  }

  stepFrames(count: number): void {
    this.pause();
    this.seek(this.time); // leaves the poster, or the end
    if (!this.#started || this.isCutscene) return;
    this.player?.stepFrames(count);
    this.state = this.player?.state;
    this.#owner.render();
  }

  /** Stops the clock under a finger, without pausing. */
  setScrubbing(scrubbing: boolean): void {
    this.#scrubbing = scrubbing;
    this.#run();
  }

  get #standsStill(): boolean {
    return this.paused || this.#scrubbing || this.#wantedTime !== undefined;
  }

  /** A chain may have led on from the wished scene. */
  #shown(): Cue {
    const id = this.state?.id;
    return id && id !== this.#ownId ? { target: `scene:${id}` } : {};
  }

  #seekPlayer(time: number): void {
    this.#onPoster = false;
    if (!this.player?.busy || this.player.state.locked) return;
    this.player.seek(time);
    this.state = this.player.state;
  }

  #stop(): void {
    const { player } = this;
    const last = Math.max(this.#lastPlayback, player?.state.playback ?? 0);
    this.#stopped.push({ last, begun: this.begun });
    this.#active = this.#started = this.begun = this.#onPoster = false;
    this.#held = [];
    this.#fault = undefined;
    if (player?.busy) player.stop();
  }

  #cue(cue: Cue, keepMusic = false): void {
    const { player } = this;
    this.#next = cue;
    this.#wantedTime = cue.from;
    if (!player) return;
    this.#stop();
    this.ended = false;
    this.error = undefined;
    try {
      // Each playing starts as the first did.
      for (const name of this.#flagsChanged) player.setFlag(name, this.#flagsBefore[name]);
      this.#flagsChanged.clear();
      player.forgetPlayed();
      player.clearBacklog();
      this.#owner.prepare(player);
      this.#flagsBefore = player.flags;
      if (!keepMusic) this.#hush();
      const { target = this.#wishes.scene || onlyTarget(player), from, rewindSpeed: speed } = cue;
      this.#active = true;
      this.#run();
      const result = player[speed === undefined ? "play" : "rewind"](target, { from, speed });
      // A crash, or a file that never came, may have no "end" to be noticed by.
      void result.then(({ error }) => {
        if (error && cue === this.#next && !this.error && !this.player?.busy) this.#fail(error);
      });
    } catch (error) {
      this.#fail(error as Error);
    }
  }

  #hush(): void {
    this.player?.fire(hush).catch(() => undefined); // it fails only once the player is destroyed
  }

  /** Has the player's clock agree with ours. */
  #run(): void {
    const { player } = this;
    if (player && this.#active) {
      player.paused = this.#standsStill;
      if (!this.paused) {
        this.begun = true;
        for (const event of this.#held.splice(0)) this.#owner.emit(event.kind, event);
        if (this.#started) this.#settle();
      }
    }
    this.#owner.render();
  }

  #settle(error?: Error): void {
    for (const { resolve, reject } of this.#waiting.splice(0)) {
      if (error) reject(error);
      else resolve();
    }
  }

  #hear(event: PlaybackEvent): void {
    this.#lastPlayback = Math.max(this.#lastPlayback, event.playback);
    const stopped = this.#stopped.find(({ last }) => event.playback > 0 && event.playback <= last);
    if (stopped) {
      if (stopped.begun) this.#owner.emit(event.kind, event);
      return;
    }
    if (event.kind === "token") {
      if (event.playback === 0 && event.token === hush) return;
      if (/^(SET|CLEAR)FLAG$/.test(event.verb)) this.#flagsChanged.add(event.args[0] ?? "");
    }
    if (event.kind === "error") this.#fault = event.error;
    if (event.kind === "start") this.#start();
    // Before the page hears of it, and after the rest of this update's events.
    if (event.kind === "end") queueMicrotask(this.#finishIfOver.bind(this));
    const isFault = event.kind === "error" || event.kind === "warning";
    if (this.begun || isFault || event.playback === 0) this.#owner.emit(event.kind, event);
    else this.#held.push(event);
    const hasFailed = event.kind === "end" && event.reason === "failed";
    if (hasFailed && this.#fault && !this.player?.busy) this.#fail(this.#fault);
  }

  #start(): void {
    const { player } = this;
    if (!player) return;
    const { id, duration, locked } = (this.state = player.state);
    const from = this.#wantedTime;
    this.#ownId ??= id;
    this.isCutscene = locked;
    this.#started = true;
    this.#wantedTime = undefined;
    this.languages = player.languages; // its captions may add to them
    this.markers = player.markers
      .filter((marker) => !marker.isCue && !locked && marker.time <= duration)
      .map(({ time, text }) => ({ time, name: text }))
      .sort((a, b) => a.time - b.time);
    if (from !== undefined) {
      this.#seekPlayer(from);
    } else if (!this.begun && this.#active && !locked) {
      // Most scenes open on black.
      const { poster } = this.#wishes;
      const time = this.markers.find(({ name }) => name === poster)?.time ?? parseFloat(poster);
      this.#seekPlayer(Number.isFinite(time) ? time : duration / 2);
      this.#onPoster = true;
    }
    this.#owner.emit("loadedmetadata");
    if (from !== undefined) this.#owner.emit("seeked");
    this.#run();
  }

  #follow(player: Flipbook): void {
    if (player.destroyed) return; // by an earlier listener
    const { state } = player;
    this.#stopped = [];
    if (this.#started) this.state = state;
    this.#followPage(player);
    this.#finishIfOver();
    if (state.phase === "holding" && this.#wishes.loop) this.#cue({}, true);
    if (this.#lastTime !== (this.#lastTime = this.time)) this.#owner.emit("timeupdate");
    this.#owner.render();
  }

  /** The page may start, pause and resume things through the player itself. */
  #followPage(player: Flipbook): void {
    if (!player.busy || (this.#active && player.paused === this.#standsStill)) return;
    if (this.#active && player.paused) {
      this.pause();
      return;
    }
    this.#active = true;
    this.ended = false;
    this.error = undefined;
    this.play().catch(() => undefined); // the error is shown
  }

  #finishIfOver(): void {
    const { player } = this;
    if (!this.#active || !player || player.busy) return;
    if (this.#started) this.state = player.state;
    if (this.#wishes.loop && this.#started && !this.paused) {
      this.#cue({}, true);
    } else {
      this.#active = false;
      this.ended = true;
      this.#hush();
      this.pause();
      this.#owner.emit("ended");
    }
  }

  #fail(error: Error): void {
    const isNews = error !== this.#fault;
    this.error = error;
    this.#active = false;
    this.#wantedTime = undefined;
    this.#hush();
    this.#settle(error);
    this.pause();
    this.#owner.render();
    if (isNews) this.#owner.emit("error", { kind: "error", error, message: error.message });
  }
}
