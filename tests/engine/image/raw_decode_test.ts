import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { toLinear } from "../../../engine/image/color_spaces.ts";
import { convertToDng } from "../../../engine/image/dng/convert.ts";
import { readWithoutPixels } from "../../../engine/image/header/without_pixels.ts";
import { transform } from "../../../engine/image/matrix.ts";
import { type DecodedImage, samplesOf } from "../../../engine/image/raster.ts";
import { demosaic } from "../../../engine/image/raw/demosaic.ts";
import { fitMatrix } from "../../../engine/image/raw/fit_color.ts";
import { pictureArea, type RawMetadata } from "../../../engine/image/raw/libraw.ts";
import { readRaw } from "../../../engine/image/raw/read_raw.ts";
import { rawEncoding, sensorBytes } from "../../../engine/image/raw/sensor_values.ts";
import { withVips } from "../../../engine/image/vips.ts";
import { readFileInfo } from "../../../engine/image/read_file_info.ts";
import { byteEntry, decimalEntry, longEntry, rationalEntry, shortEntry } from "../../../engine/image/tiff_writer.ts";
import { textEntry } from "../../../engine/image/tiff_writer.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { doubles, floats, HEIGHT, opcodeList, PATCHES, WHITE, WIDTH, words, writeDng } from "./synthetic_dng.ts";

const X_TRANS = ["110112", "112110", "201021", "112110", "110112", "021201"];

async function decodeRaw(path: string, half = false) {
  const info = await readFileInfo(path);
  const { values, ...found } = await readRaw(path, info, half, new ArrayBuffer(sensorBytes(info)));
  const shrink = half && values.pattern ? 2 : 1;
  const size = { width: values.width / shrink, height: values.height / shrink };
  const source = { ...size, ...found, bits: 16, buffer: new ArrayBuffer(6 * size.width * size.height) };
  demosaic(new Int32Array(1), values, shrink, source);
  return { ...source, encoding: rawEncoding(found.sensor) };
}

const lightAt = (source: DecodedImage, x: number, y: number) =>
  [0, 1, 2].map((c) =>
    toLinear(source.encoding.curves[0], samplesOf(source)[3 * (y * source.width + x) + c] / 65535) /
    source.sensor.saturation
  );

/** Checks each patch near the picture's corner and near its centre, in linear sRGB. */
function assertPatches(source: DecodedImage, name: string, patches = PATCHES, insets = [0.05, 0.45]) {
  for (const inset of insets) {
    patches.forEach((wanted, i) => {
      const [x, y] = [i % 2, i >> 1].map((far) => far ? 1 - inset : inset);
      const stored = lightAt(source, Math.floor(x * source.width), Math.floor(y * source.height));
      const found = transform(source.encoding.toSrgb, stored);
      assert(found.every((value, c) => Math.abs(value - wanted[c]) < 0.004), `${name}: ${found}, not ${wanted}`);
    });
  }
}

/** An opcode list of gain maps that each run from left to right. */
function gainMaps(maps: { corner?: number[]; pitch?: number; ends: number[][] }[]) {
  return opcodeList(...maps.map(({ corner = [0, 0], pitch = 1, ends }) => [
    9,
    words(...corner, HEIGHT, WIDTH, 0, ends[0].length, pitch, pitch, 2, 2),
    doubles(1, 1, 0, 0),
    words(ends[0].length),
    floats(...[ends, ends].flat(2)),
  ]));
}

const placeOf = (x: number, y: number) => y % 2 * 2 + x % 2;
const shaded = (gains: number[]) => (light: number, x: number, y: number) =>
  light * WHITE / (1 + (gains[placeOf(x, y)] - 1) * (x + 0.5) / WIDTH);
const CROP = { 50719: longEntry(4, 6), 50720: longEntry(520, 500) };
const PHONE_GAINS = [2, 1.5, 1.6, 3];
const mosaicMaps = (gains: number[]) =>
  gainMaps(gains.map((gain, i) => ({ corner: [i >> 1, i % 2], pitch: 2, ends: [[1], [gain]] })));
