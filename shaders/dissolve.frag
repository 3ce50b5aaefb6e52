// Eats the picture away. Keyframe `amount` from 0 to 1, or back.
uniform float amount = 0.5;  // 0 is whole, 1 is gone
uniform float size = 64.0;   // the width of the largest holes, in stage pixels
uniform float edge = 0.12;   // the width of the glowing rim, as a share of the whole change
uniform vec4 color = vec4(1.0, 0.55, 0.15, 1.0);  // of the rim; transparent for none
#pragma local

vec4 effect(vec2 p) {
  // Each layer is turned against the last, which hides the grid of the noise.
  const mat2 twist = mat2(0.8, 0.6, -0.6, 0.8);
  float hole = max(min(size, 0.3 * max(area.x, area.y)), 0.01);  // a small sprite gets several too
  vec2 q = twist * p / hole;
  float height = 0.58 * noise(q, 1);
  q = twist * q * 2.3;
  height += 0.28 * noise(q, 2);
  height += 0.14 * noise(twist * q * 2.6, 3);
  // The sum bunches around a half. Spreading it makes `amount` the share that is gone.
  height = 1.0 / (1.0 + exp(-11.0 * (height - 0.5)));

  // The rim and the soft border both vanish at the ends, so that 0 and 1 are exact.
  float begun = clamp(10.0 * min(amount, 1.0 - amount), 0.001, 1.0);
  float soft = begun * min(1.2 * pixel_size / hole, 0.1);
  float above = height - amount;
  float heat = 1.0 - smoothstep(0.0, begun * max(edge, 0.001), above);
  vec4 pixel = source(p);
  vec3 ember = min(color.rgb * (0.7 + 0.8 * heat * heat), 1.0);
  vec3 rgb = mix(pixel.rgb, ember * pixel.a, color.a * min(1.4 * heat, 1.0));
  return vec4(rgb, pixel.a) * smoothstep(-soft, soft, above);
}
