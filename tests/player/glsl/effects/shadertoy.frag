#version 330 core
#ifdef GL_ES
precision mediump float;
#error this is for another kind of GL
#endif
#define iTime time
#define iResolution vec3(area, 1)
#define R(a) mat2(cos(a + vec4(0, 11, 33, 0)))
#define S smoothstep
#define sat(x) clamp(x, 0, 1)
#define OCTAVES 3

out vec4 fragColor;
in vec2 fragTexCoord;
varying vec2 v_texcoord;

const float TAU = 2 * acos(-1);
mat2 spin = R(iTime / 4);

float noise2(in vec2 x) { return sin(x.x) * sin(x.y); };

float fbm(vec2 x) {
  float f = 0, a = .5;
  for (int i = 0; i < OCTAVES; i++, a /= 2, x *= 2 * spin) f += a * noise2(x + i);
  return f;
};

void mainImage(out vec4 O, vec2 U) {
  vec2 uv = (2 * U - iResolution.xy) / iResolution.y;
  lowp float d = sqrt(pow(uv.x, 2) + pow(uv.y, 2.));
  mediump vec3 col = .5 + .5 * cos(TAU * fbm(3 * uv) + ivec3(0, 2, 4));
  col *= S(1.5, 0, d);
  col.b += tanh(200 * uv.x) / 4 + pow(uv.y, 4) / 8 + pow(uv.x, 1) / 8;
  col = pow(col - .1, vec3(1 / 2.2));
  O = vec4(sat(col), 1);
}

vec4 effect(vec2 p) {
  mainImage(fragColor, p);
  return fragColor;
}
