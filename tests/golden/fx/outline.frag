// Draws a line around whatever is not transparent.
uniform float width = 3.0;                      // in stage pixels
uniform vec4 color = vec4(1.0, 1.0, 1.0, 1.0);  // of the line
#pragma spill width

vec4 effect(vec2 p) {
  float near = 0.0;
  for (int i = 0; i < 12; ++i) {
    float angle = radians(30.0 * float(i));
    near = max(near, source(p + width * vec2(cos(angle), sin(angle))).a);
  }
  vec4 pixel = source(p);
  return pixel + vec4(color.rgb, 1.0) * color.a * max(near - pixel.a, 0.0);
}
