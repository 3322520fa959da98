// Small generated photos in a library, and mattes for them that no model had to find.
import { hash } from "node:crypto";
import { deflateSync } from "node:zlib";
import { matteKey } from "../../../../engine/develop/mattes.ts";
import { linearToSrgb } from "../../../../engine/image/color_spaces.ts";
import { withVips } from "../../../../engine/image/vips.ts";
import { scratchLibrary } from "../../library/scratch_library.ts";

export const [WIDTH, HEIGHT] = [600, 400];

/** `paint(x, y)` gives linear light, as one grey or as three channels. */
export function pngOf(paint, width = WIDTH, height = HEIGHT): Promise<Uint8Array> {
  const rgb = new Uint8Array(3 * width * height);
  for (let at = 0; at < width * height; at++) {
    const light = paint(at % width, Math.floor(at / width));
    for (let c = 0; c < 3; c++) rgb[3 * at + c] = Math.round(255 * linearToSrgb(Math.min(1, light[c] ?? light)));
  }
  return withVips((vips) =>
    vips.Image.newFromMemory(rgb, width, height, 3, vips.BandFormat.uchar).writeToBuffer(".png")
  );
}

/** A library whose photos 1, 2 and so on are these paintings. */
export async function painted(...paints) {
  const lib = await scratchLibrary();
  for (const [at, paint] of paints.entries()) {
    await lib.run("library.import", { paths: [lib.write(`${at}.png`, await pngOf(paint))] });
  }
  let exports = 0;
  return {
    ...lib,
    /** A full-size export, as a function from x and y to the level of green. */
    async levels(id = 1) {
      const path = lib.at(`out/${++exports}.png`);
      await lib.run("app.export", { id, path, longEdge: 0 });
      return await withVips((vips) => {
        const image = vips.Image.newFromBuffer(Deno.readFileSync(path));
        const [samples, { width, bands }] = [image.writeToMemory(), image];
        return (x: number, y: number) => samples[(y * width + x) * bands + 1];
      });
    },
    /** Stores what `isInside(x, y)` says, at a quarter of the size, as if a model had found it. */
    find(id: number, shape, isInside?) {
      const [width, height] = isInside ? [WIDTH / 4, HEIGHT / 4] : [0, 0];
      const values = Uint8Array.from({ length: width * height }, (_, at) => {
        const inside = Array.from(
          { length: 16 },
          (_, i) => isInside(at % width * 4 + i % 4, Math.floor(at / width) * 4 + (i >> 2)),
        );
        return 255 * inside.filter(Boolean).length / 16;
      });
      const packed = deflateSync(values);
      return lib.catalog.developEngine.saveMatte(id, matteKey(shape, 1), {
        width,
        height,
        packed,
        digest: hash("sha1", packed),
      });
    },
  };
}

export const range = (from: number, to: number) => Array.from({ length: to - from }, (_, at) => from + at);
