// Cinema bars above and below.
uniform float amount = 0.128;  // each bar's share of the height; the default makes 16:9 into 2.39:1
uniform vec4 color = vec4(0.0, 0.0, 0.0, 1.0);  // of the bars

vec4 effect(vec2 p) {
  // A group's tracks may lie outside its area.
  if (distance(p, clamp(p, vec2(0.0), area)) > pixel_size) return source(p);
  float depth = amount * area.y - min(p.y, area.y - p.y);
  float cover = color.a * clamp(depth / pixel_size + 0.5, 0.0, 1.0);
  vec4 pixel = source(p);
  // On the stage the bars also cover a game that shows through. A sprite keeps its outline.
  return mix(pixel, vec4(color.rgb, 1.0) * mix(1.0, pixel.a, on_sprite), cover);
}
