// A Gaussian blur.
uniform float radius = 8.0;  // the standard deviation in stage pixels, as in CSS
#pragma blur radius
#pragma local

vec4 effect(vec2 p) {
  // Easing in keeps a radius of 0 exact.
  return mix(source(p), blurred(p), min(2.0 * abs(radius) / pixel_size, 1.0));
}
