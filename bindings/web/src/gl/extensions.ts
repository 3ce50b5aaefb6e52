// State that a game may have set through extensions, which Emscripten has no functions for.

type Gl = WebGL2RenderingContext;

interface ClipControl {
  readonly CLIP_DEPTH_MODE_EXT: GLenum;
  readonly CLIP_ORIGIN_EXT: GLenum;
  readonly LOWER_LEFT_EXT: GLenum;
  clipControlEXT(origin: GLenum, depth: GLenum): void;
}

/** Has `standIn` set the blending and mask of the first draw buffer, and leave the others'. */
export function spareOtherDrawBuffers(gl: Gl, standIn: Gl): void {
  const indexed = gl.getExtension("OES_draw_buffers_indexed") as OES_draw_buffers_indexed | null;
  if (!indexed) return;
  standIn.enable = (name) => {
    if (name === gl.BLEND) indexed.enableiOES(name, 0);
    else gl.enable(name);
  };
  standIn.disable = (name) => {
    if (name === gl.BLEND) indexed.disableiOES(name, 0);
    else gl.disable(name);
  };
  standIn.blendEquationSeparate = indexed.blendEquationSeparateiOES.bind(indexed, 0);
  standIn.blendFuncSeparate = indexed.blendFuncSeparateiOES.bind(indexed, 0);
  standIn.colorMask = indexed.colorMaskiOES.bind(indexed, 0);
}

/** Runs `draw` with clip space the usual way up. */
export function upright<Result>(gl: Gl, draw: () => Result): Result {
  const control = gl.getExtension("EXT_clip_control") as ClipControl | null;
  if (!control) return draw();
  const origin = gl.getParameter(control.CLIP_ORIGIN_EXT) as GLenum;
  if (origin === control.LOWER_LEFT_EXT) return draw();
  const depth = gl.getParameter(control.CLIP_DEPTH_MODE_EXT) as GLenum;
  control.clipControlEXT(control.LOWER_LEFT_EXT, depth);
  try {
    return draw();
  } finally {
    control.clipControlEXT(origin, depth);
  }
}
