import { FlipbookError } from "./error.js";
import type { PlaybackEvent } from "./events.js";
import type { PlayResult } from "./types.js";

interface Followed {
  settle(result: PlayResult): void;
  onEvent: ((event: PlaybackEvent) => void) | undefined;
  error?: FlipbookError;
}

/** The promises of what has been queued, by playback. */
export class Playbacks {
  readonly #followed = new Map<number, Followed>(); // oldest first
  #lastError = new FlipbookError("invalid", "it could not be played");

  follow(playback: number, onEvent?: Followed["onEvent"]): Promise<PlayResult> {
    return new Promise((settle) => this.#followed.set(playback, { settle, onEvent }));
  }

  hear(event: PlaybackEvent): void {
    if (event.kind === "error") this.#lastError = event.error;
    const followed = this.#followed.get(event.playback);
    if (!followed) return;
    followed.onEvent?.(event);
    if (event.kind === "error") followed.error = event.error;
    if (event.kind !== "end") return;
    const { reason } = event;
    const error = followed.error ?? this.#lastError;
    followed.settle(reason === "failed" ? { reason, error } : { reason });
    this.#followed.delete(event.playback);
  }

  /** Settles those before `current`, or all for 0: the engine drops its queue with no event. */
  forgetBefore(current: number, result: PlayResult = { reason: "stopped" }): void {
    for (const [playback, followed] of this.#followed) {
      if (current !== 0 && playback >= current) return;
      followed.settle({ ...result });
      this.#followed.delete(playback);
    }
  }
}
