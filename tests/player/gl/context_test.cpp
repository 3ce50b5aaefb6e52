// The renderer as a guest in a game's context.
#include "tests/player/gl/studio.hpp"

using namespace flipbook::test;

namespace {

constexpr auto hostile_switches = std::to_array<GLenum>(
    {GL_BLEND, GL_DEPTH_TEST, GL_STENCIL_TEST, GL_SCISSOR_TEST, GL_CULL_FACE, GL_RASTERIZER_DISCARD,
     GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_COVERAGE, GL_DITHER});

// Uses every kind of pass: uploads, reductions, a plain colour, both kinds of effect, and a
// masked group that is seen through.
struct BusyPicture {
  explicit BusyPicture(Studio& studio) {
    studio.background = rgba(20, 30, 40);
    Quad glowing = place(frame, 30, 4, 0.3, 20);
    glowing.effect = studio.effect(builtin("bloom"));
    glowing.blend = Blend::screen;
    Quad bar = place(frame, 0, 40);
    bar.frame = nullptr;
    bar.alpha = 0.5;
    picture = studio.picture({place(frame, 3, 3, 0.8), glowing, studio.effect(builtin("wave")),
                              studio.effect(builtin("sepia")), bar,
                              Group{.layer_count = 1, .mask_count = 1}, glowing, bar});
  }

  Frame frame = pattern_frame({61, 47});
  Picture picture;
};

GLuint generated(PFNGLGENTEXTURESPROC generate) {
  GLuint name = 0;
  generate(1, &name);
  return name;
}

// In sRGB, with a second draw buffer, depth and stencil: every hostile setting has something to
// spoil.
GLuint game_framebuffer(const Gl& gl, Size size) {
  const GLuint framebuffer = generated(gl.GenFramebuffers);
  gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  for (const auto& [format, attachment] : {std::pair{GL_SRGB8_ALPHA8, GL_COLOR_ATTACHMENT0},
                                           {GL_RGBA8, GL_COLOR_ATTACHMENT1},
                                           {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL_ATTACHMENT}}) {
    const GLuint buffer = generated(gl.GenRenderbuffers);
    gl.BindRenderbuffer(GL_RENDERBUFFER, buffer);
    gl.RenderbufferStorage(GL_RENDERBUFFER, format, size.width, size.height);
    gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
  }
  gl.DrawBuffers(2, std::array<GLenum, 2>{GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1}.data());
  gl.ClearBufferfv(GL_COLOR, 1, Uniform{0, 0, 1, 1}.data());
  return framebuffer;
}

GLuint game_program(const Gl& gl) {
  const GLuint program = gl.CreateProgram();
  for (const auto& [stage, text] :
       {std::pair{GL_VERTEX_SHADER, "void main() { gl_Position = vec4(0); }"},
        {GL_FRAGMENT_SHADER, "void main() {}"}}) {
    const GLuint shader = gl.CreateShader(stage);
    const std::array source{gl.desktop ? "#version 330 core\n" : "#version 300 es\n", text};
    gl.ShaderSource(shader, 2, source.data(), nullptr);
    gl.CompileShader(shader);
    gl.AttachShader(program, shader);
  }
  const char* recorded = "gl_Position";
  gl.TransformFeedbackVaryings(program, 1, &recorded, GL_INTERLEAVED_ATTRIBS);
  gl.LinkProgram(program);
  return program;
}

void set_hostile_state(const Gl& gl) {
  for (const GLenum name : hostile_switches) gl.Enable(name);
  if (gl.srgb_switch) gl.Enable(GL_FRAMEBUFFER_SRGB);
  if (gl.sample_mask) gl.Enable(GL_SAMPLE_MASK);
  if (gl.clip_distances) gl.Enable(GL_CLIP_DISTANCE0);
  gl.BlendFuncSeparate(GL_ZERO, GL_SRC_COLOR, GL_DST_ALPHA, GL_ZERO);
  gl.BlendEquationSeparate(GL_FUNC_REVERSE_SUBTRACT, GL_MIN);
  gl.ColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_FALSE);
  if (gl.indexed_blending) {
    gl.Disablei(GL_BLEND, 1);
    gl.ColorMaski(1, GL_TRUE, GL_FALSE, GL_TRUE, GL_FALSE);
  }
  if (gl.ARB_draw_buffers_blend) gl.BlendFuncSeparateiARB(1, GL_ONE, GL_DST_COLOR, GL_ONE, GL_ONE);
  if (gl.ARB_clip_control) gl.ClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
  if (gl.desktop) {
    for (const GLenum name : {GL_COLOR_LOGIC_OP, GL_POLYGON_SMOOTH, GL_PRIMITIVE_RESTART}) {
      gl.Enable(name);
    }
    gl.LogicOp(GL_INVERT);
    gl.PolygonMode(GL_FRONT_AND_BACK, GL_LINE);
  }
  gl.DepthFunc(GL_NEVER);
  gl.StencilFunc(GL_NEVER, 0, 0);
  gl.CullFace(GL_FRONT_AND_BACK);
  gl.ClearColor(1, 0, 1, 0);
  gl.Viewport(1, 2, 3, 4);
  gl.Scissor(4, 3, 2, 1);
  gl.PixelStorei(GL_UNPACK_ALIGNMENT, 8);
  gl.PixelStorei(GL_UNPACK_ROW_LENGTH, 7);
  gl.PixelStorei(GL_UNPACK_SKIP_ROWS, 2);
  gl.PixelStorei(GL_UNPACK_SKIP_PIXELS, 3);
  gl.BindBuffer(GL_PIXEL_UNPACK_BUFFER, generated(gl.GenBuffers));
  gl.BindBuffer(GL_ARRAY_BUFFER, generated(gl.GenBuffers));
  gl.BindVertexArray(generated(gl.GenVertexArrays));
  gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, generated(gl.GenFramebuffers));
  gl.UseProgram(game_program(gl));
  if (!gl.desktop || gl.ARB_transform_feedback2) {
    gl.BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, generated(gl.GenBuffers));
    gl.BufferData(GL_TRANSFORM_FEEDBACK_BUFFER, 64, nullptr, GL_STATIC_DRAW);
    gl.BeginTransformFeedback(GL_POINTS);
  }
  for (GLuint unit = 0; unit < 3; ++unit) {
    gl.ActiveTexture(GL_TEXTURE0 + unit);
    gl.BindTexture(GL_TEXTURE_2D, generated(gl.GenTextures));
    gl.BindSampler(unit, generated(gl.GenSamplers));
  }
}

