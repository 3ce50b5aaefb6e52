// A worn video tape: soft picture, bleeding colour, a wobble and a crease that rolls through.
uniform float amount = 1.0;  // how worn the tape is; 0 is new
uniform float size = 4.0;    // the height of a tape line, in stage pixels
uniform float speed = 1.0;   // how fast the faults move

vec4 effect(vec2 p) {
  float pace = speed * (1.0 - 0.8 * calm);
  int field = beat(30.0 * pace);
  int line = grid_cell(p, vec2(size)).y;
  float down = p.y / area.y;
  float jitter = random(line, field, 1) - 0.5;

  float crease = 1.0 - smoothstep(0.0, 0.022, abs(fract(down - phase(0.125 * pace) - 0.2) - 0.5));
  float head_switch = smoothstep(0.972, 1.0, down);
  float sway = sin(9.0 * down + 6.2831853 * phase(0.5 * pace));
  float shift = 0.3 * sway + 0.35 * jitter + crease * (2.0 + 3.0 * jitter) +
                head_switch * (7.0 + 6.0 * jitter);
  vec4 pixel = tape(p - vec2(amount * size * shift, 0.0), amount * size);

  float hiss = streaks(p.x / (2.5 * size), line, field) - 0.5;
  float dropout = smoothstep(0.8, 0.98, streaks(p.x / (14.0 * size), line, ~field));
  vec3 rgb = straight(pixel);
  vec3 faded = rgb * vec3(0.93, 0.9, 0.88) + vec3(0.045, 0.04, 0.065);
  faded += hiss * (0.07 + 0.25 * head_switch) + 0.55 * dropout * crease * (1.0 - 0.5 * calm);
  faded *= 1.0 - 0.12 * scanline(p.y, size);
  return vec4(mix(rgb, faded, amount) * pixel.a, pixel.a);
}
