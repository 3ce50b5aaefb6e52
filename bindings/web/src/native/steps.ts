// The game's own step types, as the engine's callbacks.
import type { Step, StepType } from "../types.js";
import { refuse, text } from "./c-types.js";
import type { Engine } from "./engine.js";
import * as c from "./header.js";

function isPromise(value: unknown): value is PromiseLike<unknown> {
  return typeof (Object(value) as Partial<PromiseLike<unknown>>).then === "function";
}

export function registerStep<Fields>(engine: Engine, name: string, type: StepType<Fields>): void {
  if (Object(type) !== type) refuse(type, "a step type");
  /** By id: whether each step that waits for a promise, or that has thrown, is over. */
  const outcomes = new Map<string, { over: boolean }>();

  /** Nothing may be thrown through the engine. */
  function callback<T>(body: (step: Step<Fields>, saved: string) => T) {
    return (_user: number, address: number, saved = 0): T | undefined => {
      const step = c.step.load(engine.heap, address >>> 0);
      const { id, elapsed, skipping, stopped } = step;
      const duration = step.duration < 0 ? undefined : step.duration;
      engine.inCallback = true;
      try {
        const fields = JSON.parse(step.json) as Fields;
        const seen = { id, fields, elapsed, duration, skipping, stopped };
        return body(seen, text.decode(saved, engine.heap));
      } catch (error) {
        outcomes.set(id, { over: true });
        reportError(error);
        return undefined;
      } finally {
        engine.inCallback = false;
      }
    };
  }

  function isOver(step: Step<Fields>, result: unknown): boolean {
    if (isPromise(result)) {
      const outcome = outcomes.get(step.id) ?? { over: false };
      outcomes.set(step.id, outcome);
      void Promise.resolve(result)
        .catch(reportError)
        .finally(() => (outcome.over = true));
      return false;
    }
    const isEndless = !type.update && step.duration === undefined && !outcomes.has(step.id);
    return result === true || isEndless;
  }

  const start = callback((step) => {
    outcomes.delete(step.id);
    return isOver(step, type.start?.(step));
  });
  const update = callback(
    (step) => outcomes.get(step.id)?.over === true || isOver(step, type.update?.(step)),
  );
  const finish = callback((step) => {
    outcomes.delete(step.id);
    type.finish?.(step);
  });
  const save = callback((step) => text.encode(type.save?.(step) ?? "", engine.heap));
  const restore = callback((step, saved) => {
    outcomes.delete(step.id);
    const result = type.restore ? type.restore(step, saved) : type.start?.(step);
    if (isOver(step, result)) outcomes.set(step.id, { over: true });
  });

  engine.call("registerStep", {
    name,
    start: engine.pointerTo("iii", (user: number, step: number) => start(user, step) ?? true),
    update: engine.pointerTo("iii", (user: number, step: number) => update(user, step) ?? true),
    finish: engine.pointerTo("vii", finish),
    save: engine.pointerTo("iii", save),
    restore: engine.pointerTo("viii", restore),
  });
}
