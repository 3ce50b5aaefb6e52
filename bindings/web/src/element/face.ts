// All that is seen of the element. It keeps nothing of what plays, and draws from the transport.
import { ControlBar, type Remote } from "./control-bar.js";
import { DialogueBox } from "./dialogue-box.js";
import { make, setAttribute, setText, show } from "./dom.js";
import { FullScreen } from "./full-screen.js";
import { icon, iconButton, relabel } from "./icons.js";
import { actOnKey } from "./keys.js";
import { narrowWidth } from "./style.js";
import type { Transport } from "./transport.js";

// In milliseconds.
const restAfter = 3000;
const noticeLasts = 8000;

function loadingText({ player, state, download }: Transport): string {
  if (state?.buffering) return "Buffering";
  if (player) return `Loading ${Math.floor(100 * player.state.loadProgress)}%`;
  if (!download) return "Loading";
  const { loaded, total } = download;
  if (!total) return `Downloading ${(loaded / 1e6).toFixed(1)} MB`;
  return `Downloading ${Math.floor((100 * loaded) / total)}%`;
}

export class Face {
  readonly frame = make("div", { class: "frame", role: "group" });
  readonly dialogue: DialogueBox;
  readonly fullScreen: FullScreen;
  readonly #screen = make("div", { class: "screen" });
  readonly #captionText = make("span");
  readonly #caption = make("div", { class: "caption", part: "caption", dir: "auto" });
  readonly #loading = make("div", { class: "pill loading", part: "loading", role: "progressbar" });
  readonly #soundCue = make("button", { class: "pill", part: "sound-cue" });
  readonly #noticeText = make("span");
  readonly #notice = make("div", { class: "pill notice", part: "notice", role: "alert" });
  readonly #errorText = make("p", { role: "alert" });
  readonly #retry = make("button", { class: "pill", part: "retry" }, "Try again");
  readonly #error = make("div", { class: "error", part: "error" });
  readonly #live = make("div", { class: "unseen", role: "log", "aria-live": "polite" });
  readonly #start: HTMLElement;
  readonly #bar: ControlBar;
  readonly #resizes: ResizeObserver;
  readonly #remote: Remote;
  readonly #transport: Transport;
  #canvas = make("canvas");
  #isNarrow = false;
  #isAwake = false;
  #announcedCaption = "";
  #restTimer = 0;
  #noticeTimer = 0;

