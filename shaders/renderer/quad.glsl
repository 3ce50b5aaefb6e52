// A sprite, text tile or rectangle. Without any define, this is a bare textured quad.
uniform vec4 fb_spread;  // two diagonal offsets within a target pixel, in texture coordinates

vec4 pick(vec2 uv) {
#if defined(STRAIGHT_LINEAR)
  // The hardware would filter before premultiplying, and let hidden colour bleed into the edges.
  ivec2 size = textureSize(fb_texture, 0);
  vec2 texel = uv * vec2(size) - 0.5;
  vec2 weight = fract(texel);
  ivec4 at = clamp(ivec2(floor(texel)).xyxy + ivec4(0, 0, 1, 1), ivec4(0), size.xyxy - 1);
  return mix(mix(fb_premultiply(texelFetch(fb_texture, at.xy, 0)),
                 fb_premultiply(texelFetch(fb_texture, at.zy, 0)), weight.x),
             mix(fb_premultiply(texelFetch(fb_texture, at.xw, 0)),
                 fb_premultiply(texelFetch(fb_texture, at.zw, 0)), weight.x), weight.y);
#elif defined(STRAIGHT_NEAREST)
  return fb_premultiply(texture(fb_texture, uv));
#elif defined(SUPERSAMPLED)
  return 0.25 * (texture(fb_texture, uv + fb_spread.xy) + texture(fb_texture, uv - fb_spread.xy) +
                 texture(fb_texture, uv + fb_spread.zw) + texture(fb_texture, uv - fb_spread.zw));
#else
  return texture(fb_texture, uv);
#endif
}

void main() {
  vec4 color = pick(fb_uv);
#ifdef TINTED
  color *= fb_tint;
#endif
#ifdef SMOOTH_EDGES
  color *= fb_coverage(fb_point);
#endif
#ifdef TO_LINEAR
  vec3 srgb = color.rgb / max(color.a, 1e-5);
  vec3 curved = pow((srgb + 0.055) / 1.055, vec3(2.4));
  color.rgb = color.a * mix(srgb / 12.92, curved, step(0.04045, srgb));
#endif
  fb_color = color;
}
