// Darkens the corners.
uniform float strength = 0.8;  // how dark they get, from 0 to 1
uniform float start = 0.35;    // where the shade begins: 0 is the centre, 1 a corner
uniform vec4 color = vec4(0.0, 0.0, 0.0, 1.0);  // of the shade
#pragma local

vec4 effect(vec2 p) {
  float out_from_centre = length(2.0 * p / area - 1.0) * 0.70710678;
  float shade = smoothstep(min(start, 1.04), 1.05, out_from_centre);
  vec4 pixel = source(p);
  return vec4(mix(pixel.rgb, color.rgb * pixel.a, shade * strength * color.a), pixel.a);
}
