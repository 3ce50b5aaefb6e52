// Tape running backwards. The heads cross several tracks in each field, and lose the signal between
// them: that makes the bands. They are thin and slow, so that no large area flashes.

vec4 effect(vec2 p) {
  float size = max(area.y / 270.0, 1.0);  // of a tape line
  float pace = 1.0 - 0.8 * calm;
  int field = beat(30.0 * pace);
  int line = grid_cell(p, vec2(size)).y;
  float down = p.y / area.y;
  float jitter = random(line, field, 1) - 0.5;

  // From -0.5 to 0.5 across each track, with a band at 0.
  float track = fract(2.4 * down + phase(0.25 * pace) + 0.2) - 0.5;
  float band = 1.0 - smoothstep(0.008, 0.05, abs(track));
  float drag = exp(-16.0 * abs(track)) * (track > 0.0 ? 1.0 : -0.35);
  float head_switch = smoothstep(0.962, 0.995, down);
  float shift = 3.0 * track + 9.0 * drag + jitter * (0.35 + 12.0 * band) +
                head_switch * (12.0 + 10.0 * jitter);
  vec4 pixel = tape(p - vec2(size * shift, 0.0), 1.5 * size);

  // Colour is the first thing to go as the signal weakens.
  vec3 rgb = straight(pixel);
  rgb = mix(rgb, vec3(luma(rgb)), min(0.2 + 1.2 * abs(drag) + head_switch, 1.0));
  rgb += vec3(0.05, -0.03, 0.06) * sin(12.566371 * track) * luma(rgb);
  rgb = rgb * vec3(0.88, 0.9, 0.9) + vec3(0.04, 0.045, 0.075);

  float hiss = streaks(p.x / (2.0 * size), line, field);
  float dash = 0.7 * streaks(p.x / (16.0 * size), line, ~field) + 0.3 * hiss;
  float lost = max(band, 0.55 * head_switch);
  float snow = smoothstep(0.0, 0.4, dash - 0.97 + 0.6 * lost) * (1.0 - 0.5 * calm);
  rgb += (hiss - 0.5) * (0.08 + 0.3 * lost);
  rgb = mix(rgb * (1.0 - 0.4 * band), vec3(0.92), snow);
  rgb *= 1.0 - 0.2 * scanline(p.y, size);
  return vec4(rgb * pixel.a, pixel.a);
}
