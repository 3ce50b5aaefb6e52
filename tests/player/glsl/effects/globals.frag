// Globals that are worked out from params, in order, and arrays with no length.
uniform float size = 6.0;
uniform vec4 color = vec4(0.9, 0.4, 0.1, 1.0);
#pragma blur size

vec2 texel = 1 / area, middle = area / 2, fixed_point = vec2(3, 4);
float calls = 0;
float next() { return calls += 1; }
float first = next(), second = next() * first;
vec3 palette[] = vec3[](color.rgb, color.bgr, vec3(luma(color.rgb)));
float[] pair = float[](size, 1), triple = float[](1, 2, time);
vec4 here = source(fb_point);
struct { float gain; } settings, spare;
float weights[];
float later[];
float later[2];
const int later_length = later.length();

vec4 before_blur(vec4 pixel) { return pixel * second / 3; }

vec4 effect(vec2 p) {
  float local[];
  local[1] = weights[0] = .25;
  weights[later_length + 1] = triple[2] / triple.length();
  later[int(p.x) & 1] = local[1];
  settings.gain = 1;
  spare.gain = later[int(p.x) & 1];
  float size = size / pair[0];
  vec3 tint = palette[int(p.y) / 4 % palette.length()] * size;
  vec3 rgb = mix(blurred(p + fixed_point).rgb, tint, length((p - middle) * texel));
  rgb += here.rgb * weights[0] * (p.x > middle.x ? settings : spare).gain;
  return vec4(rgb * (calls / 4 + weights[3]), 1);
}
