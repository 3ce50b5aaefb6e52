// What the benchmark plays. Each pack is made when it is first asked for, and kept in `folder`.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { repository } from "../../bindings/web/support/paths.js";
import { makeProject, sceneimport } from "../../bindings/web/support/project.js";

const media = path.join(repository, "../shared/media/bench");
const sample = path.join(repository, "samples/project");
const settings = { width: 1920, height: 1080, keep: ["clip"] };

/** A clip whose frames show their numbers: `bits` cells in the middle, over their opposites. */
export const numbered = { frames: 125, fps: 25, bits: 8 };

// Each has the real video's name, and then a graph that stands in for it.
const grain = (size, rate, strength) => `testsrc2=${size}:${rate},noise=c0s=${strength}:c0f=t`;
const videos = {
  "720p": ["bbb_720p25_h264.mp4", grain("1280x720", 25, 6)],
  "1080p": ["live_park_1080p30_h264.mp4", grain("1920x1080", 30, 14)],
  alpha: [
    "alpha_720p60_vp9.webm",
    "testsrc2=1280x720:60,format=yuva420p,vignette[c];" +
      "gradients=1280x720:60:c0=black:c1=white:seed=1,format=gray,lut=c0=4*val-384[a];" +
      "[c][a]alphamerge",
  ],
};

export class Footage {
  constructor(folder) {
    this.folder = folder;
    this.isReal = existsSync(media);
  }

  /** The path of the pack `name`, which has a clip named "clip". */
  pack(name) {
    return this.#once(`${name}.fbpack`, (file) => {
      const project = path.join(this.folder, name);
      makeProject({ "flipbook.json": settings }, project);
      this.#fill(name, project);
      sceneimport(project, "pack", "-o", file, "--cache", path.join(project, "cache"), "--quiet");
    });
  }

  /** With a key frame at every `interval` frames, and otherwise as x264 would have it. */
  numberedVideo(interval) {
    const { frames, fps, bits } = numbered;
    const code = `color=black:${bits}x2:${fps},format=gray,geq='255*mod(floor(N/2^X)+Y,2)'`;
    const graph = `[0]fps=${fps}[v];${code},scale=640:180:neighbor[c];[v][c]overlay=320:270`;
    return this.#once(`numbered-${interval}.mp4`, (file) => {
      const coding = ["-g", interval, "-crf", 20, "-preset", "fast", "-pix_fmt", "yuv420p"];
      const input = ["-i", this.#video("720p"), "-an", "-frames:v", frames];
      ffmpeg(...input, "-filter_complex", graph, ...coding, "-movflags", "faststart", file);
    });
  }

  #once(name, make) {
    const file = path.join(this.folder, name);
    if (!existsSync(file)) make(file);
    return file;
  }

  #video(name) {
    const [real, graph] = videos[name];
    if (this.isReal) return path.join(media, real);
    return this.#once(`${name}.mkv`, (file) => {
      const coding = name === "alpha" ? ["-c:v", "utvideo"] : ["-preset", "ultrafast"];
      ffmpeg("-lavfi", graph, "-t", { "720p": 5, "1080p": 2.3, alpha: 2 }[name], ...coding, file);
    });
  }

  #fill(name, project) {
    const bake = (video, ...options) =>
      sceneimport(project, video, "--id", "clip", "--no-audio", "--quiet", ...options);
    if (name === "sample") return bake(path.join(sample, "footage/sample.mp4"));
    if (name === "numbered") return bake(this.numberedVideo(250));
    if (name === "mixed") return this.#mix(project, bake);
    bake(this.#video(name), "--count", "132");
    const loop = scene(5000, { clip: "clip", loop: true });
    makeProject({ "flipbook.json": settings, "scenes/loop.json": loop }, project);
  }

  // A scene for each thing that is slow to load, and three short ones with a little of everything.
  #mix(project, bake) {
    const at = (name) => path.join(project, name);
    const source = ["-i", this.#video("1080p")];
    const enlarged = [...source, "-vf", "scale=3840:2160:lanczos"];
    mkdirSync(at("4k"), { recursive: true });
    ffmpeg(...enlarged, "-frames:v", 4, "-q:v", 2, at("4k/%d.jpg"));
    sceneimport(project, at("4k"), "--id", "4k", "--scale", "1", "--quiet");
    bake(this.#video("720p"), "--width", "320", "--count", "4");
    ffmpeg(...source, "-frames:v", 1, "-pred", "mixed", at("1080p.png"));
    ffmpeg(...enlarged, "-frames:v", 1, "-pred", "mixed", at("4k.png"));
    execFileSync("jpegtran", ["-progressive", "-outfile", at("scans.jpg"), at("4k/1.jpg")]);
    for (const kind of ["ogg", "mp3"]) {
      ffmpeg("-lavfi", "anoisesrc=d=10:c=pink", "-ac", 2, "-b:a", "128k", at(`short.${kind}`));
      ffmpeg("-stream_loop", 59, "-i", at(`short.${kind}`), "-c", "copy", at(`long.${kind}`));
    }

    const presets = readdirSync(path.join(repository, "shaders"))
      .filter((file) => file.endsWith(".frag"))
      .map((file) => path.basename(file, ".frag"));
    const shadowed = { outlineWidth: 6, shadow: { x: 4, y: 4, blur: 16 } };
    const credits = Array.from({ length: 200 }, (_, i) => `Keeper of the lantern ${i}`).join("\n");
    const still = (image) => scene(300, { image, fit: "cover" });
    const little = (image, preset) =>
      scene(
        80,
        { image, fit: "cover" },
        { clip: "clip" },
        { kind: "text", text: preset },
        { kind: "fx", preset },
        { kind: "audio", src: "chime.wav" },
      );
    const copy = (name) => readFileSync(path.join(sample, name));
    const files = {
      "flipbook.json": settings,
      "chime.wav": copy("audio/chime.wav"),
      "a.jpg": copy("rooms/gate.jpg"),
      "b.jpg": copy("rooms/shore.jpg"),
      "c.png": copy("portraits/hero.png"),
      "scenes/4k-clip.json": scene(300, { clip: "4k", fit: "cover" }),
      "scenes/1080p-png.json": still("1080p.png"),
      "scenes/4k-png.json": still("4k.png"),
      "scenes/4k-jpeg.json": still("4k/1.jpg"),
      "scenes/4k-progressive.json": still("scans.jpg"),
      "scenes/long-ogg.json": scene(500, { kind: "audio", src: "long.ogg" }),
      "scenes/long-mp3.json": scene(500, { kind: "audio", src: "long.mp3", trimStart: 300_000 }),
      "scenes/text.json": scene(
        300,
        { kind: "text", text: "Storm Keep", style: { size: 240, bold: true, ...shadowed } },
        { kind: "text", text: credits, anchor: "top", style: { size: 40 } },
      ),
      "scenes/effects.json": scene(
        100 * presets.length,
        ...presets.map((preset, i) => ({ kind: "fx", preset, in: 100 * i, out: 100 * i + 99 })),
      ),
      "scenes/little-0.json": little("a.jpg", "sepia"),
      "scenes/little-1.json": little("b.jpg", "wave"),
      "scenes/little-2.json": little("c.png", "vignette"),
    };
    makeProject(files, project);
  }
}

const scene = (duration, ...tracks) => ({ duration, tracks });

function ffmpeg(...words) {
  execFileSync("ffmpeg", ["-v", "error", "-y", ...words.map(String)]);
}
