import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { crc32, deflateSync } from "node:zlib";
import * as fc from "fast-check";
import { blankedFile } from "../../../engine/metadata/private/blank_file.ts";
import { CannotBlank } from "../../../engine/metadata/private/private_data.ts";
import { exiftool, writeWithExiftool } from "../../support/exiftool.ts";
import { allTags, assertNoLeaks, CR2, plantSecrets, privateTags } from "../../support/leaks.ts";
import { missingProgram, sharedPhoto, sharedSample, withoutShared } from "../../support/shared.ts";
import { difference, exported, pixelTest, preview } from "../develop/pixels.ts";
import { photoBytes, xmp } from "../library/photos.ts";
import { scratchLibrary } from "../library/scratch_library.ts";

const ignore = missingProgram("exiftool") || withoutShared;
const test = (name: string, fn: () => Promise<void>) => pixelTest(name, fn, ignore);
const read = (path: string) => Buffer.from(Deno.readFileSync(path));
const RENDERED = ["jpeg", "png", "tiff", "webp", "avif"];

/** A library of copies of these files, in their order. `prepare` gets their paths before the import. */
async function libraryOf(sources: string[], prepare = (..._paths: string[]): unknown => undefined) {
  const lib = await scratchLibrary();
  const paths = sources.map((source) => lib.write(`in/${basename(source)}`, Deno.readFileSync(source)));
  await prepare(...paths);
  for (const path of paths) assert.equal((await lib.run("library.import", { paths: [path] })).imported, 1, path);
  const out = (dir: string) => lib.files(dir).map((name) => lib.at(`${dir}/${name}`));
  const save = (dir: string, params: object) => lib.run("app.export", { set: "all", dir: lib.at(dir), ...params });
  return Object.assign(lib, { paths, out, save });
}

test("no rendered format carries a place, a serial number or the owner, wherever the photo had them", async () => {
  await using lib = await libraryOf([sharedSample("odd/export/agency.jpg")], plantSecrets);
  for (const format of RENDERED) await lib.save("out", { format });
  assert.equal(lib.out("out").length, 5);
  await assertNoLeaks(lib.out("out"));
  for (const tags of await exiftool(lib.at("out"))) assert.equal(tags["XMP:CreatorCity"], "Studiotown");

  await lib.save("located", { removeLocation: false });
  assert.partialDeepStrictEqual((await exiftool(lib.at("located")))[0], {
    "EXIF:GPSLatitude": 12.3456,
    "EXIF:OwnerName": "Hidden Owner",
    "IPTC:City": "Hiddenton",
    "XMP:LocationShownCity": "Hiddenton",
  });
});

test("a copy of each kind of file and its sidecar lose them too, and keep their pixels and the rest", async () => {
  const names = ["camera/nikon-d5000-small.jpg", "formats/basn2c16.png", "colour/car-prophoto-16bit.tif"]
    .concat("formats/alpha-lossless.webp", "raw/lg-g4-with-preview.dng");
  const others = [sharedSample("raw/sony-a7r3-blue-light.arw"), sharedPhoto("formats/iphone-xr-rotated.heic"), CR2];
  await using scratch = await scratchLibrary();
  const avif = scratch.write("small.avif", await exported(sharedPhoto(names[0]), {}, { format: "avif", longEdge: 64 }));
  await using lib = await libraryOf([...names.map(sharedPhoto), avif, ...others.filter(existsSync)], plantSecrets);
  await lib.run("photo.saveMetadata", { set: "all" });
  const before = lib.paths.map(read);
  const { files, failed } = await lib.save("out", { format: "original" });
  assert.deepEqual([failed, lib.paths.map(read)], [[], before]);
  await assertNoLeaks(lib.out("out"), ["F0423075"]);

  const warnings = async (paths: string[]) =>
    (await exiftool("-Warning", ...paths)).map((it) => it["ExifTool:Warning"]);
  const copies = lib.paths.map((path) => lib.at(`out/${basename(path)}`));
  assert.deepEqual([files.length, await warnings(copies)], [copies.length, await warnings(lib.paths)]);
  for (const [index, tags] of (await exiftool(...copies)).entries()) {
    assert.equal(tags["XMP:CreatorCity"], "Studiotown", copies[index]);
    const pictures = await Promise.all([lib.paths[index], copies[index]].map((path) => preview(path, {}, 200)));
    assert.equal(difference(pictures[0], pictures[1]).max, 0, copies[index]);
    assert.equal(Number(Deno.statSync(copies[index]).mtime), Number(Deno.statSync(lib.paths[index]).mtime));
  }

  await lib.save("whole", { format: "original", removeLocation: false });
  for (const path of lib.paths) assert(read(lib.at(`whole/${basename(path)}`)).equals(read(path)), path);
});

