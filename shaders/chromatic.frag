// A cheap lens: colours part towards the edges.
uniform float amount = 10.0;             // how far red and blue move at the corners, in stage pixels
uniform vec2 offset = vec2(1.5, 0.0);    // how far they also move everywhere, in stage pixels
#pragma spill amount

vec4 effect(vec2 p) {
  vec2 outward = (p - 0.5 * area) / length(0.5 * area);
  vec2 shift = outward * amount + offset * min(abs(amount), 1.0);
  // Five overlapping bands make a spectrum, where three would make ghosts.
  vec4 red = source(p - shift);
  vec4 yellow = source(p - 0.5 * shift);
  vec4 green = source(p);
  vec4 cyan = source(p + 0.5 * shift);
  vec4 blue = source(p + shift);
  vec2 r = 0.6 * red.ra + 0.4 * yellow.ra;
  vec2 g = 0.5 * green.ga + 0.25 * (yellow.ga + cyan.ga);
  vec2 b = 0.6 * blue.ba + 0.4 * cyan.ba;
  return vec4(r.x, g.x, b.x, max(r.y, max(g.y, b.y)));
}
