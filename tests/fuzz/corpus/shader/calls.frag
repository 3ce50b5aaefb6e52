// Overloads, outputs that are converted, and void where WebGL allows none.
float pick(int n) { return .1; }
float pick(float x) { return .3; }
vec2 pick(vec2 v, float scale);
int twice(int n) { return 2 * n; }
float only_float(const in float x) { return x / 4; }
float nothing(void) { return .05; }

bool split(vec2 p, out int column, float size, out ivec2 cell) {
  cell = ivec2(p / size);
  column = cell.x;
  return cell.y > 1;
}

void brighten(inout vec3 color, float by) { color += by / 16; }
void darken(inout vec3 color) { color *= .75; }
vec4 read(sampler2D from) { return texture2D(from, ivec2(0)) + textureLod(from, vec2(0), 0); }

vec4 effect(vec2 p) {
  vec3 color = vec3(pick(1), pick(1.) + pick(1u), only_float(twice(3) / 4) + nothing(void));
  float column;
  vec2 cell;
  if (split(p, column, 8, cell)) color.rg += pick(ivec2(cell), 1) / 10;
  column > 1 ? brighten(color, column) : darken(color);
  for (int i = 0; i < 2; darken(color), ++i) brighten(color, i), (brighten(color, 1));
  int left = 2;
  while (bool more = left-- > 0) color.b += more ? .1 : 0;
  do color.g -= 1 / 16.; while (color.g > 1);
  switch (int(column)) {
    case 0: float dim = 2; color /= dim;
    case 1 + 1: color.r += 1 / 4.; break;
    default: color.b *= 2;
  }
  mat2x3 wide = mat2x3(1, 2, 3, 4, 5, 6) / 60;
  color += wide * ivec2(1, cell.y) / 2 + (uvec3(1) * wide).xyx / 4 - transpose(wide)[2].y * 1;
  return vec4(color + read(fb_texture).rgb / 16, 1);
}

vec2 pick(vec2 v, float scale) { return v * scale; }
