// Compiles flipbook.wasm once for the page, and makes an instance of it for each player.
import instantiate, { type Glue } from "flipbook-glue";
import { FlipbookError } from "../error.js";

const compiled = new Map<string, Promise<WebAssembly.Module>>(); // by address

async function compile(address: string): Promise<WebAssembly.Module> {
  try {
    const response = await fetch(address);
    if (!response.ok) {
      const code = response.status === 404 ? "not-found" : "io";
      throw new FlipbookError(code, `the server answered with status ${response.status}`, address);
    }
    // Only this type is compiled as it arrives. A browser caches the result for an untouched one.
    const headers = { "Content-Type": "application/wasm" };
    const isTyped = response.headers.get("Content-Type") === headers["Content-Type"];
    return await WebAssembly.compileStreaming(
      isTyped ? response : new Response(response.body, { headers }),
    );
  } catch (error) {
    compiled.delete(address);
    if (error instanceof FlipbookError) throw error;
    const cause = error instanceof Error ? error.message : String(error);
    if (!(error instanceof WebAssembly.CompileError)) {
      throw new FlipbookError("io", `it could not be fetched (${cause})`, address);
    }
    const reason = "it is not the player's WebAssembly, or this browser cannot run it";
    throw new FlipbookError("unsupported", `${reason} (${cause})`, address);
  }
}

export async function newInstance(wasm: string | URL | undefined): Promise<Glue> {
  if (typeof WebAssembly === "undefined") {
    throw new FlipbookError("unsupported", "this browser has WebAssembly turned off");
  }
  // Written out in full, so that bundlers see it.
  const address = String(wasm ?? new URL("./flipbook.wasm", import.meta.url));
  const compiling = compiled.get(address) ?? compile(address);
  compiled.set(address, compiling);
  const module = await compiling;
  return new Promise((resolve, reject) => {
    const fail = (error: unknown): void => {
      const code = error instanceof RangeError ? "limit" : "invalid";
      reject(new FlipbookError(code, `the player cannot start (${String(error)})`, address));
    };
    instantiate({
      locateFile: () => address,
      instantiateWasm(imports, done) {
        WebAssembly.instantiate(module, imports)
          .then((instance) => {
            done(instance, module);
          })
          .catch(fail);
        return {};
      },
    }).then(resolve, fail);
  });
}