const PHONE_SHADING = { 51009: mosaicMaps(PHONE_GAINS), ...CROP };
const DRONE_SHADING = { 51022: gainMaps([{ ends: [[1, 1, 1], [2, 1.5, 3]] }]) };

Deno.test("every kind of sensor gives the scene's colours, at the size that its header promised", async () => {
  using dir = scratchFolder();
  const blacks = [500, 620, 380, 900];
  const kinds = {
    "RGGB": [{}, WIDTH, HEIGHT],
    "GBRG, cropped": [{ pattern: ["12", "01"], tags: CROP }, 520, 500],
    "a black for each place": [
      {
        record: (light, x, y) => blacks[placeOf(x, y)] + light * (WHITE - 380),
        tags: { 50713: shortEntry(2, 2), 50714: shortEntry(...blacks), ...CROP },
      },
      520,
      500,
    ],
    "X-Trans": [{ pattern: X_TRANS }, WIDTH, HEIGHT],
    "linear": [{ pattern: null, samples: 3, tags: CROP }, 520, 500],
    "linear, with no balance": [{ pattern: null, samples: 3, tags: { 50728: null } }, WIDTH, HEIGHT],
    "tall pixels": [{ tags: { 50718: rationalEntry(1, 1, 2, 1) } }, WIDTH, 2 * HEIGHT],
    "wide pixels, cropped": [{ tags: { 50718: rationalEntry(2, 1, 1, 1), ...CROP } }, 1040, 500],
    "shading, as phones state it": [{ record: shaded(PHONE_GAINS), tags: PHONE_SHADING }, 520, 500],
    "shading, from Leica": [
      { record: shaded(PHONE_GAINS), tags: { ...PHONE_SHADING, 271: textEntry("Leica") } },
      520,
      500,
    ],
    "shading, with a centre too dark to measure black on": [
      {
        record: (light, x, y) =>
          Math.max(Math.abs(x - 280), Math.abs(y - 280)) < 26 ? 0 : shaded(PHONE_GAINS)(light, x, y),
        tags: PHONE_SHADING,
      },
      520,
      500,
      [0.05, 0.35],
    ],
    "shading of a mosaic with tall pixels, which LibRaw demosaics": [
      {
        record: shaded([2, 1.5, 1.5, 3]),
        tags: { 51009: mosaicMaps([2, 1.5, 1.5, 3]), 50718: rationalEntry(1, 1, 2, 1) },
      },
      WIDTH,
      2 * HEIGHT,
    ],
    "shading, as drones state it": [{ record: shaded([2, 1.5, 1.5, 3]), tags: DRONE_SHADING }, WIDTH, HEIGHT],
    "shading after demosaicing, with tall pixels": [
      { record: shaded([2, 1.5, 1.5, 3]), tags: { ...DRONE_SHADING, 50718: rationalEntry(1, 1, 2, 1) } },
      WIDTH,
      2 * HEIGHT,
    ],
    "shading of a linear raw": [
      {
        pattern: null,
        samples: 3,
        record: shaded([2, 2, 2, 2]),
        tags: { 51009: gainMaps([{ ends: [[1, 1, 1], [2, 2, 2]] }]) },
      },
      WIDTH,
      HEIGHT,
    ],
    "shading of X-Trans": [
      { pattern: X_TRANS, record: shaded([2, 2, 2, 2]), tags: { 51009: gainMaps([{ ends: [[1], [2]] }]) } },
      WIDTH,
      HEIGHT,
    ],
  };
  for (const [name, [options, width, height, insets]] of Object.entries(kinds)) {
    const size = [width, height];
    const path = writeDng(dir.path, options);
    const [info, source] = [await readFileInfo(path), await decodeRaw(path)];
    assert.deepEqual([info.width, info.height, source.width, source.height], [...size, ...size], name);
    assertPatches(source, name, PATCHES, insets);
    assertPatches(await decodeRaw(path, true), `${name}, halved`, PATCHES, insets);
  }
});

Deno.test("a monochrome sensor is grey, whatever colour tags it has", async () => {
  using dir = scratchFolder();
  for (const tags of [{ 50721: null, 50728: null }, { 50721: null, 50728: decimalEntry([1]) }, {}]) {
    const source = await decodeRaw(writeDng(dir.path, { pattern: null, tags }));
    assertPatches(source, "grey", PATCHES.map(([, green]) => [green, green, green]));
  }
});

