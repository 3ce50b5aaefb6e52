// Keeps an engine going in a page: its clock, its background work, its events and its end.
import type { Emitter } from "./emitter.js";
import { Errands } from "./errands.js";
import { FlipbookError } from "./error.js";
import type { PlaybackEvent } from "./events.js";
import { FrameLoop, type Motion } from "./frame-loop.js";
import type { Files } from "./loading/files.js";
import { finite, refuse } from "./native/c-types.js";
import type { Engine } from "./native/engine.js";
import { eventOf } from "./native/values.js";
import { Playbacks } from "./playbacks.js";
import type { Screen } from "./screen.js";
import type { SoundOutput } from "./sound/output.js";
import type { PlayResult, Viewport } from "./types.js";

/** Seconds of silence after which a sound that outlasts its scene is taken to be over. */
const LONGEST_SILENCE = 5;
const SOUND_VERBS = /^(SOUND|PLAYFX|SCENEAUDIO|MUSIC|STOPMUSIC)$/i;
/** Seconds. A game's first step after its tab was hidden may hold all of that time. */
const STEP_ON_RETURN = 0.1;
/** Milliseconds, after which loading lets the page have a turn. */
const WORK_A_TASK = 10;

/** A game's first frame may be stamped a little before the performance.now() that it began with. */
function stepOf(seconds: number): number {
  return finite(seconds) > -0.1 ? Math.max(seconds, 0) : refuse(seconds, "a step of 0 or more");
}

export interface Parts {
  engine: Engine;
  files: Files;
  emitter: Emitter;
  screen: Screen | undefined;
  sound: SoundOutput | undefined;
  manual: boolean;
  offline: boolean;
  /** By the game. */
  pulled: boolean;
}

export class Session {
  readonly parts: Parts;
  /** From now on it takes no new play, though listeners may still read from it. */
  closing = false;
  /** They start cutscenes as time passes. */
  hasTriggers = false;
  readonly #onClosed: () => void;

  readonly #errands = new Errands();
  readonly #reads = new Errands(); // which change nothing, and so hold up no other call
  readonly #playbacks = new Playbacks();
  readonly #reported = new WeakSet<FlipbookError>();
  readonly #closed = new AbortController();
  /** Unlike a timer it runs at once, and unlike a promise it lets the page draw in between. */
  readonly #worker = new MessageChannel();
  readonly #loop: FrameLoop | undefined;
  #workIsDue = false;
  #tendingIsDue = false;
  #resuming = false;
  #delivering = false;
  #hidden = false;
  #wasHidden = false; // since the last step
  #silentFor = Infinity;

  constructor(parts: Parts, onClosed: () => void) {
    this.parts = parts;
    this.#onClosed = onClosed;
    const { screen, sound, engine, emitter } = parts;
    if (!parts.manual) this.#loop = this.#makeLoop();
    if (screen) screen.onStale = () => this.#loop?.wake();
    if (sound) {
      sound.start(
        (frames) => this.pullAudio(frames),
        (queued, delay) => !engine.crash && engine.ask("reviseAudio", queued, delay),
      );
      sound.onBlockedChange = () => {
        this.#loop?.wake();
        emitter.emit("soundBlocked", { kind: "soundBlocked", blocked: sound.blocked });
      };
    }
    this.#worker.port1.onmessage = () => {
      this.#workIsDue = false;
      this.#unattended(this.#work);
    };
    document.addEventListener("visibilitychange", this.#followVisibility, this.#closed);
    this.#followVisibility();
    void this.#followArrivals();
  }

  get busy(): boolean {
    return this.#errands.hasPlay || this.parts.engine.ask("getState").phase !== "idle";
  }

  /** After a call that may have changed the picture, or caused events. */
  changed(): void {
    this.#loop?.wake();
    this.#tendSoon();
  }

  /** Makes a call that may have to wait for a file: now, if it can be. */
  errand<T>(call: () => T, isPlay = false): Promise<T> {
    this.parts.files.retry();
    const promise = this.#errands.add(call, isPlay);
    this.#resume();
    this.changed();
    return promise;
  }

