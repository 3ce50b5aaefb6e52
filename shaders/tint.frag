// Washes the picture with one colour, and keeps its light and shade.
uniform vec4 color = vec4(0.25, 0.5, 1.0, 1.0);  // what the midtones become
uniform float amount = 0.7;                      // 0 leaves the picture, 1 leaves only this hue
#pragma local

vec4 effect(vec2 p) {
  vec4 pixel = source(p);
  float light = luma(straight(pixel));
  // Highlights stop short of white, so that white art takes the colour too.
  vec3 toned = color.rgb * min(1.7 * light, 1.0);
  toned = mix(toned, vec3(1.0), 0.45 * smoothstep(0.5, 1.0, light));
  return vec4(mix(pixel.rgb, toned * pixel.a, amount * color.a), pixel.a);
}
