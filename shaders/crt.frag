// A picture tube: curved glass, scanlines and phosphor stripes.
uniform float size = 6.0;        // the distance between scanlines, in stage pixels
uniform float scanlines = 0.55;  // how dark the gaps between them are, from 0 to 1
uniform float mask = 0.12;       // how strong the red, green and blue stripes are, from 0 to 1
uniform float curvature = 0.08;  // how far the glass bulges; 0 is flat

vec4 effect(vec2 p) {
  // A group's tracks may lie outside its area.
  if (distance(p, clamp(p, vec2(0.0), area)) > pixel_size) return source(p);
  vec2 centred = 2.0 * p / area - 1.0;
  centred *= 1.0 + curvature * centred.yx * centred.yx * vec2(0.6, 1.0);
  vec2 q = (centred + 1.0) * 0.5 * area;
  float pitch = max(size, 0.01);

  vec4 left = source(q - vec2(0.16 * pitch, 0.0));
  vec4 right = source(q + vec2(0.16 * pitch, 0.0));
  vec4 pixel = 0.5 * (left + right);
  vec3 rgb = straight(pixel);

  float gap = scanline(q.y, pitch);
  vec3 beam = 1.0 - scanlines * gap * (1.0 - 0.55 * rgb);  // a bright beam is a wide one
  vec3 stripes = 2.0 * vec3(scanline(p.x - pitch / 6.0, pitch), scanline(p.x - pitch / 2.0, pitch),
                            scanline(p.x + pitch / 6.0, pitch)) - 1.0;
  rgb *= beam * (1.0 + mask * stripes) * (1.0 + 0.3 * scanlines);

  vec2 rim = centred * centred;
  rgb *= 1.0 - 0.22 * dot(rim, rim);
  float corner = min(curvature, 0.3) * 0.6 * min(area.x, area.y);
  vec2 beyond = abs(q - 0.5 * area) - 0.5 * area + corner;
  float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - corner;
  float glass = clamp(0.5 - outside / (pixel_size + 0.08 * corner), 0.0, 1.0);
  // A screen has a black surround. A sprite is only bent.
  return vec4(rgb * pixel.a * glass, pixel.a * mix(1.0, glass, on_sprite));
}
