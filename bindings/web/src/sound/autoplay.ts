// When a browser lets a page make sound.

/** Which of these counts differs between browsers, and between a mouse and a finger. */
const GESTURES = ["pointerdown", "pointerup", "touchend", "click", "keydown"];

/** Older browsers have neither. */
interface Policies {
  getAutoplayPolicy?: (type: "audiocontext") => string;
  userActivation?: UserActivation;
}

/** Whether sound may start now. To ask an AudioContext would put a warning in the console. */
export function mayPlay(): boolean {
  const policy = (navigator as Policies).getAutoplayPolicy?.("audiocontext");
  if (policy !== undefined) return policy === "allowed";
  const probe = new Audio();
  probe.play().catch(() => undefined); // it has nothing to play, so it always rejects
  const allowed = !probe.paused;
  probe.pause();
  return allowed;
}

/** Calls `listener` during each gesture in the page, before the page's own listeners. */
export function onGesture(listener: () => void, signal: AbortSignal): void {
  const listen = (event: Event) => {
    if (event.isTrusted && (navigator as Policies).userActivation?.isActive !== false) listener();
  };
  for (const type of GESTURES) {
    window.addEventListener(type, listen, { capture: true, passive: true, signal });
  }
}
