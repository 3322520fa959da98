import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import * as fc from "fast-check";
import { encodeStreamed } from "../../../engine/develop/bands.ts";
import { Darkroom } from "../../../engine/develop/darkroom.ts";
import { planLayout } from "../../../engine/develop/layout.ts";
import { checkOutput } from "../../../engine/develop/output_options.ts";
import { developStrips } from "../../../engine/develop/pipeline.ts";
import { StageCache } from "../../../engine/develop/stage_cache.ts";
import { measureStatistics } from "../../../engine/develop/stages/statistics.ts";
import { COLOR_SPACES, encodingOf } from "../../../engine/image/color_spaces.ts";
import { blankRaster, samplesOf } from "../../../engine/image/raster.ts";
import { readFileInfo } from "../../../engine/image/read_file_info.ts";
import { withVips } from "../../../engine/image/vips.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { missingProgram, sharedPhoto, withoutShared } from "../../support/shared.ts";
import { darkroom, decodePixels, difference, exported, paintPng, picture, pixelTest, preview } from "./pixels.ts";

const CAR = sharedPhoto("colour/car-srgb-reference.png");
const withShared = (name: string, fn: () => Promise<void>) => pixelTest(name, fn, withoutShared);

withShared("a preview matches the export scaled down", async () => {
  const edits = [
    { crop: { rect: [0.13, 0.21, 0.8, 0.9] } },
    {
      light: { exposure: 0.5, contrast: 15, highlights: -40, shadows: 30 },
      color: { vibrance: 20 },
      effects: { clarity: 20 },
    },
    {
      effects: { texture: 40, dehaze: 30 },
      vignette: { amount: -40 },
      grain: { amount: 30 },
      detail: { sharpenAmount: 50, nrLuminance: 30 },
    },
    { crop: { angle: 4, rect: [0.1, 0.2, 0.8, 0.9] }, geometry: { vertical: -15 }, mixer: { blue: { lum: -40 } } },
  ];
  for (const edit of edits) {
    const path = sharedPhoto("orientation/landscape-6.jpg");
    const small = await preview(path, edit, 600);
    const { mean } = difference(small, await decodePixels(await exported(path, edit, { longEdge: 0 }), small));
    assert(mean < 2, `${JSON.stringify(edit)}: ${mean}`);
  }
});

withShared("a cached render equals a fresh one", async () => {
  using dir = scratchFolder();
  const change = fc.record({
    "light.shadows": fc.constantFrom(0, 40),
    "crop.angle": fc.constantFrom(0, 3),
    "crop.rect": fc.constantFrom([0, 0, 1, 1], [0.2, 0, 1, 0.7]),
    "detail.nrColor": fc.constantFrom(0, 30, 60),
    "geometry.vertical": fc.constantFrom(0, 20),
    rotation: fc.constantFrom(0, 180),
    spots: fc.constantFrom([], [{ id: 1, mode: "heal", at: [0.5, 0.5], source: [0.7, 0.3], radius: 0.05 }]),
  });
  await fc.assert(
    fc.asyncProperty(change, async (settings) => {
      const unseen = join(dir.path, `${crypto.randomUUID()}.png`);
      Deno.copyFileSync(CAR, unseen);
      assert.equal(difference(await preview(CAR, settings, 200), await preview(unseen, settings, 200)).max, 0);
    }),
    { seed: 3, numRuns: 25 },
  );
});

