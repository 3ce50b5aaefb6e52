// Film grain, strongest in the midtones.
uniform float amount = 0.09;  // the largest change in brightness, from 0 to 1
uniform float size = 2.0;     // the width of a grain, in stage pixels
uniform float speed = 1.0;    // 1 draws new grain 24 times a second, 0 holds it still
#pragma local

vec4 effect(vec2 p) {
  int exposure = beat(24.0 * speed * (1.0 - 0.9 * calm));
  vec2 q = mat2(0.866, 0.5, -0.5, 0.866) * p / max(size, 0.01);
  float grain = 2.0 * noise(q, exposure) - 1.0;
  // Grains smaller than a pixel of the target average out.
  grain *= min(size / pixel_size, 1.0);

  vec4 pixel = source(p);
  float light = luma(straight(pixel));
  float response = 0.4 + 2.4 * light * (1.0 - light) * (1.0 - 0.5 * light);
  return vec4(pixel.rgb + amount * grain * response * pixel.a, pixel.a);
}
