// Builds the element's nodes. Nothing here parses markup, so a project's text stays text.

type Attributes = Record<string, string>;

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// The next three run every frame, and touch the page only when something has changed.

export function setText(node: Node, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

export function setAttribute(node: Element, name: string, value: string): void {
  if (node.getAttribute(name) !== value) node.setAttribute(name, value);
}

export function show(node: Element, shown: boolean): void {
  node.toggleAttribute("hidden", !shown);
}

/** As "1:05", or "1:01:05". */
export function clockText(seconds: number): string {
  const whole = Math.floor(seconds + 1e-6);
  const minutes = Math.floor(whole / 60);
  const pad = (count: number) => String(count % 60).padStart(2, "0");
  const head = minutes < 60 ? String(minutes) : `${Math.floor(minutes / 60)}:${pad(minutes)}`;
  return `${head}:${pad(whole)}`;
}
