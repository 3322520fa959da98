import type Vips from "wasm-vips";
import { replaceGlobalWorker, startThreadsEarly } from "../workarounds/nested_workers.ts";
import { startSilentVips, vipsError, type VipsInstance } from "../workarounds/vips_runtime.ts";
import { type Raster, samplesOf } from "./raster.ts";

export type Libvips = typeof Vips;
export type VipsImage = Vips.Image;

const instances = new Map<boolean, Promise<VipsInstance>>();

async function start(avif: boolean): Promise<VipsInstance> {
  const instance = await startSilentVips(avif ? ["vips-heif.wasm"] : []);
  instance.vips.concurrency(1);
  instance.vips.Cache.max(0);
  return instance;
}

/** Starts the threads that libvips will want for writing a file, unless it has begun to start them itself. */
export function startVipsThreads(): void {
  if (instances.size === 0) startThreadsEarly(3, new URL(import.meta.resolve("wasm-vips")));
}

/** Lends libvips to `use`, and frees every image that it made. AVIF's codec is large, so it loads only on request. */
export async function withVips<T>(use: (vips: Libvips) => T, { avif = false } = {}): Promise<T> {
  if (!instances.has(avif)) instances.set(avif, start(avif));
  const instance = await instances.get(avif)!;
  replaceGlobalWorker();
  try {
    return use(instance.vips);
  } catch (thrown) {
    throw vipsError(thrown);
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