Deno.test("a raw converted to DNG keeps its colours", async () => {
  using dir = scratchFolder();
  for (const pattern of [["12", "01"], X_TRANS]) {
    const path = writeDng(dir.path, { pattern });
    Deno.writeFileSync(path, await convertToDng(path, await readFileInfo(path)));
    const source = await decodeRaw(path);
    source.sensor.saturation /= 2 ** source.sensor.baselineExposure;
    assertPatches(source, `${pattern}`);
  }
});

Deno.test("a raw that cannot be developed says why from its header, and again when it is tried", async () => {
  using dir = scratchFolder();
  const refused = async (path: string, cause: RegExp) => {
    assert.match((await readFileInfo(path)).cannotDevelop, cause);
    await assert.rejects(decodeRaw(path), cause);
  };
  const dng = (tags: object, pattern?: string[]) => writeDng(dir.path, { tags, pattern });
  const nef = (tags: object) => {
    const path = dng({ 50706: null, 50721: null, ...tags });
    Deno.renameSync(path, `${path}.nef`);
    return `${path}.nef`;
  };
  await refused(dng({ 50711: shortEntry(2) }), /diagonally/);
  await refused(dng({ 259: shortEntry(52546), 339: shortEntry(3) }), /floating-point JPEG XL/);
  await refused(dng({ 259: shortEntry(8) }), /Deflate/);
  await refused(dng({ 259: shortEntry(9) }), /VC-5/);
  await refused(dng({ 50711: shortEntry(6) }), /staggered/);
  await refused(dng({ 50974: shortEntry(2, 2) }), /sub-tiles/);
  for (const tag of [50975, 52547]) await refused(dng({ [tag]: shortEntry(2) }), /interleaved/);
  await refused(dng({ 50706: byteEntry(1, 8, 3, 0) }), /needs version 1\.8\.0\.0 of DNG/);
  await refused(dng({ 50706: byteEntry(1, 8, 0, 0), 50707: byteEntry(1, 7, 2, 0) }), /needs version 1\.7\.2\.0/);
  await refused(nef({}), /does not know the colours of the Chart/);
  const efficient = nef({ 259: shortEntry(34713), 271: textEntry("NIKON"), 272: textEntry("NIKON Z 9") });
  Deno.writeFileSync(efficient, Buffer.from(Deno.readFileSync(efficient)).fill("CONTACT_INTOPIX", 22, 37));
  await refused(efficient, /High Efficiency/);
  const newerButReadable = { 50706: byteEntry(1, 8, 0, 0), 50707: byteEntry(1, 7, 1, 0), 50975: shortEntry(1) };
  for (const tags of [{}, newerButReadable]) assert.equal((await readFileInfo(dng(tags))).cannotDevelop, undefined);
});

Deno.test("the masked border of a Canon's crop mode is cut off", () => {
  const r6 = { camera_make: "Canon", filters: 0xb4b4b4b4, width: 3584, height: 2386, pixel_aspect: 1 };
  const raw_inset_crops = [{ cleft: 156, ctop: 108, cwidth: 3408, cheight: 2272 }];
  const area = pictureArea({ ...r6, left_margin: 0, top_margin: 0, raw_inset_crops } as RawMetadata);
  assert.deepEqual(area, { left: 156, top: 108, width: 3408, height: 2272 });
});

Deno.test("a raw's header is read without its pixels, or anything of the file before", () => {
  using dir = scratchFolder();
  const path = `${dir.path}/a.raw`;
  Deno.writeFileSync(path, new Uint8Array(300_000).fill(7));
  assert.equal(readWithoutPixels(path, [[200_000, 200_100]]).length, 300_000);
  const holed = readWithoutPixels(path, [[1000, 290_000]]);
  assert.deepEqual([holed[1500], holed[100_000], holed[290_000]], [7, 0, 7]);
  assert(readWithoutPixels(path, [[1000, 300_000]]).length < 50_000);
});

