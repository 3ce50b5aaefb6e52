// Bright parts glow.
uniform float radius = 20.0;     // the width of the glow, in stage pixels
uniform float strength = 1.0;    // how bright the glow is
uniform float threshold = 0.6;   // the brightness, from 0 to 1, around which the glow sets in
uniform vec4 color = vec4(1.0);  // tints the glow
#pragma blur radius
#pragma local

vec4 before_blur(vec4 pixel) {
  vec3 rgb = straight(pixel);
  float brightness = mix(luma(rgb), max(rgb.r, max(rgb.g, rgb.b)), 0.6);
  // Dim parts keep a trace of glow, as they do in a lens.
  return pixel * mix(0.1, 1.0, smoothstep(threshold - 0.3, threshold + 0.3, brightness));
}

vec4 effect(vec2 p) {
  vec4 pixel = source(p);
  vec3 light = clamp(blurred(p).rgb * color.rgb * color.a * strength, 0.0, 1.0);
  vec4 glow = vec4(light, max(light.r, max(light.g, light.b)));
  return pixel + glow - pixel * glow;
}
