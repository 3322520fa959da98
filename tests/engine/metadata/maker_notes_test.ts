import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import * as fc from "fast-check";
import { longEntry, opaqueEntry, rationalEntry, shortEntry, textEntry } from "../../../engine/image/tiff_writer.ts";
import { TYPE_SIZES } from "../../../engine/image/header/tiff_directory.ts";
import { readMakerNotes } from "../../../engine/metadata/maker_notes.ts";
import { readPhotoInfo } from "../../../engine/metadata/photo_info.ts";
import { describe } from "../../../engine/metadata/precedence.ts";
import { writeWithExiftool } from "../../support/exiftool.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { missingProgram, sharedPhoto, withoutShared } from "../../support/shared.ts";

/** Where the block lies in its EXIF. */
const OFFSET = 700;
const latin = (text: string) => Buffer.from(text, "latin1");
const word = (value: number) => longEntry(value).bytes();

/** A directory and its values, for offsets in which it lies at `at`. */
function directory(at: number, tags) {
  const entries = Object.entries(tags);
  const values = [];
  const rows = entries.map(([tag, { type, bytes }]) => {
    const place = at + 6 + 12 * entries.length + Buffer.concat(values).length;
    if (bytes().length > 4) values.push(bytes());
    const value = bytes().length > 4 ? word(place) : Buffer.concat([bytes()], 4);
    return Buffer.concat([shortEntry(Number(tag), type).bytes(), word(bytes().length / TYPE_SIZES[type]), value]);
  });
  return Buffer.concat([shortEntry(entries.length).bytes(), ...rows, word(0), ...values]);
}

const list = (length: number, values) => shortEntry(...Object.assign(Array(length).fill(0), { 0: 2 * length }, values));
const powerShot = { 1: list(26, { 16: 15, 23: 682, 24: 227, 25: 32 }), 4: list(3, { 1: 32, 2: 160 }) };
const BLOCKS = [
  ["Canon", [directory(OFFSET, powerShot)], "7.1-21.3mm", 200],
  ["Canon", [directory(OFFSET, { 1: list(26, { 16: 0x4000 + 640 }), 0x95: textEntry("EF50mm") })], "EF50mm", 640],
  // Moved by a program that left its offsets as they were.
  ["Canon", [directory(90, powerShot), latin("II*\0"), word(90)], "7.1-21.3mm", 200],
  ["Canon", [directory(OFFSET + 2, powerShot)], undefined, undefined],
  [
    "NIKON CORPORATION",
    [
      latin("Nikon\0\x02\x10\0\0II*\0\x08\0\0\0"),
      directory(8, { 2: shortEntry(0, 200), 0x84: rationalEntry(18, 1, 70, 1, 35, 10, 45, 10) }),
    ],
    "18-70mm f/3.5-4.5",
    200,
  ],
  ["NIKON", [directory(OFFSET, { 0x25: opaqueEntry("\x94\x01\x0c\0\0\0") })], undefined, 16000],
  [
    "SONY",
    [latin("SONY DSC \0\0\0"), directory(OFFSET + 12, { 0xb02a: opaqueEntry("\x01\0\x55\x02\0\x40\x56\0") })],
    "55-200mm f/4-5.6",
  ],
  ["FUJIFILM", [
    latin("FUJIFILM\x0c\0\0\0"),
    directory(12, { 0x1404: rationalEntry(35, 1), 0x1406: rationalEntry(14, 10) }),
  ], "35mm f/1.4"],
  ["OLYMPUS", [
    latin("OLYMPUS\0II\x03\0"),
    directory(12, { 0x2010: longEntry(30) }),
    directory(30, { 0x203: textEntry("M.17mm F1.2") }),
  ], "M.17mm F1.2"],
  [
    "Panasonic",
    [
      latin("Panasonic\0\0\0"),
      directory(OFFSET + 12, { 0x51: textEntry("LUMIX G 20/F1.7"), 0xd1: longEntry(800) }),
    ],
    "LUMIX G 20/F1.7",
    800,
  ],
  ["PENTAX", [latin("AOC\0II"), directory(OFFSET + 6, { 0x14: shortEntry(4) })], undefined, 64],
];

const read = (make: string, bytes: Uint8Array) =>
  describe({ makerNotes: readMakerNotes({ bytes, offset: OFFSET }, make) }).cameraData;

Deno.test("the main makers' notes give lens and ISO", () => {
  for (const [make, parts, lens, iso] of BLOCKS) {
    const found = read(make, Buffer.concat(parts));
    assert.deepEqual([found.lens, found.iso], [lens, iso], make);
  }
});

Deno.test("damaged maker notes give sound values or none", async () => {
  const hits = fc.array(fc.tuple(fc.nat(120), fc.nat(255)), { maxLength: 6 });
  await fc.assert(
    fc.property(fc.constantFrom(...BLOCKS), hits, fc.nat(140), ([make, parts], changes, length) => {
      const bytes = Buffer.concat(parts).subarray(0, length);
      for (const [at, value] of changes) bytes[at] = value;
      const { lens = "", iso = 1 } = read(make, bytes);
      assert(Number.isInteger(iso) && iso > 0 && !/NaN|undefined|\p{Cc}/u.test(lens), `${lens} ${iso}`);
    }),
    { seed: 7, numRuns: 2000 },
  );
});

Deno.test(
  "real cameras' notes say what their EXIF did",
  { ignore: withoutShared || missingProgram("exiftool") },
  async () => {
    using dir = scratchFolder();
    const expected = { "canon-450d-12mp.jpg": /^EF/, "nikon-d3100-14mp.jpg": /^\d+(-\d+)?mm f\/\d/ };
    for (const [name, lens] of Object.entries(expected)) {
      const [original, stripped] = [sharedPhoto(`camera/${name}`), join(dir.path, name)];
      Deno.writeFileSync(stripped, Deno.readFileSync(original));
      await writeWithExiftool("-ExifIFD:ISO=", "-ExifIFD:LensModel=", "-ExifIFD:LensInfo=", "-XMP:all=", stripped);
      const info = await readPhotoInfo(stripped);
      assert.match(info.lens, lens);
      assert.equal(info.iso, (await readPhotoInfo(original)).iso);
    }
  },
);