// Asks for every state that the driver has, so that nothing depends on a list of ours.
std::map<GLenum, std::vector<GLint>> all_state(const Gl& gl) {
  std::map<GLenum, std::vector<GLint>> state;
  const auto ask = [&](GLenum name, const auto& query) {
    std::array<GLint, 256> values{};
    query(values.data());
    if (gl.GetError() != GL_NO_ERROR) return;
    state[name].insert(state[name].end(), values.begin(), values.begin() + 4);
  };
  for (const auto& [first, end] : {std::pair{0x0b00U, 0x0e00U},
                                   {0x3000U, 0x3008U},
                                   {0x8000U, 0x8e28U},
                                   {0x8e29U, 0x9040U},
                                   {0x935cU, 0x935eU}}) {  // not the clock
    for (GLenum name = first; name < end; ++name) {
      ask(name, [&](GLint* into) { gl.GetIntegerv(name, into); });
      if (state.contains(name)) ask(name, [&](GLint* into) { gl.GetIntegeri_v(name, 1, into); });
    }
  }
  for (GLuint unit = 0; unit < 3; ++unit) {
    gl.ActiveTexture(GL_TEXTURE0 + unit);
    for (const GLenum name : {GL_TEXTURE_BINDING_2D, GL_SAMPLER_BINDING}) {
      ask(name, [&](GLint* into) { gl.GetIntegerv(name, into); });
    }
  }
  return state;
}

int live_objects(const Gl& gl) {
  // Gl loads only what the renderer calls, on ES.
  const auto is_sampler = reinterpret_cast<PFNGLISSAMPLERPROC>(Offscreen::loader()("glIsSampler"));
  int count = 0;
  for (GLuint name = 1; name < 500; ++name) {
    for (const auto is : {gl.IsTexture, gl.IsFramebuffer, is_sampler, gl.IsVertexArray,
                          gl.IsProgram, gl.IsShader, gl.IsBuffer}) {
      count += is(name);
    }
  }
  return count;
}

// Of the framebuffer that is bound, as it is stored.
Image read_attachment(const Gl& gl, GLenum attachment, Size size) {
  Image image(size);
  gl.ReadBuffer(attachment);
  gl.ReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, image.row(0));
  REQUIRE(gl.GetError() == GL_NO_ERROR);
  return image;
}

}  // namespace