Deno.test("a sensor with four colours gives the scene's", async () => {
  using dir = scratchFolder();
  const fromXyz = [3.2406, -1.5372, -0.4986, -0.9689, 1.8758, 0.0415, 0.0557, -0.204, 1.057, -0.9689, 1.8758, 0.0415];
  const tags = {
    50710: byteEntry(0, 1, 2, 3),
    50721: decimalEntry(fromXyz),
    50728: decimalEntry([1, 1, 1, 1], { signed: false }),
  };
  // The helper reads colour 3 as the scene's red, so the fourth is painted as a second green here.
  const record = (light, x, y) =>
    WHITE *
    (x % 2 === 0 && y % 2 === 1 ? PATCHES[Math.floor(2 * y / HEIGHT) * 2 + Math.floor(2 * x / WIDTH)][1] : light);
  assertPatches(
    await decodeRaw(writeDng(dir.path, { pattern: ["01", "32"], neutral: [1, 1, 1], record, tags })),
    "four colours",
  );
});

Deno.test("blown highlights become white, not pink, and others are untouched", async () => {
  using dir = scratchFolder();
  const scene = (x: number) => [[3, 3, 3], [1.3, 1.3, 1.3], [0.6, 0.4, 0.2]][Math.floor(3 * x)];
  const path = writeDng(dir.path, { scene, record: (light) => Math.min(WHITE, light * WHITE) });
  for (const half of [false, true]) {
    const source = await decodeRaw(path, half);
    const colors = [0.1, 0.5, 0.9].map((x) =>
      lightAt(source, Math.floor(x * source.width), 50).map((it) => it.toFixed(2)).join()
    );
    assert.deepEqual(colors, ["2.00,2.00,2.00", "1.30,1.30,1.30", "0.60,0.40,0.20"]);
  }
});

Deno.test("fine grey stripes get no false colour or zipper, in any pattern", async () => {
  using dir = scratchFolder();
  const scene = (x: number, y: number) =>
    Array(3).fill(0.3 + 0.2 * Math.sin(x < 0.5 ? 2.2 * x * WIDTH : 2.2 * y * HEIGHT));
  for (const pattern of [["01", "12"], ["12", "01"], ["10", "21"], ["21", "10"]]) {
    const source = await decodeRaw(writeDng(dir.path, { scene, pattern }));
    for (const [left, top] of [[0, 0], [170, 120], [WIDTH - 16, HEIGHT - 16]]) {
      for (let i = 0; i < 256; i++) {
        const [x, y] = [left + i % 16, top + (i >> 4)];
        const wanted = scene(x / WIDTH, y / HEIGHT)[0];
        assert(lightAt(source, x, y).every((light) => Math.abs(light - wanted) < 0.004), `${pattern} at ${x}, ${y}`);
      }
    }
  }
});

Deno.test("a DNG's bad pixels are filled in, whether marked or listed", async () => {
  using dir = scratchFolder();
  const isListed = (x, y) => (x === 40 && y === 30) || (x >= 60 && x < 62 && y >= 20 && y < 50);
  const record = (light, x, y) => isListed(x, y) ? WHITE : x === 51 && y === 33 ? 0 : light * WHITE;
  const list = opcodeList([4, words(0, 0)], [5, words(0, 1, 1, 30, 40, 20, 60, 50, 62)]);
  const source = await decodeRaw(writeDng(dir.path, { record, tags: { 51008: list, ...CROP } }));
  for (const [x, y] of [[40, 30], [51, 33], [61, 40]]) {
    lightAt(source, x - 4, y - 6).forEach((light, c) => assert(Math.abs(light - PATCHES[0][c]) < 0.004, `${x}, ${y}`));
  }
});

Deno.test("a gain map with an empty area covers the whole picture", async () => {
  using dir = scratchFolder();
  const map = [9, words(0, 0, 0, 0, 0, 1, 1, 1, 1, 1), doubles(1, 1, 0, 0), words(1), floats(2)];
  const record = (light) => light * WHITE / 2;
  assertPatches(await decodeRaw(writeDng(dir.path, { record, tags: { 51009: opcodeList(map) } })), "doubled");
});

