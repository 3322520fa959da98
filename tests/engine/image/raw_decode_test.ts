import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { demosaic } from "../../../engine/image/demosaic.ts";
import { convertToDng } from "../../../engine/image/dng/convert.ts";
import { readWithoutPixels } from "../../../engine/image/header/without_pixels.ts";
import { pictureArea, type RawMetadata } from "../../../engine/image/libraw.ts";
import { transform } from "../../../engine/image/matrix.ts";
import { type DecodedImage, samplesOf } from "../../../engine/image/raster.ts";
import { processRaw, readMosaic } from "../../../engine/image/raw_decode.ts";
import { readFileInfo } from "../../../engine/image/read_file_info.ts";
import { byteEntry, decimalEntry, longEntry, rationalEntry, shortEntry } from "../../../engine/image/tiff_writer.ts";
import { textEntry } from "../../../engine/image/tiff_writer.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { HEIGHT, PATCHES, WHITE, WIDTH, writeDng } from "./synthetic_dng.ts";

const X_TRANS = ["110112", "112110", "201021", "112110", "110112", "021201"];

async function decodeRaw(path: string, half = false): Promise<DecodedImage> {
  const info = await readFileInfo(path);
  const room = () => new ArrayBuffer(info.width * info.height * 6);
  const mosaic = await readMosaic(path, info, room());
  if (!mosaic) return processRaw(path, info, half, room());
  const source = { ...mosaic, bits: 16, buffer: room() };
  demosaic(new Int32Array(1), mosaic, 1, source);
  return source;
}

/** Checks each patch near the picture's corner and near its centre, in linear sRGB. */
function assertPatches(source: DecodedImage, name: string, patches = PATCHES, insets = [0.05, 0.45]) {
  for (const inset of insets) {
    patches.forEach((wanted, i) => {
      const [x, y] = [i % 2, i >> 1].map((far) => far ? 1 - inset : inset);
      const at = 3 * (Math.floor(y * source.height) * source.width + Math.floor(x * source.width));
      const stored = [...samplesOf(source).subarray(at, at + 3)].map((v) => v / 65535 / source.sensor.saturation);
      const found = transform(source.encoding.toSrgb, stored);
      assert(found.every((value, c) => Math.abs(value - wanted[c]) < 0.004), `${name}: ${found}, not ${wanted}`);
    });
  }
}

/** An opcode list of gain maps that each run from left to right. */
function gainMaps(maps: { corner?: number[]; pitch?: number; ends: number[][] }[]) {
  const numbers = (write: string, size: number, values: number[]) =>
    values.map((value) => {
      const bytes = Buffer.alloc(size);
      bytes[write](value);
      return bytes;
    });
  const words = (...values: number[]) => numbers("writeUInt32BE", 4, values);
  return byteEntry(...Buffer.concat([
    ...words(maps.length),
    ...maps.flatMap(({ corner = [0, 0], pitch = 1, ends }) => [
      ...words(9, 0x01030000, 0, 76 + 8 * ends.flat().length),
      ...words(...corner, HEIGHT, WIDTH, 0, ends[0].length, pitch, pitch, 2, 2),
      ...numbers("writeDoubleBE", 8, [1, 1, 0, 0]),
      ...words(ends[0].length),
      ...numbers("writeFloatBE", 4, [ends, ends].flat(2)),
    ]),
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
  await refused(dng({ 50710: byteEntry(0, 1, 2, 3), 50721: null }, ["01", "32"]), /four colours/);
  await refused(dng({ 50711: shortEntry(2) }), /diagonally/);
  await refused(dng({ 259: shortEntry(52546) }), /JPEG XL/);
  await refused(dng({ 259: shortEntry(8) }), /Deflate/);
  await refused(dng({ 259: shortEntry(9) }), /VC-5/);
  await refused(dng({ 51009: gainMaps([{ pitch: 0, ends: [[1], [2]] }]) }), /lens corrections/);
  await refused(nef({}), /does not know the colours of the Chart/);
  const efficient = nef({ 259: shortEntry(34713), 271: textEntry("NIKON"), 272: textEntry("NIKON Z 9") });
  Deno.writeFileSync(efficient, Buffer.from(Deno.readFileSync(efficient)).fill("CONTACT_INTOPIX", 22, 37));
  await refused(efficient, /High Efficiency/);
  assert.equal((await readFileInfo(dng({}))).cannotDevelop, undefined);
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
