import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { basename } from "node:path";
import { blockBytes } from "../../../engine/image/header/bytes.ts";
import { containerOf } from "../../../engine/image/header/read_container.ts";
import { isCredible, polynomial } from "../../../engine/image/lens/correction.ts";
import { lensfunCorrection } from "../../../engine/image/lens/lensfun.ts";
import { readMakerData } from "../../../engine/image/lens/maker_data.ts";
import {
  appendDirectories,
  bytesEntry,
  decimalEntry,
  longEntry,
  shortEntry,
} from "../../../engine/image/tiff_writer.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { doubles, floatEntry, HEIGHT, opcodeList, tiffOf, WIDTH, words, writeDng } from "../image/synthetic_dng.ts";
import { darkroom, decodePixels, difference, exported, picture, type Pixels, pixelTest, preview } from "./pixels.ts";

const CORNER = Math.hypot(WIDTH, HEIGHT) / 2;
/** The index of the corner in a table by radius. */
const AT_CORNER = 64;
const near = (found: number, wanted: number, tolerance = 1e-3) =>
  assert(Math.abs(found - wanted) < tolerance, `${found}, not ${wanted}`);

/** A grey pattern, by pixels from the centre. */
const pattern = (x: number, y: number) => 0.2 + 0.15 * Math.sin(x / 5) * Math.sin(y / 6);

/** The pattern through a lens. `undo` takes a radius in the file to the true one's share of it, for a channel. */
const through = (undo = (_r: number, _c: number) => 1, light = (_r: number) => 1) => (u: number, v: number) => {
  const [x, y] = [(u - 0.5) * WIDTH + 0.5, (v - 0.5) * HEIGHT + 0.5];
  const radius = Math.hypot(x, y) / CORNER;
  return [0, 1, 2].map((c) => pattern(x * undo(radius, c), y * undo(radius, c)) * light(radius));
};

/** The inverse of a ratio of `k0 + k1 * r^2`. */
const undoing = (k0: number, k1: number) => (source: number) => {
  let share = 1;
  for (let round = 0; round < 12; round++) share = 1 / (k0 + k1 * (source * share) ** 2);
  return share;
};

const warp = (...planes: number[][]) =>
  opcodeList([1, words(planes.length), ...planes.map(([k0, k1]) => doubles(k0, k1, 0, 0, 0, 0)), doubles(0.5, 0.5)]);

function fringe({ data }: Pixels): number {
  let sum = 0;
  for (let i = 0; i < data.length; i += 3) sum += Math.abs(data[i] - data[i + 1]) + Math.abs(data[i + 2] - data[i + 1]);
  return sum / data.length;
}

pixelTest("a DNG's warp is undone by default, at every size and turn, and by the amount asked for", async () => {
  using dir = scratchFolder();
  const straight = writeDng(dir.path, { scene: through() });
  const bent = writeDng(dir.path, { scene: through(undoing(1, -0.08)), tags: { 51022: warp([1, -0.08]) } });
  const gap = async (settings = {}, size = 1024) =>
    difference(await preview(bent, settings, size), await preview(straight, settings, size)).mean;
  assert(await gap() < 1 && await gap({ rotation: 90, "crop.angle": 5 }) < 1 && await gap({}, 200) < 2);
  const [off, half] = [await gap({ "optics.lensProfile": 0 }), await gap({ "optics.lensDistortion": 80 })];
  assert(off > 15 && half > 3 && half < off, `${off} ${half}`);
  assert.equal(await gap({ "optics.lensDistortion": 0 }), off);
});

pixelTest("lateral chromatic aberration goes, by the file's data or by measuring it", async () => {
  using dir = scratchFolder();
  const ratios = [1.0025, 1, 0.998];
  const scene = through((_, c) => 1 / ratios[c]);
  const plain = { "detail.nrColor": 0 };
  const undescribed = writeDng(dir.path, { scene });
  const before = fringe(await preview(undescribed, { ...plain, "optics.lateralCA": 0 }));
  for (
    const path of [undescribed, writeDng(dir.path, { scene, tags: { 51022: warp(...ratios.map((k0) => [k0, 0])) } })]
  ) {
    const after = fringe(await preview(path, plain));
    assert(after < before / 3, `${after} of ${before}`);
  }
  const jpeg = `${dir.path}/fringed.png`;
  Deno.writeFileSync(jpeg, await exported(undescribed, { ...plain, "optics.lateralCA": 0 }));
  assert(fringe(await preview(jpeg, { "optics.lateralCA": true })) < fringe(await preview(jpeg)) / 2);
});