Deno.test("a damaged or absurd correction is left out with a warning, and the photo is still read", async () => {
  using dir = scratchFolder();
  const faults = [
    [{ 51009: gainMaps([{ pitch: 0, ends: [[1], [2]] }]) }, /gain map/],
    [{ 51009: gainMaps([{ ends: [[1], [1e6]] }]) }, /gain map/],
    [{ 51009: byteEntry(0, 0, 0, 9, 1, 2) }, /opcode list 2/],
    [{ 51008: opcodeList([5, words(0, 0, 1, 0, 0, 1e9, 1e9)]) }, /bad pixels/],
    [{ 51008: opcodeList([77, words(1)]) }, /opcode 77/],
    [{ 51009: opcodeList([8, words(0, 0, HEIGHT, WIDTH, 0, 1, 1, 1, 1), doubles(0, 0.5)]) }, /opcode 8/],
    [{ 52525: byteEntry(...Array(80).fill(255)) }, /gain table/],
    [{ 50964: decimalEntry(Array(9).fill(0)) }, /forward matrix/],
    [{ 50981: longEntry(6, 2, 1), 50982: decimalEntry([1, 2, 3]) }, /look table/],
    [{ 50940: decimalEntry([0, 1, 1, 0]) }, /tone curve/],
  ];
  for (const [tags, cause] of faults) {
    const source = await decodeRaw(writeDng(dir.path, { tags }));
    assert.match(source.warnings.join(), cause);
    assertPatches(source, `${cause}`);
  }
});

Deno.test("a JPEG XL DNG is read, as an interleaved mosaic and as full colour under a curve", {
  sanitizeOps: false,
  sanitizeResources: false,
}, async () => {
  using dir = scratchFolder();
  const vips = await withVips((it) => it, { jxl: true });
  const jxl = (bands: number) => (values: Uint16Array) =>
    vips.Image.newFromMemory(values, WIDTH, HEIGHT, bands, vips.BandFormat.ushort)
      .copy({ interpretation: bands > 1 ? "rgb16" : "grey16" }).jxlsaveBuffer({ lossless: true, effort: 1 });
  const inQuadrants = (values: Uint16Array) =>
    values.map((_, i) => {
      const [x, y] = [i % WIDTH, Math.floor(i / WIDTH)];
      return values[(2 * y % HEIGHT + Math.floor(2 * y / HEIGHT)) * WIDTH + 2 * x % WIDTH + Math.floor(2 * x / WIDTH)];
    });
  const compression = { 259: shortEntry(52546) };
  const interleaved = { ...compression, 50975: shortEntry(2), 52547: shortEntry(2) };
  assertPatches(
    await decodeRaw(writeDng(dir.path, { tags: interleaved, compress: (it) => jxl(1)(inQuadrants(it)) })),
    "mosaic",
  );
  const squared = opcodeList([8, words(0, 0, HEIGHT, WIDTH, 0, 3, 1, 1, 2), doubles(0, 0, 1)]);
  const linear = { pattern: null, samples: 3, record: (light) => Math.sqrt(light) * WHITE, compress: jxl(3) };
  assertPatches(
    await decodeRaw(writeDng(dir.path, { ...linear, tags: { ...compression, 51009: squared } })),
    "full colour",
  );
});

Deno.test("a colour matrix is fitted to a JPEG, whatever its tone curve", () => {
  const rows = [[3.2, -0.5, -0.16], [-0.4, 1.5, -0.48], [0.1, -0.45, 2.24]];
  const sensor = Array.from({ length: 2000 }, (_, i) => {
    const light = 0.02 + 0.25 * (i % 97) / 97;
    return [0.5, 1, 0.625].map((share, c) => light * share * (1 + 0.25 * Math.sin(i * (c + 1.7))));
  });
  const linear = (cell: number[], by: number[][]) =>
    by.map((row) => row.reduce((sum, factor, c) => sum + factor * cell[c], 0));
  const found = fitMatrix(sensor, sensor.map((cell) => linear(cell, rows).map((light) => 1.4 * light / (light + 0.4))));
  const scale = found[1][1] / rows[1][1];
  found.flat().forEach((factor, i) => assert(Math.abs(factor / scale - rows.flat()[i]) < 0.2, `${found}`));
});
