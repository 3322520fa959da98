import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { encodeStreamed } from "../../../engine/develop/bands.ts";
import { planLayout } from "../../../engine/develop/layout.ts";
import { checkOutput } from "../../../engine/develop/output_options.ts";
import { developStrips } from "../../../engine/develop/pipeline.ts";
import { measureStatistics } from "../../../engine/develop/stages/statistics.ts";
import { COLOR_SPACES, encodingOf } from "../../../engine/image/color_spaces.ts";
import { blankRaster, samplesOf } from "../../../engine/image/raster.ts";
import { readFileInfo } from "../../../engine/image/read_file_info.ts";
import { withVips } from "../../../engine/image/vips.ts";
import { exiftool } from "../../support/exiftool.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { missingProgram, sharedPhoto, withoutShared } from "../../support/shared.ts";
import { xmp } from "../library/photos.ts";
import {
  darkroom,
  decodePixels,
  difference,
  exported,
  paintPng,
  picture,
  pixelTest,
  preview,
  sharedPixelTest,
} from "./pixels.ts";

const CAR = sharedPhoto("colour/car-srgb-reference.png");

sharedPixelTest("a JPEG that is encoded in bands has the pixels and metadata of one encoded whole", async () => {
  const [path, edit] = [sharedPhoto("camera/leica-t-rotated-16mp.jpg"), { detail: { sharpenAmount: 40 } }];
  // With and without halved colour resolution, and with tables too coarse for a baseline frame.
  for (const [quality, longEdge] of [[90, 2701], [95, 2999], [5, 2560]]) {
    const [banded, whole] = await Promise.all(
      [undefined, 99_999].map((limitKb) => exported(path, edit, { format: "jpeg", longEdge, quality, limitKb })),
    );
    const restartInterval = Buffer.from(banded).indexOf("\xff\xdd\0\x04", "latin1");
    assert(restartInterval > 0);
    assert.equal(Buffer.compare(banded.subarray(0, restartInterval), whole.subarray(0, restartInterval)), 0);
    const [ours, theirs] = [await decodePixels(banded), await decodePixels(whole)];
    assert(Buffer.from(ours.data).equals(theirs.data), `quality ${quality}`);
  }
  const tooLong = darkroom.export(picture(path), checkOutput({ longEdge: 0 }), { xmp: " ".repeat(70_000) });
  await assert.rejects(tooLong, /over the 64 KB/);
});

pixelTest("a picture that is streamed to its encoder equals one developed whole", async () => {
  const [size, settings] = [{ width: 1500, height: 801 }, { "detail.sharpenAmount": 40, "vignette.amount": -50 }];
  const source = { ...blankRaster(size, 0), encoding: encodingOf(COLOR_SPACES.srgb), orientation: 1 };
  samplesOf(source).forEach((_, i, samples) => samples[i] = i * 7 % 251);
  const statistics = measureStatistics(source);
  const scene = {
    source,
    layout: planLayout(size, settings, size),
    settings,
    statistics,
    colorSpace: "srgb",
    sharpen: "none",
  };
  const whole = blankRaster(size, 0);
  developStrips(new Int32Array(1), scene, whole);
  const streamed = await decodePixels(await encodeStreamed(scene, { format: "tiff", quality: 100 }));
  assert(Buffer.from(whole.buffer).equals(streamed.data));
});

pixelTest("odd and straightened photos export at the exact size, with no blank corner", async () => {
  using dir = scratchFolder();
  const path = await paintPng(dir.path, 2731, 401, () => [90, 120, 40]);
  for (
    const settings of [{}, { "crop.angle": 0.7 }, { "crop.angle": 10 }, {
      "crop.angle": -45,
      "geometry.vertical": 60,
      "optics.distortion": -50,
    }]
  ) {
    const file = await darkroom.export(
      picture(path, settings),
      checkOutput({ format: "png", longEdge: 2048, dontEnlarge: false }),
    );
    const { width, height, at } = await decodePixels(file.bytes);
    assert.deepEqual([width, file.width, file.height], [2048, 2048, height]);
    for (const [x, y] of [[0, 0], [2047, 0], [0, height - 1], [2047, height - 1]]) {
      assert.deepEqual(at(x, y), [90, 120, 40]);
    }
  }
});

