// Integers wherever a float is meant, and integer arithmetic that must stay so.
uniform float amount = 1;
uniform vec2 centre = vec2(20, 12);
uniform vec4 color = vec4(1, 0.5f, 0, 1);

float half_of(float x) { return x / 2; }

vec4 effect(vec2 p) {
  vec4 sum = vec4(0);
  float total = 0, reach = 2;
  for (int y = -1; y <= 1; y++)
    for (float x = -1; x < 2; x += 1) {
      float weight = 3 - abs(y) - abs(x);
      sum += source(p + reach * ivec2(x, y)) * weight;
      total += weight;
    }
  sum /= total;
  vec2 uv = 2 * p / area - 1;
  int column = int(p.x) / 8;
  sum.r *= 1 / 2 + 7 / 2 * 0.25;
  sum.g = column % 2 == 0 ? sum.g : column > 2 ? 1 : half_of(column) / 2u;
  sum.b = clamp(sum.b * 2 - pow(length(uv), 2), 0, 1) * smoothstep(0, 9, distance(p, centre));
  if (uv.y > 0 && 0 != amount) sum.rgb = mix(sum.rgb, color.rgb, max(0, uv.x) * amount);
  sum.rg *= 1 - step(24, p.yx) / 0x4;
  sum.b += mod(column, 3) / 1e1 + min(column, 2) / 2 * .1F - dot(ivec2(1, -1), uv) / 010;
  return sum;
}