withShared("a JPEG that is encoded in bands has the pixels and metadata of one encoded whole", async () => {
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

pixelTest("a file that changes on disk is not served from the cache", async () => {
  using dir = scratchFolder();
  const path = await paintPng(dir.path, 20, 20, () => [200, 0, 0]);
  await preview(path);
  Deno.copyFileSync(await paintPng(dir.path, 30, 20, () => [0, 0, 200]), path);
  assert.deepEqual((await preview(path)).at(25, 5), [0, 0, 200]);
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

pixelTest("pictures of a pixel or two survive every kind of stage", async () => {
  using dir = scratchFolder();
  const settings = { effects: { clarity: 50, texture: 50 }, detail: { nrColor: 50 }, crop: { angle: 5 }, rotation: 90 };
  for (const [width, height] of [[1, 1], [1, 300], [300, 2]]) {
    const { data } = await preview(await paintPng(dir.path, width, height, () => [99, 99, 99]), settings, 16);
    assert(data.every((level) => Math.abs(level - 99) <= 3), `${width}x${height}: ${data}`);
  }
});

withShared("all eight orientations render and crop alike", async () => {
  for (const settings of [{}, { crop: { rect: [0, 0, 0.4, 0.7], angle: 3 }, rotation: 90 }]) {
    const [first, ...others] = await Promise.all(
      [1, 2, 3, 4, 5, 6, 7, 8].map((n) => preview(sharedPhoto(`orientation/landscape-${n}.jpg`), settings, 200)),
    );
    for (const other of others) assert(difference(first, other).mean < 1.5);
  }
});

withShared("two reds beyond sRGB still differ as P3, in every format", async () => {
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

withShared("a picture comes back from every output space and depth", async () => {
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

withShared("a grainy preview stays under 1 MB, and a plain one is a PNG", async () => {
  const grainy = await darkroom.render(picture(sharedPhoto("camera/canon-5d3-22mp.jpg"), { grain: { amount: 100 } }), {
    size: 1024,
  });
  assert(grainy.mimeType === "image/jpeg" && grainy.bytes.length * 4 / 3 < 990_000);
  assert.equal((await darkroom.render(picture(CAR), { size: 500 })).mimeType, "image/png");
});

withShared("a region is that part of the whole, and before shows the unedited photo", async () => {
  const edit = picture(CAR, { light: { shadows: 80 }, vignette: { amount: -50 } });
  const whole = await preview(CAR, edit.settings);
  const part = await decodePixels(
    (await darkroom.render(edit, { size: 1024, format: "png", region: [0.5, 0.5, 1, 1] })).bytes,
  );
  assert.deepEqual([part.width, part.height], [450, 300]);
  part.at(400, 20).forEach((level, c) => assert(Math.abs(level - whole.at(850, 320)[c]) <= 1));
  const pair = await decodePixels(
    (await darkroom.render(picture(CAR, { "bw.enabled": true }), { size: 606, format: "png", before: true })).bytes,
  );
  const [before, after] = [pair.at(200, 170), pair.at(506, 170)];
  assert(pair.width === 606 && before[0] > before[1] + 100 && after[0] === after[1]);
});

withShared("alpha is kept where the format has it, and is white elsewhere", async () => {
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
  const xmp = '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">' +
    '<rdf:Description xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmp:Rating="4"/></rdf:RDF></x:xmpmeta>';
  const asked = [{}, { removeLocation: false }, { metadata: "copyright" }, { metadata: "none" }] as const;
  const paths = [];
  for (const format of ["jpeg", "png", "tiff", "webp", "avif"] as const) {
    for (const [i, options] of asked.entries()) {
      paths.push(join(dir.path, `${i}.${format}`));
      Deno.writeFileSync(
        paths.at(-1)!,
        (await darkroom.export(source, checkOutput({ format, longEdge: 64, ...options }), { xmp })).bytes,
      );
    }
  }
  const { stdout } = await new Deno.Command("exiftool", { args: ["-json", "-n", ...paths] }).output();
  for (const [i, tags] of JSON.parse(new TextDecoder().decode(stdout)).entries()) {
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

withShared("a closed darkroom starts again when asked", async () => {
  const own = new Darkroom();
  await own.thumbnail(picture(CAR), 64);
  own.close();
  assert.equal((await own.thumbnail(picture(CAR), 64)).width, 64);
  own.close();
});

Deno.test("the stage cache keeps to its budget, reuses memory, and never takes what is in use", async () => {
  const cache = new StageCache(1 << 20);
  const buffers = new Set<SharedArrayBuffer>();
  using held = cache.lease(true);
  const kept = await held.stage("kept", (take) => Promise.resolve(take(300_000)));
  for (let i = 0; i < 100; i++) {
    using lease = cache.lease(true);
    buffers.add(await lease.stage(`${i}`, (take) => Promise.resolve(take(300_000))));
  }
  assert(buffers.size <= 3 && !buffers.has(kept));
  await assert.rejects(held.stage("fails", () => Promise.reject(new Error("once"))));
  assert.equal(await held.stage("fails", () => Promise.resolve(1)), 1);
  using passing = cache.lease(false);
  const fresh = () => Promise.resolve("fresh");
  assert.deepEqual([await passing.stage("kept", fresh), await passing.stage("kept", fresh, "readOnly")], [
    "fresh",
    kept,
  ]);
});
