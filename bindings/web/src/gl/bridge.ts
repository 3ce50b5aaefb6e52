import type { EmscriptenGl, NameTable, TableName } from "./emscripten.js";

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

/** An object of our own that passes every call on to `gl`. */
function forwardTo(gl: Gl): Gl {
  const methods = gl as unknown as Record<string, (...args: unknown[]) => unknown>;
  const forwarded: typeof methods = {};
  for (const name in gl) {
    if (typeof methods[name] === "function") forwarded[name] = (...args) => methods[name]?.(...args);
  }
  return forwarded as unknown as Gl;
}

/**
 * Stands between Emscripten and a context. It lends names to a game's objects, so that the engine
 * can put them back, and spares the page the questions that wait for the GPU process. Emscripten
 * keeps its notes on the stand-in, so a game that uses Emscripten too keeps its own.
 */
export class Bridge {
  /** Told of each program that the engine links. */
  onLink: ((program: WebGLProgram) => void) | undefined;

  readonly #emscripten: EmscriptenGl;
  readonly #gl: Gl;
  readonly #handle: number;
  readonly #spareNames: number[] = [];
  readonly #loans: [NameTable, number][] = [];
  readonly #encodings = new WeakMap<object, unknown>(); // by texture or renderbuffer

  /** Unless the context is `shared`, only the engine sets its state, and always puts it back. */
  constructor(emscripten: EmscriptenGl, gl: Gl, shared: boolean) {
    this.#emscripten = emscripten;
    this.#gl = gl;
    const tables = tablesOfBindings(gl);
    const known = new Map<GLenum, unknown>();
    const standIn = forwardTo(gl);
    standIn.getParameter = (name) => {
      const value: unknown = known.get(name) ?? gl.getParameter(name);
      const table = tables.get(name);
      if (table) return value && { name: this.lend(table, value) };
      const isOfFramebuffer = name >= gl.DRAW_BUFFER0 && name <= gl.DRAW_BUFFER15;
      if (!shared && !isOfFramebuffer) known.set(name, value);
      return value;
    };
    standIn.isFramebuffer = (framebuffer) => this.#canBind(framebuffer);
    standIn.getFramebufferAttachmentParameter = (target, attachment, name) =>
      this.#ofAttachment(target, attachment, name);
    standIn.linkProgram = (program) => {
      gl.linkProgram(program);
      this.onLink?.(program);
    };
    this.#handle = emscripten.registerContext(standIn, { majorVersion: 2 });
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
