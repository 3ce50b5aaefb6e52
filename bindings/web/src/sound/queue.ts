// Sound that is scheduled ahead, as AudioBuffers. Unlike a worklet they need no secure page and no
// script of their own. Positions and lengths are frames on the context's clock.

interface Block {
  source: AudioBufferSourceNode;
  gain: GainNode;
}

/** Blocks overlap by a crossfade, so wherever the queue runs out, it fades. */
export class SoundQueue {
  readonly #output: AudioNode;
  readonly #rate: number;
  readonly #fade: number;
  readonly #blocks = new Set<Block>();
  /** The last frames of the last block, interleaved: the next one opens with them. */
  #overlap = new Float32Array();
  #end = 0;

  constructor(output: AudioNode) {
    this.#output = output;
    this.#rate = output.context.sampleRate;
    this.#fade = Math.floor(this.#rate / 200); // as the engine's, so that the two add up to 1
  }

  /** Where the next samples go. */
  get end(): number {
    return this.#end;
  }

  get silent(): boolean {
    return this.#blocks.size === 0;
  }

  /** Adds interleaved stereo, longer than the fade. It is copied. */
  append(samples: Float32Array): void {
    const joined = new Float32Array(this.#overlap.length + samples.length);
    joined.set(this.#overlap);
    joined.set(samples, this.#overlap.length);
    const lead = this.#overlap.length / 2;
    if (joined.some((sample) => sample !== 0)) {
      this.#schedule(this.#shape(joined, lead), this.#end - lead);
    }
    this.#overlap = samples.slice(-2 * this.#fade);
    this.#end += samples.length / 2;
  }

  /** Fades out what is queued from `frame` on. The next samples go there, as they are. */
  replaceFrom(frame: number): void {
    const silence = (frame + this.#fade) / this.#rate;
    for (const { source, gain } of this.#blocks) {
      gain.gain.setValueAtTime(1, frame / this.#rate).linearRampToValueAtTime(0, silence);
      source.stop(silence);
    }
    this.#forget(frame);
  }

  /** For a context that has stopped, and would go on with stale sound. */
  drop(): void {
    for (const { source, gain } of this.#blocks) {
      gain.disconnect();
      source.stop();
    }
    this.#forget(0);
  }

  #forget(end: number): void {
    this.#blocks.clear();
    this.#overlap = new Float32Array();
    this.#end = end;
  }

  #shape(samples: Float32Array, fadeIn: number): AudioBuffer {
    const length = samples.length / 2;
    const buffer = this.#output.context.createBuffer(2, length, this.#rate);
    for (const channel of [0, 1]) {
      const shaped = buffer.getChannelData(channel);
      for (let i = 0; i < length; i++) {
        const gain = Math.min(i < fadeIn ? i / fadeIn : 1, (length - i) / this.#fade);
        shaped[i] = gain * (samples[2 * i + channel] ?? 0);
      }
    }
    return buffer;
  }

  #schedule(buffer: AudioBuffer, frame: number): void {
    const { context } = this.#output;
    const block = { source: context.createBufferSource(), gain: context.createGain() };
    block.source.buffer = buffer;
    block.source.connect(block.gain).connect(this.#output);
    block.source.onended = () => {
      block.gain.disconnect();
      this.#blocks.delete(block);
    };
    block.source.start(frame / this.#rate);
    this.#blocks.add(block);
  }
}
