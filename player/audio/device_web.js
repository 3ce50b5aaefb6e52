// The Emscripten library behind device_web.cpp: a queue of buffers, laid end to end on the clock of
// an AudioContext. A speaker is an index from 1, and positions are frames of that clock.
/* global addToLibrary, flipbookSpeakers, HEAPF32 */
addToLibrary({
  $flipbookSpeakers: [null],

  // Gives 0 where there is no Web Audio, as in a worker.
  flipbook_speaker_open__deps: ["$flipbookSpeakers"],
  flipbook_speaker_open: (sampleRate) => {
    let context;
    try {
      context = new AudioContext({ sampleRate });
    } catch {
      return 0;
    }
    const gestures = new AbortController();
    for (const type of ["pointerup", "mousedown", "touchend", "keydown"]) {
      addEventListener(type, () => context.resume(), { capture: true, signal: gestures.signal });
    }
    return flipbookSpeakers.push({ context, gestures, fader: null, end: 0 }) - 1;
  },

  flipbook_speaker_close__deps: ["$flipbookSpeakers"],
  flipbook_speaker_close: (index) => {
    const { context, gestures, end } = flipbookSpeakers[index];
    flipbookSpeakers[index] = null;
    gestures.abort();
    setTimeout(() => context.close(), 1000 * (end / context.sampleRate - context.currentTime));
  },

  flipbook_speaker_is_running__deps: ["$flipbookSpeakers"],
  flipbook_speaker_is_running: (index) => flipbookSpeakers[index].context.state === "running",

  flipbook_speaker_waiting__deps: ["$flipbookSpeakers"],
  flipbook_speaker_waiting: (index) => {
    const { context, end } = flipbookSpeakers[index];
    return Math.max(0, end - Math.round(context.currentTime * context.sampleRate));
  },

  flipbook_speaker_play__deps: ["$flipbookSpeakers"],
  flipbook_speaker_play: (index, interleaved, length) => {
    const speaker = flipbookSpeakers[index];
    const { context } = speaker;
    const { sampleRate } = context;
    const buffer = new AudioBuffer({ numberOfChannels: 2, length, sampleRate });
    for (const channel of [0, 1]) {
      const samples = buffer.getChannelData(channel);
      const first = (interleaved >>> 2) + channel;
      for (let i = 0; i < length; i++) samples[i] = HEAPF32[first + 2 * i];
    }
    if (!speaker.fader) {
      const headStart = 0.02; // seconds: the device may have mixed that much already
      speaker.end = Math.round((context.currentTime + headStart) * sampleRate);
      speaker.fader = new GainNode(context);
      speaker.fader.connect(context.destination);
    }
    const start = speaker.end / sampleRate;
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(speaker.fader);
    source.start(start);
    speaker.end += length;

    // A game that stops updating, as in a hidden tab, ends in a fade and not in a click.
    const fade = 0.004;
    const end = speaker.end / sampleRate;
    speaker.fader.gain
      .cancelScheduledValues(Math.max(0, start - 2 * fade))
      .setValueAtTime(1, end - fade)
      .linearRampToValueAtTime(0, end);
  },

  flipbook_speaker_clear__deps: ["$flipbookSpeakers"],
  flipbook_speaker_clear: (index) => {
    const speaker = flipbookSpeakers[index];
    speaker.fader?.disconnect();
    speaker.fader = null;
    speaker.end = 0;
  },
});
