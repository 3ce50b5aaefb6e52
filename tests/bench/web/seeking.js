// Seeking and playing backwards, beside a <video> of the same clip. Flipbook is judged by the
// number that its canvas shows. Reading a <video> back would slow it, so it is taken at its word.
import { numbered } from "./footage.js";
import { Table, mebibyte, percentile, withPage } from "./kit.js";

const seeks = 30;

async function inThePage({ memoryBudget, seeks, frames, fps, bits }) {
  const nextFrame = () => new Promise(requestAnimationFrame);
  const middleOf = (frame) => (frame + 0.5) / fps;

  async function flipbook() {
    const { canvas, Flipbook } = window;
    const pack = await (await fetch("source")).arrayBuffer();
    const player = await Flipbook.create({ canvas, pack, memoryBudget, audio: "off" });
    const start = (play) => new Promise((resolve) => (player.once("start", resolve), play()));
    await start(() => player.play("clip:clip"));
    player.paused = true;
    return {
      numberShown: () => numberOn(canvas),
      seek: (time) => player.seek(time),
      async turnBack() {
        player.stop();
        player.paused = false;
        await start(() => player.rewind("clip:clip", { speed: 1 }));
      },
      follow() {},
    };
  }

  // Chromium refuses a negative rate, so it is sought as often as it can be.
  async function video() {
    const element = Object.assign(document.createElement("video"), { muted: true, width: 320 });
    window.canvas.replaceWith(element);
    const until = (kind) => new Promise((resolve) => element.addEventListener(kind, resolve));
    element.src = URL.createObjectURL(await (await fetch("source")).blob());
    await until("canplaythrough");
    const seek = (time) => (element.currentTime = time);
    let presented;
    element.requestVideoFrameCallback(function note(_, { mediaTime }) {
      presented = Math.round(mediaTime * fps);
      element.requestVideoFrameCallback(note);
    });
    return {
      numberShown: () => presented,
      seek,
      turnBack: () => (seek(middleOf(frames - 1)), until("seeked")),
      follow: (time) => element.seeking || seek(time),
    };
  }

  const copy = new OffscreenCanvas(4 * bits, 16).getContext("2d", { willReadFrequently: true });
  function numberOn(canvas) {
    copy.reset();
    copy.imageSmoothingEnabled = false;
    copy.drawImage(canvas, 0, 0, 4 * bits, 16);
    const { data } = copy.getImageData(bits, 6, 2 * bits, 4);
    const isLit = (bit, row) => data[4 * (2 * bits * row + 2 * bit) + 1] > 128;
    let number = 0;
    for (let bit = 0; bit < bits; ++bit) {
      if (isLit(bit, 1) === isLit(bit, 2)) return undefined;
      number |= isLit(bit, 1) << bit;
    }
    return number;
  }

  const subject = await (memoryBudget ? flipbook() : video());
  const times = [];
  for (let i = 1; i <= seeks; ++i) {
    const wanted = (i * 77 + i * i * 5) % frames;
    await new Promise((resolve) => setTimeout(resolve, 40 + (i % 17))); // at any phase of a frame
    const began = performance.now();
    subject.seek(middleOf(wanted));
    let isExact = false;
    while (!isExact && performance.now() - began < 3000) {
      await nextFrame();
      isExact = subject.numberShown() === wanted;
    }
    if (isExact) times.push(performance.now() - began);
  }

  await subject.turnBack();
  const shown = new Set();
  for (let end = performance.now() + (1000 * frames) / fps; performance.now() < end; ) {
    await nextFrame();
    shown.add(subject.numberShown());
    subject.follow(Math.max(0, end - performance.now()) / 1000);
  }
  shown.delete(undefined);
  return { times, shown: shown.size };
}

export async function seeking(browser, footage) {
  const table = new Table(
    `${seeks} seeks in 720p, in ms, and 5 s backwards. Target: exact, and ahead of the first row`,
    ...["exact", "median", "longest", `frames shown of ${numbered.frames}`],
  );
  let peer;
  for (const [name, source, memoryBudget] of [
    ["<video>, H.264", footage.numberedVideo(250)],
    ["<video>, every frame a key", footage.numberedVideo(1)],
    ["Flipbook, preloaded", footage.pack("numbered"), 1024 * mebibyte],
    ["Flipbook, streamed", footage.pack("numbered"), 100 * mebibyte],
  ]) {
    const { times, shown } = await withPage(browser, { source }, (page) =>
      page.evaluate(inThePage, { memoryBudget, seeks, ...numbered }),
    );
    const median = percentile(times, 0.5);
    peer ??= { median, shown };
    const met = times.length === seeks && median <= peer.median && shown >= peer.shown;
    const cells = [times.length, median, percentile(times, 1), shown].map(Math.round);
    table.row(name, cells, met || !memoryBudget);
  }
}
