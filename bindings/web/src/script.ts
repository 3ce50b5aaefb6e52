// A cutscene that takes its steps from an async function.
import { quiet } from "./errands.js";
import { FlipbookError } from "./error.js";
import type { PlaybackEvent } from "./events.js";
import type { Json, PlayResult, RunStep } from "./types.js";

interface Order {
  step: Json;
  promise: Promise<number | undefined>;
  resolve(chosen: number | undefined): void;
  reject(error: unknown): void;
}

export class Script {
  readonly #give: (step: Json) => Promise<void>;
  readonly #orders: Order[] = []; // the first is running, unless the engine is ready
  readonly #ended = new FlipbookError("cancelled", "the cutscene has ended");
  #body: ((run: RunStep) => unknown) | undefined; // until it is called
  #state: "ready" | "running" | "ended" = "running";
  #chosen: number | undefined;
  #thrown: { error: unknown } | undefined;

  constructor(body: (run: RunStep) => unknown, give: (step: Json) => Promise<void>) {
    this.#body = body;
    this.#give = give;
  }

  hear(event: PlaybackEvent): void {
    if (event.kind === "chosen") this.#chosen = event.option;
    if (event.kind !== "ready") return;
    this.#orders.shift()?.resolve(this.#chosen);
    this.#state = "ready";
    this.#giveNext();
    const body = this.#body;
    this.#body = undefined;
    if (body) void this.#perform(body);
  }

  /** Gives back `result`, unless the function threw. */
  end(result: PlayResult): PlayResult {
    this.#state = "ended";
    for (const order of this.#orders.splice(0)) this.#cancel(order);
    if (this.#thrown) throw this.#thrown.error;
    return result;
  }

  async #perform(body: (run: RunStep) => unknown): Promise<void> {
    try {
      await body((step) => this.#run(step));
    } catch (error) {
      const isCancelled = error instanceof FlipbookError && error.code === "cancelled";
      if (this.#state === "ended" && !isCancelled) reportError(error);
      if (!isCancelled) this.#thrown = { error };
    }
    quiet(this.#run({ type: "end" }));
  }

  #run(step: Json): Promise<number | undefined> {
    const order = { step } as Order;
    order.promise = new Promise((resolve, reject) => Object.assign(order, { resolve, reject }));
    if (this.#state === "ended") this.#cancel(order);
    else this.#orders.push(order);
    this.#giveNext();
    return order.promise;
  }

  #giveNext(): void {
    const order = this.#orders[0];
    if (this.#state !== "ready" || !order) return;
    this.#state = "running";
    this.#chosen = undefined;
    this.#give(order.step).catch((error: unknown) => {
      if (this.#state === "ended") return;
      this.#orders.shift()?.reject(error);
      this.#state = "ready";
      this.#giveNext();
    });
  }

  #cancel(order: Order): void {
    quiet(order.promise);
    order.reject(this.#ended);
  }
}
