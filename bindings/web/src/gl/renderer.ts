import { FlipbookError } from "../error.js";
import { Bridge } from "./bridge.js";
import { untilCompiled } from "./compiling.js";
import type { GlModule } from "./emscripten.js";

export type { GlModule };

/** In pixels, from the bottom left, as for `gl.viewport`. */
interface Viewport {
  x: number;
  y: number;
  width: number;
  height: number;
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
  const gl = canvas.getContext("webgl2", attributes) as WebGL2RenderingContext | null;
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
  readonly #bridge: Bridge;
  readonly #scratch: number;
  readonly #listening = new AbortController();
  #renderer = 0; // a flipbook_renderer*
  #losses = 0;
  #restoring = false;

  /** In a `shared` context, a game's own, it draws over what is there. Else it clears first. */
  constructor(module: GlModule, gl: WebGL2RenderingContext, options: { shared: boolean }) {
    if (!("fenceSync" in gl)) {
      throw new FlipbookError("unsupported", "drawing needs a WebGL 2 context");
    }
    this.#module = module;
    this.#gl = gl;
    this.#shared = options.shared;
    this.#bridge = new Bridge(module.GL, gl, options.shared);
    this.#scratch = module._malloc(4 * VIEWPORT_FIELDS);
    this.ready = this.#make();
    if (this.#renderer === 0 && !gl.isContextLost()) {
      throw new FlipbookError("limit", "there is no memory for the renderer");
    }
    const { signal } = this.#listening;
    gl.canvas.addEventListener("webglcontextlost", this.#onLost, { signal });
    gl.canvas.addEventListener("webglcontextrestored", this.#onContextRestored, { signal });
  }

  get lost(): boolean {
    return this.#renderer === 0 || this.#restoring || this.#gl.isContextLost();
  }

  /** Gives a flipbook_status. While the context is lost it draws nothing, which is no error. */
  draw(player: number, viewport: Viewport, framebuffer: WebGLFramebuffer | null): number {
    if (this.lost) return OK;
    if (!this.#shared && !framebuffer) this.#gl.clear(this.#gl.COLOR_BUFFER_BIT);
    return this.#bridge.enter(() => {
      const target = framebuffer ? this.#bridge.lend("framebuffers", framebuffer) : 0;
      const { x, y, width, height } = viewport;
      this.#fields().set([4 * VIEWPORT_FIELDS, width, height, x, y, target]);
      return this.#module._flipbook_draw(this.#renderer, player, this.#scratch);
    });
  }

  destroy(): void {
    if (this.#listening.signal.aborted) return;
    this.#listening.abort();
    this.#bridge.enter(() => {
      this.#module._flipbook_renderer_destroy(this.#renderer);
    });
    this.#renderer = 0;
    this.#bridge.close();
    this.#module._free(this.#scratch);
  }

  #fields(): Int32Array {
    return new Int32Array(this.#module.HEAPU8.buffer, this.#scratch, VIEWPORT_FIELDS);
  }

  #make(): Promise<void> {
    if (this.#gl.isContextLost()) return Promise.resolve();
    const programs: WebGLProgram[] = [];
    this.#bridge.onLink = (program) => programs.push(program);
    this.#bridge.enter(() => this.#module._flipbook_renderer_create(0, 0, this.#scratch));
    this.#bridge.onLink = undefined;
    this.#renderer = this.#fields()[0] ?? 0;
    const losses = this.#losses;
    return untilCompiled(this.#gl, programs, () => this.#renderer !== 0 && this.#losses === losses);
  }

  readonly #onLost = (event: Event): void => {
    event.preventDefault(); // or the browser never gives it back
    this.#module._flipbook_renderer_abandon(this.#renderer);
    this.#renderer = 0;
    this.#losses += 1;
  };

  readonly #onContextRestored = (): void => {
    const losses = this.#losses;
    this.#restoring = true;
    void this.#make().then(() => {
      if (this.#losses !== losses || this.#renderer === 0) return;
      this.#restoring = false;
      this.onRestored?.();
    });
  };
}
