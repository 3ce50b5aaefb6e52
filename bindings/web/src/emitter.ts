import type { FlipbookEvents, Listener } from "./events.js";
import { oneOf, refuse } from "./native/c-types.js";
import { eventKind } from "./native/header.js";

type Kind = keyof FlipbookEvents;

const OWN_KINDS = ["event", "update", "progress", "soundBlocked"];

/** As in the DOM, a listener that throws is reported to the page, and the others still run. */
export class Emitter {
  /** The value says whether it listens only once. */
  readonly #listeners = new Map<Kind, Map<Listener<never>, boolean>>();

  on<K extends Kind>(kind: K, listener: Listener<K>, once = false): () => void {
    oneOf([...eventKind.names, ...OWN_KINDS], kind);
    if (typeof listener !== "function") refuse(listener, "a function");
    const listeners = this.#listeners.get(kind) ?? new Map<Listener<never>, boolean>();
    this.#listeners.set(kind, listeners.set(listener, once));
    return () => void listeners.delete(listener);
  }

  off<K extends Kind>(kind: K, listener: Listener<K>): void {
    this.#listeners.get(kind)?.delete(listener);
  }

  emit<K extends Kind>(kind: K, event: FlipbookEvents[K]): void {
    const listeners = this.#listeners.get(kind);
    if (!listeners) return;
    for (const [listener, once] of [...listeners]) {
      if (!listeners.has(listener)) continue;
      if (once) listeners.delete(listener);
      try {
        listener(event as never);
      } catch (error) {
        reportError(error);
      }
    }
  }

  clear(): void {
    for (const listeners of this.#listeners.values()) listeners.clear();
  }
}
