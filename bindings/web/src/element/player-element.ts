import { FlipbookError } from "../error.js";
import type { PlaybackEvents } from "../events.js";
import type { Flipbook } from "../flipbook.js";
import type { FlagValue } from "../types.js";
import { nearestLanguage } from "./control-bar.js";
import { Face } from "./face.js";
import { style } from "./style.js";
import { Transport } from "./transport.js";

type MediaEvent =
  | "loadedmetadata"
  | "play"
  | "pause"
  | "seeked"
  | "timeupdate"
  | "ended"
  | "volumechange";

/** Each of the player's events is the `detail` of one of these. None bubbles. */
export type FlipbookPlayerEventMap = Omit<HTMLElementEventMap, "error" | "progress"> &
  Record<MediaEvent, Event> & {
    [Kind in Exclude<keyof PlaybackEvents, "error">]: CustomEvent<PlaybackEvents[Kind]>;
  } & {
    error: CustomEvent<{ error: Error; message: string }>;
    progress: CustomEvent<{ loaded: number; total: number | undefined }>;
  };

const texts = ["pack", "scene", "poster", "language"];
const switches = ["controls", "autoplay", "loop", "muted"];

const isOff = (value: string): boolean => /^(off|false)$/i.test(value);

function parseFlags(json: string): [string, FlagValue][] {
  const isValue = (value: unknown) => ["boolean", "number", "string"].includes(typeof value);
  let flags: unknown;
  try {
    flags = JSON.parse(json);
  } catch {
    // It is refused below.
  }
  if (flags?.constructor !== Object || !Object.values(flags).every(isValue)) {
    throw new FlipbookError("usage", 'the "flags" attribute must be JSON such as {"met": true}');
  }
  return Object.entries(flags as Record<string, FlagValue>);
}

// Under Node there is no HTMLElement, and the class is never used.
const Base = (globalThis as { HTMLElement?: typeof HTMLElement }).HTMLElement ?? (Object as never);

/** `<flipbook-player>`, which behaves as a `<video>` does wherever it can. */
export class FlipbookPlayerElement extends Base {
  /** @internal */
  static readonly observedAttributes = [
    ...texts,
    ...switches,
    ...["captions", "lang", "flags", "reduced-flashing", "auto-advance"],
  ];

  /** The pack's address. */
  declare pack: string;
  /** A scene, cutscene or clip. It may be left out if the pack has only one. */
  declare scene: string;
  /** The seconds or the marker to show before it plays; the middle, unless it is given. */
  declare poster: string;
  /** Without it, `lang` decides. */
  declare language: string;
  declare controls: boolean;
  declare autoplay: boolean;
  declare loop: boolean;
  declare muted: boolean;

  declare addEventListener: (<Type extends keyof FlipbookPlayerEventMap>(
    type: Type,
    listener: (event: FlipbookPlayerEventMap[Type]) => unknown,
    options?: boolean | AddEventListenerOptions,
  ) => void) &
    HTMLElement["addEventListener"];

  static {
    for (const name of [...texts, ...switches]) {
      const isSwitch = switches.includes(name);
      Object.defineProperty(this.prototype, name, {
        configurable: true,
        get(this: Element) {
          return isSwitch ? this.hasAttribute(name) : (this.getAttribute(name) ?? "");
        },
        set(this: Element, value: string | boolean | null | undefined) {
          if (isSwitch) this.toggleAttribute(name, Boolean(value));
          else this.setAttribute(name, String(value ?? ""));
        },
      });
    }
  }

  readonly #root = this.attachShadow({ mode: "open", delegatesFocus: true });
  readonly #calm = matchMedia("(prefers-reduced-motion: reduce)");
  readonly #transport: Transport;
  readonly #face: Face;
  #isLoaded = false;
  #volume = 1;

