import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { Darkroom } from "../../../engine/develop/darkroom.ts";
import { convertToDng } from "../../../engine/image/dng/convert.ts";
import { writeOutputFile } from "../../../engine/files/output_file.ts";
import { exiftool, writeWithExiftool } from "../../support/exiftool.ts";
import { CR2 } from "../../support/leaks.ts";
import { missingProgram, sharedPhoto, withoutShared } from "../../support/shared.ts";
import { xmp } from "../library/photos.ts";
import { scratchLibrary } from "../library/scratch_library.ts";

const noExiftool = missingProgram("exiftool");
const DESCRIBED = {
  title: "Tom & <Jerry> 🌅",
  creator: "A. Person",
  copyright: "© 2026",
  city: "Rome",
  rating: 4,
  addKeywords: ["Trips > Italy"],
};

Deno.test("what cannot be honoured is refused, and no file appears", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg", "b.jpg");
  const refused = (params: object, message: RegExp) =>
    assert.rejects(lib.run("app.export", { id: 1, ...params }), message);
  const dir = lib.at("out");
  await assert.rejects(lib.run("crop.set", { id: 1, rect: [0, 0, 0.0001, 1] }));
  await refused({ dir, bitDepth: 16 }, /cannot hold 16 bits/);
  await refused({ dir, qualty: 80 }, /no argument "qualty"/);
  await refused({ dir, naming: "../{name}" }, /must stay inside/);
  await refused({ dir, watermark: { image: lib.at("none.png") } }, /no watermark/);
  await refused({ path: lib.at("out/a.gif") }, /must be one of/);
  await refused({ path: lib.at("out/a.jpg"), format: "png" }, /should end in \.png/);
  await refused({ path: lib.at("out/a.jpg"), id: undefined, ids: [1, 2] }, /takes one photo/);
  await refused({}, /either path/);
  assert.equal((await lib.run("app.export", { id: 1, dir, dryRun: true })).files[0].path, lib.at("out/a.jpg"));
  assert(!existsSync(dir));
});

Deno.test("conflict rules: a new name, replacing or skipping, and never one export over another", async () => {
  await using lib = await scratchLibrary();
  await lib.add("x/a.jpg", "y/a.jpg");
  lib.write("out/A.JPG", "old");
  const exported = (conflict?: string) => lib.run("app.export", { ids: [1, 2], dir: lib.at("out"), conflict });
  await exported();
  assert.deepEqual([lib.files("out"), lib.text("out/A.JPG")], [["A.JPG", "a-2.jpg", "a-3.jpg"], "old"]);
  assert.equal((await exported("skip")).skipped.length, 2);
  const { files } = await exported("overwrite");
  assert.deepEqual(files.map(({ path }: { path: string }) => path), [lib.at("out/A.JPG"), lib.at("out/a-2.jpg")]);
  assert.deepEqual(files[0], {
    id: 1,
    path: files[0].path,
    width: 48,
    height: 32,
    bytes: Deno.statSync(files[0].path).size,
  });
  await Promise.all([1, 2].map((id) => lib.run("app.export", { id, path: lib.at("race/a.jpg") }, { client: `${id}` })));
  assert.deepEqual(lib.files("race"), ["a-2.jpg", "a.jpg"]);
});

Deno.test(
  "an original, its sidecar and the database are never targets",
  { ignore: Deno.build.os === "windows" },
  async () => {
    await using lib = await scratchLibrary();
    await lib.add("photos/a.jpg", "photos/removed.jpg", "photos/missing.jpg");
    lib.write("photos/a.xmp", xmp(""));
    await lib.run("photo.remove", { id: 2 });
    Deno.removeSync(lib.at("photos/missing.jpg"));
    Deno.symlinkSync(lib.at("photos"), lib.at("link"));
    const before = lib.text("photos/a.jpg");
    for (const name of ["photos/a.jpg", "photos/A.JPG", "link/a.jpg", "photos/removed.jpg", "photos/missing.jpg"]) {
      const { failed } = await lib.run("app.export", { id: 1, path: lib.at(name), conflict: "overwrite" });
      assert.match(failed[0].reason, /never overwritten/, name);
    }
    for (const name of ["link/a.xmp", "photos/a.jpg.xmp", "library/library.db"]) {
      await assert.rejects(
        writeOutputFile(lib.catalog, lib.at(name), new Uint8Array(1), "overwrite"),
        /never overwritten/,
      );
    }
    assert.equal(await writeOutputFile(lib.catalog, lib.at("photos/a.jpg"), new Uint8Array(1), "skip"), undefined);
    await lib.run("app.export", { id: 1, dir: lib.at("photos"), format: "original", removeLocation: false });
    assert.deepEqual(lib.files("photos"), ["a-2.jpg", "a-2.xmp", "a.jpg", "a.xmp", "removed.jpg"]);
    assert.deepEqual([lib.text("photos/a.jpg"), lib.text("photos/a-2.jpg")], [before, before]);
  },
);

