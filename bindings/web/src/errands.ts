import { FlipbookError } from "./error.js";
import { Pending } from "./native/engine.js";

interface Errand {
  /** False while its file is on its way. */
  attempt(): boolean;
  cancel(error: FlipbookError): void;
  isPlay: boolean;
}

/** A promise whose rejection is no news, so that it is not reported when nobody awaits it. */
export function quiet(promise: Promise<unknown>): void {
  promise.catch(() => undefined);
}

/** Calls that may have to wait for a file. They take effect in the order that they were made. */
export class Errands {
  #waiting: Errand[] = [];

  get hasPlay(): boolean {
    return this.#waiting.some(({ isPlay }) => isPlay);
  }

  /** `call` is tried at each `resume`, until it no longer throws Pending. */
  add<T>(call: () => T, isPlay = false): Promise<T> {
    const promise = new Promise<T>((resolve, reject) => {
      const attempt = (): boolean => {
        try {
          resolve(call());
        } catch (error) {
          if (error instanceof Pending) return false;
          reject(error instanceof Error ? error : new FlipbookError("usage", String(error)));
        }
        return true;
      };
      const cancel = (error: FlipbookError): void => {
        quiet(promise);
        reject(error);
      };
      this.#waiting.push({ attempt, cancel, isPlay });
    });
    return promise;
  }

  /** True if any was done. */
  resume(): boolean {
    let done = false;
    for (let first; (first = this.#waiting[0])?.attempt(); done = true) {
      this.#waiting = this.#waiting.filter((errand) => errand !== first);
    }
    return done;
  }

  cancel(which: "plays" | "all"): void {
    const error = new FlipbookError("cancelled", "the player was stopped or destroyed first");
    this.#waiting = this.#waiting.filter((errand) => {
      if (which === "plays" && !errand.isPlay) return true;
      errand.cancel(error);
      return false;
    });
  }
}
