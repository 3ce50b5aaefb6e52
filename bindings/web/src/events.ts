// What `on` can listen to.
import type { FlipbookError } from "./error.js";
import type { EndReason, Speech, Stage } from "./types.js";

interface Timed<Kind extends string> {
  kind: Kind;
  /** Names one playing of a scene or cutscene; 0 for none. */
  playback: number;
  /** Of what starts or ends; for "dialog" and "closeDialog", of your dialogue. It may be empty. */
  id: string;
  /** When it was due, on its scene's or cutscene's clock. */
  time: number;
  /** From then to the end of the update that reported it. */
  late: number;
}

interface Said extends Speech {
  /** A sound's path, for your own mixer; empty for none. */
  voice: string;
}

/** What happens in the project's scenes and cutscenes. */
export interface PlaybackEvents {
  /** Lower your ambient sound. */
  duck: Timed<"duck">;
  unduck: Timed<"unduck">;
  start: Timed<"start">;
  token: Timed<"token"> & {
    /** As written. */
    token: string;
    verb: string;
    args: string[];
    /** The arguments that are written name=value. */
    named: Record<string, string>;
    /** A skip or a failure fired it early. */
    skipped: boolean;
  };
  hold: Timed<"hold">;
  /** Once, by every way out. */
  end: Timed<"end"> & { reason: EndReason };
  error: Timed<"error"> & { error: FlipbookError; message: string };
  warning: Timed<"warning"> & { error: FlipbookError; message: string };
  reloaded: Timed<"reloaded">;

  /** A cutscene's first: take control from the player. */
  lock: Timed<"lock">;
  /** Its last, with the stage to copy, unless it never started or a restore ended it. */
  unlock: Timed<"unlock"> & { stage: Stage | undefined };
  say: Timed<"say"> & Said;
  choice: Timed<"choice"> & Said & { options: string[] };
  /** `option` is its place in the file, from 1. */
  chosen: Timed<"chosen"> & { text: string; option: number };
  /** Run your dialogue `id`, then call `finishDialog`. */
  dialog: Timed<"dialog">;
  /** A skip or a stop has ended it, and it may never have opened. `option` is its skipBranch. */
  closeDialog: Timed<"closeDialog"> & { option: number };
  spawn: Timed<"spawn"> & { actor: string; prefab: string };
  despawn: Timed<"despawn"> & { actor: string };
  /** A cutscene that is driven from code wants its next step. */
  ready: Timed<"ready">;
}

export type PlaybackEvent = PlaybackEvents[keyof PlaybackEvents];

export interface FlipbookEvents extends PlaybackEvents {
  /** Each of the playback events, whatever its kind. */
  event: PlaybackEvent;
  /** After each update and its events: read the state and the stage now. */
  update: { kind: "update"; elapsed: number };
  /** More of the pack has arrived. In bytes. */
  progress: { kind: "progress"; loaded: number; total: number | undefined };
  /** Sound has begun, or ceased, to wait for a click or a key. */
  soundBlocked: { kind: "soundBlocked"; blocked: boolean };
}

export type Listener<Kind extends keyof FlipbookEvents> = (event: FlipbookEvents[Kind]) => unknown;