pixelTest("nothing of the first column reaches the last, at any width", async () => {
  using dir = scratchFolder();
  const path = await paintPng(dir.path, 1001, 33, (x) => x < 500 ? [255, 0, 0] : [0, 0, 255]);
  for (const width of [17, 62, 63, 125, 126, 250, 333, 499, 500, 501, 777, 1000, 1001]) {
    const { at, height } = await decodePixels(await exported(path, {}, { width }));
    for (let y = 0; y < height; y++) {
      assert.deepEqual([at(0, y), at(width - 1, y)], [[255, 0, 0], [0, 0, 255]], `${width}`);
    }
  }
});

sharedPixelTest("two reds beyond sRGB still differ as P3, in every format", async () => {
  using dir = scratchFolder();
  for (const format of ["jpeg", "png", "tiff", "webp", "avif"] as const) {
    const bytes = await exported(sharedPhoto("colour/p3-red.png"), {}, {
      format,
      longEdge: 100,
      colorSpace: "displayP3",
    });
    const { at } = await decodePixels(bytes, { avif: format === "avif" });
    const greens = Array.from({ length: 70 }, (_, x) => at(15 + x, 62)[1]);
    assert(Math.max(...greens) - Math.min(...greens) > 15, `${format}: ${greens}`);
    Deno.writeFileSync(join(dir.path, "file"), bytes);
    assert.equal((await readFileInfo(join(dir.path, "file"))).profile, "Display P3");
  }
});

sharedPixelTest("a picture comes back from every output space and depth", async () => {
  using dir = scratchFolder();
  const [path, plain] = [join(dir.path, "wide"), await decodePixels(await exported(CAR, {}, { longEdge: 200 }))];
  for (const [i, colorSpace] of (["srgb", "displayP3", "adobeRgb", "proPhoto", "rec2020"] as const).entries()) {
    Deno.writeFileSync(
      path + i,
      await exported(CAR, {}, { format: i % 2 ? "tiff" : "png", colorSpace, bitDepth: 16, longEdge: 200 }),
    );
    assert.equal((await readFileInfo(path + i)).bits, 16);
    assert(difference(await preview(path + i), plain).max <= 1, colorSpace);
  }
});

sharedPixelTest("alpha is kept where the format has it, and is white elsewhere", async () => {
  const [path, edit] = [sharedPhoto("formats/alpha-lossless.webp"), { light: { exposure: 1 }, rotation: 180 }];
  const [png, source] = [await decodePixels(await exported(path, edit)), await decodePixels(Deno.readFileSync(path))];
  assert.equal(png.bands, 4);
  for (let x = 0; x < 400; x++) assert.equal(png.at(x, 150)[3], source.at(399 - x, 150)[3]);
  assert.deepEqual((await decodePixels(await exported(path, {}, { format: "jpeg" }))).at(398, 298), [255, 255, 255]);
});