pixelTest("a DNG's radial vignette is undone by default, before or after its warp as listed", async () => {
  using dir = scratchFolder();
  const even = await preview(writeDng(dir.path, { scene: through() }));
  const vignette = [3, doubles(0.8, 0.2, 0, 0, 0, 0.5, 0.5)];
  const light = (r: number) => 1 / polynomial([1, 0.8, 0.2], r * r);
  const shaded = writeDng(dir.path, { scene: through(undefined, light), tags: { 51022: opcodeList(vignette) } });
  assert(difference(await preview(shaded, { LensProfileEnable: 0 }), even).mean > 10);
  assert(difference(await preview(shaded), even).mean < 1);

  const [bend, undo] = [[1, words(1), doubles(1, -0.1, 0, 0, 0, 0, 0.5, 0.5)], undoing(1, -0.1)];
  for (const [opcodes, shade] of [[[vignette, bend], light], [[bend, vignette], (r) => light(r * undo(r))]]) {
    const path = writeDng(dir.path, { scene: through(undo, shade), tags: { 51022: opcodeList(...opcodes) } });
    const { mean } = difference(await preview(path), even);
    assert(mean < 1, `${mean}`);
  }
});

pixelTest("absurd lens data and an unknown lens give a warning, and the photo still renders", async () => {
  using dir = scratchFolder();
  const plain = await preview(writeDng(dir.path, { scene: through() }));
  for (const list of [warp([1, -5]), warp([NaN, 0]), warp([1, 0], [1, 0]), opcodeList([1, words(1)])]) {
    const path = writeDng(dir.path, { scene: through(), tags: { 51022: list } });
    const { bytes, warnings } = await darkroom.render(picture(path), { size: 1024, format: "png" });
    assert.deepEqual(warnings, [`${basename(path)}: its lens data is damaged or absurd, and was left out.`]);
    assert.equal(difference(await decodePixels(bytes), plain).max, 0);
  }
  const { warnings } = await darkroom.render(picture(writeDng(dir.path), { "optics.lensProfile": 1 }), { size: 64 });
  assert.match(warnings.join(), /no profile is known for its lens/);
});

function makerData(file: Uint8Array, more = {}) {
  return readMakerData({ ...containerOf(blockBytes(file), "a.arw"), ...more }, blockBytes(file));
}
const signedShorts = (values: number[]) => ({ ...shortEntry(...values), type: 8 });

Deno.test("Sony's distortion is Adobe's for the same file, and follows the camera's switch", () => {
  const knots = signedShorts([16, 3, 0, -7, -17, -30, -47, -66, -86, -108, -130, -149, -163, -171, -170, -158, -129]);
  const read = (on: number) => makerData(tiffOf({ 0x7036: shortEntry(on), 0x7037: knots })).distortion;
  const { ratios } = read(1), adobe = (r: number) => polynomial([1.00653, -0.02637, 0.01493, 0.00437], r * r);
  // Within a pixel of a 24 MP picture's radius, once the zoom is the same.
  for (const i of [16, 32, 48, 64]) {
    near(3606 * i / 64 * (ratios[i] / ratios[40] - adobe(i / 64) / adobe(40 / 64)), 0, 1);
  }
  assert.deepEqual([read(1).byDefault, read(0).byDefault], [true, false]);
  assert.throws(() => makerData(tiffOf({ 0x7037: signedShorts([900, 1, 2]) })));
});