test("what cameras and Adobe really write is blanked: maker notes, a DNG's private data, Samsung's trailer", async () => {
  const raws = ["gopro-hero7-wide", "lightroom-masks-and-look", "sony-a7c-jpeg-xl"].map((it) =>
    sharedSample(`raw/${it}.dng`)
  );
  const jpegs = [
    "galaxy-s7-night-12mp",
    "nikon-d3100-14mp",
    "canon-450d-12mp",
    "canon-5d3-22mp",
    "leica-t-rotated-16mp",
  ]
    .map((name) => sharedPhoto(`camera/${name}.jpg`));
  const sources = [...raws, ...jpegs, sharedPhoto("formats/canon-70d-20mp.avif"), ...[CR2].filter(existsSync)];
  await using lib = await libraryOf(sources);
  const values = (await allTags(...sources)).flatMap(privateTags).map(([, value]) => `${value}`)
    .filter((value) => /^\w{7,}$/.test(value) && new Set(value).size > 3 && value !== "unknown");
  assert(values.length > 8, `${values}`);
  assert.deepEqual((await lib.save("out", { format: "original" })).failed, []);
  assert.equal((await lib.save("out/dng", { format: "dng" })).files.length, sources.length - jpegs.length - 1);
  await assertNoLeaks(lib.out("out"), values);
  const [{ "XMP:Lens": lens }] = await exiftool(lib.at("out/canon-450d-12mp.xmp"));
  assert.match(lens, /mm/, "the sidecar keeps the lens that only the maker notes named");
});

test("a position that was cleared or changed does not leave, even with the location", async () => {
  await using lib = await libraryOf([sharedPhoto("raw/lg-g4.dng")], plantSecrets);
  const latitudes = async (dir: string) => {
    for (const format of ["dng", "original", "jpeg"]) await lib.save(dir, { format, removeLocation: false });
    const found = (await allTags(...lib.out(dir))).flatMap(Object.entries);
    assert(found.some(([name]) => name.endsWith(":SerialNumber")));
    return new Set(found.filter(([name, value]) => /:GPSLatitude$/i.test(name) && value !== "").map(([, it]) => it));
  };
  assert.deepEqual(await latitudes("kept"), new Set([12.3456]));
  await lib.run("photo.update", { id: 1, gps: { latitude: 50.5, longitude: -8.25 } });
  assert.deepEqual(await latitudes("changed"), new Set([50.5]));
  await lib.run("photo.update", { id: 1, gps: null });
  assert.deepEqual(await latitudes("cleared"), new Set());
});

