import assert from "node:assert/strict";
import { exiftool, writeWithExiftool } from "../../support/exiftool.ts";
import { missingProgram, sharedPhoto, sharedSample, withoutShared } from "../../support/shared.ts";
import { bag, xmp } from "../library/photos.ts";
import { scratchLibrary } from "../library/scratch_library.ts";

const ignore = missingProgram("exiftool") || withoutShared;
const AGENCY = sharedSample("odd/export/agency.jpg");
const RIGHTS = {
  "XMP:Creator": ["Ada Example", "Bo Example"],
  "XMP:Rights": "(c) Ada Example",
  "XMP:UsageTerms": "Editorial use only",
  "XMP:Marked": true,
  "XMP:WebStatement": "https://example.com/licence",
  "XMP:Credit": "Example Agency",
  "XMP:Headline": "A headline",
  "XMP:CreatorWorkEmail": "ada@example.com",
};
const named = (tags: object, pattern: RegExp) => Object.keys(tags).filter((name) => pattern.test(name));

Deno.test("every format keeps an agency's rights, with all metadata and with copyright", { ignore }, async () => {
  await using lib = await scratchLibrary();
  await lib.run("library.import", { paths: [AGENCY] });
  await lib.run("photo.update", { id: 1, title: "Été", addKeywords: ["lake"] });
  for (const metadata of ["all", "copyright"]) {
    for (const format of ["jpeg", "png", "tiff", "webp", "avif"]) {
      await lib.run("app.export", { id: 1, dir: lib.at(metadata), format, metadata });
    }
    const files = await exiftool("-validate", "-all", lib.at(metadata));
    assert.equal(files.length, 5);
    for (const tags of files) {
      assert.partialDeepStrictEqual(tags, RIGHTS);
      assert.match(`${tags["ExifTool:Validate"]}`, /^0 /);
      assert.equal(named(tags, /^XMP:(Title|Subject)$/).length, metadata === "all" ? 2 : 0);
      if (!["JPEG", "TIFF"].includes(tags["File:FileType"])) continue;
      assert.partialDeepStrictEqual(tags, { "IPTC:By-line": RIGHTS["XMP:Creator"], "IPTC:Credit": "Example Agency" });
      assert.equal(tags["IPTC:ObjectName"], metadata === "all" ? "Été" : undefined);
    }
  }
});

Deno.test("a large JPEG, which is encoded in bands, keeps them too", { ignore }, async () => {
  await using lib = await scratchLibrary();
  await lib.run("library.import", { paths: [AGENCY] });
  await lib.run("app.export", { id: 1, path: lib.at("big.jpg"), dontEnlarge: false, megapixels: 4.5 });
  assert.partialDeepStrictEqual((await exiftool(lib.at("big.jpg")))[0], { ...RIGHTS, "IPTC:Headline": "A headline" });
});

Deno.test("what only IPTC-IIM says is kept, as XMP too, under the library's changes", { ignore }, async () => {
  await using lib = await scratchLibrary();
  const texts = ["By-line=Ada", "By-line=Bo", "Credit=Agency", "Caption-Abstract=Old caption", "Contact=Desk 4"];
  await writeWithExiftool(
    lib.photo("a.jpg"),
    ...[...texts, "Keywords=zebra", "Keywords=old", "Keywords=ant"].map((it) => `-IPTC:${it}`),
  );
  await lib.import("a.jpg");
  await lib.run("photo.update", { id: 1, caption: "", removeKeywords: ["old"] });
  for (const format of ["jpeg", "webp"]) await lib.run("app.export", { id: 1, dir: lib.at("out"), format });
  const [jpeg, webp] = await exiftool(lib.at("out/a.jpg"), lib.at("out/a.webp"));
  assert.partialDeepStrictEqual(jpeg, { "IPTC:Contact": "Desk 4", "IPTC:Credit": "Agency" });
  assert.deepEqual([jpeg["IPTC:Keywords"], webp["XMP:Creator"], webp["XMP:Credit"]], [
    ["zebra", "ant"],
    ["Ada", "Bo"],
    "Agency",
  ]);
  assert.doesNotMatch(lib.text("out/a.jpg") + lib.text("out/a.webp"), /Old caption/);
});

