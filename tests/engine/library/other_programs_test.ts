import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { exiftool } from "../../support/exiftool.ts";
import { missingProgram, sharedSample, withoutShared } from "../../support/shared.ts";
import { packetText, regions, takeoutText } from "../metadata/sources.ts";
import { scratchLibrary } from "./scratch_library.ts";

const namesOf = ({ photos }) => photos.map(({ fileName }) => fileName);

Deno.test("files as other programs leave them", { ignore: withoutShared || missingProgram("exiftool") }, async (t) => {
  await using lib = await scratchLibrary();
  for (const folder of ["apple-gps", "fixed-date", "other-dates", "burst", "lens", "marks", "packet", "takeout"]) {
    cpSync(sharedSample(`odd/${folder}`), lib.at(`odd/${folder}`), { recursive: true });
  }
  assert.equal((await lib.import("odd")).warnings, undefined);
  const photos = await lib.catalog.details(await lib.catalog.filmstrip.photos());
  const photo = (name: string) => photos.find(({ path }) => path === lib.at(`odd/${name}`));

  const expected = {
    "apple-gps/IMG_0001.jpg": { gps: { latitude: -33.45, longitude: -70.66 } },
    "fixed-date/DSC_0001.jpg": { captured: "2024-07-15T14:30:00", cameraTime: "2000-01-01T00:05:00" },
    "other-dates/iptc.jpg": { captured: "1987-06-05T12:30:00", utcOffset: "+02:00" },
    "other-dates/xmp-createdate.jpg": { captured: "1987-06-05T12:30:00" },
    "lens/aux.jpg": { lens: "EF24-70mm f/2.8L USM" },
    "marks/dk-reject.jpg": { flag: "reject", label: "red" },
    "marks/dt-tags.jpg": { keywords: ["Birds > Wren"] },
    "marks/faces.jpg": { people: ["Ada Example"] },
    "marks/stock-caption.jpg": { caption: "" },
    "packet/tail.jpg": { rating: 4, keywords: ["lake"] },
    "takeout/IMG-WA0001.jpg": {
      captured: "2009-11-16T12:51:58",
      gps: { latitude: 48.1, longitude: 11.5 },
      caption: "At the lake",
    },
  };
  for (const [name, values] of Object.entries(expected)) {
    await t.step(name, () => {
      for (const [key, value] of Object.entries(values)) assert.deepEqual(photo(name)[key], value, key);
    });
  }

  await t.step("a burst within one second is in capture order", async () => {
    const found = await lib.run("catalog.query", { filter: { folder: "burst" }, sort: { ascending: true } });
    assert.deepEqual(namesOf(found), ["IMG_9998.jpg", "IMG_9999.jpg", "IMG_0001.jpg", "IMG_0002.jpg"]);
  });

  await t.step(
    "saving gives digiKam the pick and others Takeout's date, and reading then finds nothing new",
    async () => {
      await lib.run("photo.flag", { id: photo("marks/dk-reject.jpg").id, flag: "pick" });
      assert.equal((await lib.run("photo.saveMetadata", { set: "all" })).warnings, undefined);
      const [digiKam, takeout] = await exiftool(
        lib.at("odd/marks/dk-reject.jpg.xmp"),
        lib.at("odd/takeout/IMG-WA0001.xmp"),
      );
      assert.deepEqual([digiKam["XMP:PickLabel"], takeout["XMP:DateTimeOriginal"]], [3, "2009:11:16 12:51:58+00:00"]);
      assert.deepEqual(await lib.run("photo.readMetadata", { set: "all" }), { changed: 0 });
    },
  );
});