  read<T>(call: () => T): Promise<T> {
    const promise = this.#reads.add(call);
    this.#resume();
    this.#tendSoon();
    return promise;
  }

  /** `queue` puts something in the engine's queue, and gives its playback. */
  async play(queue: () => number, onEvent?: (event: PlaybackEvent) => void): Promise<PlayResult> {
    try {
      return await this.errand(() => this.#playbacks.follow(queue(), onEvent), true);
    } catch (error) {
      if (!(error instanceof FlipbookError)) throw error;
      if (error.code === "cancelled") return { reason: "stopped" };
      this.#report(error);
      return { reason: "failed", error };
    }
  }

  stop(): void {
    this.parts.engine.call("stop");
    this.#errands.cancel("plays");
    this.changed();
  }

  update(givenElapsed: number, givenUnscaled: number): void {
    const [elapsed, unscaled] = [stepOf(givenElapsed), stepOf(givenUnscaled)];
    const longest = this.#hidden ? 0 : this.#wasHidden ? STEP_ON_RETURN : Infinity;
    const share = Math.min(1, longest / Math.max(elapsed, unscaled) || 0);
    this.#wasHidden = this.#hidden;
    this.#silentFor += unscaled;
    this.#step(elapsed * share, unscaled * share);
    this.parts.sound?.pump();
    this.parts.emitter.emit("update", { kind: "update", elapsed: elapsed * share });
  }

  draw(viewport: Viewport): void {
    const { engine, screen } = this.parts;
    if (!screen) throw new FlipbookError("usage", "this player has no canvas or gl to draw with");
    const { stageWidth: width, stageHeight: height } = engine.ask("getState");
    const draw = screen.aim(engine.player, { width, height }, viewport);
    this.#tendSoon();
    try {
      engine.check(engine.enter(draw));
    } catch (error) {
      // Any other fault, such as one in the project's shaders, comes as an event.
      if (!(error instanceof FlipbookError) || error.code === "usage") throw error;
    }
  }

  pullAudio(frames: number): Float32Array<ArrayBuffer> {
    const { engine } = this.parts;
    const { heap } = engine;
    const samples = heap.scope(() => {
      const address = heap.borrow(8 * frames + 1);
      engine.call("pullAudio", address, frames);
      return new Float32Array(heap.bytes(address, 8 * frames).slice().buffer);
    });
    if (samples.some((sample) => sample !== 0)) this.#silentFor = 0;
    return samples;
  }

  /** Listeners first hear that what plays has stopped. From inside one, it waits its turn. */
  close(): void {
    const { engine, emitter, files, sound, screen } = this.parts;
    this.closing = true;
    if (engine.inCallback || this.#delivering) {
      queueMicrotask(() => {
        this.close();
      });
      return;
    }
    if (this.#isClosed()) return;
    this.#errands.cancel("all");
    this.#reads.cancel("all");
    if (!engine.crash) {
      engine.call("stop");
      this.#deliver();
    }
    this.#closed.abort();
    if (engine.crash) this.#report(engine.crash);
    this.#playbacks.forgetBefore(0, engine.crash && { reason: "failed", error: engine.crash });
    this.#loop?.suspend(true);
    this.#worker.port1.close();
    emitter.clear();
    sound?.close();
    files.close();
    this.#onClosed();
    screen?.close();
  }

  #isClosed(): boolean {
    return this.#closed.signal.aborted;
  }

  #makeLoop(): FrameLoop {
    return new FrameLoop({
      update: (elapsed) => {
        this.#unattended(() => {
          this.update(elapsed, elapsed);
        });
      },
      draw: () => {
        if (!this.parts.screen) return;
        this.#unattended(() => {
          this.draw({});
        });
      },
      motion: () => this.#motion(),
    });
  }

  #motion(): Motion {
    if (this.parts.engine.crash) return "none";
    const { phase, paused, music } = this.parts.engine.ask("getState");
    if (phase === "loading" || (phase !== "idle" && !paused)) return "picture";
    const sounds = this.parts.sound && (music !== "" || this.#silentFor < LONGEST_SILENCE);
    return !paused && (sounds || this.hasTriggers) ? "clock" : "none";
  }

  /** For what has no caller to throw to. */
  #unattended(body: () => void): void {
    if (this.#isClosed()) return;
    try {
      body();
    } catch (error) {
      if (!(error instanceof FlipbookError)) throw error;
      this.#report(error);
    }
    if (this.parts.engine.crash) this.close();
  }

  #step(elapsed: number, unscaled: number): void {
    this.#tendSoon(); // which notices a crash
    this.parts.engine.call("updateUnscaled", elapsed, unscaled);
    this.#tend();
  }

  /** Loading goes on between frames, and not only in each frame's few milliseconds. */
  readonly #work = (): void => {
    const { engine } = this.parts;
    if (!this.#hidden && !engine.ask("getState").hasWork) return;
    this.#loop?.wake();
    this.#tendSoon();
    const end = performance.now() + WORK_A_TASK;
    do engine.call("updateUnscaled", 0, 0);
    while (performance.now() < end && engine.ask("getState").hasWork);
  };

  #workSoon(): void {
    if (!this.#workIsDue) this.#worker.port2.postMessage(undefined);
    this.#workIsDue = true;
  }

  /** No listener runs inside the call that caused its event, unless that is an update. */
  #tendSoon(): void {
    if (this.#tendingIsDue) return;
    this.#tendingIsDue = true;
    queueMicrotask(() => {
      this.#tendingIsDue = false;
      this.#unattended(() => {
        this.#tend();
      });
    });
  }

  #tend(): void {
    const { engine, offline } = this.parts;
    if (this.#resume()) this.#loop?.wake();
    if (!this.#delivering) this.#deliver();
    if (!offline && engine.ask("getState").hasWork) this.#workSoon();
  }

  #resume(): boolean {
    if (this.#resuming || this.parts.engine.inCallback) return false;
    this.#resuming = true;
    this.#reads.resume();
    const done = this.#errands.resume();
    this.#resuming = false;
    return done;
  }

  /** One at a time, so that a listener which saves finds the later ones in its snapshot. */
  #deliver(): void {
    const { engine } = this.parts;
    this.#delivering = true;
    try {
      for (let polled; (polled = engine.ask("poll")); ) {
        const event = eventOf(polled, engine);
        if (event.kind === "token" && SOUND_VERBS.test(event.verb)) this.#silentFor = 0;
        if (event.kind === "start") this.parts.sound?.pump(); // the next frame may be long coming
        this.#loop?.wake();
        this.#playbacks.hear(event);
        this.#emit(event);
      }
      this.#playbacks.forgetBefore(engine.ask("getState").playback);
    } finally {
      this.#delivering = false;
    }
  }

  #report(error: FlipbookError): void {
    const { message } = error;
    this.#emit({ kind: "error", playback: 0, id: "", time: 0, late: 0, error, message });
  }

  #emit(event: PlaybackEvent): void {
    if (event.kind === "error") {
      if (this.#reported.has(event.error)) return; // one dropped connection fails many reads
      this.#reported.add(event.error);
    }
    this.parts.emitter.emit(event.kind, event);
    this.parts.emitter.emit("event", event);
  }

  readonly #followVisibility = (): void => {
    this.#hidden = document.hidden && !(this.parts.offline && this.parts.manual);
    this.#wasHidden = this.#hidden || (this.#wasHidden && this.parts.manual);
    this.#loop?.suspend(this.#hidden);
    this.parts.sound?.setHidden(this.#hidden);
  };

  async #followArrivals(): Promise<void> {
    while (!this.#isClosed()) {
      await this.parts.files.arrival();
      this.changed();
      if (this.#hidden) this.#workSoon(); // there is no frame to take it in
    }
  }
}
