// Premultiplies a frame, and averages each block of its pixels into one.
uniform vec4 fb_block;  // the block's size, then the step between the pixels that are read

void main() {
  ivec4 block = ivec4(fb_block);
  ivec2 first = ivec2(gl_FragCoord.xy) * block.xy;
  ivec2 end = min(first + block.xy, textureSize(fb_texture, 0));
  vec4 sum = vec4(0.0);
  float count = 0.0;
  for (int y = first.y; y < end.y; y += block.w) {
    for (int x = first.x; x < end.x; x += block.z) {
      sum += fb_premultiply(texelFetch(fb_texture, ivec2(x, y), 0));
      count += 1.0;
    }
  }
  fb_color = sum / count;
}
