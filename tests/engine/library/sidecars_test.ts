import assert from "node:assert/strict";
import { Darkroom } from "../../../engine/develop/darkroom.ts";
import type { Settings } from "../../../engine/develop/settings.ts";
import { exiftool, writeWithExiftool } from "../../support/exiftool.ts";
import { missingProgram, sharedPhoto, withoutShared } from "../../support/shared.ts";
import { bag, xmp } from "./photos.ts";
import { scratchLibrary } from "./scratch_library.ts";

const title = (text: string) => `<dc:title><rdf:Alt><rdf:li xml:lang="x-default">${text}</rdf:li></rdf:Alt></dc:title>`;

Deno.test("saved edits return with the photo, and the sidecar stays as it is", async () => {
  await using lib = await scratchLibrary();
  await lib.add("p/a.jpg");
  await lib.run("develop.set", { id: 1, values: { "light.exposure": 0.7, "light.contrast": 12.5 } });
  await lib.run("crop.set", { id: 1, rect: [0.1, 0.2, 0.8, 0.9], angle: 3 });
  await lib.run("photo.update", {
    id: 1,
    rating: 4,
    flag: "pick",
    label: "red",
    caption: "Two\nlines",
    addKeywords: ["A > B"],
  });
  await lib.run("photo.saveMetadata", { id: 1, dryRun: true });
  assert.deepEqual(lib.files("p"), ["a.jpg"]);
  const saved = await lib.run("photo.saveMetadata", { id: 1 });
  assert.deepEqual(saved, { changed: 1, files: [{ id: 1, path: lib.at("p/a.xmp") }] });
  const [text, details] = [lib.text("p/a.xmp"), await lib.details(1)];
  await lib.run("photo.remove", { id: 1 });
  await lib.import("p");
  assert.deepEqual([await lib.details(2), await lib.settings(2)], [{ ...details, id: 2 }, await lib.settings(1)]);
  assert.equal((await lib.run("photo.saveMetadata", { id: 2 })).changed, 0);
  assert.equal(lib.text("p/a.xmp"), text);
});

Deno.test("saving an edited photo and an unedited one leaves the second unedited", async () => {
  await using lib = await scratchLibrary();
  await lib.add("p/a.jpg", "p/a.jpeg", "p/b.jpg");
  await lib.run("develop.set", { id: 1, values: { "light.exposure": 1 } });
  await lib.run("photo.virtualCopy", { id: 1 });
  assert.match((await lib.run("photo.saveMetadata", { set: "all" })).skipped[0].reason, /virtual copy/);
  assert.equal((await lib.run("photo.readMetadata", { ids: [1, 2, 3] })).changed, 0);
  assert.deepEqual(await Promise.all([1, 2, 3].map(lib.settings)), [{ "light.exposure": 1 }, {}, {}]);
  assert.doesNotMatch(lib.text("p/b.xmp") + lib.text("p/a.jpeg.xmp"), /crs:/);
});

Deno.test("another program's changes arrive each time, and its properties survive saving", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg");
  const foreign = bag("other:Faces", "one", "two");
  lib.write("a.xmp", xmp('xmp:Rating="2" crs:Vibrance="5"', title("First") + bag("dc:subject", "cat", "dog")));
  await lib.run("photo.readMetadata", { id: 1 });
  assert.partialDeepStrictEqual(await lib.details(1), { rating: 2, title: "First", keywords: ["cat", "dog"] });
  await lib.run("photo.update", { id: 1, caption: "Ours" });
  lib.write(
    "a.xmp",
    xmp('xmp:Rating="5" xmp:Label="To Print" other:Id="7" crs:Dehaze="9"', bag("dc:subject", "cat") + foreign),
  );
  assert.match((await lib.run("photo.readMetadata", { id: 1 })).warnings[0], /Label "To Print"/);
  assert.partialDeepStrictEqual(await lib.details(1), { rating: 5, title: "", caption: "Ours" });
  assert.deepEqual([(await lib.details(1)).keywords, await lib.settings(1)], [["cat"], { "effects.dehaze": 9 }]);

  await lib.run("photo.rate", { id: 1, rating: 1 });
  assert.equal((await lib.run("photo.saveMetadata", { id: 1 })).warnings, undefined);
  for (const part of [foreign, 'other:Id="7"', 'xmp:Label="To Print"', 'xmp:Rating="1"']) {
    assert(lib.text("a.xmp").includes(part), part);
  }
  await lib.run("edit.undo", { steps: 2 });
  assert.partialDeepStrictEqual(await lib.details(1), { rating: 2, title: "First", keywords: ["cat", "dog"] });
});

