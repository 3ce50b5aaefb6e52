const PATIENCE = 1000; // milliseconds

/**
 * Chromium starts a process for the first AudioContext, and holds the page until that answers. To
 * ask about the default speakers starts it too, but in the background. It never rejects.
 */
export function warmUpAudio(): Promise<void> {
  return new Promise((resolve) => {
    const asked = new Audio() as Partial<HTMLAudioElement>; // only a secure page may ask
    const done = () => {
      resolve();
    };
    (asked.setSinkId?.("default") ?? Promise.resolve()).then(done, done);
    setTimeout(done, PATIENCE);
  });
}
