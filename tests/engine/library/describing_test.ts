import assert from "node:assert/strict";
import { TEXT_FIELDS } from "../../../engine/metadata/description.ts";
import { exiftool } from "../../support/exiftool.ts";
import { missingProgram, sharedSample, withoutShared } from "../../support/shared.ts";
import { bag, xmp } from "./photos.ts";
import { scratchLibrary } from "./scratch_library.ts";

const ignore = missingProgram("exiftool");
const TAGS = {
  headline: "Headline",
  extendedDescription: "ExtDescrAccessibility",
  credit: "Credit",
  source: "Source",
  instructions: "Instructions",
  usageTerms: "UsageTerms",
  copyrightUrl: "WebStatement",
  creatorAddress: "CreatorAddress",
  creatorCity: "CreatorCity",
  creatorState: "CreatorRegion",
  creatorPostalCode: "CreatorPostalCode",
  creatorCountry: "CreatorCountry",
  creatorPhone: "CreatorWorkTelephone",
  creatorEmail: "CreatorWorkEmail",
  creatorUrl: "CreatorWorkURL",
};

Deno.test("the IPTC fields reach sidecars and exports, come back, and can be cleared", { ignore }, async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg");
  const texts = Object.fromEntries(TEXT_FIELDS.map((field) => [field, `${field} <\u00e9> & "so"`]));
  await lib.run("photo.update", { id: 1, ...texts, copyrightStatus: "copyrighted" });
  await lib.run("photo.saveMetadata", { id: 1 });
  await lib.run("app.export", { id: 1, path: lib.at("out/a.jpg"), removeLocation: false });
  const [sidecar, exported] = await exiftool(lib.at("a.xmp"), lib.at("out/a.jpg"));
  for (const tags of [sidecar, exported]) {
    for (const [field, tag] of Object.entries(TAGS)) assert.equal(tags[`XMP:${tag}`], texts[field]);
    assert.equal(tags["XMP:Marked"], true);
  }
  assert.equal(exported["IPTC:Credit"], texts.credit);

  await lib.import("out");
  assert.partialDeepStrictEqual(await lib.details(2), { ...texts, copyrightStatus: "copyrighted" });
  await lib.run("photo.update", { id: 2, credit: "", creatorPhone: "", copyrightStatus: "unknown" });
  await lib.run("photo.saveMetadata", { id: 2 });
  assert.equal((await lib.run("photo.readMetadata", { id: 2, revert: true })).changed, 0);
  await lib.run("app.export", { id: 2, path: lib.at("again.jpg") });
  const [again] = await exiftool(lib.at("again.jpg"));
  const cleared = ["IPTC:Credit", "XMP:Credit", "XMP:CreatorWorkTelephone", "XMP:Marked"];
  assert.deepEqual([cleared.filter((tag) => again[tag]), again["XMP:CreatorWorkEmail"]], [[], texts.creatorEmail]);
});

Deno.test("keywords keep the order they were given in, through undo, sidecars and exports", { ignore }, async () => {
  await using lib = await scratchLibrary();
  lib.write("a.xmp", xmp("", bag("dc:subject", "wren", "moss") + bag("lr:hierarchicalSubject", "moss", "Birds|wren")));
  await lib.add("a.jpg");
  await lib.run("photo.update", { id: 1, addKeywords: ["zoo", "autumn"] });
  await lib.run("photo.update", { id: 1, removeKeywords: ["moss"] });
  await lib.run("edit.undo");
  assert.deepEqual((await lib.details(1)).keywords, ["Birds > wren", "moss", "zoo", "autumn"]);
  await lib.run("photo.saveMetadata", { id: 1 });
  assert.equal((await lib.run("photo.saveMetadata", { id: 1 })).changed, 0);
  await lib.run("app.export", { id: 1, path: lib.at("out.jpg") });
  const [sidecar, exported] = await exiftool(lib.at("a.xmp"), lib.at("out.jpg"));
  for (const list of [sidecar["XMP:Subject"], exported["XMP:Subject"], exported["IPTC:Keywords"]]) {
    assert.deepEqual(list, ["wren", "moss", "zoo", "autumn", "Birds"]);
  }
});

Deno.test("a corrected time sorts, is saved and exported, and outlives reading and importing", { ignore }, async () => {
  await using lib = await scratchLibrary();
  lib.photo("in/a.jpg", { taken: "2026:06:14 23:30:00", offset: "+02:00" });
  lib.photo("in/b.jpg", { taken: "2026:06:15 00:10:00", offset: "+02:00" });
  lib.photo("in/c.jpg");
  await lib.import("in");
  const { ids: [copy] } = await lib.run("photo.virtualCopy", { id: 1 });
  assert.match(
    (await lib.run("photo.update", { ids: [1, 3], shiftSeconds: 3600 })).skipped[0].reason,
    /no time of day/,
  );
  await lib.run("photo.update", { id: 3, captured: "1987-06" });
  const order = await lib.run("catalog.query", { filter: { dateFrom: "1987" }, sort: { ascending: true } });
  assert.deepEqual(order.photos.map(({ id }) => id), [3, 2, 1, copy]);

  await lib.run("photo.readMetadata", { set: "all" });
  assert.deepEqual((await lib.import("in")).failed, []);
  await lib.run("photo.update", { id: 2, captured: "2026-06-15 00:10:00-06:00" });
  await lib.run("photo.saveMetadata", { ids: [1, 2] });
  await lib.run("app.export", { ids: [1, 2], dir: lib.at("out") });
  const [a, b, outA, outB] = await exiftool(...["in/a.xmp", "in/b.xmp", "out/a.jpg", "out/b.jpg"].map(lib.at));
  assert.deepEqual([a, b].map((it) => it["XMP:DateTimeOriginal"]), [
    "2026:06:15 00:30:00+02:00",
    "2026:06:15 00:10:00-06:00",
  ]);
  assert.deepEqual([outA["EXIF:DateTimeOriginal"], outB["EXIF:OffsetTimeOriginal"]], ["2026:06:15 00:30:00", "-06:00"]);

  await lib.run("edit.undo", { steps: 3 });
  assert.deepEqual((await lib.catalog.details([1, 3])).map(({ captured }) => captured), [
    "2026-06-14T23:30:00",
    undefined,
  ]);
  for (const captured of ["2026-02-30", "2026-06-14T25:00", "14/06/2026", "2026-06-14T12:00+15:00"]) {
    await assert.rejects(lib.run("photo.update", { id: 1, captured }), /a real local time/);
  }
});

Deno.test("a real photo lands where ExifTool puts it on its track", { ignore: withoutShared }, async () => {
  await using lib = await scratchLibrary();
  const sample = (name) => sharedSample(`gpx/${name}`);
  await lib.run("library.import", { paths: [sample("IMG_2411.JPG")] });
  await lib.run("photo.geotag", { id: 1, gpx: sample("track.gpx"), utcOffset: "-06:00" });
  const { latitude, longitude } = (await lib.details(1)).gps;
  assert(Math.hypot(latitude - 53.52996, longitude + 113.44801) < 1e-5, `${latitude}, ${longitude}`);
  const refused = (text, cause) =>
    assert.rejects(lib.run("photo.geotag", { id: 1, gpx: lib.write("t.gpx", text) }), cause);
  await refused("<kml/>", /not GPX/);
  await refused("<gpx><trk>", /not well-formed/);
  await refused('<gpx><rte><rtept lat="1" lon="2"/></rte></gpx>', /no track points/);
});
