// A cutscene's lines and choices as real text and buttons, which stay readable at any size.
import type { Flipbook } from "../flipbook.js";
import type { Dialogue, Stage } from "../types.js";
import { make, setText, show } from "./dom.js";
import { iconButton } from "./icons.js";

export interface Answers {
  advance(): void;
  /** From 1. */
  choose(option: number): void;
  announce(text: string): void;
}

const standIn = "The game's own dialogue runs here.";
const startsLeftward = /^\P{L}*[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff]/u;

type Shown = Omit<Dialogue, "cast" | "mood" | "selected">;

function isDark(color: string): boolean {
  const part = (at: number) => parseInt(color.slice(at, at + 2), 16);
  return 0.3 * part(1) + 0.59 * part(3) + 0.11 * part(5) < 131;
}

function dialogueOf(stage: Stage): Shown | undefined {
  if (!stage.dialog && (stage.dialogue || !stage.awaitsAdvance)) return stage.dialogue;
  const text = stage.dialog ? standIn : "";
  return { speaker: stage.dialog, text, revealed: text, portrait: "", color: "", options: [] };
}

export class DialogueBox {
  readonly node = make("div", { class: "dialogue", part: "dialogue", hidden: "" });
  readonly #portrait = make("canvas", { class: "portrait", part: "portrait", hidden: "" });
  readonly #speaker = make("div", { class: "speaker", part: "speaker" });
  readonly #read = make("span");
  readonly #unread = make("span", { class: "unread" });
  readonly #line = make("div", { class: "line", part: "line" }, this.#read, this.#unread);
  readonly #options = make("div", { class: "options", role: "group", "aria-label": "Choices" });
  readonly #advance: HTMLElement;
  readonly #answers: Answers;
  readonly #home: HTMLElement;
  /** Tells one line from the next; empty while none is open. */
  #key = "";
  #portraitPath = "";

  /** `home` takes the focus from a button that goes away. */
  constructor(answers: Answers, home: HTMLElement) {
    this.#answers = answers;
    this.#home = home;
    this.#advance = iconButton("advance", "next", "Continue", () => {
      answers.advance();
    });
    const words = make("div", { class: "words" }, this.#speaker, this.#line, this.#options);
    this.node.append(this.#portrait, words, this.#advance);
    this.node.addEventListener("click", (event) => {
      if (!(event.target as Element).closest("button") && this.#key) answers.advance();
    });
  }

  get isOpen(): boolean {
    return this.#key !== "";
  }

  /** The buttons of a choice, once its text is all there. */
  get options(): HTMLElement[] {
    return this.#options.hidden ? [] : ([...this.#options.children] as HTMLElement[]);
  }

  /** The next line is a new one, even if its words are the same. */
  forget(): void {
    this.#key &&= "stale";
  }

  /** Without a player, or between cutscenes, it shows nothing. */
  render(player: Flipbook | undefined): void {
    const stage = player?.stage;
    const dialogue = stage && !stage.ended ? dialogueOf(stage) : undefined;
    const hadFocus = this.node.matches(":focus-within");
    if (!player || !stage || stage.ended) {
      show(this.node, false);
      this.#portraitPath = "";
    }
    if (!player || !dialogue) {
      // Under a narrow picture the last line stays, dimmed, so that the page does not jump.
      if (this.#key && hadFocus) this.#home.focus({ preventScroll: true });
      this.#key = "";
      this.node.inert = true;
      this.node.classList.toggle("closed", true);
      return;
    }
    const { speaker, text, revealed, options, portrait, color } = dialogue;
    const key = JSON.stringify([speaker, text, options, portrait, color]);
    if (key !== this.#key) {
      this.#key = key;
      if (hadFocus && (options.length > 0 || this.#options.matches(":focus-within"))) {
        this.#home.focus({ preventScroll: true });
      }
      this.#open(dialogue, player);
    }
    setText(this.#read, revealed);
    setText(this.#unread, text.slice(revealed.length));
    const wasOffered = !this.#options.hidden;
    show(this.#options, options.length > 0 && revealed === text);
    if (!wasOffered && this.#home.matches(":focus")) this.options[0]?.focus();
  }

  #open({ speaker, text, options, portrait, color }: Shown, player: Flipbook): void {
    const { node } = this;
    show(node, true);
    node.inert = false;
    node.className = speaker || text || options.length > 0 ? "dialogue" : "dialogue bare";
    setText(this.#speaker, speaker);
    this.#speaker.style.setProperty("--tab", color);
    this.#speaker.className = color ? `speaker tab ${isDark(color) ? "dark" : "light"}` : "speaker";
    show(this.#speaker, speaker !== "");
    show(this.#line, text !== "");
    show(this.#advance, options.length === 0);
    show(this.#options, false);
    this.#options.replaceChildren(
      ...options.map((option, index) => {
        const button = make("button", { class: "option", part: "option" }, option);
        button.addEventListener("click", () => {
          this.#answers.choose(index + 1);
        });
        return button;
      }),
    );
    // The box runs the way that its words do, whatever the script of the speaker's name.
    node.dir = startsLeftward.test(text + options.join("")) ? "rtl" : "ltr";
    node.scrollTop = 0;
    void this.#drawPortrait(portrait, player);
    const said = [speaker && `${speaker}:`, text, ...options.map((it, i) => `${i + 1}. ${it}`)];
    this.#answers.announce(said.filter(Boolean).join(" ") || "Continue");
  }

  // On a canvas, since a page's content security policy may forbid images from blobs.
  async #drawPortrait(path: string, player: Flipbook): Promise<void> {
    const canvas = this.#portrait;
    show(canvas, path !== "");
    if (path === this.#portraitPath) return;
    this.#portraitPath = path;
    canvas.width = 0;
    if (!path) return;
    // The player reports a portrait that is missing or damaged, and the line goes without.
    const image = await player
      .readFile(path)
      .then((bytes) => createImageBitmap(new Blob([bytes])))
      .catch(() => undefined);
    if (path === this.#portraitPath) {
      show(canvas, image !== undefined);
      if (image) {
        canvas.width = image.width;
        canvas.height = image.height;
        canvas.classList.toggle("pixels", image.height <= 64);
        canvas.getContext("2d")?.drawImage(image, 0, 0);
      }
    }
    image?.close();
  }
}
