import type Vips from "wasm-vips";
import { type Raster, samplesOf } from "./raster.ts";
import { inPool, PoolThread } from "./worker_jobs.ts";

export type Libvips = typeof Vips;
export type VipsImage = Vips.Image;

/** The parts of Emscripten's module that the package's types leave out. */
interface Runtime {
  ENV: Record<string, string>;
  setAutoDeleteLater(on: boolean): void;
  setDelayFunction(schedule: (flush: () => void) => void): void;
}

interface Instance {
  vips: Libvips;
  freeImages(): void;
}

const instances = new Map<boolean, Promise<Instance>>();

async function start(avif: boolean): Promise<Instance> {
  const { default: create } = await import("wasm-vips");
  // Standard output may be carrying MCP, and libvips's warnings are not for users.
  const vips = await create({
    dynamicLibraries: avif ? ["vips-heif.wasm"] : [],
    preRun: (runtime: Runtime) => runtime.ENV.VIPS_WARNING = "0",
    print: () => {},
    printErr: () => {},
  });
  vips.concurrency(1);
  vips.Cache.max(0);
  const [instance, runtime] = [{ vips, freeImages: (): void => {} }, vips as unknown as Runtime];
  runtime.setAutoDeleteLater(true);
  runtime.setDelayFunction((flush) => instance.freeImages = flush);
  return instance;
}

/** Starts the threads that libvips will want for writing a file, unless it has begun to start them itself. */
export function startVipsThreads(): void {
  const options = { type: "module", workerData: "em-pthread", name: "em-pthread" };
  if (instances.size === 0) PoolThread.startAhead(3, new URL(import.meta.resolve("wasm-vips")), options);
}

/** libvips throws C++ exceptions whose message is `[type, text]`. */
function asError(thrown: unknown): Error {
  if (thrown instanceof Error) return thrown;
  // This is all that Emscripten throws when libvips aborts for lack of memory.
  if (thrown === "unwind") return new WebAssembly.RuntimeError("The picture is too large for libvips's memory.");
  const lines = String([(thrown as { message?: unknown }).message ?? thrown].flat().at(-1)).trim().split("\n");
  return new Error([...new Set(lines.slice(lines.length > 1 ? 1 : 0))].slice(0, 2).join("; "));
}

/** Lends libvips to `use`, and frees every image that it made. AVIF's codec is large, so it loads only on request. */
export async function withVips<T>(use: (vips: Libvips) => T, { avif = false } = {}): Promise<T> {
  if (!instances.has(avif)) instances.set(avif, start(avif));
  const instance = await instances.get(avif)!;
  if (inPool()) Object.assign(globalThis, { Worker: PoolThread });
  try {
    return use(instance.vips);
  } catch (thrown) {
    throw asError(thrown);
  } finally {
    instance.freeImages();
  }
}

/** Copies a raster into libvips. */
export function toVips(vips: Libvips, raster: Raster): VipsImage {
  const wide = raster.bits === 16;
  const format = wide ? vips.BandFormat.ushort : vips.BandFormat.uchar;
  return vips.Image.newFromMemory(samplesOf(raster), raster.width, raster.height, 3, format)
    .copy({ interpretation: wide ? "rgb16" : "srgb" });
}
