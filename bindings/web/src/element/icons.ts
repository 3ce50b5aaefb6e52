import { make, setAttribute } from "./dom.js";

const speaker = "M4 10v4h3l4.5 4V6L7 10z";

// On a grid of 24: a path to fill, and a path to stroke.
const paths = {
  play: ["M8 5.5v13L18.5 12z", ""],
  pause: ["M7 6h2v12H7zM15 6h2v12h-2z", ""],
  replay: ["", "M5.2 9A7.5 7.5 0 1 1 4.8 14.5M4.5 4.5V9.5h5"],
  skip: ["M6 6.5v11l8-5.5z", "M18 6v12"],
  onward: ["", "M5 12h14m-6-6 6 6-6 6"],
  next: ["M7 9.5h10L12 16z", ""],
  sound: [speaker, "M15.5 9.5a3.5 3.5 0 0 1 0 5M18 6.5a7.5 7.5 0 0 1 0 11"],
  muted: [speaker, "M16 9.5l5 5m0-5-5 5"],
  captions: [
    "",
    "M6 5h12a3 3 0 0 1 3 3v8a3 3 0 0 1-3 3H6a3 3 0 0 1-3-3V8a3 3 0 0 1 3-3" +
      "M7 12h2m3 0h5M7 15.5h6m3 0h1",
  ],
  language: ["", "M12 3a9 9 0 0 0 0 18 9 9 0 0 0 0-18c-5 5-5 13 0 18 5-5 5-13 0-18M3.5 12h17"],
  expand: ["", "M4 9V5h4m8 0h4v4m0 6v4h-4m-8 0H4v-4"],
  shrink: ["", "M8 5v4H4m16 0h-4V5m0 14v-4h4M4 15h4v4"],
  alert: ["", "M12 3a9 9 0 0 0 0 18 9 9 0 0 0 0-18m0 5v4.5m0 3.5v.1"],
} as const;

export type Icon = keyof typeof paths;

export function icon(name: Icon): SVGElement {
  const create = (tag: string) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const svg = create("svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.append(create("path"), create("path"));
  draw(svg, name);
  return svg;
}

function draw(svg: Element, name: Icon): void {
  paths[name].forEach((outline, index) => {
    const path = svg.children[index];
    if (path) setAttribute(path, "d", outline);
  });
}

export function iconButton(part: string, name: Icon, label: string, act: () => void): HTMLElement {
  const button = make("button", { class: `icon ${part}`, part: `button ${part}` }, icon(name));
  button.addEventListener("click", act);
  relabel(button, name, label);
  return button;
}

export function relabel(button: Element, name: Icon, label: string): void {
  if (button.firstElementChild) draw(button.firstElementChild, name);
  setAttribute(button, "aria-label", label);
  setAttribute(button, "title", label);
}
