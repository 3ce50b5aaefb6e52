// A photographic negative.
uniform float amount = 1.0;  // 0 is the picture, 1 its negative
#pragma local

vec4 effect(vec2 p) {
  vec4 pixel = source(p);
  return vec4(mix(pixel.rgb, pixel.a - pixel.rgb, amount), pixel.a);
}
