import type Vips from "wasm-vips";
import { replaceGlobalWorker, startThreadsEarly } from "../workarounds/nested_workers.ts";
import { startSilentVips, vipsError, type VipsInstance } from "../workarounds/vips_runtime.ts";
import { type Raster, samplesOf } from "./raster.ts";

export type Libvips = typeof Vips;
export type VipsImage = Vips.Image;

/** The codecs that are large, and so load only on request. AVIF is in the first. */
type ExtraCodec = "heif" | "jxl";

const instances = new Map<ExtraCodec | undefined, Promise<VipsInstance>>();

async function start(codec?: ExtraCodec): Promise<VipsInstance> {
  const instance = await startSilentVips(codec ? [`vips-${codec}.wasm`] : []);
  instance.vips.concurrency(1);
  instance.vips.Cache.max(0);
  return instance;
}

/** Starts the threads that libvips will want for writing a file, unless it has begun to start them itself. */
export function startVipsThreads(): void {
  if (instances.size === 0) startThreadsEarly(3, new URL(import.meta.resolve("wasm-vips")));
}

/** Lends libvips to `use`, and frees every image that it made. */
export async function withVips<T>(use: (vips: Libvips) => T, { avif = false, jxl = false } = {}): Promise<T> {
  const codec = avif ? "heif" : jxl ? "jxl" : undefined;
  if (!instances.has(codec)) instances.set(codec, start(codec));
  const instance = await instances.get(codec)!;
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
