/** A longer gap between frames was a freeze, and the scene goes on from where it was. */
const LONGEST_STEP = 1;
/** What a change starts in one update, such as new strings, the engine shows in the next. */
const FRAMES_TO_SETTLE = 2;

/** What goes on with no call from the game: nothing, only the clock and sound, or the picture. */
export type Motion = "none" | "clock" | "picture";

interface Client {
  update(elapsed: number): void;
  draw(): void;
  motion(): Motion;
}

/** Runs a frame at each of the display's, and none while nothing changes. */
export class FrameLoop {
  readonly #client: Client;
  #requests: number[] = [];
  #previous: number | undefined; // the last frame's time, unless the loop has rested since
  #framesToDraw = 0;
  #suspended = false;

  constructor(client: Client) {
    this.#client = client;
  }

  /** The picture may have changed. */
  wake(): void {
    this.#framesToDraw = FRAMES_TO_SETTLE;
    this.#request();
  }

  /** No time passes while it is. */
  suspend(suspended: boolean): void {
    this.#suspended = suspended;
    for (const request of this.#requests.splice(0)) cancelAnimationFrame(request);
    this.#previous = undefined;
    this.wake();
  }

  /** Two callbacks, so that code which awaits an event runs before the picture is drawn. */
  #request(): void {
    if (this.#suspended || this.#requests.length > 0) return;
    this.#requests = [requestAnimationFrame(this.#update), requestAnimationFrame(this.#draw)];
  }

  readonly #update = (now: number): void => {
    const elapsed = (now - (this.#previous ?? now)) / 1000;
    this.#previous = now;
    if (this.#client.motion() === "picture") this.wake();
    this.#client.update(Math.max(0, Math.min(elapsed, LONGEST_STEP)));
  };

  readonly #draw = (): void => {
    this.#requests = [];
    const motion = this.#client.motion();
    const draws = this.#framesToDraw > 0 || motion === "picture";
    if (this.#framesToDraw > 0) this.#framesToDraw -= 1;
    if (this.#framesToDraw > 0 || motion !== "none") this.#request();
    else this.#previous = undefined;
    if (draws) this.#client.draw();
  };
}
