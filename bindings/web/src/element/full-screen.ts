/** Fills the screen with `host` or, on an iPhone, which cannot, the window with its `frame`. */
export class FullScreen {
  readonly #host: HTMLElement;
  readonly #frame: HTMLElement;
  readonly #isNative = "requestFullscreen" in Element.prototype;

  constructor(host: HTMLElement, frame: HTMLElement, changed: () => void) {
    this.#host = host;
    this.#frame = frame;
    host.addEventListener("fullscreenchange", changed);
    frame.addEventListener("toggle", (event) => {
      if (event.newState === "closed") frame.popover = null;
      changed();
    });
  }

  /** Not in an iframe without `allowfullscreen`. */
  get isAllowed(): boolean {
    return this.#isNative ? this.#host.ownerDocument.fullscreenEnabled : "popover" in this.#frame;
  }

  get isOn(): boolean {
    return this.#isNative ? this.#host.matches(":fullscreen") : Boolean(this.#frame.popover);
  }

  async toggle(): Promise<void> {
    if (this.#isNative) {
      const host = this.#host;
      await (this.isOn ? host.ownerDocument.exitFullscreen() : host.requestFullscreen());
    } else {
      this.#frame.popover = "auto";
      this.#frame.togglePopover();
    }
  }
}
