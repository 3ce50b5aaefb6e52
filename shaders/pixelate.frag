// A mosaic of flat squares.
uniform float size = 12.0;  // the side of a square, in stage pixels

vec4 effect(vec2 p) {
  if (size <= pixel_size) return source(p);
  vec2 corner = vec2(grid_cell(p, vec2(size))) * size;
  // Several reads keep a square from flickering as detail moves through it.
  return 0.25 * (source(corner + size * vec2(0.375, 0.125)) +
                 source(corner + size * vec2(0.875, 0.375)) +
                 source(corner + size * vec2(0.625, 0.875)) +
                 source(corner + size * vec2(0.125, 0.625)));
}