test("a copy that cannot be blanked safely is refused until the location may leave", async () => {
  await using lib = await libraryOf([sharedSample("raw/canon-g2-chart.crw")]);
  lib.write("in/motion.jpg", Buffer.concat([photoBytes(), Buffer.from("\0\0\0\x18ftypmp42 +12.3456+065.4321/")]));
  const damaged = photoBytes({ padding: 0 });
  const packet = Buffer.from(
    `\xff\xe1__http://ns.adobe.com/xap/1.0/\0${xmp('photoshop:City="A"', "<dc:title>")}`,
    "latin1",
  );
  packet.writeUInt16BE(packet.length - 2, 2);
  lib.write("in/damaged.jpg", Buffer.concat([damaged.subarray(0, 2), packet, damaged.subarray(2)]));
  await lib.import("in");
  const { files, failed } = await lib.save("out", { format: "original" });
  assert.deepEqual([files, failed.length, lib.files("out")], [[], 3, []]);
  for (const { reason } of failed) assert.match(reason, /cannot be removed safely.*removeLocation: false/);
  assert.equal((await lib.save("out", { format: "original", removeLocation: false })).files.length, 3);
});

test("a second picture in a JPEG, and a PNG's compressed and hexadecimal texts, are blanked in their turn", async () => {
  await using lib = await scratchLibrary();
  const second = lib.photo("second.jpg");
  await plantSecrets(second);
  lib.write("in/pair.jpg", Buffer.concat([photoBytes({ gps: true }), read(second), Buffer.from("MCC_Data Hiddenia")]));

  const chunk = (type: string, body: Buffer) => {
    const whole = Buffer.concat([Buffer.from(`size${type}`), body], body.length + 12);
    whole.writeUInt32BE(body.length);
    whole.writeUInt32BE(crc32(whole.subarray(4, -4)), body.length + 8);
    return whole;
  };
  const exif = read(second).subarray(6, 4 + read(second).readUInt16BE(4));
  const deflated = (keyword: string, text: string) => Buffer.concat([Buffer.from(keyword), deflateSync(text)]);
  const png = read(sharedPhoto("formats/basn3p08.png"));
  const texts = [
    chunk("zTXt", deflated("Raw profile type exif\0\0", `\nexif\n${exif.length}\n${exif.toString("hex")}\n`)),
    chunk("iTXt", deflated("XML:com.adobe.xmp\0\x01\0\0\0", xmp('photoshop:City="Hiddenton" xmp:Rating="3"'))),
    chunk("tEXt", Buffer.from("exif:BodySerialNumber\0SN-7391482")),
  ];
  lib.write("in/texts.png", Buffer.concat([png.subarray(0, 33), ...texts, png.subarray(33)]));
  assert(privateTags((await allTags(lib.at("in/texts.png")))[0]).length > 5);

  await lib.import("in");
  assert.deepEqual((await lib.run("app.export", { set: "all", dir: lib.at("out"), format: "original" })).failed, []);
  const pair = read(lib.at("out/pair.jpg"));
  const kept = lib.write("kept.jpg", pair.subarray(pair.indexOf("\xff\xd8\xff", 2, "latin1")));
  await assertNoLeaks([lib.at("out/pair.jpg"), lib.at("out/texts.png"), kept]);
  assert.equal(difference(await preview(kept), await preview(second)).max, 0);
  assert.partialDeepStrictEqual((await exiftool("-validate", "-all", lib.at("out/texts.png")))[0], { "XMP:Rating": 3 });
});

test("a damaged file is blanked or refused, and never changes its length", async () => {
  await using lib = await scratchLibrary();
  const paths = [lib.photo("a.jpg"), lib.write("a.dng", read(sharedPhoto("raw/lg-g4.dng")))];
  await plantSecrets(...paths);
  await writeWithExiftool("-Comment=kept", paths[0]);
  const hits = fc.array(fc.tuple(fc.nat(3000), fc.constantFrom(0, 1, 0x7f, 0xff)), { maxLength: 4 });
  fc.assert(
    fc.property(fc.constantFrom(...paths), hits, (path, changes) => {
      const bytes = read(path);
      for (const [at, value] of changes) bytes[at] = value;
      try {
        assert.equal(blankedFile(bytes, path, "private").length, bytes.length);
      } catch (error) {
        assert(error instanceof CannotBlank, error);
      }
    }),
    { seed: 4, numRuns: 300 },
  );
});
