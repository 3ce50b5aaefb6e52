// A jolted camera.
uniform float amount = 12.0;  // how far the picture moves, in stage pixels
uniform float speed = 1.0;    // how fast
#pragma spill amount

vec4 effect(vec2 p) {
  float pace = speed * (1.0 - 0.7 * calm);
  // A lurching orbit, which never passes through rest, with a fine rattle on top.
  float angle = 6.2831853 * phase(1.75 * pace) + 1.6 * wander(5.0 * pace, 1);
  vec2 lurch = vec2(cos(angle), sin(angle)) * (0.65 + 0.15 * wander(4.0 * pace, 2));
  vec2 rattle = 0.2 * vec2(wander(19.0 * pace, 3), wander(23.0 * pace, 4));
  vec2 q = p + amount * (lurch + rattle * (1.0 - calm));
  // On the stage, a mirror image fills the strip that the move uncovers.
  return source(mix(area - abs(area - abs(q)), q, on_sprite));
}
