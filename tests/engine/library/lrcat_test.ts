import assert from "node:assert/strict";
import { changeCatalog, makeCatalog } from "../../support/lrcat.ts";
import { sharedSample, withoutShared } from "../../support/shared.ts";
import { writeDng } from "../image/synthetic_dng.ts";
import { bag, xmp } from "./photos.ts";
import { scratchLibrary } from "./scratch_library.ts";

const ignore = withoutShared;
const sample = (name) => Deno.readFileSync(sharedSample(`catalogs/lightroom-${name}.lrcat`));
const named = async (lib, fileName) =>
  lib.details((await lib.run("catalog.query", { filter: { fileName } })).photos[0].id);
const counts = async (lib) =>
  Object.fromEntries((await lib.run("collection.list")).collections.map(({ path, count }) => [path, count]));

const GRADIENT = `MaskGroupBasedCorrections = { { What = "Correction", CorrectionActive = true, CorrectionAmount = 1,
  LocalExposure2012 = -0.25, CorrectionMasks = { { What = "Mask/Gradient", MaskActive = true, MaskBlendMode = 0,
  MaskValue = 1, FullX = 0.5, FullY = 0, ZeroX = 0.5, ZeroY = 0.5 } } } }`;

/** A catalog from Windows, whose files are in `photos` here. */
function weddingCatalog(lib) {
  using catalog = makeCatalog(lib.at("My.lrcat"), "D:/Photos/");
  for (const name of ["a", "b", "c"]) lib.photo(`photos/2026/${name}.jpg`, { taken: "2026:06:14 14:00:00" });
  const rome = catalog.keyword("Rome", catalog.keyword("Trips", undefined, 0));
  const best = catalog.collection("Best", { parent: catalog.collection("2026", { type: "group" }) });
  const rule = (criteria, operation, value) =>
    `{ criteria = "${criteria}", operation = "${operation}", value = ${value} }`;
  catalog.collection("Keepers", { rules: `${rule("rating", ">", 3)}, ${rule("pick", "==", 1)}, combine = "union"` });
  catalog.collection("Portraits", { rules: `${rule("rating", ">", 3)}, ${rule("aspectRatio", "==", '"portrait"')}` });
  const a = catalog.photo("2026/a.jpg", {
    ...{ rating: 4, colorLabels: "Rot", caption: "Vows", keywords: [rome], collections: [best] },
    ...{ captureTime: "2026-06-14T15:00:00", originalCaptureTime: "2026-06-14T14:00:00" },
    xmp: xmp('photoshop:Headline="The day" xmp:Rating="1"', bag("dc:subject", "stale")),
    develop: `Exposure2012 = 0.5, ${GRADIENT}, LensBlur = { Active = true }`,
  });
  const b = catalog.photo("2026/B.JPG", { pick: 1, orientation: "BC", colorLabels: "To print" });
  catalog.photo("2026/a.jpg", { masterImage: a, copyName: "Mono", develop: "ConvertToGrayscale = true" });
  catalog.photo("2026/c.jpg", { develop: "Exposure2012 = os.exit()) --" });
  catalog.photo("2025/offline.jpg", { rating: 5 });
  [b, a].forEach((image, index) =>
    catalog.insert("AgLibraryFolderStackImage", { image, stack: 1, position: index + 1 })
  );
  catalog.insert("Adobe_libraryImageDevelopSnapshot", { image: a, name: "Dark", text: "s = { Exposure2012 = -1 }" });
  return { roots: { "d:\\photos": lib.at("photos") } };
}

Deno.test("a catalog brings all that it knows of its photos, and names the rest", async () => {
  await using lib = await scratchLibrary();
  const request = weddingCatalog(lib);
  const { dryRun: _, ...foreseen } = await lib.import("My.lrcat", { ...request, dryRun: true });
  assert.deepEqual([await lib.catalog.count(), await counts(lib)], [0, {}]);
  const { set: _set, ...answer } = await lib.import("My.lrcat", request);
  assert.deepEqual(answer, foreseen);
  assert.partialDeepStrictEqual(answer, {
    imported: 5,
    missing: 1,
    catalog: { photos: 4, virtualCopies: 1, keywords: 2, collections: 2, smartCollections: 1, stacks: 1, snapshots: 1 },
    smartCollectionsNotImported: [{ collection: "Portraits", rules: ["aspectRatio == portrait"] }],
  });
  assert.deepEqual(answer.notImported.map(({ what }) => what), [
    "the setting LensBlur",
    'the label "To print"',
    "settings that cannot be read",
  ]);
  assert.partialDeepStrictEqual(await lib.details(1), {
    ...{ rating: 4, label: "red", caption: "Vows", headline: "The day", captured: "2026-06-14T15:00:00" },
    ...{ collections: ["2026 > Best"], stack: { top: 2, size: 2, position: 2 } },
  });
  assert.deepEqual((await lib.details(1)).keywords, ["Trips > Rome"]);
  assert.partialDeepStrictEqual(await lib.settings(1), {
    "light.exposure": 0.5,
    masks: [{ adjust: { exposure: -1 } }],
  });
  assert.deepEqual([(await lib.details(2)).path, await lib.settings(2)], [lib.at("photos/2026/b.jpg"), {
    rotation: 90,
  }]);
  assert.partialDeepStrictEqual(await lib.details(4), { missing: true, rating: 5 });
  assert.partialDeepStrictEqual(await lib.details(5), { master: 1, copyName: "Mono", edited: true });
  assert.equal((await counts(lib)).Keepers, 3);
  await lib.run("snapshot.restore", { id: 1, name: "Dark" });
  assert.deepEqual(await lib.settings(1), { "light.exposure": -1 });
});

