import { clockText, make, setAttribute, setText, show } from "./dom.js";
import type { Face } from "./face.js";
import { icon, iconButton, relabel } from "./icons.js";
import { ScrubBar, Slider } from "./scrub-bar.js";
import type { Transport } from "./transport.js";

/** The element, as its own controls use it. */
export interface Remote extends HTMLElement {
  readonly controls: boolean;
  captions: boolean;
  language: string;
  muted: boolean;
  volume: number;
  play(): Promise<void>;
  pause(): void;
}

/** As its speakers call it: "Deutsch" for "de". */
function ownName(language: string): string {
  try {
    const name = new Intl.DisplayNames(language, { type: "language" }).of(language) ?? language;
    return name.replace(/^./u, (first) => first.toLocaleUpperCase(language));
  } catch {
    return language; // a project may name a strings file anything
  }
}

export class ControlBar {
  readonly node = make("div", { class: "controls", part: "controls" });
  readonly #scrub: ScrubBar;
  readonly #volume = new Slider("volume", "Volume", "0.05");
  readonly #time = make("div", { class: "time", part: "time" });
  readonly #menu = make("select", { "aria-label": "Language", title: "Language" });
  readonly #language = make("div", { class: "icon language", part: "button language" });
  readonly #play: HTMLElement;
  readonly #onward: HTMLElement;
  readonly #skip: HTMLElement;
  readonly #mute: HTMLElement;
  readonly #captions: HTMLElement;
  readonly #full: HTMLElement;
  readonly #remote: Remote;
  readonly #transport: Transport;
  readonly #face: Face;
  #languages = "";

  constructor(remote: Remote, transport: Transport, face: Face) {
    this.#remote = remote;
    this.#transport = transport;
    this.#face = face;
    this.#scrub = new ScrubBar(
      transport.seek.bind(transport),
      transport.setScrubbing.bind(transport),
    );
    this.#play = iconButton("play", "play", "Play", face.togglePlay.bind(face));
    this.#onward = iconButton("onward", "onward", "Continue", () => {
      if (transport.paused) face.togglePlay();
      face.advance();
    });
    this.#skip = iconButton("skip", "skip", "Skip", face.skip.bind(face));
    this.#mute = iconButton("mute", "sound", "Mute", () => {
      const isSilent = remote.muted || remote.volume === 0;
      remote.muted = !isSilent;
      remote.volume ||= 1;
    });
    this.#captions = iconButton("captions", "captions", "Captions", () => {
      remote.captions = !remote.captions;
    });
    this.#full = iconButton("fullscreen", "expand", "Full screen", () => {
      void face.fullScreen.toggle();
    });
    this.#volume.input.addEventListener("input", () => {
      remote.volume = this.#volume.input.valueAsNumber;
      remote.muted = false;
    });
    this.#menu.addEventListener("change", () => {
      remote.language = this.#menu.value;
    });
    this.#language.append(icon("language"), this.#menu);
    const row = make("div", { class: "row" }, this.#play, this.#onward, this.#skip, this.#time);
    row.append(this.#mute, this.#volume.node, this.#captions, this.#language, this.#full);
    this.node.append(this.#scrub.node, row);
  }

  /** It must stay in sight. */
  get isInUse(): boolean {
    return this.node.querySelector(":focus-visible, :active") !== null;
  }

  render(): void {
    const { muted, volume, captions } = this.#remote;
    const { player, state, paused, ended, time, duration, markers, isCutscene } = this.#transport;
    const { fullScreen } = this.#face;
    if (ended) relabel(this.#play, "replay", "Replay");
    else relabel(this.#play, paused ? "play" : "pause", paused ? "Play" : "Pause");
    this.#offer(this.#onward, !!state?.looping && !isCutscene && this.#transport.begun);
    this.#offer(this.#skip, !!state?.skippable && (isCutscene || state.phase === "holding"));

    const hasLength = Number.isFinite(duration);
    this.#offer(this.#scrub.node, hasLength);
    if (hasLength) this.#scrub.render(time, duration, markers);
    this.#scrub.showLoop(state?.loopFrom ?? 0, state?.loopTo ?? 0);
    const length = hasLength ? ` / ${clockText(duration)}` : "";
    setText(this.#time, state ? clockText(time) + length : "");

    const level = muted ? 0 : volume;
    relabel(this.#mute, level > 0 ? "sound" : "muted", level > 0 ? "Mute" : "Unmute");
    this.#volume.set(level, 1, `${Math.round(100 * level)}%`);
    this.#offer(this.#captions, !!state?.hasCaptions);
    setAttribute(this.#captions, "aria-pressed", String(captions));
    this.#renderLanguages(this.#transport.languages, player?.language ?? "");
    this.#offer(this.#full, fullScreen.isAllowed);
    if (fullScreen.isOn) relabel(this.#full, "shrink", "Exit full screen");
    else relabel(this.#full, "expand", "Full screen");
  }

  #offer(control: HTMLElement, offered: boolean): void {
    if (!offered && control.matches(":focus-within")) this.#face.frame.focus();
    show(control, offered);
  }

  #renderLanguages(languages: string[], current: string): void {
    const key = JSON.stringify([languages, current]);
    if (key === this.#languages) return;
    this.#languages = key;
    this.#menu.replaceChildren(
      ...languages.map((lang) => make("option", { value: lang, lang }, ownName(lang))),
    );
    this.#menu.value = nearestLanguage(languages, current) ?? languages[0] ?? "";
    this.#offer(this.#language, languages.length > 1);
  }
}

/** "de-AT" finds "de". */
export function nearestLanguage(offered: string[], wanted: string): string | undefined {
  const find = (tag?: string) => offered.find((it) => it.toLowerCase() === tag?.toLowerCase());
  return find(wanted) ?? find(wanted.split(/[-_]/)[0]);
}
