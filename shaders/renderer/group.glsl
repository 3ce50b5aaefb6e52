// Lays a group's surface on a canvas, texel for pixel. Here fb_uv counts texels.
uniform sampler2D fb_mask;
uniform float fb_reading;  // see Reading in step_painter.cpp

float brightest(vec3 color) {
  return max(color.r, max(color.g, color.b));
}

void main() {
  vec4 color = texelFetch(fb_texture, ivec2(fb_uv), 0);
  if (fb_reading == 1.0) {
    // From the share of each colour that shows through, to the share that is hidden.
    vec3 hidden = 1.0 - color.rgb;
    color = vec4(hidden, brightest(hidden)) * fb_tint.a;
  } else {
    color *= fb_tint;
  }
  if (fb_reading == 2.0) color = vec4(vec3(0.0), max(brightest(color.rgb) - color.a, 0.0));
#ifdef MASKED
  color *= texelFetch(fb_mask, ivec2(fb_uv), 0).a;
#endif
  fb_color = color;
}