TEST_CASE("drawing works from hostile state and leaves it as it was") {
  Studio studio({64, 48});
  const Gl& gl = studio.gl;
  const BusyPicture busy(studio);
  const auto draw_fresh = [&](GLuint framebuffer) {
    const auto renderer = GlRenderer::create(Offscreen::loader());
    REQUIRE_OK((*renderer)->draw(busy.picture, {framebuffer, 0, 0, studio.stage}));
    return read_attachment(gl, GL_COLOR_ATTACHMENT0, studio.stage);
  };
  const Image expected = draw_fresh(game_framebuffer(gl, studio.stage));

  const GLuint framebuffer = game_framebuffer(gl, studio.stage);
  set_hostile_state(gl);
  REQUIRE(gl.GetError() == GL_NO_ERROR);
  const auto before = all_state(gl);
  REQUIRE(before.size() > (gl.desktop ? 150 : 120));
  CHECK(largest_difference(draw_fresh(framebuffer), expected) == 0);
  for (const auto& [name, values] : all_state(gl)) {
    CAPTURE(name);
    CHECK(values == before.at(name));
  }
}

TEST_CASE("an sRGB target gets the same bytes as any other and only in its first draw buffer") {
  Studio studio({64, 48});
  const Gl& gl = studio.gl;
  const BusyPicture busy(studio);
  REQUIRE_OK(studio.renderer->draw(busy.picture, studio.offscreen->target()));
  const Image plain = read_attachment(gl, GL_COLOR_ATTACHMENT0, studio.stage);

  const GLuint framebuffer = game_framebuffer(gl, studio.stage);
  REQUIRE_OK(studio.renderer->draw(busy.picture, {framebuffer, 0, 0, studio.stage}));
  CHECK(largest_difference(read_attachment(gl, GL_COLOR_ATTACHMENT0, studio.stage), plain) <= 1);
  CHECK(largest_difference(read_attachment(gl, GL_COLOR_ATTACHMENT1, studio.stage),
                           solid_frame(studio.stage, rgba(0, 0, 255)).image) == 0);
  CHECK(gl.integer(GL_DRAW_BUFFER1) == GL_COLOR_ATTACHMENT1);
}

TEST_CASE("an error that the game has not yet collected is still there after drawing") {
  Studio studio({64, 48});
  const BusyPicture busy(studio);
  studio.gl.Enable(GL_RED);
  REQUIRE_OK(studio.renderer->draw(busy.picture, studio.offscreen->target()));
  CHECK(studio.gl.GetError() == GL_INVALID_ENUM);
}

TEST_CASE("a renderer leaves no GL object behind") {
  Studio studio({64, 48});
  const BusyPicture busy(studio);
  studio.renderer.reset();
  const int before = live_objects(studio.gl);
  {
    const auto renderer = GlRenderer::create(Offscreen::loader());
    REQUIRE_OK((*renderer)->draw(busy.picture, studio.offscreen->target()));
    CHECK_FALSE((*renderer)->compile(*own_preset("broken")));
    CHECK(live_objects(studio.gl) > before);
  }
  CHECK(live_objects(studio.gl) == before);
}

TEST_CASE("after a lost context a new renderer carries on and the old one touches nothing") {
  Studio lost({64, 48});
  const BusyPicture busy(lost);
  REQUIRE_OK(lost.renderer->draw(busy.picture, lost.offscreen->target()));
  const Image expected = lost.read();
  lost.offscreen.reset();

  // The new context hands out the same names again.
  Studio fresh({64, 48});
  REQUIRE_OK(fresh.renderer->draw(busy.picture, fresh.offscreen->target()));
  const int objects = live_objects(fresh.gl);
  lost.renderer->abandon();
  CHECK_FALSE(lost.renderer->draw(busy.picture, fresh.offscreen->target()));
  lost.renderer.reset();
  CHECK(live_objects(fresh.gl) == objects);
  CHECK(largest_difference(fresh.read(), expected) == 0);
}

TEST_CASE("a missing context or loader or framebuffer is an error") {
  CHECK_FALSE(GlRenderer::create({}));
  CHECK_FALSE(GlRenderer::create([](const char*) -> void* { return nullptr; }));
  CHECK_THAT(GlRenderer::create(Offscreen::loader()).error().message,
             has_text("no OpenGL context"));
  const Studio studio({4, 4});
  CHECK_FALSE(studio.renderer->draw(studio.picture({}), {1234, 0, 0, {4, 4}}));
}