  constructor(remote: Remote, transport: Transport) {
    this.#remote = remote;
    this.#transport = transport;
    const { frame } = this;
    const render = this.render.bind(this);
    this.fullScreen = new FullScreen(remote, frame, render);
    this.#bar = new ControlBar(remote, transport, this);
    this.dialogue = new DialogueBox(this, frame);
    this.#start = iconButton("start", "play", "Play", () => {
      frame.focus({ preventScroll: true });
      this.togglePlay();
    });
    // The bar has the same button.
    this.#start.tabIndex = -1;
    this.#start.ariaHidden = "true";
    this.#loading.ariaLabel = "Loading";
    this.#soundCue.append(icon("muted"), "Turn on sound");
    this.#caption.append(this.#captionText);
    this.#notice.append(icon("alert"), this.#noticeText);
    const heading = make("b", {}, icon("alert"), "This cannot be played");
    this.#error.append(heading, this.#errorText, this.#retry);
    this.#retry.addEventListener("click", () => {
      frame.focus({ preventScroll: true });
      this.togglePlay();
    });
    const notes = make("div", { class: "notes" }, this.#soundCue, this.#notice);
    this.#screen.append(this.#canvas, this.#caption, this.#start, this.#loading);
    this.#screen.append(notes, this.#bar.node, this.#error);
    frame.append(this.#screen, this.dialogue.node, this.#live);
    this.#resizes = new ResizeObserver(([entry]) => {
      this.#isNarrow = (entry?.contentRect.width ?? 0) < narrowWidth;
      this.#renderCaption();
    });
    this.#listen();
    this.disconnect();
  }

  /** Gives the canvas, which is a new one for each player. */
  connect(): HTMLCanvasElement {
    this.#resizes.observe(this.frame);
    return this.#canvas;
  }

  disconnect(): void {
    this.#resizes.disconnect();
    clearTimeout(this.#restTimer);
    const canvas = make("canvas", { part: "picture", "aria-hidden": "true" });
    this.#canvas.replaceWith(canvas);
    this.#canvas = canvas;
    this.notify("");
    this.#live.replaceChildren();
  }

  togglePlay(): void {
    if (!this.#transport.paused) this.#remote.pause();
    else this.#remote.play().catch(() => undefined); // the error is shown
  }

  advance(): void {
    if (this.#transport.paused) this.togglePlay();
    else this.#transport.player?.input("advance");
  }

  choose(option: number): void {
    const { player, paused } = this.#transport;
    if (option > (player?.stage?.dialogue?.options.length ?? 0)) return;
    if (paused) this.togglePlay();
    player?.choose(option);
  }

  skip(): void {
    if (!this.#transport.state?.skippable) return;
    if (this.#transport.paused) this.togglePlay();
    this.#transport.player?.input("skip");
  }

  announce(text: string): void {
    this.#live.replaceChildren(make("p", {}, text));
  }

  /** Tells of a fault that playing goes on after. */
  notify(text: string): void {
    setText(this.#noticeText, text);
    show(this.#notice, text !== "");
    clearTimeout(this.#noticeTimer);
    if (text) this.#noticeTimer = setTimeout(this.notify.bind(this, ""), noticeLasts);
  }

  render(): void {
    const { frame } = this;
    const { controls, muted } = this.#remote;
    const transport = this.#transport;
    const { player, state, error, paused, ended, isCutscene, isLoading } = transport;
    const isInUse = this.#isAwake || this.#bar.isInUse;
    // In a cutscene it is the dialogue box that offers to go on.
    const waits = state?.phase === "holding" || (!!state?.looping && !isCutscene);
    const classes = {
      "with-controls": controls,
      blank: !state?.id,
      cutscene: isCutscene,
      failed: !!error,
      full: this.fullScreen.isOn,
      // With no doctype, a height of 100% would be the window's.
      quirks: frame.ownerDocument.compatMode === "BackCompat",
      resting: controls && !paused && !isInUse && !waits,
    };
    for (const [name, on] of Object.entries(classes)) frame.classList.toggle(name, on);
    if (state?.id) frame.style.setProperty("--ratio", `${state.stageWidth} / ${state.stageHeight}`);
    setAttribute(frame, "tabindex", controls || isCutscene || state?.loopTo ? "0" : "-1");
    setAttribute(frame, "aria-label", isCutscene ? "Cutscene player" : "Scene player");
    setAttribute(frame, "lang", "en");

    this.dialogue.render(transport.begun && isCutscene && !error ? player : undefined);
    const language = player?.language || (transport.languages[0] ?? "");
    for (const node of [this.dialogue.node, this.#caption, this.#live]) {
      setAttribute(node, "lang", language);
    }
    show(this.#bar.node, controls && !error);
    if (controls) this.#bar.render();
    this.#renderCaption();
    show(this.#start, controls && !error && !isLoading && (ended || transport.isUntouched));
    relabel(this.#start, ended ? "replay" : "play", ended ? "Replay" : "Play");
    show(this.#soundCue, controls && !paused && !muted && !isLoading && !!player?.soundBlocked);
    show(this.#loading, isLoading);
    if (isLoading) {
      setText(this.#loading, loadingText(transport));
      setAttribute(this.#loading, "aria-valuetext", loadingText(transport));
    }
    show(this.#error, !!error);
    setText(this.#errorText, error?.message ?? "");
    show(this.#retry, (error as { code?: string } | undefined)?.code !== "usage");
    if (error) this.notify("");
  }

  // The project's own captions are drawn, unless they would be too small or under the bar.
  #renderCaption(): void {
    const { captions, controls } = this.#remote;
    const { player, state, paused, begun, time } = this.#transport;
    const isCovered = controls && !this.frame.classList.contains("resting");
    const isOurs = this.#isNarrow || isCovered;
    const isDue = captions && (begun || time > 0);
    const caption = isDue ? (state?.caption ?? "") : "";
    if (player && player.captions !== (isDue && !isOurs)) player.captions = !player.captions;
    setText(this.#captionText, caption);
    show(this.#caption, isOurs && caption !== "");
    if (paused || caption === this.#announcedCaption) return;
    this.#announcedCaption = caption;
    if (caption) this.announce(caption);
  }

  /** Shows the bar for a while, or lets it go. */
  wake(isAwake: boolean): void {
    this.#isAwake = isAwake;
    clearTimeout(this.#restTimer);
    if (isAwake) this.#restTimer = setTimeout(this.wake.bind(this, false), restAfter);
    this.render();
  }

  #listen(): void {
    const { frame } = this;
    // A press that brings sound or the bar has done its job, and does not also pause.
    let isSpent = false;
    let wasResting = false;
    this.#screen.addEventListener("pointerdown", (event) => {
      wasResting = event.pointerType !== "mouse" && frame.classList.contains("resting");
      isSpent = !this.#soundCue.hidden;
    });
    this.#screen.addEventListener("click", ({ target }) => {
      const { isCutscene, paused, state, takesAdvance } = this.#transport;
      const isOnPicture = target === this.#canvas || target === this.#screen;
      if (isOnPicture && !isSpent) {
        if (isCutscene && !paused) {
          if (this.dialogue.isOpen || !wasResting) this.advance();
        } else if (!paused && (this.#remote.controls ? state?.looping : takesAdvance)) {
          this.advance();
        } else if (this.#remote.controls && !wasResting) {
          this.togglePlay();
        }
      }
      // Not before the click, which would then land on a control that the finger never saw.
      this.wake(true);
    });
    frame.addEventListener("pointermove", (event) => {
      if (event.pointerType === "mouse" || !frame.classList.contains("resting")) this.wake(true);
    });
    frame.addEventListener("pointerleave", (event) => {
      if (event.pointerType === "mouse") this.wake(false);
    });
    frame.addEventListener("focusin", this.render.bind(this));
    frame.addEventListener("keydown", (event) => {
      if (actOnKey(event, this.#remote, this.#transport, this)) event.preventDefault();
      this.wake(true);
    });
  }
}
