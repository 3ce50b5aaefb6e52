// A macro's types differ from one use to the next. Größe, 大きさ, "quotes" and it's @ $.
#pragma optimize(on)
#define HALF(x) ((x) / 2)
#define APPLY(f, x) f(x)
#define ALIAS HALF
#define GLUE(a, b) a##b
#define NUMBERED(name) GLUE(name, 1)
#define NONE()
#define level level
#define HAS_HALF defined(HALF)
#define LOOP(i, n) \
  for (int i = 0; \
       i < n; ++i)
#define ONE (1)

#if __VERSION__ >= 330 && !defined GL_ES && HAS_HALF && !NEVER_DEFINED && (ONE << 4) == 0x10
#  define GAIN 1
#elif 1 / 0
#  define GAIN don't
#else
#  if 1
#    error not this one either
#  endif
#endif

vec4 effect(vec2 p) {
  float level = HALF(3) * .25 + HALF(p.x / area.x), tone1 = APPLY(ALIAS, HALF(
      p.y / area.y + 1));
  NONE() LOOP(k, 3) level += k / 32.;
#undef HALF
#define HALF(x) (x * .5)
  return vec4(level * GAIN, NUMBERED(tone) + GLUE(, tone1), HALF(1) + __LINE__ / 100., ONE);
}