Deno.test("a catalog's values outlive reading and importing the files, and reach an export", async () => {
  await using lib = await scratchLibrary();
  const request = weddingCatalog(lib);
  const sidecar = lib.write("photos/2026/a.xmp", xmp('xmp:Rating="2" photoshop:Credit="Deleted since"'));
  await lib.import("My.lrcat", request);
  const before = await lib.details(1);
  assert.equal((await lib.run("photo.readMetadata", { ids: [1, 2] })).changed, 0);
  assert.partialDeepStrictEqual(await lib.import("photos"), { imported: 0, failed: [] });
  assert.deepEqual(await lib.details(1), before);
  await lib.run("app.export", { id: 1, path: lib.at("out.jpg") });
  assert(/2026:06:14 15:00:00/.test(lib.text("out.jpg")) && !/Deleted since/.test(lib.text("out.jpg")));
  assert(/Rome/.test(lib.text("out.jpg")) && !/Trips/.test(lib.text("out.jpg")), "a private keyword stays behind");
  await lib.run("photo.saveMetadata", { id: 1 });
  assert.match(Deno.readTextFileSync(sidecar), /xmp:Rating="4"/);
});

Deno.test("an undone import leaves nothing, and can be redone or made again", async () => {
  await using lib = await scratchLibrary();
  const request = weddingCatalog(lib);
  await lib.import("My.lrcat", request);
  const collections = await counts(lib);
  for (const bringBack of [() => lib.run("edit.redo"), () => lib.import("My.lrcat", request)]) {
    assert.equal((await lib.run("edit.undo")).left, undefined);
    assert.deepEqual([await lib.catalog.count(), await counts(lib), await lib.catalog.keywords()], [0, {}, []]);
    await bringBack();
    assert.deepEqual([await lib.catalog.count(), await counts(lib)], [5, collections]);
    const [{ path }] = (await lib.run("app.export", { id: (await named(lib, "a.jpg")).id, dir: lib.at("out") })).files;
    assert.doesNotMatch(Deno.readTextFileSync(path), /Trips/, "a private keyword stays private");
  }
});

Deno.test("importing again takes what changed there, and spares what changed here", async () => {
  await using lib = await scratchLibrary();
  const request = weddingCatalog(lib);
  assert.equal((await lib.import("My.lrcat")).missing, 5);
  assert.partialDeepStrictEqual(await lib.import("My.lrcat", request), { imported: 0, missing: 1 });
  assert.deepEqual(await lib.settings(2), { rotation: 90 });
  await lib.run("photo.update", { id: 1, rating: 2, removeKeywords: ["Rome"] });
  await lib.run("photo.remove", { id: 3 });
  await lib.run("collection.manage", { action: "rename", name: "Best", newName: "Album" });
  await lib.run("collection.manage", { action: "delete", name: "Keepers" });
  assert.equal((await lib.import("My.lrcat", request)).changed, 0);

  changeCatalog(
    lib.at("My.lrcat"),
    `UPDATE Adobe_images SET rating = 3 WHERE id_local < 4; UPDATE AgLibraryIPTC SET caption = 'Rings' WHERE image = 1;
     INSERT INTO AgLibraryCollectionImage (image, collection) VALUES (2, 2)`,
  );
  const again = await lib.import("My.lrcat", request);
  assert.deepEqual([again.imported, again.catalog.removedHere, again.keptHere], [0, 1, [{
    id: 1,
    values: ["rating"],
  }]]);
  assert.partialDeepStrictEqual(await lib.catalog.details([1, 2]), [{ rating: 2, caption: "Rings" }, { rating: 3 }]);
  assert.deepEqual([(await lib.details(1)).keywords, await counts(lib)], [[], { 2026: undefined, "2026 > Album": 2 }]);
  await lib.run("edit.undo");
  assert.equal((await lib.details(1)).caption, "Vows");
  await lib.import("My.lrcat", request);
  assert.equal((await lib.details(1)).caption, "Rings");
});

