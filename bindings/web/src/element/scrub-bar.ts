import { clockText, make, setAttribute, setText, show } from "./dom.js";

export interface Landmark {
  readonly time: number;
  readonly name: string;
}

// In CSS pixels.
const markerReach = 5;
// More would hide the track. The keys and the tip still find every one.
const mostMarkersDrawn = 200;

/** A native range from 0 to `max`, for its keys and its role, under a track of our own. */
export class Slider {
  readonly input: HTMLInputElement;
  readonly node: HTMLElement;
  protected readonly track = make("div", { class: "track" });

  constructor(part: string, label: string, step: string) {
    this.input = make("input", { type: "range", max: "1", step, "aria-label": label });
    this.node = make("div", { class: `slider ${part}`, part }, this.input, this.track);
  }

  set(value: number, max: number, spoken: string): void {
    setAttribute(this.input, "max", String(max));
    setAttribute(this.input, "aria-valuetext", spoken);
    this.input.valueAsNumber = value;
    this.track.style.setProperty("--at", `${max > 0 ? (100 * value) / max : 0}%`);
  }
}

export class ScrubBar extends Slider {
  readonly #tip = make("div", { class: "tip", hidden: "", "aria-hidden": "true" });
  readonly #loop = make("i", { class: "loop", part: "loop", hidden: "" });
  #markers: readonly Landmark[] = [];
  #duration = 0;
  #held = false;

  /** `hold` is told when a drag begins and ends. */
  constructor(seek: (time: number) => void, hold: (held: boolean) => void) {
    super("scrub", "Seek", "any");
    const { input } = this;
    this.node.append(this.#tip);
    // The pointer is followed here, since iOS drags a range only by its thumb.
    input.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      input.setPointerCapture(event.pointerId);
      hold((this.#held = true));
      seek(this.#point(event, true));
    });
    input.addEventListener("pointermove", (event) => {
      const time = this.#point(event, !this.#held);
      if (this.#held) seek(time);
    });
    input.addEventListener("lostpointercapture", () => {
      hold((this.#held = false));
    });
    input.addEventListener("pointerleave", () => {
      show(this.#tip, false);
    });
    input.addEventListener("input", () => {
      if (!this.#held) seek(input.valueAsNumber);
    });
  }

  render(time: number, duration: number, markers: readonly Landmark[]): void {
    if (markers !== this.#markers || duration !== this.#duration) {
      this.#markers = markers;
      this.#duration = duration;
      this.track.replaceChildren(
        this.#loop,
        ...markers.slice(0, mostMarkersDrawn).map((marker) => {
          const tick = make("i", { class: "marker", part: "marker" });
          tick.style.left = `${(100 * marker.time) / duration}%`;
          return tick;
        }),
      );
    }
    const here = markers.find((marker) => Math.abs(marker.time - time) < 1e-3);
    const clock = `${clockText(time)} of ${clockText(duration)}`;
    this.set(time, duration, here ? `${clock}, ${here.name}` : clock);
  }

  /** The stretch that repeats, after `render`. */
  showLoop(from: number, to: number): void {
    show(this.#loop, to > from);
    if (to <= from) return;
    this.#loop.style.left = `${(100 * from) / this.#duration}%`;
    this.#loop.style.width = `${(100 * (to - from)) / this.#duration}%`;
  }

  /** Shows the tip at the pointer, and gives its time. */
  #point(event: PointerEvent, snap: boolean): number {
    const { left, width } = this.track.getBoundingClientRect();
    const share = Math.min(Math.max((event.clientX - left) / width, 0), 1);
    const time = share * this.#duration;
    let near: Landmark | undefined;
    let least = (markerReach / width) * this.#duration;
    for (const marker of this.#markers) {
      const distance = Math.abs(marker.time - time);
      if (distance < least) [near, least] = [marker, distance];
    }
    setText(this.#tip, clockText(time) + (near ? `  ${near.name}` : ""));
    this.#tip.style.setProperty("--at", `${100 * share}%`);
    show(this.#tip, true);
    return snap && near ? near.time : time;
  }
}
