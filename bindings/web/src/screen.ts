// Where a player draws: its own canvas, or the game's context.
import type { Glue } from "flipbook-glue";
import { CanvasFit, type Size } from "./canvas-fit.js";
import { Renderer, type RendererOptions } from "./gl/renderer.js";
import { finite, refuse } from "./native/c-types.js";
import type { Viewport } from "./types.js";

function pixels(count: number): number {
  if (Math.abs(finite(count)) > 16384) refuse(count, "within the limit of 16,384 pixels");
  return Math.round(count);
}

export class Screen {
  readonly ready: Promise<void>;
  /** The picture must be drawn again. */
  onStale: (() => void) | undefined;

  readonly #gl: WebGL2RenderingContext;
  readonly #renderer: Renderer;
  readonly #fit: CanvasFit | undefined;
  /** Of the last picture, from the canvas's top left; none if it went to a framebuffer. */
  #corner: { x: number; y: number } | undefined;

  constructor(glue: Glue, gl: WebGL2RenderingContext, options: RendererOptions) {
    this.#gl = gl;
    this.#renderer = new Renderer(glue, gl, options);
    this.ready = this.#renderer.ready;
    const onStale = (): void => this.onStale?.();
    this.#renderer.onRestored = onStale;
    if (!options.shared && "style" in gl.canvas) this.#fit = new CanvasFit(gl.canvas, onStale);
  }

  /** Gives a function that draws, and that gives a flipbook_status. `stage` is 0 by 0 for none. */
  aim(player: number, stage: Size, given: Viewport): () => number {
    this.#fit?.apply();
    const viewport = (Object.keys(given).length === 0 ? this.#fit?.cover(stage) : given) ?? {};
    const { drawingBufferWidth, drawingBufferHeight } = this.#gl;
    const [x, y] = [pixels(viewport.x ?? 0), pixels(viewport.y ?? 0)];
    const width = pixels(viewport.width ?? drawingBufferWidth);
    const height = pixels(viewport.height ?? drawingBufferHeight);
    const framebuffer = viewport.framebuffer ?? null;
    if (typeof framebuffer !== "object") refuse(framebuffer, "a WebGLFramebuffer");
    this.#corner = framebuffer ? undefined : { x, y: drawingBufferHeight - y - height };
    const isEmpty = stage.width === 0;
    return () => this.#renderer.draw(player, { x, y, width, height }, framebuffer, isEmpty);
  }

  /** From CSS pixels of the canvas to pixels of the last picture. */
  toPicture(x: number, y: number): [number, number] {
    if (!this.#corner) return [x, y];
    const { canvas, drawingBufferWidth: width, drawingBufferHeight: height } = this.#gl;
    const { clientWidth, clientHeight } = canvas as Partial<HTMLCanvasElement>;
    return [
      (clientWidth ? (x * width) / clientWidth : x) - this.#corner.x,
      (clientHeight ? (y * height) / clientHeight : y) - this.#corner.y,
    ];
  }

  close(): void {
    this.#fit?.close();
    this.#renderer.destroy();
  }
}
