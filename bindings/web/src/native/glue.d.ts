// The script that Emscripten writes beside flipbook.wasm. The bundler resolves this name to it.
declare module "flipbook-glue" {
  type GlModule = import("../gl/emscripten.js").GlModule;

  /** One instance of the engine. It also has each C function, under its name after a "_". */
  export interface Glue extends GlModule {
    HEAPU8: Uint8Array<ArrayBuffer>;
    addFunction(callback: (...values: never[]) => unknown, signature: string): number;
    _malloc(bytes: number): number;
    _free(address: number): void;
  }

  export default function instantiate(hooks: {
    locateFile(name: string): string;
    instantiateWasm(
      imports: WebAssembly.Imports,
      done: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
    ): object;
  }): Promise<Glue>;
}
