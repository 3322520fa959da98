// wasm-vips has no public way to silence libvips's warnings, to free all the images of one job, or to tell that it has
// run out of memory. Emscripten's module under it has, in parts that the package's types leave out.
import type Vips from "wasm-vips";

interface EmscriptenModule {
  ENV: Record<string, string>;
  setAutoDeleteLater(on: boolean): void;
  setDelayFunction(schedule: (flush: () => void) => void): void;
}

export interface VipsInstance {
  vips: typeof Vips;
  /** Frees every image that has been made since the last call. */
  freeImages(): void;
}

/** Starts a libvips that prints nothing, since standard output may be carrying MCP. */
export async function startSilentVips(dynamicLibraries: string[]): Promise<VipsInstance> {
  const { default: create } = await import("wasm-vips");
  const vips = await create({
    dynamicLibraries,
    preRun: (module: EmscriptenModule) => module.ENV.VIPS_WARNING = "0",
    print: () => {},
    printErr: () => {},
  });
  const instance = { vips, freeImages: (): void => {} };
  const module = vips as unknown as EmscriptenModule;
  module.setAutoDeleteLater(true);
  module.setDelayFunction((flush) => instance.freeImages = flush);
  return instance;
}

/** An `Error` for what libvips throws, which is a C++ exception whose message is `[type, text]`. */
export function vipsError(thrown: unknown): Error {
  if (thrown instanceof Error) return thrown;
  // This is all that Emscripten throws when libvips aborts for lack of memory.
  if (thrown === "unwind") return new WebAssembly.RuntimeError("The picture is too large for libvips's memory.");
  const message = (thrown as { message?: unknown }).message ?? thrown;
  const lines = String([message].flat().at(-1)).trim().split("\n");
  // The first of several lines only names the call that failed.
  const causes = new Set(lines.length > 1 ? lines.slice(1) : lines);
  return new Error([...causes].slice(0, 2).join("; "));
}
