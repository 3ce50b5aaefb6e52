// Structs and arrays, also where WebGL allows none.
struct Material { vec3 albedo; float shine; };
struct Hit { float distance; Material material; };
struct Lights { vec3 from[2]; };

const Material red = Material(ivec3(1, 0, 0), 4), blue = Material(vec3(.2, .3, 1), 2);
const Material chosen = 1 > 2 ? red : blue;
const float radii[] = float[](1, .5);
int steps = 0;

Hit nearer(Hit a, Hit b) { return a.distance < b.distance ? a : b; }
Hit counted(Hit hit) { ++steps; return hit; }
float[2] ends(bool flip) { return flip ? float[2](1, 0) : float[](0, 1); }

Hit scene(vec3 at) {
  return nearer(Hit(length(at) - radii[0], red), Hit(at.y + 1, chosen));
}

vec4 effect(vec2 p) {
  const int count = radii.length();
  struct Ray { vec3 ends[count]; } ray;
  ray.ends = vec3[](ivec3(0, 0, -3), normalize(vec3(1 - 2 * p / area, 1)));
  Ray mirrored = ray;
  mirrored.ends[1].y *= -1;
  ray = p.x < 8 ? mirrored : ray;

  float t = 0;
  Hit hit;
  for (int i = 0; i < 8; ++i) {
    hit = scene(ray.ends[0] + t * ray.ends[1]);
    hit = i < 2 ? counted(hit) : i < p.x / 8 ? counted(counted(hit)) : hit;
    t += hit.distance;
  }
  Lights day = Lights(vec3[2](vec3(1), vec3(.5))), night, lights;
  night = day, night.from[0] /= 2;
  lights = (t /= 10, p.y > 16 ? day : night);
  vec3 color = hit.material.albedo * lights.from[0] * exp(-t) + steps / 40.;
  return vec4(color + ends(p.y > 24)[0] * hit.material.shine / 16, 1);
}