Deno.test("people named in the files are found with no model, in virtual copies too", async () => {
  await using lib = await scratchLibrary();
  lib.write("a.xmp", packetText("", regions(["Face", "Zoë"], ["Face", "Bo"])));
  lib.write("b.xmp", packetText("", regions(["Face", "Bo"])));
  await lib.add("a.jpg", "b.jpg", "c.jpg");
  const counts = async () => (await lib.run("people.list")).people.map(({ name, photos }) => [name, photos]);
  assert.deepEqual(await counts(), [["Bo", 2], ["Zoë", 1]]);
  assert.deepEqual(namesOf(await lib.run("catalog.query", { filter: { person: "ZOË" } })), ["a.jpg"]);
  assert.deepEqual(namesOf(await lib.run("people.find", { people: ["Bo", "Zoë"] })), ["a.jpg"]);
  await assert.rejects(lib.run("people.find", { people: ["Cy"] }), /Nobody is named "Cy"/);
  await assert.rejects(lib.run("people.name", { person: "Bo", name: "Cy" }), /photos' own metadata/);

  await lib.run("photo.virtualCopy", { id: 2 });
  await lib.run("photo.remove", { id: 1 });
  lib.write("b.xmp", packetText("", regions(["Face", "Cy"])));
  assert.equal((await lib.run("photo.readMetadata", { id: 2, dryRun: true })).refreshed, 1);
  assert.deepEqual(await counts(), [["Bo", 2]]);
  await lib.run("photo.readMetadata", { id: 2 });
  assert.deepEqual(await counts(), [["Cy", 2]]);
});

Deno.test("Takeout's JSON is found under each of its names, and other JSON is left alone", async () => {
  await using lib = await scratchLibrary();
  const long = "n".repeat(50);
  const pairs = {
    "a.jpg": "a.jpg.json",
    "a-edited.jpg": "a.jpg.json",
    "b.jpg": "b.jpg.supplemental-me.json",
    "b(1).jpg": "b.jpg.supplemental-metadata(1).json",
    "c.jpg": "c.supplemental-metadata.json",
    [`${long}.jpg`]: `${long.slice(0, 46)}.json`,
  };
  for (const json of Object.values(pairs)) lib.write(json, takeoutText("2009-11-16", { description: json }));
  lib.write("d.json", "{not: json}");
  lib.write("e.jpg.json", '{"description": "A downloader\'s notes"}');
  lib.write("f.jpg.json", '{"photoTakenTime": {"timest');
  const { warnings } = await lib.add(...Object.keys(pairs), "d.jpg", "e.jpg", "f.jpg");
  assert.deepEqual(warnings.map((it) => /(\w\.jpg\.json) was not read: it is not valid JSON/.exec(it)?.[1]), [
    "f.jpg.json",
  ]);
  const photos = await lib.catalog.details(await lib.catalog.filmstrip.photos());
  assert.deepEqual(Object.fromEntries(photos.filter((it) => it.caption).map((it) => [it.fileName, it.caption])), pairs);
});

Deno.test("what came from Takeout can be cleared, and outlives its JSON", async () => {
  await using lib = await scratchLibrary();
  const json = takeoutText("2009-11-16", {
    description: "Lake",
    geoData: { latitude: 1, longitude: 2 },
    favorited: true,
  });
  for (const name of ["a", "b"]) lib.write(`${name}.jpg.json`, json);
  await lib.add("a.jpg", "b.jpg");
  await lib.run("photo.update", { id: 1, caption: "", gps: null, flag: "none" });
  await lib.run("photo.saveMetadata", { id: 1 });
  await lib.run("photo.readMetadata", { id: 1, revert: true });
  assert.partialDeepStrictEqual(await lib.details(1), { caption: "", gps: null, flag: "none" });

  Deno.removeSync(lib.at("b.jpg.json"));
  for (const _ of [1, 2]) await lib.run("photo.readMetadata", { id: 2 });
  assert.partialDeepStrictEqual(await lib.details(2), {
    caption: "Lake",
    captured: "2009-11-16T00:00:00",
    flag: "pick",
  });
});

Deno.test("a photo whose time a sidecar corrects is filed by that time, and still known by its file", async () => {
  await using lib = await scratchLibrary();
  lib.photo("card/a.jpg", { taken: "2000:01:01 00:05:00" });
  lib.write("card/a.xmp", packetText('exif:DateTimeOriginal="2024-07-15T14:30:00"'));
  await lib.import("card", { mode: "copy", destination: lib.at("p") });
  assert.deepEqual(lib.files("p"), ["2024/2024-07-15/a.jpg", "2024/2024-07-15/a.xmp"]);
  assert.partialDeepStrictEqual(await lib.import("p", { mode: "copy" }), { imported: 0, duplicates: 1 });
  Deno.renameSync(lib.at("p/2024/2024-07-15/a.jpg"), lib.at("alone.jpg"));
  assert.equal((await lib.run("photo.relink", { id: 1, path: lib.at("alone.jpg") })).changed, 1);
  await lib.run("photo.readMetadata", { id: 1 });
  assert.equal((await lib.details(1)).captured, "2024-07-15T14:30:00");
});