pixelTest("what is transparent takes no edit, and its colour does not seep into the edges", async () => {
  using dir = scratchFolder();
  const path = join(dir.path, "cutout.png");
  // Red on the left, and on the right a green that cannot be seen.
  const pixels = Uint8Array.from(
    { length: 301 * 40 * 4 },
    (_, i) => ((i >> 2) % 301 < 152 ? [200, 0, 0, 255] : [0, 255, 0, 0])[i % 4],
  );
  Deno.writeFileSync(
    path,
    await withVips((vips) =>
      vips.Image.newFromMemory(pixels, 301, 40, 4, vips.BandFormat.uchar).copy({ interpretation: "srgb" })
        .pngsaveBuffer()
    ),
  );
  const { bytes } = await darkroom.render(picture(path, { light: { exposure: -2 } }), { size: 70, format: "png" });
  assert.deepEqual((await decodePixels(bytes)).at(60, 4), [255, 255, 255]);
  const small = await decodePixels(await exported(path, {}, { longEdge: 70 }));
  const [red, green, , opacity] = small.at(35, 4);
  assert(opacity > 20 && opacity < 235 && Math.abs(red - 200) < 3 && green < 3, String(small.at(35, 4)));
  for (
    const [edit, options] of [[{ crop: { angle: 7 } }, { longEdge: 0 }], [{}, { longEdge: 700, dontEnlarge: false }]]
  ) {
    const { data } = await decodePixels(await exported(path, edit, options));
    assert(data.every((level, i) => i % 4 !== 1 || level < 3 || data[i + 2] < 8), JSON.stringify(options));
  }
});

pixelTest("watermarks, output sharpening and size limits", async () => {
  using dir = scratchFolder();
  const path = await paintPng(dir.path, 400, 300, (x, y) => [60, 60 + (x * y * 7 + x * x) % 40, 60]);
  const plain = await decodePixels(await exported(path));
  const image = await paintPng(dir.path, 50, 50, () => [255, 0, 0]);
  const stamped = await decodePixels(
    await exported(path, {}, { watermark: { image, anchor: "topLeft", opacity: 100 } }),
  );
  assert.deepEqual([stamped.at(40, 40), stamped.at(100, 100)], [[255, 0, 0], plain.at(100, 100)]);
  const { data } = await decodePixels(await exported(path, {}, { watermark: { text: "© Åsa" } }));
  const inked = [...data].flatMap((level, i) => level > 180 ? [Math.floor(i / 3)] : []);
  assert(inked.length > 300 && inked.every((p) => p % 400 > 300 && p / 400 > 250));
  await assert.rejects(exported(path, {}, { watermark: { text: "写真" } }), /font has no "写"/);
  assert(difference(plain, await decodePixels(await exported(path, {}, { sharpen: "matte" }))).mean > 0.5);
  assert((await exported(path, {}, { format: "jpeg", limitKb: 12 })).length <= 12_000);
  await assert.rejects(exported(path, {}, { format: "jpeg", limitKb: 1 }), /lowest quality/);
});

pixelTest("exports carry EXIF as asked, as ExifTool reads it", async () => {
  using dir = scratchFolder();
  const source = picture(sharedPhoto("camera/iphone-5-upside-down.jpg"));
  const packet = xmp('xmp:Rating="4"');
  const asked = [{}, { removeLocation: false }, { metadata: "copyright" }, { metadata: "none" }] as const;
  const paths = [];
  for (const format of ["jpeg", "png", "tiff", "webp", "avif"] as const) {
    for (const [i, options] of asked.entries()) {
      paths.push(join(dir.path, `${i}.${format}`));
      Deno.writeFileSync(
        paths.at(-1)!,
        (await darkroom.export(source, checkOutput({ format, longEdge: 64, ...options }), { xmp: packet })).bytes,
      );
    }
  }
  const ungrouped = (tags) =>
    Object.fromEntries(Object.entries(tags).map(([name, value]) => [name.split(":").at(-1), value]));
  for (const [i, tags] of (await exiftool(...paths)).map(ungrouped).entries()) {
    const [all, none] = [i % 4 < 2, i % 4 === 3];
    assert.deepEqual(
      [
        tags.Model,
        tags.DateTimeOriginal,
        tags.FNumber,
        "GPSLatitude" in tags,
        tags.Rating,
        tags.Orientation ?? 1,
        tags.ThumbnailImage,
        tags.ProfileDescription,
      ],
      [
        ...all ? ["iPhone 5", "2012:09:29 16:11:25", 2.4] : Array(3).fill(undefined),
        i % 4 === 1,
        none ? undefined : 4,
        1,
        undefined,
        "sRGB",
      ],
      tags.FileName,
    );
  }
}, withoutShared || missingProgram("exiftool"));
