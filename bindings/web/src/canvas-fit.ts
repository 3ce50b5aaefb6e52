import type { Viewport } from "./types.js";

export interface Size {
  width: number;
  height: number;
}

/** Within what any WebGL 2 device draws to. */
const LONGEST_SIDE = 8192;

/** Gives a canvas one pixel for each of the screen's that it covers. */
export class CanvasFit {
  readonly #canvas: HTMLCanvasElement;
  readonly #onChange: () => void;
  readonly #observer: ResizeObserver;
  readonly #closing = new AbortController();
  /** In CSS pixels and, where the browser tells, in the screen's. */
  #box: ResizeObserverSize;
  #exact: ResizeObserverSize | undefined;
  #unpin: (() => void) | undefined;

  constructor(canvas: HTMLCanvasElement, onChange: () => void) {
    this.#canvas = canvas;
    this.#onChange = onChange;
    this.#box = { inlineSize: canvas.clientWidth, blockSize: canvas.clientHeight };
    this.#observer = new ResizeObserver((entries) => {
      for (const { contentRect, devicePixelContentBoxSize } of entries) {
        this.#box = { inlineSize: contentRect.width, blockSize: contentRect.height };
        this.#exact = (devicePixelContentBoxSize as ResizeObserverSize[] | undefined)?.[0];
      }
      onChange();
    });
    this.#observer.observe(canvas);
    this.#watchRatio();
  }

  /** Call it just before drawing, since a new size clears the canvas. */
  apply(): void {
    const { inlineSize, blockSize } = this.#box;
    if (inlineSize === 0 || blockSize === 0) return; // it is not laid out
    const ratio = this.#pin() ? devicePixelRatio : 1;
    const scale = Math.min(ratio, LONGEST_SIDE / Math.max(inlineSize, blockSize));
    const pixels = (length: number, exact = -1): number =>
      Math.max(1, Math.abs(exact - length * scale) < 1 ? exact : Math.round(length * scale));
    const width = pixels(inlineSize, this.#exact?.inlineSize);
    const height = pixels(blockSize, this.#exact?.blockSize);
    if (this.#canvas.width !== width) this.#canvas.width = width;
    if (this.#canvas.height !== height) this.#canvas.height = height;
  }

  /**
   * A box of the stage's own shape, such as 360 by 202.5, loses that shape in whole pixels. This
   * viewport overhangs it by a pixel, where fitting the stage would leave a seam.
   */
  cover(stage: Size): Viewport | undefined {
    const { inlineSize, blockSize } = this.#box;
    if (!(Math.abs((inlineSize * stage.height) / stage.width - blockSize) < 0.1)) return undefined;
    const { width, height } = this.#canvas;
    const scale = Math.max(width / stage.width, height / stage.height);
    const covering = (length: number): number => Math.ceil(length * scale - 1e-6);
    const tall = covering(stage.height);
    return { y: height - tall, width: covering(stage.width), height: tall }; // from the top left
  }

  /** Leaves the element as it was found. */
  close(): void {
    this.#closing.abort();
    this.#observer.disconnect();
    this.#unpin?.();
  }

  /**
   * Where CSS is silent, a canvas is as large as its pixels, and so it would grow at each frame.
   * This holds its natural size to the one that it came with. False if the browser cannot.
   */
  #pin(): boolean {
    const canvas = this.#canvas;
    const { width, height, style } = canvas;
    if (style.containIntrinsicSize) return true;
    if (!CSS.supports("contain-intrinsic-size", "1px")) return false;
    const { contain, aspectRatio } = style;
    if (getComputedStyle(canvas).aspectRatio.startsWith("auto")) {
      style.aspectRatio = `${width} / ${height}`;
    }
    Object.assign(style, { contain: "size", containIntrinsicSize: `${width}px ${height}px` });
    this.#unpin = () => {
      Object.assign(style, { contain, aspectRatio, containIntrinsicSize: "" });
      Object.assign(canvas, { width, height });
    };
    return true;
  }

  #watchRatio(): void {
    const onChange = (): void => {
      this.#watchRatio();
      this.#onChange();
    };
    const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    query.addEventListener("change", onChange, { once: true, signal: this.#closing.signal });
  }
}
