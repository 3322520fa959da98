// Seeded damage to each kind of file that is parsed. The outcome must be sound values, or an error in plain words.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { copyFileSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import * as fc from "fast-check";
import { readSettings } from "../../engine/develop/adobe/camera_raw.ts";
import { writeSettings } from "../../engine/develop/adobe/write_settings.ts";
import { parseSettings } from "../../engine/develop/parse_settings.ts";
import { readLens } from "../../engine/develop/read_lens.ts";
import { SRGB_TO_XYZ } from "../../engine/image/color_spaces.ts";
import { invert } from "../../engine/image/matrix.ts";
import { openProfileFile } from "../../engine/image/raw/dng_profile.ts";
import { bytesEntry, decimalEntry, longEntry, shortEntry } from "../../engine/image/tiff_writer.ts";
import { readTrackPoints } from "../../engine/metadata/gpx.ts";
import { readIptc } from "../../engine/metadata/iptc.ts";
import { XmpPacket } from "../../engine/metadata/xmp/packet.ts";
import { darkroom, decodePixels, picture, pixelTest } from "../engine/develop/pixels.ts";
import { doubles, floatEntry, floats, opcodeList, tiffOf, words, writeDng } from "../engine/image/synthetic_dng.ts";
import { scratchLibrary } from "../engine/library/scratch_library.ts";
import { makeCatalog } from "../support/lrcat.ts";
import { scratchFolder } from "../support/scratch.ts";

/** What the runtime or SQLite says when our code did not expect something. */
const INTERNAL = /undefined|null|not a function|not iterable|NaN|constraint|cannot store|bound to|JSON|Invalid|bounds/;
const TEXTS = ["", "NaN", "1e999", "-1e30", "1e9", "-5", "0", "True", "0,5", "1 2", "x", "__proto__"];

const samples = (arbitrary, numRuns) => fc.sample(arbitrary, { seed: 21, numRuns });

async function damaged(whole, count) {
  const hit = fc.tuple(fc.nat(whole.length - 1), fc.oneof(fc.constantFrom(0, 1, 0x7f, 0xff), fc.nat(255)));
  return (await samples(fc.array(hit, { minLength: 1, maxLength: 3 }), count)).map((hits) => {
    const bytes = Buffer.from(whole);
    for (const [at, value] of hits) bytes[at] = value;
    return bytes;
  });
}

/** The text with some of the pattern's matches replaced. */
async function retyped(text, pattern, count) {
  const change = fc.tuple(fc.nat(text.match(pattern).length - 1), fc.constantFrom(...TEXTS));
  return (await samples(fc.array(change, { minLength: 1, maxLength: 3 }), count)).map((changes) => {
    const replacements = new Map(changes);
    let index = 0;
    return text.replace(pattern, (value) => replacements.get(index++) ?? value);
  });
}

function assertFinite(value) {
  JSON.stringify(value, (key, it) => (assert(typeof it !== "number" || Number.isFinite(it), `${key} is ${it}`), it));
}

Deno.test("a damaged GPX track gives real places and times, or is refused", async () => {
  const point = (second) => `<trkpt lat="53.5" lon="-113.4"><time>2010-10-16T20:09:0${second}Z</time></trkpt>`;
  const track = `<gpx><trk><trkseg>${point(1)}${point(2)}</trkseg></trk></gpx>`;
  for (
    const text of [
      ...(await damaged(Buffer.from(track), 2000)).map(String),
      ...await retyped(track, /(?<=="|e>)[^"<]+/g, 300),
    ]
  ) {
    const points = await readTrackPoints(text, () => {}).catch((error) => (assert.match(error.message, /^it/), []));
    for (const { latitude, longitude, time } of points) {
      assert(Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180, text);
      assert(text.includes(new Date(time).toISOString().slice(0, 10)), text);
    }
  }
});

Deno.test("damaged IPTC gives texts", async () => {
  const whole = Buffer.from("\x1c\x01\x5a\0\x03\x1b%G\x1c\x02\x19\0\x04Quay\x1c\x02\x78\x80\x02\0\x05Ferry", "latin1");
  assert.deepEqual(readIptc(whole), new Map([[25, new Set(["Quay"])], [120, new Set(["Ferry"])]]));
  for (const bytes of await damaged(whole, 2000)) {
    for (const texts of readIptc(bytes).values()) assert([...texts].every((text) => text && !text.includes("\0")));
  }
});

