import { FlipbookError } from "../error.js";
import { Bridge } from "./bridge.js";
import { untilCompiled } from "./compiling.js";
import type { GlModule } from "./emscripten.js";
import { upright } from "./extensions.js";

export type { GlModule };

/** In pixels, from the bottom left, as for `gl.viewport`. */
interface Viewport {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface RendererOptions {
  /** The context is a game's own, so the picture goes over what is there. Else it is cleared. */
  shared: boolean;
  /** Puts back even the state that is slow to ask for. True in a shared context, unless given. */
  keepsState?: boolean | undefined;
}

const OK = 0;
const VIEWPORT_FIELDS = 6; // of flipbook_viewport, 4 bytes each

/** The context for a canvas that only the player draws in. */
export function contextOf(canvas: HTMLCanvasElement | OffscreenCanvas): WebGL2RenderingContext {
  const attributes: WebGLContextAttributes = {
    alpha: true,
    premultipliedAlpha: true,
    antialias: false, // the engine smooths its own edges
    depth: false,
    preserveDrawingBuffer: true, // a paused picture can still be copied and saved
  };
  const gl = (canvas as OffscreenCanvas).getContext("webgl2", attributes); // both kinds have it
  if (gl) return gl;
  throw new FlipbookError(
    "unsupported",
    "drawing needs WebGL 2, but this browser has none or the canvas has another kind of context",
  );
}

/** The engine's renderer in one context. It makes itself again after the context was lost. */
export class Renderer {
  /** Settles when it can draw with no wait for its shaders. It never rejects. */
  readonly ready: Promise<void>;
  /** Time to draw again. */
  onRestored: (() => void) | undefined;

  readonly #module: GlModule;
  readonly #gl: WebGL2RenderingContext;
  readonly #shared: boolean;
  readonly #keepsState: boolean;
  readonly #scratch: number;
  readonly #listening = new AbortController();
  /** None while the context is lost. */
  #made: { bridge: Bridge; renderer: number } | undefined;
  #restoring = false;
  #isBlank = false;

  constructor(module: GlModule, gl: WebGL2RenderingContext, options: RendererOptions) {
    if (!("fenceSync" in gl)) {
      throw new FlipbookError("unsupported", "drawing needs a WebGL 2 context");
    }
    this.#module = module;
    this.#gl = gl;
    this.#shared = options.shared;
    this.#keepsState = options.shared && options.keepsState !== false;
    this.#scratch = module._malloc(4 * VIEWPORT_FIELDS);
    this.ready = this.#make();
    if (this.#made?.renderer === 0) {
      throw new FlipbookError("limit", "there is no memory for the renderer");
    }
    const { signal } = this.#listening;
    gl.canvas.addEventListener("webglcontextlost", this.#onLost, { signal });
    gl.canvas.addEventListener("webglcontextrestored", this.#onContextRestored, { signal });
  }

  get lost(): boolean {
    return !this.#made || this.#restoring || this.#gl.isContextLost();
  }

  /** Gives a flipbook_status. While the context is lost it draws nothing, which is no error. */
  draw(
    player: number,
    viewport: Viewport,
    framebuffer: WebGLFramebuffer | null,
    isEmpty: boolean,
  ): number {
    if (!this.#made || this.lost) return OK;
    const { bridge, renderer } = this.#made;
    if (!this.#shared && !framebuffer) {
      // Each clear has the browser paint the page again, which takes time from loading.
      if (!isEmpty || !this.#isBlank) this.#gl.clear(this.#gl.COLOR_BUFFER_BIT);
      this.#isBlank = isEmpty;
    }
    const draw = (): number => {
      const target = framebuffer ? bridge.lend("framebuffers", framebuffer) : 0;
      const { x, y, width, height } = viewport;
      this.#fields().set([4 * VIEWPORT_FIELDS, width, height, x, y, target]);
      return this.#module._flipbook_draw(renderer, player, this.#scratch);
    };
    return bridge.enter(this.#keepsState ? () => upright(this.#gl, draw) : draw);
  }

  destroy(): void {
    if (this.#listening.signal.aborted) return;
    this.#listening.abort();
    this.#unmake("_flipbook_renderer_destroy");
    this.#module._free(this.#scratch);
  }

  #fields(): Int32Array {
    return new Int32Array(this.#module.HEAPU8.buffer, this.#scratch, VIEWPORT_FIELDS);
  }

  #make(): Promise<void> {
    if (this.#gl.isContextLost()) return Promise.resolve();
    const bridge = new Bridge(this.#module.GL, this.#gl, this.#keepsState);
    bridge.enter(() => this.#module._flipbook_renderer_create(0, 0, this.#scratch));
    const made = { bridge, renderer: this.#fields()[0] ?? 0 };
    this.#made = made;
    const programs = bridge.linked ?? [];
    bridge.linked = undefined;
    return untilCompiled(this.#gl, programs, () => this.#made === made);
  }

  #unmake(how: "_flipbook_renderer_destroy" | "_flipbook_renderer_abandon"): void {
    if (!this.#made) return;
    const { bridge, renderer } = this.#made;
    this.#made = undefined;
    bridge.enter(() => {
      this.#module[how](renderer);
    });
    bridge.close();
  }

  readonly #onLost = (event: Event): void => {
    event.preventDefault(); // or the browser never gives it back
    this.#unmake("_flipbook_renderer_abandon");
  };

  readonly #onContextRestored = (): void => {
    this.#restoring = true;
    const compiled = this.#make();
    const made = this.#made;
    void compiled.then(() => {
      if (!made || this.#made !== made) return;
      this.#restoring = false;
      this.onRestored?.();
    });
  };
}