Deno.test("photos that came in from their files gain the catalog's values, and a raw its white balance", async () => {
  await using lib = await scratchLibrary();
  const request = weddingCatalog(lib);
  await lib.import("photos");
  await lib.run("photo.rate", { id: 1, rating: 1 });
  assert.equal((await lib.import("My.lrcat", request)).imported, 2);
  assert.partialDeepStrictEqual(await lib.details(1), { rating: 1, caption: "Vows", captured: "2026-06-14T15:00:00" });

  const raw = writeDng(lib.at("photos"));
  {
    using catalog = makeCatalog(lib.at("Raws.lrcat"), lib.at("photos"));
    catalog.photo(raw.split("/").at(-1), { id_global: "raw" });
  }
  await lib.import("Raws.lrcat");
  assert((await lib.run("develop.get", { id: 6 })).asShot.temp > 2000);
});

Deno.test("a catalog that is open, damaged or unknown is refused, and nothing comes in", async () => {
  await using lib = await scratchLibrary();
  const request = weddingCatalog(lib);
  const whole = Deno.readFileSync(lib.at("My.lrcat"));
  makeCatalog(lib.at("new.lrcat"), "/", "2100000")[Symbol.dispose]();
  for (const name of ["open", "crashed"]) lib.write(`${name}.lrcat`, whole);
  lib.write("open.lrcat.lock", "");
  lib.write("crashed.lrcat-wal", "changes");
  lib.write("cut.lrcat", whole.subarray(0, whole.length / 2));
  lib.write("text.lrcat", "not a catalog, though it is long enough to have a header. ".repeat(4));
  const causes = {
    open: /open in Lightroom/,
    crashed: /not saved/,
    cut: /damaged/,
    text: /not a Lightroom/,
    new: /version/,
    no: /No such file/,
  };
  for (const [name, cause] of Object.entries(causes)) await assert.rejects(lib.import(`${name}.lrcat`), cause);
  await assert.rejects(lib.import("My.lrcat", { roots: { "E:/": lib.at("photos") } }), /top folders are: D:\/Photos/);
  await assert.rejects(lib.import("My.lrcat", { roots: { "D:/": lib.at("fotos") } }), /not a folder/);
  await assert.rejects(lib.import("My.lrcat", { ...request, mode: "move" }), /mode move cannot apply/);
  assert.deepEqual([await lib.catalog.count(), (await lib.run("edit.history")).steps], [0, []]);
});

Deno.test("a real catalog comes in untouched, and then its later state", { ignore }, async () => {
  await using lib = await scratchLibrary();
  lib.write("lr/a.lrcat", sample("9-a"));
  const first = await lib.import("lr/a.lrcat");
  assert.deepEqual([lib.files("lr"), Deno.readFileSync(lib.at("lr/a.lrcat"))], [["a.lrcat"], sample("9-a")]);
  assert.deepEqual([first.imported, first.missing, first.catalog.edited], [5, 5, undefined]);
  assert.deepEqual(first.smartCollectionsNotImported.map(({ rules }) => rules[0]), [
    "captureTime inLast 1 months",
    "touchTime inLast 2 days",
  ]);
  const bridge = await named(lib, "GoldenGate");
  assert.partialDeepStrictEqual(bridge, {
    ...{ rating: 3, title: "Golden Gate Bridge 001", city: "San Francisco", copyrightStatus: "copyrighted" },
    ...{
      captured: "2007-01-01T16:41:36",
      utcOffset: "-08:00",
      camera: "DSC-W100",
      iso: 125,
      width: 3264,
      bytes: 3108075,
    },
  });
  assert(Math.abs(bridge.gps.latitude - 37.826866) < 1e-6);
  assert((await named(lib, "Martin")).keywords.includes("Nobelpris > Nobelpristagare > Fred"));
  assert.equal((await lib.run("catalog.query", { filter: { person: "Hermann Hesse" } })).total, 1);
  assert.partialDeepStrictEqual(await counts(lib), { Heroes: 2, "Smart Collections > Five Stars": 1 });

  await lib.run("photo.rate", { id: bridge.id, rating: 5 });
  lib.write("lr/b.lrcat", sample("9-b"));
  assert.equal((await lib.import("lr/b.lrcat")).imported, 2);
  assert.equal((await named(lib, "GoldenGate")).rating, 5);
  assert.match((await named(lib, "GoldenGate")).caption, /Taken from Marin/);
  assert.equal((await named(lib, "Hesse")).rating, 5);
});

Deno.test("the raws of a real Lightroom 5 catalog are unedited", { ignore }, async () => {
  await using lib = await scratchLibrary();
  lib.write("5.lrcat", sample("5"));
  assert.equal((await lib.import("5.lrcat")).imported, 4);
  const raw = await named(lib, "7667");
  assert.partialDeepStrictEqual(raw, { fileType: "raw", edited: false, subSecond: 0.42, iso: 1600, aperture: 1.4 });
});
