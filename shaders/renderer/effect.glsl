// What a preset can use. Its own text follows this file. Names that start with fb_ are private.
uniform vec2 area;        // the size of the stage, sprite or group, in stage pixels
uniform float pixel_size; // of one target pixel, in stage pixels
uniform float time;       // seconds since the track began
uniform float calm;       // 1 when the game asks for reduced flashing, else 0
uniform float on_sprite;  // 1 in a track's fx, 0 on an FX track

uniform vec4 fb_uv_map;
uniform vec2 fb_uv_skew;   // a group's area may lie askew on its surface
uniform vec4 fb_readable;  // past these corners, the input's border repeats
uniform vec4 fb_clock;  // whole seconds, and their fraction
uniform vec4 fb_mix;    // opacity; whether edges cut the input, and the result; gather taps a side
uniform vec4 fb_backdrop;
uniform sampler2D fb_blurred;
uniform vec4 fb_blurred_map;
uniform vec4 fb_bounds;
uniform vec4 fb_cell;  // the size of one texel of the blur, in stage pixels

// The input at p, premultiplied.
vec4 source(vec2 p) {
  vec2 q = clamp(p, fb_readable.xy, fb_readable.zw);
  vec4 color = texture(fb_texture, q * fb_uv_map.xy + fb_uv_map.zw + q.yx * fb_uv_skew);
#ifdef FB_SPILLS
  color *= mix(1.0, fb_coverage(p), fb_mix.y);
#endif
  return color;
}

#ifdef FB_BLURS
vec4 blurred(vec2 p) {
  vec2 uv = p * fb_blurred_map.xy + fb_blurred_map.zw;
  return texture(fb_blurred, clamp(uv, fb_bounds.xy, fb_bounds.zw));
}
#endif

vec3 straight(vec4 color) {
  return color.rgb / max(color.a, 1e-5);
}

float luma(vec3 color) {
  return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

// Whole and fractional parts of time * rate, which a float alone would blur after some hours.
vec2 fb_beats(float rate) {
  float coarse = floor(rate * 64.0) / 64.0;
  float whole = fb_clock.x * coarse;
  float rest = fract(whole) + fb_clock.x * (rate - coarse) + fb_clock.y * rate + 1e-4;
  return vec2(floor(whole) + floor(rest), fract(rest));
}

// How many beats have passed, at `rate` a second.
int beat(float rate) {
  return int(fb_beats(rate).x);
}

// How far the current beat has come, from 0 to 1.
float phase(float rate) {
  return fb_beats(rate).y;
}

// Which square of a grid holds p. The nudge settles ties the same way on every GPU.
ivec2 grid_cell(vec2 p, vec2 size) {
  return ivec2(floor((p + 0.02) / max(size, 0.001)));
}

// From 0 to 1, and the same on every GPU.
float random(int a, int b, int c) {
  uint h = uint(a) * 0x9e3779b1u + uint(b) * 0x7feb352du + uint(c) * 0x846ca68bu + 0x2545f491u;
  h = (h ^ (h >> 16)) * 0x85ebca6bu;
  h = (h ^ (h >> 13)) * 0xc2b2ae35u;
  return float(int(h >> 8)) / 16777216.0;
}

// Smooth noise from 0 to 1, with features one unit wide.
float noise(vec2 p, int seed) {
  ivec2 i = ivec2(floor(p));
  vec2 f = smoothstep(0.0, 1.0, fract(p));
  return mix(mix(random(i.x, i.y, seed), random(i.x + 1, i.y, seed), f.x),
             mix(random(i.x, i.y + 1, seed), random(i.x + 1, i.y + 1, seed), f.x), f.y);
}

// From -1 to 1, smoothly changing course `rate` times a second.
float wander(float rate, int seed) {
  int now = beat(rate);
  float eased = smoothstep(0.0, 1.0, phase(rate));
  return 2.0 * mix(random(now, seed, 0), random(now + 1, seed, 0), eased) - 1.0;
}

// Noise from 0 to 1 that is smooth along x, and unrelated from one line to the next.
float streaks(float x, int line, int seed) {
  x += 7.0 * random(line, seed, -1);
  int i = int(floor(x));
  return mix(random(i, line, seed), random(i + 1, line, seed), smoothstep(0.0, 1.0, fract(x)));
}

// 1 between lines that are `pitch` apart and 0 on them. It fades to a half before the lines get
// too fine for the target, where they would turn into moire.
float scanline(float y, float pitch) {
  float resolved = smoothstep(1.6, 3.6, pitch / pixel_size);
  return 0.5 + 0.5 * resolved * cos(6.2831853 * fract(y / max(pitch, 0.001)));
}

// The input as video tape keeps it: soft and ringing in brightness, smeared and late in colour.
vec4 tape(vec2 p, float smear) {
  vec4 sharp = 0.5 * (source(p + vec2(0.25 * smear, 0.0)) + source(p - vec2(0.25 * smear, 0.0)));
  vec4 echo = source(p - vec2(1.2 * smear, 0.0));
  vec4 late = 0.25 * sharp + 0.4 * echo + 0.35 * source(p - vec2(2.8 * smear, 0.0));
  float light = luma(sharp.rgb + 0.25 * (sharp.rgb - echo.rgb));
  return vec4(light + late.rgb - luma(late.rgb), sharp.a);
}

#ifdef FB_GATHER
#ifdef FB_BEFORE_BLUR
vec4 before_blur(vec4 color);
#define FB_READ(p) before_blur(source(p))
#else
#define FB_READ(p) source(p)
#endif

// Averages the input over one texel of the blur.
void main() {
  vec2 stride = fb_cell.xy / fb_mix.w;
  vec2 first = fb_point + 0.5 * (stride - fb_cell.xy);
  vec4 sum = vec4(0.0);
  for (float y = 0.0; y < fb_mix.w; ++y) {
    for (float x = 0.0; x < fb_mix.w; ++x) sum += FB_READ(first + vec2(x, y) * stride);
  }
  fb_color = clamp(sum / (fb_mix.w * fb_mix.w), 0.0, 1.0);  // a surface of floats would not
}
#else
vec4 effect(vec2 p);

void main() {
  vec4 color = clamp(effect(fb_point), 0.0, 1.0);
  color.rgb = min(color.rgb, color.a);
  color = mix(source(fb_point), color, fb_mix.x);
  color += fb_backdrop * (1.0 - color.a);
  fb_color = color * fb_tint * mix(1.0, fb_coverage(fb_point), fb_mix.z);
}
#endif
