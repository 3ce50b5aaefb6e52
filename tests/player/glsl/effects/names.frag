// Names that ES or WebGL keep for themselves, and built-in functions written anew.
uniform float sample = 0.75;
uniform float distance = 5.0;
uniform vec2 my__offset = vec2(2.0, 1.0);
uniform vec4 webgl_tint = vec4(1.0, 0.8, 0.6, 1.0);

struct resource { float patch, length; vec2 __at; };

float early(float x) { return round(x); }
float round(float x) { return floor(x); }
float inverse(float x) { return 1 - x; }
vec3 mix(vec3 a, vec3 b) { return (a + b) / 2; }
float packHalf2x16(vec2 coherent) { return coherent.x / coherent.y; }
vec4 texture2D(vec2 readonly) { return source(readonly); }

vec4 effect(vec2 p) {
  resource buffer = resource(1, length(p / area), p + my__offset * distance);
  vec4 texture = texture2D(buffer.__at), shared = source(p);
  float step = round(4 * buffer.length + .1) / 8, _webgl_x = early(p.y / 9.9) / 8, GL_ES = .5;
  vec3 restrict = mix(texture.rgb, shared.rgb) * inverse(step) * buffer.patch;
  float writeonly = packHalf2x16(ivec2(1, 8)) + noise1(p) + noise3(1).y;
  return vec4(restrict * sample * webgl_tint.rgb + _webgl_x * GL_ES + writeonly, 1);
}