Deno.test("every format carries its profile and metadata, and no location", { ignore: noExiftool }, async () => {
  await using lib = await scratchLibrary();
  lib.photo("a.jpg", { taken: "2026:01:14 09:30:00", camera: "Cam", gps: true });
  await lib.import("a.jpg");
  await lib.run("photo.update", { id: 1, ...DESCRIBED });
  await lib.run("develop.set", { id: 1, values: { "light.exposure": 1 } });
  for (const format of ["jpeg", "png", "tiff", "webp", "avif"]) {
    const { failed } = await lib.run("app.export", { id: 1, dir: lib.at("out"), format, colorSpace: "displayP3" });
    assert.deepEqual(failed, []);
  }
  const files = await exiftool(lib.at("out"));
  assert.equal(files.length, 5);
  for (const tags of files) {
    assert.partialDeepStrictEqual(tags, {
      "XMP:Title": DESCRIBED.title,
      "XMP:Rights": "© 2026",
      "XMP:Rating": 4,
      "XMP:HierarchicalSubject": "Trips|Italy",
      "EXIF:Model": "Cam",
      "EXIF:DateTimeOriginal": "2026:01:14 09:30:00",
    });
    assert.match(tags["ICC_Profile:ProfileDescription"], /P3/);
    assert.deepEqual(Object.keys(tags).filter((name) => /GPS|City|Exposure2012/.test(name)), []);
  }
});

Deno.test("metadata and removeLocation decide what leaves", { ignore: noExiftool }, async () => {
  await using lib = await scratchLibrary();
  lib.photo("a.jpg", { camera: "Cam", gps: true });
  await lib.import("a.jpg");
  await lib.run("photo.update", { id: 1, ...DESCRIBED });
  const save = (name: string, params: object) =>
    lib.run("app.export", { id: 1, path: lib.at(`out/${name}.jpg`), ...params });
  await save("1", { removeLocation: false });
  await save("2", { metadata: "copyright", removeLocation: false });
  await save("3", { metadata: "none" });
  await lib.run("photo.update", { id: 1, gps: null });
  await save("4", { removeLocation: false });
  const [located, credited, bare, cleared] = await exiftool(...lib.files("out").map((name) => lib.at(`out/${name}`)));
  const named = (tags: object, pattern: RegExp) => Object.keys(tags).filter((name) => pattern.test(name));
  assert.partialDeepStrictEqual(located, { "EXIF:GPSLatitude": 41.9, "XMP:GPSLongitude": 12.5, "XMP:City": "Rome" });
  assert.deepEqual(named(credited, /GPS|:Model|Title|Rights|Subject/), ["XMP:Rights"]);
  assert.deepEqual(named(bare, /^XMP|GPS|:Model/), []);
  assert.deepEqual(named(cleared, /GPS/), []);
});

Deno.test("original gives a pair and its edits to another library", { ignore: withoutShared }, async () => {
  await using lib = await scratchLibrary();
  lib.write("in/a.dng", Deno.readFileSync(sharedPhoto("raw/lg-g4.dng")));
  lib.photo("in/a.jpg");
  await lib.import("in");
  await lib.run("develop.set", { id: 1, values: { "light.exposure": 1 } });
  await lib.run("develop.set", { id: 2, values: { "light.contrast": 20 } });
  await lib.run("app.export", { ids: [2, 1], dir: lib.at("out"), format: "original" });
  assert.deepEqual([lib.files("out"), lib.files("in")], [["a.dng", "a.jpg", "a.jpg.xmp", "a.xmp"], ["a.dng", "a.jpg"]]);
  await using other = await scratchLibrary();
  await other.run("library.import", { paths: [lib.at("out")] });
  assert.deepEqual([await other.settings(1), await other.settings(2)], [{
    ...await lib.settings(1),
    "light.exposure": 1,
  }, { "light.contrast": 20 }]);
});

for (const source of [sharedPhoto("raw/lg-g4-with-preview.dng"), CR2]) {
  const ignore = noExiftool || !existsSync(source);
  Deno.test(`dng from a ${source.slice(-3)} holds the edits and looks the same`, { ignore }, async () => {
    await using lib = await scratchLibrary();
    await lib.run("library.import", { paths: [source, lib.photo("a.jpg")] });
    await lib.run("develop.set", { id: 1, values: { "light.exposure": 0.5, "wb.temp": 4000 } });
    await lib.run("photo.rotate", { id: 1, degrees: 90 });
    await lib.run("photo.update", { id: 1, ...DESCRIBED });
    const { files: [{ path }], failed } = await lib.run("app.export", {
      ids: [1, 2],
      dir: lib.at("out"),
      format: "dng",
    });
    assert.match(failed[0].reason, /Only a raw/);
    const [tags] = await exiftool("-validate", "-all", path);
    assert.partialDeepStrictEqual(tags, {
      "XMP:Exposure2012": 0.5,
      "XMP:Title": DESCRIBED.title,
      "File:FileType": "DNG",
    });
    assert.match(String(tags["ExifTool:Validate"]), /^0 /);

    assert.deepEqual((await lib.run("library.import", { paths: [path] })).failed, []);
    const darkroom = new Darkroom();
    const pictures = await lib.catalog.renderer.pictures([1, 3]);
    const [before, after] = await Promise.all(
      pictures.map((picture) => darkroom.sample(picture as never, { size: 100 })),
    );
    darkroom.close();
    assert.deepEqual([after.width, after.height], [before.width, before.height]);
    const error = before.pixels.reduce((sum, value, i) => sum + Math.abs(value - after.pixels[i]), 0) /
      before.pixels.length;
    assert(error < 0.003, `mean error ${error}`);
  });
}

