// Tape running backwards.
vec4 effect(vec2 p) {
  vec4 pixel = source(p);
  return vec4(pixel.rgb * (0.9 + 0.1 * cos(p.y)), pixel.a);
}
