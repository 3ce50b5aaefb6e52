// One parallelogram, drawn as a strip of four corners with no vertex buffer.
uniform vec4 fb_corners[4];  // clip-space position, then the point in the area's own pixels
uniform vec4 fb_uv_map;      // scale and offset from the area to the texture
out vec2 fb_point;
out vec2 fb_uv;

void main() {
  vec4 corner = fb_corners[gl_VertexID];
  fb_point = corner.zw;
  fb_uv = corner.zw * fb_uv_map.xy + fb_uv_map.zw;
  gl_Position = vec4(corner.xy, 0.0, 1.0);
}
