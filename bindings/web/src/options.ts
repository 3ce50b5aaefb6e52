export interface FlipbookOptions {
  /** Its address, or its bytes. */
  pack: string | URL | ArrayBuffer | ArrayBufferView | Blob;
  /** To draw on. The player sizes it, clears it and draws all of it. */
  canvas?: HTMLCanvasElement | OffscreenCanvas | undefined;
  /** Your own context, in place of `canvas`. `draw` goes over what is there. Implies `manual`. */
  gl?: WebGL2RenderingContext | undefined;
  /**
   * False saves each `draw` in your `gl` a dozen waits for the browser's GPU process. It then
   * leaves the blend function and equation, colour mask, clear colour, scissor box and
   * UNPACK_ROW_LENGTH as in a new context, and puts back the rest.
   */
  keepGlState?: boolean | undefined;
  /** You call `update` and `draw` every frame, in place of the player's own loop. */
  manual?: boolean | undefined;

  /** "pt-BR"; the project's, unless it is given. */
  language?: string | undefined;
  /** Bytes of decoded frames, past which clips stream. */
  memoryBudget?: number | undefined;

  /** "off" leaves sound to your mixer, by the tokens. With "pull", it calls `pullAudio`. */
  audio?: "on" | "off" | "pull" | undefined;
  /** Your own, to play through. */
  audioContext?: AudioContext | undefined;
  /** A node of your own mixer, in place of the speakers. */
  audioDestination?: AudioNode | undefined;
  /** For "pull"; 48,000, unless it is given. */
  sampleRate?: number | undefined;

  /**
   * For tests and capture: the whole pack is fetched first, and updates wait for loading, so the
   * same calls always give the same results. Sound is "off", unless it is "pull".
   */
  offline?: boolean | undefined;
  /** For previews: draws a cutscene's backdrop and actors, and a placeholder for a dialog step. */
  standIns?: boolean | undefined;

  /** As the "progress" event, but from the first byte, before `create` has resolved. */
  onProgress?: ((progress: { loaded: number; total: number | undefined }) => void) | undefined;
  /** Gives up on `create`. */
  signal?: AbortSignal | undefined;
  /** The address of flipbook.wasm, if it is not beside flipbook.js. */
  wasm?: string | URL | undefined;
  /** The folder of the default font's files, likewise. */
  fonts?: string | URL | undefined;
}
