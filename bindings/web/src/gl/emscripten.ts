// What drawing needs of the WebAssembly module.

/** Emscripten's objects of one kind, by the integer names that C knows them by. */
export type NameTable = (object | null | undefined)[];

export type TableName = "buffers" | "framebuffers" | "programs" | "samplers" | "textures" | "vaos";

export interface EmscriptenGl extends Record<TableName, NameTable> {
  getNewId(table: NameTable): number;
  registerContext(
    context: object,
    attributes: { majorVersion: number; enableExtensionsByDefault: boolean },
  ): number;
  makeContextCurrent(handle: number): boolean;
  deleteContext(handle: number): void;
}

export interface GlModule {
  readonly GL: EmscriptenGl;
  readonly HEAPU8: Uint8Array;
  _malloc(size: number): number;
  _free(pointer: number): void;
  _flipbook_renderer_create(loader: number, user: number, out: number): number;
  _flipbook_renderer_destroy(renderer: number): void;
  _flipbook_renderer_abandon(renderer: number): void;
  _flipbook_draw(renderer: number, player: number, viewport: number): number;
}
