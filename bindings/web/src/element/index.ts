import { FlipbookPlayerElement } from "./player-element.js";

export { FlipbookPlayerElement, type FlipbookPlayerEventMap } from "./player-element.js";

declare global {
  interface HTMLElementTagNameMap {
    "flipbook-player": FlipbookPlayerElement;
  }
}

// Node has no registry, and a page may have two copies of this module.
if (typeof customElements !== "undefined" && !customElements.get("flipbook-player")) {
  customElements.define("flipbook-player", FlipbookPlayerElement);
}
