import { join } from "node:path";
import { Darkroom } from "../../../engine/develop/darkroom.ts";
import { checkOutput, type OutputRequest } from "../../../engine/develop/output_options.ts";
import { parseSettings } from "../../../engine/develop/parse_settings.ts";
import { applyPatch } from "../../../engine/develop/settings.ts";
import { withVips } from "../../../engine/image/vips.ts";
import { withoutShared } from "../../support/shared.ts";

export interface Pixels {
  width: number;
  height: number;
  bands: number;
  data: Uint8Array | Uint16Array;
  at(x: number, y: number): number[];
}

/** A file's stored values, read by libvips alone. */
export function decodePixels(bytes: Uint8Array, { width = 0, height = 0, avif = false } = {}): Promise<Pixels> {
  return withVips((vips) => {
    let image = vips.Image.newFromBuffer(bytes);
    if (width) image = image.resize(width / image.width, { vscale: height / image.height });
    const [data, across, bands] = [image.writeToMemory() as Uint8Array, image.width, image.bands];
    const at = (x: number, y: number) => [...data.subarray((y * across + x) * bands, (y * across + x + 1) * bands)];
    return { width: across, height: image.height, bands, data, at };
  }, { avif });
}

/** Writes a PNG whose pixels a function gives. */
export async function paintPng(
  folder: string,
  width: number,
  height: number,
  color: (x: number, y: number) => number[],
) {
  const data = new Uint8Array(width * height * 3);
  for (let i = 0; i < width * height; i++) data.set(color(i % width, Math.floor(i / width)), 3 * i);
  const path = join(folder, `${crypto.randomUUID()}.png`);
  const png = await withVips((vips) =>
    vips.Image.newFromMemory(data, width, height, 3, vips.BandFormat.uchar).pngsaveBuffer({ compression: 1 })
  );
  Deno.writeFileSync(path, png);
  return path;
}

export function difference(a: Pixels, b: Pixels): { mean: number; max: number } {
  if (a.data.length !== b.data.length) throw new Error(`${a.width}x${a.height} is not ${b.width}x${b.height}`);
  let [sum, max] = [0, 0];
  for (let i = 0; i < a.data.length; i++) {
    const gap = Math.abs(a.data[i] - b.data[i]);
    sum += gap, max = Math.max(max, gap);
  }
  return { mean: sum / a.data.length, max };
}

export const picture = (path: string, settings: object = {}) => ({
  path,
  settings: applyPatch({}, parseSettings(settings)),
});

/** One darkroom for a test file. Its idle workers do not keep the process alive. */
export const darkroom = new Darkroom();

export async function preview(path: string, settings: object = {}, size = 1024): Promise<Pixels> {
  return decodePixels((await darkroom.render(picture(path, settings), { size, format: "png" })).bytes);
}

export async function exported(path: string, settings: object = {}, options: OutputRequest = {}): Promise<Uint8Array> {
  return (await darkroom.export(picture(path, settings), checkOutput({ format: "png", ...options }))).bytes;
}

/** A test that may leave the shared darkroom's workers running. */
export function pixelTest(name: string, fn: () => Promise<void>, ignore = false): void {
  Deno.test({ name, fn, ignore, sanitizeOps: false, sanitizeResources: false });
}

/** A `pixelTest` that needs the sample photos. */
export function sharedPixelTest(name: string, fn: () => Promise<void>): void {
  pixelTest(name, fn, withoutShared);
}
