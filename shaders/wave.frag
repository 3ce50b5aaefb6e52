// Ripples, as under water or in a dream.
uniform float amount = 10.0;  // how far the picture bends, in stage pixels
uniform float size = 180.0;   // the length of a wave, in stage pixels
uniform float speed = 1.0;    // 1 passes a wave every two seconds
#pragma spill amount
#pragma local

vec4 effect(vec2 p) {
  const float turn = 6.2831853;
  float pace = speed * (1.0 - 0.5 * calm);
  vec2 q = p / max(size, 0.01);
  float across = sin(turn * fract(q.y + 0.15 * q.x - phase(0.5 * pace)));
  float down = cos(turn * fract(0.7 * q.x - 0.1 * q.y - phase(0.375 * pace)));
  return source(p + amount * vec2(across, 0.45 * down));
}
