import type { EmscriptenGl, NameTable, TableName } from "./emscripten.js";
import { spareOtherDrawBuffers } from "./extensions.js";

type Gl = WebGL2RenderingContext;

function tablesOfBindings(gl: Gl): Map<GLenum, TableName> {
  return new Map([
    [gl.CURRENT_PROGRAM, "programs"],
    [gl.DRAW_FRAMEBUFFER_BINDING, "framebuffers"],
    [gl.PIXEL_UNPACK_BUFFER_BINDING, "buffers"],
    [gl.SAMPLER_BINDING, "samplers"],
    [gl.TEXTURE_BINDING_2D, "textures"],
    [gl.VERTEX_ARRAY_BINDING, "vaos"],
  ]);
}

/** The settings that a browser must ask its GPU process for, as a new context has them. */
function slowSettings(gl: Gl): Map<GLenum, unknown> {
  return new Map<GLenum, unknown>([
    [gl.BLEND_DST_ALPHA, gl.ZERO],
    [gl.BLEND_DST_RGB, gl.ZERO],
    [gl.BLEND_EQUATION_ALPHA, gl.FUNC_ADD],
    [gl.BLEND_EQUATION_RGB, gl.FUNC_ADD],
    [gl.BLEND_SRC_ALPHA, gl.ONE],
    [gl.BLEND_SRC_RGB, gl.ONE],
    [gl.COLOR_CLEAR_VALUE, [0, 0, 0, 0]],
    [gl.COLOR_WRITEMASK, [true, true, true, true]],
    [gl.SCISSOR_BOX, [0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight]],
    [gl.TRANSFORM_FEEDBACK_ACTIVE, false],
    [gl.UNPACK_ROW_LENGTH, 0],
  ]);
}

/** An object of our own that passes every call on to `gl`. */
function forwardTo(gl: Gl): Gl {
  const methods = gl as unknown as Record<string, (...args: unknown[]) => unknown>;
  const forwarded: typeof methods = {};
  for (const name in gl) {
    if (typeof methods[name] !== "function") continue;
    forwarded[name] = (...args) => methods[name]?.(...args);
  }
  return forwarded as unknown as Gl;
}

/**
 * Stands between Emscripten and a context. It lends names to a game's objects, so that the engine
 * can put them back, and spares the page the questions that wait for the GPU process. Emscripten
 * keeps its notes on the stand-in, so a game that uses Emscripten too keeps its own.
 */
export class Bridge {
  /** Every program that the engine has linked, until this is set to none. */
  linked: WebGLProgram[] | undefined = [];

  readonly #emscripten: EmscriptenGl;
  readonly #gl: Gl;
  readonly #handle: number;
  readonly #spareNames: number[] = [];
  readonly #loans: [NameTable, number][] = [];
  readonly #encodings = new WeakMap<object, unknown>(); // by texture or renderbuffer

  /** Unless it `keepsState`, the slow settings are not asked for, and are left as when new. */
  constructor(emscripten: EmscriptenGl, gl: Gl, keepsState: boolean) {
    this.#emscripten = emscripten;
    this.#gl = gl;
    const tables = tablesOfBindings(gl);
    const assumed = keepsState ? undefined : slowSettings(gl);
    const standIn = forwardTo(gl);
    if (keepsState) spareOtherDrawBuffers(gl, standIn);
    standIn.getParameter = (name) => {
      const value: unknown = assumed?.get(name) ?? gl.getParameter(name);
      const table = tables.get(name);
      return table && value ? { name: this.lend(table, value) } : value;
    };
    standIn.isFramebuffer = (framebuffer) => this.#canBind(framebuffer);
    standIn.getFramebufferAttachmentParameter = (target, attachment, name) =>
      this.#ofAttachment(target, attachment, name);
    standIn.linkProgram = (program) => {
      gl.linkProgram(program);
      this.linked?.push(program);
    };
    const attributes = { majorVersion: 2, enableExtensionsByDefault: false };
    this.#handle = emscripten.registerContext(standIn, attributes);
  }

  /** Runs `call` with the context current. */
  enter<Result>(call: () => Result): Result {
    this.#emscripten.makeContextCurrent(this.#handle);
    try {
      return call();
    } finally {
      for (const [table, name] of this.#loans.splice(0)) {
        table[name] = null;
        this.#spareNames.push(name);
      }
    }
  }

  /** A name for one of the game's objects, until `enter` returns. */
  lend(kind: TableName, object: object): number {
    const table = this.#emscripten[kind];
    const name = this.#spareNames.pop() ?? this.#emscripten.getNewId(table);
    table[name] = object;
    this.#loans.push([table, name]);
    return name;
  }

  close(): void {
    this.#emscripten.deleteContext(this.#handle);
  }

  #canBind(framebuffer: WebGLFramebuffer | null): boolean {
    const gl = this.#gl;
    const bound = () => gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING) as WebGLFramebuffer | null;
    const before = bound();
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, framebuffer);
    const isBound = bound() === framebuffer;
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, before);
    return isBound;
  }

  #ofAttachment(target: GLenum, attachment: GLenum, name: GLenum): unknown {
    const gl = this.#gl;
    const ask = (what: GLenum): unknown =>
      gl.getFramebufferAttachmentParameter(target, attachment, what);
    if (name !== gl.FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING || attachment === gl.BACK) {
      return ask(name);
    }
    const image = ask(gl.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) as object;
    if (!this.#encodings.has(image)) this.#encodings.set(image, ask(name));
    return this.#encodings.get(image);
  }
}
