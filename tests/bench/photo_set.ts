// The real photos that the quality figures are measured on: those in the folder `PHOTOS`, or else the samples.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { withVips } from "../../engine/image/vips.ts";
import { sharedPhoto } from "../support/shared.ts";

export function photoPaths(): string[] {
  const folder = Deno.env.get("PHOTOS") ?? sharedPhoto("camera");
  const names = readdirSync(folder, { recursive: true }) as string[];
  return names.filter((name) => /\.jpe?g$/i.test(name)).sort().map((name) => join(folder, name));
}

/** A photo's sRGB pixels, upright and at most `size` long. */
export function pixelsOf(path: string, size: number) {
  const bytes = Deno.readFileSync(path);
  return withVips((vips) => {
    const image = vips.Image.thumbnailBuffer(bytes, size, { size: "down", output_profile: "srgb" });
    const data = image.writeToMemory().slice();
    const { width, height, bands } = image;
    return { width, height, at: (x: number, y: number) => [...data.subarray(bands * (y * width + x)).subarray(0, 3)] };
  });
}
