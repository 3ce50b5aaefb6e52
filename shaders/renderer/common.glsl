// The start of every fragment shader.
uniform sampler2D fb_texture;
uniform vec4 fb_tint;   // premultiplied
uniform vec4 fb_edges;  // the area's size, then target pixels per unit of it
in vec2 fb_point;
in vec2 fb_uv;
out vec4 fb_color;

// How much of the target pixel around p lies inside the area.
float fb_coverage(vec2 p) {
  vec2 inside = clamp(p * fb_edges.zw + 0.5, 0.0, 1.0) +
                clamp((fb_edges.xy - p) * fb_edges.zw + 0.5, 0.0, 1.0) - 1.0;
  return inside.x * inside.y;
}

vec4 fb_premultiply(vec4 color) {
  return vec4(color.rgb * color.a, color.a);
}