Deno.test(
  "a raw with no Bayer pattern converts to a linear DNG that looks the same",
  { ignore: withoutShared },
  async () => {
    await using lib = await scratchLibrary();
    const source = sharedPhoto("raw/lg-g4.dng");
    const darkroom = new Darkroom();
    const converted = lib.write("linear.dng", await convertToDng(source, await darkroom.inspect(source)));
    const [before, after] = await Promise.all(
      [source, converted].map((path) => darkroom.sample({ path, settings: {} }, { size: 100 })),
    );
    darkroom.close();
    const error = before.pixels.reduce((sum, value, i) => sum + Math.abs(value - after.pixels[i]), 0) /
      before.pixels.length;
    assert(error < 0.01, `mean error ${error}`);
  },
);

Deno.test("a cancelled export stops, and leaves only whole files", async () => {
  await using lib = await scratchLibrary();
  await lib.add(...Array.from({ length: 400 }, (_, i) => `in/${i}.jpg`));
  const controller = new AbortController();
  const onProgress = (done: number) => done > 0 && controller.abort();
  // These photos differ only by their serial numbers, which `removeLocation` would drop.
  const request = { set: "all", dir: lib.at("out"), removeLocation: false };
  await assert.rejects(
    lib.run("app.export", request, { signal: controller.signal, onProgress }),
    /cancelled/,
  );
  const written = lib.files("out").length;
  assert(written > 0 && written < 400);
  assert.partialDeepStrictEqual(await lib.import("out", { dryRun: true }), { imported: written, duplicates: 0 });
});

Deno.test("an original is not overwritten after its folder has moved, with or without a link left behind", {
  ignore: Deno.build.os === "windows",
}, async () => {
  await using lib = await scratchLibrary();
  await lib.add("other.jpg", "photos/a.jpg");
  lib.write("photos/a.xmp", xmp(""));
  Deno.renameSync(lib.at("photos"), lib.at("disk"));
  for (const linked of [false, true]) {
    if (linked) Deno.symlinkSync(lib.at("disk"), lib.at("photos"));
    const { failed } = await lib.run("app.export", { id: 1, dir: lib.at("disk"), naming: "a", conflict: "overwrite" });
    assert.match(failed[0].reason, /never overwritten/);
    const copy = { id: 1, path: lib.at("disk/a.jpg"), format: "original", conflict: "overwrite" };
    assert.match((await lib.run("app.export", copy)).failed[0].reason, /never overwritten/);
    await assert.rejects(writeOutputFile(lib.catalog, lib.at("disk/a.xmp"), new Uint8Array(1), "overwrite"), /never/);
  }
});

Deno.test("an exported original keeps its date, and only another such export replaces it", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg");
  Deno.utimeSync(lib.at("a.jpg"), 1e9, 1e9);
  const params = { id: 1, dir: lib.at("out"), format: "original", conflict: "overwrite" };
  await lib.run("app.export", params);
  assert.deepEqual((await lib.run("app.export", params)).failed, []);
  assert.equal(Number(Deno.statSync(lib.at("out/a.jpg")).mtime), 1e12);
  assert.match((await lib.run("app.export", { ...params, format: "jpeg" })).failed[0].reason, /never overwritten/);
});

Deno.test("a credit that was changed or cleared does not leave in the EXIF", { ignore: noExiftool }, async () => {
  await using lib = await scratchLibrary();
  const tags = ["-EXIF:Artist=Old", "-EXIF:Copyright=Kept", "-EXIF:ImageDescription=Private"];
  await writeWithExiftool(...tags, lib.photo("a.jpg"));
  await lib.import("a.jpg");
  await lib.run("photo.update", { id: 1, creator: "New", caption: "" });
  await lib.run("app.export", { id: 1, path: lib.at("out.jpg") });
  const [found] = await exiftool(lib.at("out.jpg"));
  assert.partialDeepStrictEqual(found, { "EXIF:Artist": "New", "EXIF:Copyright": "Kept" });
  assert.doesNotMatch(lib.text("out.jpg"), /Private/);
});
