// One direction of a Gaussian blur, 13 texels wide. Each filtered read covers two of them.
uniform vec4 fb_step;     // one texel along the direction
uniform vec4 fb_bounds;   // the first and last texel centres in use
uniform vec4 fb_weights;  // of the centre and of three pairs
uniform vec4 fb_offsets;  // of the same, in texels

vec4 both_sides(float offset) {
  return texture(fb_texture, max(fb_uv - fb_step.xy * offset, fb_bounds.xy)) +
         texture(fb_texture, min(fb_uv + fb_step.xy * offset, fb_bounds.zw));
}

void main() {
  fb_color = texture(fb_texture, fb_uv) * fb_weights.x + both_sides(fb_offsets.y) * fb_weights.y +
             both_sides(fb_offsets.z) * fb_weights.z + both_sides(fb_offsets.w) * fb_weights.w;
}
