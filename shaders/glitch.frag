// A broken digital signal: torn slices, stray blocks and split colours.
uniform float amount = 48.0;  // how far slices jump, in stage pixels
uniform float size = 28.0;    // the height of a slice, in stage pixels
uniform float speed = 1.0;    // how fast the damage changes
#pragma spill amount

// Each part keeps its damage for a beat, and the parts change out of step. The picture as a whole
// is restless, but no place in it flickers.
int epoch(int a, int b) {
  float rate = 2.5 * speed * (1.0 - 0.6 * calm);
  return beat(rate) + int(phase(rate) + floor(8.0 * random(a, b, 7)) / 8.0);
}

vec4 effect(vec2 p) {
  int slice = grid_cell(p, vec2(size)).y;
  int when = epoch(slice, 0);
  // One slice in each four tears, so that a small sprite has its share at every moment.
  int group = slice >> 2;
  bool torn = (slice & 3) == int(4.0 * random(group, epoch(group, 1), 1));
  float jump = 2.0 * random(slice, when, 2) - 1.0;
  float shift = torn ? 0.8 * jump * abs(jump) : 0.0;

  int line = grid_cell(p, vec2(0.25 * size)).y;
  float sliver = random(line, when, 3);
  shift += sliver > 0.95 ? 16.0 * (sliver - 0.975) : 0.0;

  float run = size * (2.0 + floor(6.0 * random(slice, when, 4)));
  int block = grid_cell(p, vec2(run)).x;
  float fate = random(block, slice, when);
  bool stray = fate > 0.955;
  vec2 q = p + amount * (stray ? vec2(40.0 * (fate - 0.9775), 0.5 * jump) : vec2(shift, 0.0));

  vec2 split = vec2(amount * (torn || stray ? 0.2 : 0.05), 0.0);
  vec4 red = source(q + split);
  vec4 green = source(q);
  vec4 blue = source(q - split);
  vec4 pixel = vec4(red.r, green.g, blue.b, max(red.a, max(green.a, blue.a)));
  if (fate > 0.98) {
    // The wrong colour at the same brightness.
    vec3 cast_off = jump > 0.0 ? vec3(-0.5, 0.13, 0.2) : vec3(0.4, -0.17, 0.5);
    pixel.rgb += cast_off * luma(pixel.rgb) * min(abs(amount) / 48.0, 1.0);
  }
  return pixel;
}