Deno.test("saving keeps what another program changed and we have not read", async () => {
  await using lib = await scratchLibrary();
  lib.write("a.xmp", xmp('xmp:Rating="1" crs:Exposure2012="0.5"'));
  await lib.add("a.jpg");
  lib.write("a.xmp", xmp('xmp:Rating="2" crs:Exposure2012="2"', bag("dc:subject", "theirs")));
  await lib.run("photo.update", { id: 1, rating: 5, addKeywords: ["ours"] });
  const { warnings } = await lib.run("photo.saveMetadata", { id: 1 });
  assert.match(warnings.join(" "), /kept \(keyword theirs, light\.exposure\).*replace another program's \(rating\)/);
  await lib.run("photo.saveMetadata", { id: 1 });
  await lib.run("photo.readMetadata", { id: 1 });
  assert.partialDeepStrictEqual(await lib.details(1), { rating: 5, keywords: ["ours", "theirs"] });
  assert.deepEqual(await lib.settings(1), { "light.exposure": 2 });
});

Deno.test("a sidecar that cannot be read is never replaced, and a deleted one clears nothing", async () => {
  await using lib = await scratchLibrary();
  lib.write("a.xmp", xmp('xmp:Rating="3"'));
  await lib.add("a.jpg");
  lib.write("a.xmp", "<x:xmpmeta><half");
  assert.match((await lib.run("photo.saveMetadata", { id: 1 })).failed[0].reason, /a\.xmp is left as it is/);
  assert.match((await lib.run("photo.readMetadata", { id: 1 })).failed[0].reason, /not well-formed/);
  assert.equal(lib.text("a.xmp"), "<x:xmpmeta><half");
  Deno.removeSync(lib.at("a.xmp"));
  assert.equal((await lib.run("photo.readMetadata", { id: 1 })).changed, 0);
  await lib.run("photo.saveMetadata", { id: 1 });
  assert.match(lib.text("a.xmp"), /Rating="3"/);
});

Deno.test("a value cleared in the library does not come back from inside the file", async () => {
  await using lib = await scratchLibrary();
  lib.photo("a.jpg", { gps: true });
  await lib.import("a.jpg");
  await lib.run("photo.update", { id: 1, gps: null });
  await lib.run("photo.saveMetadata", { id: 1 });
  await lib.run("photo.readMetadata", { id: 1 });
  assert.equal((await lib.details(1)).gps, null);
});

Deno.test("of two sidecars the newer wins, and both are kept up to date", async () => {
  await using lib = await scratchLibrary();
  Deno.utimeSync(lib.write("a.jpg.xmp", xmp('xmp:Rating="1"', title("Old"))), 1e9, 1e9);
  lib.write("a.xmp", xmp('xmp:Rating="2"'));
  await lib.add("a.jpg");
  assert.partialDeepStrictEqual(await lib.details(1), { rating: 2, title: "Old" });
  await lib.run("photo.update", { id: 1, title: "" });
  assert.equal((await lib.run("photo.saveMetadata", { id: 1 })).files.length, 2);
  assert.doesNotMatch(lib.text("a.jpg.xmp"), /Old/);
});

const ignore = withoutShared || missingProgram("exiftool");
Deno.test(
  "ExifTool finds only our changes in the sidecars of Lightroom, Camera Raw and digiKam",
  { ignore },
  async () => {
    await using lib = await scratchLibrary();
    const names = [
      "lightroom-classic-8",
      "lightroom-4-local-corrections",
      "lightroom-6-retouch",
      "camera-raw-9",
      "digikam",
    ];
    const raw = Deno.readFileSync(sharedPhoto("raw/lg-g4.dng"));
    const paths = names.map((name, index) => {
      lib.write(`${name}.xmp`, Deno.readFileSync(sharedPhoto(`xmp/${name}.xmp`)));
      return lib.write(`${name}.dng`, new Uint8Array([...raw, ...Array(index).fill(0)]));
    });
    const { warnings } = await lib.run("library.import", { paths });
    assert.deepEqual(warnings, ["lightroom-classic-8.dng has settings that Lighthand does not use: LookTable."]);
    assert.partialDeepStrictEqual(await lib.settings(1), { "light.exposure": -0.25, "light.shadows": 22 });
    assert.partialDeepStrictEqual(await lib.details(5), {
      copyright: "Klaus@SBiB",
      keywords: ["test3", "test", "test2"],
    });

    const read = () => exiftool("-xmp:all", "-struct", ...names.map((name) => lib.at(`${name}.xmp`)));
    const before = await read();
    await lib.run("develop.set", { set: "all", values: { "light.exposure": 1.25 } });
    await lib.run("photo.rate", { set: "all", rating: 5 });
    await lib.run("photo.saveMetadata", { set: "all" });
    for (const [index, tags] of (await read()).entries()) {
      const { "XMP:ProcessVersion": _, ...kept } = before[index];
      assert.partialDeepStrictEqual(tags, { ...kept, "XMP:Exposure2012": 1.25, "XMP:Rating": 5 });
    }
  },
);

Deno.test("a raw whose sidecar has a custom Kelvin has sound colour", { ignore: withoutShared }, async () => {
  await using lib = await scratchLibrary();
  const path = lib.write("a.dng", Deno.readFileSync(sharedPhoto("raw/canon-550d-colorchart.dng")));
  const darkroom = new Darkroom();
  const { temp, tint } = (await darkroom.inspect(path)).asShot!;
  lib.write("a.xmp", xmp(`crs:WhiteBalance="Custom" crs:Temperature="${temp + 500}" crs:Tint="${tint}"`));
  await lib.import("a.dng");
  const warmth = async (settings: Settings) => {
    const { pixels } = await darkroom.sample({ path, settings }, { size: 64 });
    const total = (channel: number) => pixels.reduce((sum, value, i) => i % 3 === channel ? sum + value : sum, 0);
    return total(0) / total(2);
  };
  const shift = await warmth(await lib.settings(1)) / await warmth({});
  darkroom.close();
  assert(shift > 1.02 && shift < 1.5, `red over blue changed by ${shift}`);
});

Deno.test("saving does not bring back what another program has deleted", async () => {
  await using lib = await scratchLibrary();
  lib.write("a.xmp", xmp('xmp:Rating="1" photoshop:City="Home"', bag("dc:subject", "private")));
  await lib.add("a.jpg");
  lib.write("a.xmp", xmp('xmp:Rating="1"'));
  assert.match((await lib.run("photo.saveMetadata", { id: 1 })).warnings[0], /kept \(city, keyword private\)/);
  assert.doesNotMatch(lib.text("a.xmp"), /Home|private/);
});

Deno.test("a first sidecar does not hide what another program has since written into the file", {
  ignore: missingProgram("exiftool"),
}, async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg");
  const args = ["-XMP:Rating=5", "-XMP:Subject=cat", lib.at("a.jpg")];
  await writeWithExiftool(...args);
  await lib.run("photo.update", { id: 1, title: "Ours" });
  await lib.run("photo.saveMetadata", { id: 1 });
  await lib.run("photo.readMetadata", { id: 1 });
  assert.partialDeepStrictEqual(await lib.details(1), { rating: 5, keywords: ["cat"], title: "Ours" });
});

Deno.test("a photo named after another, extension and all, keeps to its own sidecar", async () => {
  await using lib = await scratchLibrary();
  await lib.add("p/a.jpeg", "p/a.jpeg.jpg");
  await lib.run("photo.rate", { id: 2, rating: 5 });
  await lib.run("photo.saveMetadata", { id: 2 });
  await lib.run("app.export", { id: 2, dir: lib.at("out"), format: "original" });
  assert.deepEqual(lib.files("p"), ["a.jpeg", "a.jpeg.jpg", "a.jpeg.jpg.xmp"]);
  assert.deepEqual(lib.files("out"), ["a.jpeg.jpg", "a.jpeg.jpg.xmp"]);
});