  constructor() {
    super();
    this.#transport = new Transport(this, {
      prepare: (player) => {
        this.#configure();
        this.#setFlags(player);
      },
      emit: this.#emit.bind(this),
      render: () => {
        this.#face.render();
      },
    });
    this.#face = new Face(this, this.#transport);
    this.#root.append(this.#face.frame);
  }

  /** Once the pack has opened, and until the element leaves the page or takes another. */
  get player(): Flipbook | undefined {
    return this.#transport.player;
  }

  /** Why it cannot play. */
  get error(): Error | undefined {
    return this.#transport.error;
  }

  get paused(): boolean {
    return this.#transport.paused;
  }

  get ended(): boolean {
    return this.#transport.ended;
  }

  /** NaN until it has loaded, and Infinity for a cutscene. */
  get duration(): number {
    return this.#transport.duration;
  }

  /** A cutscene cannot be sought, but 0 starts it again. */
  get currentTime(): number {
    return this.#transport.time;
  }

  set currentTime(time: number) {
    if (!Number.isFinite(time)) throw new TypeError("currentTime must be a finite number");
    this.#transport.seek(time);
  }

  /** From 0 to 1. */
  get volume(): number {
    return this.#volume;
  }

  set volume(volume: number) {
    if (!(volume >= 0 && volume <= 1)) throw new RangeError("volume must be from 0 to 1");
    if (volume === this.#volume) return;
    this.#volume = volume;
    this.#configure();
    this.#emit("volumechange");
  }

  /** True, unless the attribute is "off". */
  get captions(): boolean {
    return !isOff(this.getAttribute("captions") ?? "");
  }

  set captions(shown: boolean) {
    this.setAttribute("captions", shown ? "on" : "off");
  }

  /** The delay in seconds, which is 1 unless the attribute gives it; undefined for off. */
  get autoAdvance(): number | undefined {
    const given = this.getAttribute("auto-advance") ?? "off";
    if (isOff(given)) return undefined;
    const delay = parseFloat(given) / (given.endsWith("ms") ? 1000 : 1);
    return delay >= 0 ? Math.min(delay, 600) : 1;
  }

  set autoAdvance(delay: number | undefined) {
    this.setAttribute("auto-advance", String(delay ?? "off"));
  }

  /** Plays forwards. Resolves when it starts, and rejects if it cannot. */
  play(): Promise<void> {
    this.#retryPack();
    return this.#transport.play();
  }

  /** Plays a scene backwards, from where it is or else from its end. */
  rewind(speed = 2): Promise<void> {
    this.#retryPack();
    return this.#transport.rewind(speed);
  }

  pause(): void {
    this.#transport.pause();
  }

  /** @internal */
  connectedCallback(): void {
    // A sheet belongs to one document, and is dropped on a move to another.
    const view = this.ownerDocument.defaultView;
    if (view && this.#root.adoptedStyleSheets.length === 0) {
      const sheet = new view.CSSStyleSheet();
      sheet.replaceSync(style);
      this.#root.adoptedStyleSheets = [sheet];
    }
    // What a script set before the element was defined would hide our properties.
    const others = ["captions", "autoAdvance", "volume", "currentTime"];
    for (const name of [...texts, ...switches, ...others]) {
      if (!Object.hasOwn(this, name)) continue;
      const value: unknown = Reflect.get(this, name);
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
    if (this.#isLoaded) this.#configure();
    else this.#load();
  }

  /** @internal */
  disconnectedCallback(): void {
    // A move puts it back at once, and it plays on.
    queueMicrotask(() => {
      if (!this.isConnected) this.#unload();
    });
  }

  /** @internal */
  attributeChangedCallback(name: string, before: string | null, now: string | null): void {
    if (before === now) return;
    const transport = this.#transport;
    if (name === "muted" && (before === null || now === null)) this.#emit("volumechange");
    if (!this.#isLoaded) return;
    if (name === "pack" || (name === "scene" && transport.needsLoading)) {
      this.#unload();
      this.#load();
    } else if (name === "scene" || (/poster|flags/.test(name) && transport.isUntouched)) {
      transport.reset();
      this.#autoplay();
      transport.open();
    } else if (name === "autoplay" && transport.isUntouched) {
      this.#autoplay();
    }
    this.#configure();
  }

  #load(): void {
    this.#isLoaded = true;
    this.#calm.addEventListener("change", this.#configure);
    void this.#transport.load(this.#face.connect());
    this.#autoplay();
    this.#face.render();
  }

  #unload(): void {
    this.#isLoaded = false;
    this.#calm.removeEventListener("change", this.#configure);
    this.#transport.unload();
    this.#face.disconnect();
    this.#face.render();
  }

  #retryPack(): void {
    if (!this.#transport.needsLoading) return;
    this.#unload();
    this.#load();
  }

  #autoplay(): void {
    if (this.autoplay) this.#transport.play().catch(() => undefined); // it is an event, and shown
  }

  readonly #configure = (): void => {
    const { player } = this;
    if (player) {
      // The page's language is only a wish, so a pack that lacks it is not at fault.
      const wish = this.closest("[lang]")?.getAttribute("lang") ?? "";
      const language = this.language || this.lang || nearestLanguage(player.languages, wish);
      if (player.language !== (language ?? "")) player.language = language ?? "";
      player.reducedFlashing = this.#calm.matches || this.hasAttribute("reduced-flashing");
      player.autoAdvance = this.autoAdvance;
      player.muted = this.muted;
      player.volume = this.#volume;
    }
    this.#face.render();
  };

  #setFlags(player: Flipbook): void {
    for (const [name, value] of parseFlags(this.getAttribute("flags") || "{}")) {
      player.setFlag(name, value);
    }
  }

  // In a microtask, so that a listener which changes the element never finds it half changed.
  #emit(type: string, detail?: object): void {
    if (type === "play") this.#face.wake(true);
    if (type === "say" || type === "choice") this.#face.dialogue.forget();
    if (type === "error" && !this.error) this.#face.notify((detail as Error).message);
    queueMicrotask(() => this.dispatchEvent(new CustomEvent(type, { detail })));
  }
}