Deno.test("Adobe's masks and spots with absurd values give valid settings, which can be saved", async () => {
  const photo = { width: 3000, height: 2000, orientation: 6, raw: false };
  const [a, b] = [[0.2, 0.3], [0.6, 0.5]];
  const shapes = [
    { kind: "radial", center: a, radius: b, angle: 20, feather: 30 },
    { kind: "linear", op: "intersect", from: a, to: b },
    { kind: "brush", op: "subtract", points: [a, b], size: 0.02, feather: 20, opacity: 60 },
    { kind: "luminance", range: [0.2, 0.8] },
    { kind: "person", part: "face" },
  ];
  const masks = [{ id: 1, name: "All", shapes, adjust: { exposure: -1, shadows: 20 } }];
  const spots = [
    { id: 1, mode: "heal", at: a, source: b, radius: 0.01, feather: 50 },
    { id: 2, mode: "clone", at: a, source: b, points: [a, b], radius: 0.01, feather: 0, opacity: 50 },
  ];
  const packet = XmpPacket.empty();
  writeSettings(packet, parseSettings({ masks, spots }), photo);
  assert.match(packet.toString(), /Mask\/Paint[^]*RetouchAreas|RetouchAreas[^]*Mask\/Paint/);
  for (const text of await retyped(packet.toString(), /(?<=crs:\w+="|<crs:\w+>|<rdf:li>)[^"<\n]+/g, 1500)) {
    const damagedPacket = XmpPacket.parse(text);
    const { settings } = readSettings(damagedPacket, photo, "sidecar");
    assertFinite(settings);
    writeSettings(damagedPacket, parseSettings(settings), photo);
  }
});

Deno.test("a damaged .dcp gives finite numbers, or none", async () => {
  const table = floatEntry(Array(12).fill([5, 1.1, 0.9]).flat());
  const whole = tiffOf({
    50721: decimalEntry(invert(SRGB_TO_XYZ)),
    50778: shortEntry(21),
    50937: longEntry(6, 2, 1),
    50938: table,
    50940: floatEntry([0, 0, 0.5, 0.6, 1, 1]),
    50964: decimalEntry(SRGB_TO_XYZ),
    50981: longEntry(3, 2, 2),
    50982: table,
    51109: decimalEntry([0.5]),
  }, "IIRC");
  const profiles = (await damaged(whole, 3000)).flatMap((bytes) => {
    try {
      return openProfileFile(bytes).read([]) ?? [];
    } catch {
      return [];
    }
  });
  assert(profiles.length > 1000);
  for (const { calibrations: [{ hueTable }], lookTable } of profiles) {
    for (const { hues, saturations, values } of [hueTable, lookTable].filter(Boolean)) {
      assert([hues, saturations, values].every((count) => Number.isInteger(count) && count > 0));
    }
  }
  assertFinite(profiles);
});

Deno.test("a maker's damaged lens data gives finite corrections, or a warning", async () => {
  using dir = scratchFolder();
  const knots = (count, step) => ({
    ...shortEntry(count, ...Array.from({ length: count }, (_, i) => i * step)),
    type: 8,
  });
  const sony = { 0x7032: knots(16, 300), 0x7035: knots(32, 8), 0x7036: shortEntry(1), 0x7037: knots(16, 10) };
  const whole = Deno.readFileSync(
    writeDng(dir.path, { tags: { ...sony, 50706: null }, compress: () => new Uint8Array(8) }),
  );
  const path = `${dir.path}/a.arw`;
  let corrected = 0;
  for (const bytes of await damaged(whole, 900)) {
    Deno.writeFileSync(path, bytes);
    const lens = await readLens(path, false).catch((error) => assert.doesNotMatch(error.message, INTERNAL));
    assertFinite(lens);
    if (lens?.correction.distortion) corrected++;
  }
  assert(corrected > 500, `${corrected}`);
});

