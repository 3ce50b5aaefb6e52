// A jolted camera.
uniform float amount = 12.0;  // how far the picture moves, in stage pixels
uniform float speed = 1.0;    // 1 is 5.5 jolts a second; faster can count as flashing
#pragma spill amount
#pragma local

// Each jolt lands across from the last, and never at rest.
vec4 jolted(vec2 p, int jolt) {
  float angle = 6.2831853 * (0.4 * float(abs(jolt) % 5) + 0.2 * random(jolt, 1, 0));
  vec2 q = p + amount * (0.55 + 0.45 * random(jolt, 2, 0)) * vec2(cos(angle), sin(angle));
  // On the stage, a mirror image fills the strip that the move uncovers.
  bool mirrors = on_sprite == 0.0 && p == clamp(p, vec2(0.0), area);
  return source(mirrors ? area - abs(area - abs(q)) : q);
}

// Sliding would drag fine detail across each pixel and make it flicker. A quick fade reads as
// motion blur, and changes each pixel just once a jolt.
vec4 effect(vec2 p) {
  float rate = 5.5 * speed * (1.0 - 0.6 * calm);
  int jolt = beat(rate);
  return mix(jolted(p, jolt), jolted(p, jolt + 1), smoothstep(0.75, 1.0, phase(rate)));
}
