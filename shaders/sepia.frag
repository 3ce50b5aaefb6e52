// An old print: brown shadows and cream highlights.
uniform float amount = 1.0;  // 0 leaves the colour, 1 replaces it
#pragma local

vec4 effect(vec2 p) {
  vec4 pixel = source(p);
  float light = luma(straight(pixel));
  vec3 toned = mix(vec3(0.05, 0.025, 0.01), vec3(1.0, 0.96, 0.86), light);
  toned += vec3(0.42, 0.04, -0.36) * light * (1.0 - light);
  return vec4(mix(pixel.rgb, toned * pixel.a, amount), pixel.a);
}