pixelTest("a DNG with damaged opcodes is rendered", async () => {
  using dir = scratchFolder();
  const whole = opcodeList(
    [5, words(0, 1, 1, 20, 20, 30, 30, 34, 32)],
    [9, words(0, 0, 516, 528, 0, 1, 2, 2, 2, 2), doubles(1, 1, 0, 0), words(1), floats(1, 1.2, 1.1, 1.3)],
    [3, doubles(0.3, 0, 0, 0, 0, 0.5, 0.5)],
    [1, words(1), doubles(1, -0.05, 0, 0, 0.001, 0, 0.5, 0.5)],
  ).bytes();
  for (const [index, bytes] of (await damaged(whole, 150)).entries()) {
    const path = writeDng(dir.path, { tags: { [[51008, 51009, 51022][index % 3]]: bytesEntry(bytes) } });
    const { at } = await decodePixels((await darkroom.render(picture(path), { size: 64, format: "png" })).bytes);
    assert(Math.max(...at(48, 48)) > 20, `${index} is black`);
    Deno.removeSync(path);
  }
});

function writeCatalog(path, root) {
  using catalog = makeCatalog(path, root);
  const keywords = [catalog.keyword("Rome", catalog.keyword("Trips"))];
  const collections = [catalog.collection("Best", { parent: catalog.collection("Work", { type: "group" }) })];
  catalog.collection("Stars", { rules: '{ criteria = "rating", operation = ">=", value = 3 }, combine = "intersect"' });
  const marks = { rating: 3, pick: 1, colorLabels: "Red", captureTime: "2026-01-14T10:00:00", caption: "Quay" };
  const image = catalog.photo("a.jpg", { keywords, collections, develop: "Exposure2012 = 1", ...marks });
  catalog.photo("a.jpg", { masterImage: image, copyName: "Mono" });
  for (const [position, stacked] of [image, catalog.photo("below/b.jpg")].entries()) {
    catalog.insert("AgLibraryFolderStackImage", { image: stacked, stack: 1, position });
  }
  catalog.insert("Adobe_libraryImageDevelopSnapshot", { image, name: "Before", text: "s = { Exposure2012 = 2 }" });
  catalog.insert("AgHarvestedExifMetadata", { image, hasGPS: 1, gpsLatitude: 1, gpsLongitude: 2 });
  catalog.insert("AgHarvestedIptcMetadata", {
    image,
    cityRef: catalog.insert("AgInternedIptcCity", { value: "Rome" }),
  });
}

Deno.test("a catalog with a wrong value in any column comes in whole and usable, or not at all", async () => {
  using dir = scratchFolder();
  const [whole, path] = [`${dir.path}/whole.lrcat`, `${dir.path}/damaged.lrcat`];
  writeCatalog(whole, `${dir.path}/`);
  using db = new DatabaseSync(whole);
  const columns = db.prepare(
    `SELECT owner.name || ' SET ' || field.name AS target
     FROM sqlite_schema AS owner, pragma_table_info(owner.name) AS field WHERE field.name != 'id_local'`,
  ).all();
  const faults = [];
  for (const { target } of columns) {
    for (const value of ["NULL", "2", "-9e999", "'text'", "x'00ff'", "9223372036854775807"]) {
      copyFileSync(whole, path);
      using changing = new DatabaseSync(path);
      changing.exec(`UPDATE ${target} = ${value}`);
      await using lib = await scratchLibrary();
      try {
        const refusal = await lib.run("library.import", { paths: [path] }).then(() => {}, (error) => error.message);
        if (refusal) {
          assert.match(refusal, /^Cannot import the catalog/);
          assert.doesNotMatch(refusal, INTERNAL);
          assert.deepEqual([await lib.catalog.count(), await lib.catalog.keywords()], [0, []]);
        }
        for (const { id } of (await lib.run("catalog.query", { filter: {} })).photos) {
          const details = await lib.details(id);
          assertFinite(details);
          assert(details.width > 0 && typeof details.city === "string" && details.fileName !== "null", "odd details");
        }
      } catch (error) {
        faults.push(`${target} = ${value}: ${error.message}`);
      }
    }
  }
  assert.equal(faults.join("\n"), "");
});
