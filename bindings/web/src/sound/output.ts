// Plays the engine's mix through Web Audio. The mix is made on the page's thread, so it is queued
// far enough ahead to outlast a stall, and the queue is replaced whenever the engine revises it.
import { mayPlay, onGesture } from "./autoplay.js";
import { SoundQueue } from "./queue.js";

const OWN_RATE = 48_000;
// In seconds.
const LEAST_QUEUED = 0.32;
const BLOCK = 0.08;
const LEAST_BURST = 0.015; // that a browser renders at once; not all of them tell
const SLACK = 0.015; // from reading the context's clock to having scheduled by it
const VOLUME_TIME_CONSTANT = 0.008;
const ASKING_INTERVAL = 0.25; // while blocked: a gesture in another frame may count, unseen
const CLOSING_TIME = 0.5; // for the last fade to reach the speakers

/** flipbook_pull_audio: interleaved stereo, in a view that lasts until the next call. */
export type Pull = (frames: number) => Float32Array;
/** flipbook_revise_audio. */
export type Revise = (queued: number, delay: number) => boolean;

interface Graph {
  context: AudioContext;
  master: GainNode;
  queue: SoundQueue;
}

export class SoundOutput {
  readonly sampleRate: number;
  onBlockedChange: (() => void) | undefined;

  readonly #ownsContext: boolean;
  readonly #closing = new AbortController();
  /** Feeding is a task of its own: Firefox holds its clock and our orders until a task ends. */
  readonly #feeder = new MessageChannel();
  #graph: Graph | undefined;
  #mix: { pull: Pull; revise: Revise } | undefined;
  /** When the engine's clock was last right, by performance.now(), while a feed is due. */
  #updatedAt: number | undefined;
  #askedAt = 0;
  #hasRun = false;
  #blocked = false;
  #hidden = false;
  #volume = 1;
  #muted = false;

  /** Plays into a game's own context or node, if it is given one. */
  constructor(options: { context?: AudioContext; destination?: AudioNode } = {}) {
    const destination = options.destination ?? options.context?.destination;
    this.#ownsContext = !destination;
    this.sampleRate = destination?.context.sampleRate ?? OWN_RATE;
    this.#feeder.port1.onmessage = () => {
      this.#feed();
    };
    if (typeof AudioContext === "undefined") return;
    if (destination) this.#connect(destination);
    onGesture(() => {
      this.#unlock();
    }, this.#closing.signal);
    if (mayPlay()) this.#unlock();
    else this.#blocked = !this.#hasRun;
  }

  start(pull: Pull, revise: Revise): void {
    this.#mix = { pull, revise };
  }

  /** Call it after each frame's update. */
  pump(): void {
    if (this.#updatedAt === undefined) this.#feeder.port2.postMessage(undefined);
    this.#updatedAt = performance.now();
  }

  setHidden(hidden: boolean): void {
    this.#hidden = hidden;
    if (hidden) this.#fadeOut();
    else if (this.#graph && mayPlay()) this.#unlock();
  }

  /** Linear, over all buses. */
  get volume(): number {
    return this.#volume;
  }

  set volume(volume: number) {
    this.#volume = volume;
    this.#applyVolume();
  }

  get muted(): boolean {
    return this.#muted;
  }

  set muted(muted: boolean) {
    this.#muted = muted;
    this.#applyVolume();
  }

  /** Whether sound waits for a gesture. */
  get blocked(): boolean {
    return this.#blocked;
  }

  close(): void {
    this.#closing.abort();
    this.#feeder.port1.close();
    this.#fadeOut();
    const graph = this.#graph;
    this.#graph = this.#mix = undefined;
    if (!graph) return;
    const { context, master } = graph;
    const ownsContext = this.#ownsContext;
    setTimeout(() => {
      master.disconnect();
      if (ownsContext) context.close().catch(() => undefined); // the browser may have closed it
    }, 1000 * CLOSING_TIME);
  }

  #connect(destination: AudioNode): void {
    const context = destination.context as AudioContext;
    const master = context.createGain();
    master.connect(destination);
    const queue = new SoundQueue(master);
    this.#graph = { context, master, queue };
    this.#hasRun = context.state === "running";
    this.#applyVolume();
    const follow = () => {
      if (context.state === "running") this.#hasRun = true;
      else queue.drop();
      this.#setBlocked(this.#needsResuming(context));
    };
    context.addEventListener("statechange", follow, { signal: this.#closing.signal });
  }

  /** A game that suspends its own context means it. Safari "interrupts" one for a phone call. */
  #needsResuming({ state }: AudioContext): boolean {
    if (state === "running" || state === "closed") return false;
    return state !== "suspended" || this.#ownsContext || !this.#hasRun;
  }

  #unlock(): void {
    try {
      if (!this.#graph) this.#connect(new AudioContext({ sampleRate: OWN_RATE }).destination);
    } catch {
      // This browser has no sound to give. The picture plays, and the next gesture tries again.
    }
    const context = this.#graph?.context;
    // With no device this rejects or never settles, and no gesture would help.
    if (context && this.#needsResuming(context)) context.resume().catch(() => undefined);
    this.#setBlocked(false);
  }

  #askAgain(): void {
    if (performance.now() < this.#askedAt + 1000 * ASKING_INTERVAL) return;
    this.#askedAt = performance.now();
    if (mayPlay()) this.#unlock();
  }

  #setBlocked(blocked: boolean): void {
    if (blocked === this.#blocked) return;
    this.#blocked = blocked;
    this.onBlockedChange?.();
  }

  #applyVolume(): void {
    if (!this.#graph) return;
    const { context, master, queue } = this.#graph;
    const target = this.#muted ? 0 : this.#volume;
    if (queue.silent) master.gain.cancelScheduledValues(0).setValueAtTime(target, 0);
    else master.gain.setTargetAtTime(target, soonest(context), VOLUME_TIME_CONSTANT);
  }

  #fadeOut(): void {
    this.#graph?.queue.replaceFrom(this.#frames(soonest(this.#graph.context)));
  }

  #frames(seconds: number): number {
    return Math.round(seconds * this.sampleRate);
  }

  #feed(): void {
    const sinceUpdate = (performance.now() - (this.#updatedAt ?? 0)) / 1000;
    this.#updatedAt = undefined;
    if (this.#blocked) this.#askAgain();
    if (!this.#mix) return;
    if (this.#hidden || this.#graph?.context.state !== "running") {
      this.#mix.revise(0, 0);
      return;
    }
    const { context, queue } = this.#graph;
    const updated = this.#frames(context.currentTime - sinceUpdate);
    const next = this.#frames(soonest(context));
    const ranDry = queue.end <= next;
    if (this.#mix.revise(ranDry ? 0 : queue.end - updated, next - updated) || ranDry) {
      queue.replaceFrom(next);
    }
    const wanted = next + this.#frames(LEAST_QUEUED);
    while (queue.end < wanted) queue.append(this.#mix.pull(this.#frames(BLOCK)));
  }
}

/** The first time for which an order is sure to reach the audio thread. */
function soonest(context: AudioContext): number {
  return context.currentTime + Math.max(context.baseLatency || 0, LEAST_BURST) + SLACK;
}
