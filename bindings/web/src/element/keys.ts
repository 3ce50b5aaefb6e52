import type { Remote } from "./control-bar.js";
import type { Face } from "./face.js";
import type { Transport } from "./transport.js";

type Keys = Record<string, (() => unknown) | undefined>;

const sideways: Record<string, string> = { ArrowUp: "ArrowRight", ArrowDown: "ArrowLeft" };

function cutsceneKeys(face: Face, key: string, focused: Element): Keys {
  const { options } = face.dialogue;
  const advance = face.advance.bind(face);
  const move = (by: number) => {
    const index = options.findIndex((option) => option === focused);
    const next = options.at(index < 0 ? 0 : (index + by) % options.length);
    return next?.focus.bind(next);
  };
  return {
    " ": advance,
    Enter: advance,
    ArrowDown: move(1),
    ArrowUp: move(-1),
    ...(/^[1-9]$/.test(key) && { [key]: face.choose.bind(face, Number(key)) }),
  };
}

function sceneKeys(transport: Transport): Keys {
  const { time, duration, markers } = transport;
  const to = (place: number) => transport.seek.bind(transport, place);
  const stride = duration > 60 ? 5 : 1;
  return {
    ArrowLeft: to(time - stride),
    ArrowRight: to(time + stride),
    Home: to(0),
    End: to(duration),
    PageUp: to(markers.find((marker) => marker.time > time + 1e-3)?.time ?? duration),
    PageDown: to(markers.findLast((marker) => marker.time < time - 1e-3)?.time ?? 0),
    ",": transport.stepFrames.bind(transport, -1),
    ".": transport.stepFrames.bind(transport, 1),
  };
}

function loopKeys(remote: Remote, face: Face): Keys {
  const advance = face.advance.bind(face);
  return { Enter: advance, " ": remote.controls ? undefined : advance };
}

function controlKeys(remote: Remote, face: Face): Keys {
  const turn = (by: number) => () => {
    remote.volume = Math.min(Math.max(Math.round(100 * (remote.volume + by)) / 100, 0), 1);
  };
  return {
    " ": face.togglePlay.bind(face),
    k: face.togglePlay.bind(face),
    s: face.skip.bind(face),
    m: () => (remote.muted = !remote.muted),
    c: () => (remote.captions = !remote.captions),
    f: () => face.fullScreen.isAllowed && face.fullScreen.toggle(),
    ArrowUp: turn(0.1),
    ArrowDown: turn(-0.1),
  };
}

/** Gives whether the key was one of ours. */
export function actOnKey(
  event: KeyboardEvent,
  remote: Remote,
  transport: Transport,
  face: Face,
): boolean {
  const focused = event.target as Element;
  let key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (event.ctrlKey || event.metaKey || event.altKey || focused.matches("select")) return false;
  const presses = key === " " || key === "Enter";
  // A key that is held through a line must not answer the choice after it.
  if (presses && event.repeat) return true;
  if (presses ? focused.matches("button") : key.length > 1 && focused.matches(".volume *")) {
    return false;
  }
  if (focused.matches(".scrub *")) key = sideways[key] ?? key;
  const tables = [
    transport.isCutscene ? cutsceneKeys(face, key, focused) : {},
    transport.takesAdvance ? loopKeys(remote, face) : {},
    remote.controls && Number.isFinite(transport.duration) ? sceneKeys(transport) : {},
    remote.controls ? controlKeys(remote, face) : {},
  ];
  const act = tables.find((keys) => keys[key])?.[key];
  act?.();
  return act !== undefined;
}
