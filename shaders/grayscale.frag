// Drains the colour.
uniform float amount = 1.0;  // 0 leaves the colour, 1 removes it
#pragma local

vec4 effect(vec2 p) {
  vec4 pixel = source(p);
  return vec4(mix(pixel.rgb, vec3(luma(pixel.rgb)), amount), pixel.a);
}