Deno.test("unknown properties stay, and what is no longer true goes", { ignore }, async () => {
  await using lib = await scratchLibrary();
  await writeWithExiftool(
    lib.photo("a.jpg", { taken: "2020:01:01 00:00:00" }),
    ...["-XMP-iptcExt:DigitalSourceType=digitalCapture", "-XMP-GPano:ProjectionType=equirectangular"],
    ...["-XMP-tiff:Orientation#=6", "-XMP-exif:ExifImageWidth=48", "-XMP-digiKam:TagsList=removed"],
    ...["-XMP-xmpMM:HistoryAction=saved", "-XMP-mwg-rs:RegionName=Ada", "-XMP-photoshop:Source=Embedded"],
  );
  const attributes = 'other:Job="J-17" crs:Exposure2012="1" photoshop:DateCreated="2024-07-15T14:30:00.25+02:00"';
  lib.write(
    "a.xmp",
    xmp(`${attributes} other:Blob="${"A".repeat(70_000)}" xmp:Rating="-1"`, bag("other:Clients", "One", "Two")),
  );
  await lib.import("a.jpg");
  await lib.run("photo.update", { id: 1, removeKeywords: ["removed"] });
  await lib.run("app.export", { id: 1, path: lib.at("whole.jpg") });
  await lib.run("crop.set", { id: 1, rect: [0, 0, 0.5, 1] });
  await lib.run("app.export", { id: 1, path: lib.at("cropped.jpg") });
  const [whole, cropped] = await exiftool(lib.at("whole.jpg"), lib.at("cropped.jpg"));
  assert.partialDeepStrictEqual(whole, {
    "XMP:Job": "J-17",
    "XMP:Clients": ["One", "Two"],
    "XMP:Source": "Embedded",
    "XMP:DigitalSourceType": "digitalCapture",
    "XMP:ProjectionType": "equirectangular",
    "EXIF:DateTimeOriginal": "2024:07:15 14:30:00",
    "EXIF:OffsetTimeOriginal": "+02:00",
    "IPTC:DateCreated": "2024:07:15",
  });
  assert.deepEqual(
    named(whole, /^XMP:(Blob|Exposure|Orientation|ExifImage|History|Region|Tags|Subject|Rating|Pick)/),
    [],
  );
  assert.deepEqual(named(cropped, /ProjectionType|:Job/), ["XMP:Job"]);
});

Deno.test("a DNG keeps the rights inside it beside a sidecar's edits, and no cleared caption", { ignore }, async () => {
  await using lib = await scratchLibrary();
  const path = lib.write("a.dng", Deno.readFileSync(sharedPhoto("raw/lg-g4.dng")));
  await writeWithExiftool(
    path,
    "-tagsFromFile",
    AGENCY,
    "-XMP:all",
    "-EXIF:ImageDescription=Secret",
    "-IPTC:Caption-Abstract=Secret",
    "-IPTC:Source=Desk",
  );
  lib.write("a.xmp", xmp('crs:Exposure2012="1" tiff:Orientation="2"'));
  await lib.import("a.dng");
  await lib.run("photo.update", { id: 1, caption: "" });
  await lib.run("app.export", { id: 1, path: lib.at("out/a.dng") });
  const [tags] = await exiftool("-validate", "-all", lib.at("out/a.dng"));
  assert.partialDeepStrictEqual(tags, {
    ...RIGHTS,
    "XMP:Source": "Desk",
    "XMP:Exposure2012": 1,
    "EXIF:Orientation": 2,
  });
  assert.match(`${tags["ExifTool:Validate"]}`, /^0 /);
  assert.doesNotMatch(lib.text("out/a.dng"), /Secret/);
});
