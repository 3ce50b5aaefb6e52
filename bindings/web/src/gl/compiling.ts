const POLL_MS = 4;

/** Settles once `programs` can be used with no wait, or when `isWanted` says that they won't be. */
export async function untilCompiled(
  gl: WebGL2RenderingContext,
  programs: readonly WebGLProgram[],
  isWanted: () => boolean,
): Promise<void> {
  const parallel = gl.getExtension("KHR_parallel_shader_compile");
  const isLinked = (program: WebGLProgram) =>
    !parallel || gl.getProgramParameter(program, parallel.COMPLETION_STATUS_KHR) !== false;
  // Without that extension, the GPU process has linked them by the time that it passes a fence.
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  if (!fence) return;
  gl.flush();
  const isPassed = () => gl.getSyncParameter(fence, gl.SYNC_STATUS) !== gl.UNSIGNALED;
  while (isWanted() && !(isPassed() && programs.every(isLinked))) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
  gl.deleteSync(fence);
  if (!isWanted()) return;
  // The browser keeps these answers. Asked in a later frame, they would queue behind its drawing.
  for (const program of programs) gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS);
}
