import assert from "node:assert/strict";
import { encode } from "../../../engine/image/encode.ts";
import { exportExif } from "../../../engine/metadata/export/export_exif.ts";
import { blockBytes } from "../../../engine/image/header/bytes.ts";
import { readTiff } from "../../../engine/image/header/tiff.ts";
import { tagText } from "../../../engine/image/header/tiff_directory.ts";
import { withVips } from "../../../engine/image/vips.ts";
import { pixelTest } from "../develop/pixels.ts";

pixelTest("a picture too large to copy into libvips keeps its 16 bits, alpha and EXIF", async () => {
  const [width, height] = [4001, 3001];
  const raster = (last: number[]) => {
    const samples = new Uint16Array(width * height * 3);
    samples.set(last, samples.length - 3);
    return { width, height, bits: 16, buffer: samples.buffer } as const;
  };
  const file = await encode(raster([258, 40000, 65534]), {
    format: "tiff",
    quality: 100,
    alpha: raster([513, 513, 513]),
    exif: exportExif(undefined, { metadata: "all", removeLocation: true, colorSpace: "srgb" }),
  });
  const corner = await withVips((vips) => [
    ...vips.Image.newFromBuffer(file, "", { access: "sequential" }).crop(width - 2, height - 1, 2, 1).writeToMemory(),
  ]);
  assert.deepEqual(corner, [0, 0, 0, 0, 258, 40000, 65534, 513]);
  const { alpha, exif } = readTiff(blockBytes(file), false);
  assert.deepEqual([alpha, tagText(exif.main, 0x131)], [true, "Lighthand"]);
});

Deno.test("an AVIF that its encoder has no room for is refused at once", async () => {
  const picture = { width: 12000, height: 8000, strips: [].values() };
  await assert.rejects(encode(picture, { format: "avif", quality: 80 }), /AVIF can have at most \d+ megapixels/);
});