Deno.test("the other makers' data is read, and none of it is on by default", () => {
  const knots = Array.from({ length: 9 }, (_, i) => (i + 1) / 8);
  const lists = tiffOf({
    0xf00b: decimalEntry([400, ...knots, ...knots.map((r) => -4 * r * r)]),
    0xf010: decimalEntry([400, ...knots, ...knots.map((r) => 100 - 50 * r)]),
  });
  // The block's first directory points to the one that holds the lists.
  const block = Buffer.concat([lists, tiffOf({ 0xf000: longEntry(8) }).subarray(8)]);
  block.writeUInt32LE(lists.length, 4);
  const fujifilm = makerData(
    Buffer.concat([Buffer.concat([Buffer.from("FUJIFILM")], 100), words(108, block.length), block]),
  );
  near(fujifilm.distortion.ratios[AT_CORNER], 0.963);
  near(fujifilm.vignetting.gains[AT_CORNER], 2);

  const panasonicWords = Int16Array.from({ length: 16 }, (_, i) => ({ 7: 1, 8: 3277 }[i] ?? 0));
  const panasonic = makerData(tiffOf({ 0x119: bytesEntry(new Uint8Array(panasonicWords.buffer)) }, "IIU\0"));
  near(panasonic.distortion.ratios[AT_CORNER], 0.9217);

  // The signature's twelve bytes are followed by a directory whose one tag points to the next.
  const head = Buffer.concat([Buffer.from("OLYMPUS\0II\x03\0\x01\0\x40\x20\x04\0\x01\0\0\0\x1e\0\0\0", "latin1")], 30);
  const notes = appendDirectories(Buffer.from(head).fill("II", 0, 2), {
    main: new Map([[0x150a, floatEntry([-0.1, 0.02, 0, 1])]]),
  });
  notes.set(head);
  const olympus = makerData(tiffOf({}), { exif: { makerNotes: { bytes: notes } } });
  near(olympus.distortion.ratios[AT_CORNER], 0.92);

  const blob = new Int32Array(20);
  blob.set([0, 1, 2163, 100]);
  blob.set([-5, 100], 9);
  const inner = tiffOf({ 5: bytesEntry(new Uint8Array(blob.buffer)) });
  const nikon = makerData(tiffOf({ 0xc7d5: bytesEntry(Buffer.concat([Buffer.from("Nikon\0\0\0\0\0"), inner])) }));
  near(nikon.distortion.ratios[AT_CORNER], 0.95);
  for (const found of [fujifilm, panasonic, olympus, nikon]) assert(isCredible(found) && !found.distortion.byDefault);
});

Deno.test("Lensfun's database is found by the names that cameras write, and a vague name is refused", () => {
  const canon = { make: "Canon", camera: "Canon EOS 30D", lens: "EF-S18-55mm f/3.5-5.6", aperture: 8 };
  const bend = (shot: object) => {
    const { ratios } = lensfunCorrection(shot).distortion;
    return ratios[AT_CORNER] / ratios[0];
  };
  const bends = [18, 20, 22, 35, 55].map((focalLength) => bend({ ...canon, focalLength }));
  assert(bends[0] < 0.96 && bends[4] > 0.99 && bends.every((it, i) => i === 0 || it > bends[i - 1]), `${bends}`);
  const zoom = { make: "Canon", camera: "Canon EOS 5D Mark III", lens: "EF24-70mm f/2.8L USM", focalLength: 35 };
  const cornerGain = (more: object) => lensfunCorrection({ ...zoom, ...more }).vignetting.gains[AT_CORNER];
  assert(cornerGain({ aperture: 2.8 }) > cornerGain({ aperture: 8 }));
  assert(cornerGain({ aperture: 2.8 }) > cornerGain({ aperture: 2.8, camera: "Canon EOS 30D" }));
  assert(bend({ make: "GoPro", camera: "HERO7 Black", focalLength: 3 }) < 0.8);
  assert.equal(
    lensfunCorrection({ make: "NIKON CORPORATION", camera: "NIKON D3100", lens: "18-55mm f/3.5-5.6", focalLength: 18 }),
    undefined,
  );
  assert.equal(lensfunCorrection({ ...zoom, lens: "EF24-71mm f/2.8L USM" }), undefined);
});
