// A game's side of a WebGL 2 context. This file runs in the page.

export const size = { width: 64, height: 36 };

export function newContext(attributes) {
  return Object.assign(document.createElement("canvas"), size).getContext("webgl2", attributes);
}

/** With depth, stencil, and a second draw buffer that is blue. It is left bound. */
export function newFramebuffer(gl, format = gl.RGBA8) {
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  for (const [attachment, storage] of [
    [gl.COLOR_ATTACHMENT0, format],
    [gl.COLOR_ATTACHMENT1, gl.RGBA8],
    [gl.DEPTH_STENCIL_ATTACHMENT, gl.DEPTH24_STENCIL8],
  ]) {
    const buffer = gl.createRenderbuffer();
    gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
    gl.renderbufferStorage(gl.RENDERBUFFER, storage, size.width, size.height);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, buffer);
  }
  gl.drawBuffers([gl.COLOR_ATTACHMENT0, gl.COLOR_ATTACHMENT1]);
  gl.clearBufferfv(gl.COLOR, 1, [0, 0, 1, 1]);
  return framebuffer;
}

/** As they are stored: premultiplied, and the bottom row first. */
export function pixelsOf(gl, framebuffer = null, attachment = 0) {
  const pixels = new Uint8Array(4 * size.width * size.height);
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
  if (framebuffer) gl.readBuffer(gl.COLOR_ATTACHMENT0 + attachment);
  gl.readPixels(0, 0, size.width, size.height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return [...pixels];
}

function recordingProgram(gl) {
  const program = gl.createProgram();
  for (const [stage, body] of [
    [gl.VERTEX_SHADER, "gl_Position = vec4(0);"],
    [gl.FRAGMENT_SHADER, ""],
  ]) {
    const shader = gl.createShader(stage);
    gl.shaderSource(shader, `#version 300 es\nvoid main() { ${body} }`);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.transformFeedbackVaryings(program, ["gl_Position"], gl.INTERLEAVED_ATTRIBS);
  gl.linkProgram(program);
  return program;
}

export function setHostileState(gl) {
  const switches = `BLEND CULL_FACE DEPTH_TEST DITHER RASTERIZER_DISCARD SAMPLE_ALPHA_TO_COVERAGE
    SAMPLE_COVERAGE SCISSOR_TEST STENCIL_TEST`;
  for (const name of switches.split(/\s+/)) gl.enable(gl[name]);
  gl.blendFuncSeparate(gl.ZERO, gl.SRC_COLOR, gl.DST_ALPHA, gl.ZERO);
  gl.blendEquationSeparate(gl.FUNC_REVERSE_SUBTRACT, gl.MIN);
  gl.colorMask(false, true, false, false);
  gl.clearColor(1, 0, 1, 0.5);
  gl.cullFace(gl.FRONT_AND_BACK);
  gl.depthFunc(gl.NEVER);
  gl.stencilFunc(gl.NEVER, 0, 0);
  gl.sampleCoverage(0, false);
  gl.viewport(1, 2, 3, 4);
  gl.scissor(4, 3, 2, 1);
  const unpack = { ALIGNMENT: 8, ROW_LENGTH: 7, SKIP_ROWS: 2, SKIP_PIXELS: 3, SKIP_IMAGES: 1 };
  Object.assign(unpack, { IMAGE_HEIGHT: 1, FLIP_Y_WEBGL: 1, PREMULTIPLY_ALPHA_WEBGL: 1 });
  for (const [name, value] of Object.entries(unpack)) gl.pixelStorei(gl[`UNPACK_${name}`], value);
  gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.NONE);

  gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, gl.createBuffer());
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bindVertexArray(gl.createVertexArray());
  gl.enableVertexAttribArray(0);
  gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, gl.createFramebuffer());
  for (const unit of [0, 1, 2]) {
    gl.activeTexture(gl.TEXTURE0 + unit);
    // Emscripten numbers its own objects so, and a game may be built with it too.
    gl.bindTexture(gl.TEXTURE_2D, Object.assign(gl.createTexture(), { name: 3 + unit }));
    gl.bindSampler(unit, gl.createSampler());
  }
  gl.useProgram(recordingProgram(gl));
  gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, gl.createBuffer());
  gl.bufferData(gl.TRANSFORM_FEEDBACK_BUFFER, 64, gl.STATIC_DRAW);
  gl.beginTransformFeedback(gl.POINTS);

  const indexed = gl.getExtension("OES_draw_buffers_indexed");
  indexed.blendFunciOES(1, gl.ONE, gl.DST_COLOR);
  indexed.colorMaskiOES(1, true, false, true, false);
  const control = gl.getExtension("EXT_clip_control");
  control.clipControlEXT(control.UPPER_LEFT_EXT, control.ZERO_TO_ONE_EXT);
  gl.enable(gl.getExtension("WEBGL_clip_cull_distance").CLIP_DISTANCE0_WEBGL);
}

const numbers = new Map();

function plain(value) {
  if (ArrayBuffer.isView(value) || Array.isArray(value)) return [...value];
  if (value === null || typeof value !== "object") return value;
  if (!numbers.has(value)) numbers.set(value, numbers.size);
  return `${value.constructor.name} ${numbers.get(value)} ${JSON.stringify(value)}`;
}

/** Asks for every constant that WebGL has, so that nothing depends on a list of the player's. */
export function stateOf(gl) {
  const state = { own: [...Object.keys(gl), ...Object.keys(gl.canvas)] };
  for (const owner of [gl, gl.getExtension("EXT_clip_control")]) {
    for (const name in owner) {
      if (typeof owner[name] !== "number" || !/^[A-Z]/.test(name)) continue;
      const value = gl.getParameter(owner[name]);
      if (value !== null) state[name] = plain(value);
    }
  }
  for (const name of ["BLEND_SRC_RGB", "BLEND_DST_RGB", "BLEND_EQUATION_RGB", "COLOR_WRITEMASK"]) {
    state[`${name} 1`] = plain(gl.getIndexedParameter(gl[name], 1));
  }
  for (const unit of [0, 1, 2]) {
    gl.activeTexture(gl.TEXTURE0 + unit);
    const bindings = [gl.TEXTURE_BINDING_2D, gl.SAMPLER_BINDING];
    state[`unit ${unit}`] = bindings.map((name) => plain(gl.getParameter(name)));
  }
  gl.activeTexture(state.ACTIVE_TEXTURE);
  while (gl.getError() !== gl.NO_ERROR); // most constants name no state
  return state;
}

/** Tells `hear(method, args, result)` of each call to any context from now on. */
export function spy(hear) {
  const { prototype } = WebGL2RenderingContext;
  for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    if (typeof value !== "function") continue;
    prototype[name] = function (...args) {
      const result = value.apply(this, args);
      hear(name, args, result);
      return result;
    };
  }
}

/** A player that shows `scene` at its start. */
export async function showing(scene, options) {
  const player = await window.Flipbook.create({
    ...{ pack: "game.fbpack", offline: true, manual: true },
    ...options,
  });
  void player.play(scene);
  player.update(0);
  return player;
}
