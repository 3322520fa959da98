import assert from "node:assert/strict";
import { writeWithExiftool } from "../../support/exiftool.ts";
import { missingProgram, sharedPhoto, withoutShared } from "../../support/shared.ts";
import { bag, photoBytes, xmp } from "../library/photos.ts";
import { scratchLibrary } from "../library/scratch_library.ts";

const noLinks = Deno.build.os === "windows";
const JANUARY = { taken: "2026:01:14 09:30:00", camera: "Cam/One" };

Deno.test("an import with an album is one step, and its first photo becomes active", async () => {
  await using lib = await scratchLibrary();
  ["card/IMG_10.JPG", "card/IMG_2.jpeg", "card/deep/er/é🌅.jpg"].forEach((name) => lib.photo(name));
  const dry = await lib.import("card", { album: "Trips > Rome", dryRun: true });
  assert.deepEqual([dry.imported, await lib.catalog.count(), await lib.catalog.collections()], [3, 0, []]);

  const result = await lib.import("card", { album: "Trips > Rome" });
  assert.deepEqual(result, { set: "s1", changed: 3, imported: 3, duplicates: 0, failed: [] });
  const names = (await lib.catalog.summaries([1, 2, 3])).map(({ fileName }) => fileName);
  assert.deepEqual(names, ["é🌅.jpg", "IMG_2.jpeg", "IMG_10.JPG"]);
  assert.deepEqual((await lib.details(3)).collections, ["Trips > Rome"]);
  assert.equal((await lib.catalog.filmstrip.state()).active, 1);

  await lib.run("edit.undo");
  assert.deepEqual([await lib.catalog.count(), await lib.catalog.collections()], [0, []]);
  assert.deepEqual((await lib.catalog.filmstrip.state()).selection, []);
  await lib.run("edit.redo");
  assert.deepEqual((await lib.details(3)).collections, ["Trips > Rome"]);
});

Deno.test("clutter is passed over, and each bad file is named", async () => {
  await using lib = await scratchLibrary();
  lib.photo("card/good.jpg");
  for (
    const name of ["._good.jpg", ".DS_Store", "Thumbs.db", "@eaDir/t.jpg", "P.lrdata/t.jpg", "list.txt", "text.jpg"]
  ) {
    lib.write(`card/${name}`, `not a photo: ${name}`);
  }
  lib.write("card/empty.jpg", "");
  lib.write("card/cut.jpg", photoBytes().subarray(0, 60));
  const paths = ["card", "gone", "card/../notes.txt"].map(lib.at);
  lib.write("notes.txt", "text");
  const { imported, failed, warnings } = await lib.run("library.import", { paths });
  assert.equal(imported, 1);
  assert.deepEqual(
    failed.map(({ path }: { path: string }) => path).sort(),
    ["card/cut.jpg", "card/empty.jpg", "card/text.jpg", "gone", "notes.txt"].map(lib.at),
  );
  assert.match(warnings[0], /1 \.txt\.$/);
});

Deno.test("link loops end, and a move never deletes through a link", { ignore: noLinks }, async () => {
  await using lib = await scratchLibrary();
  lib.photo("card/a.jpg");
  lib.photo("elsewhere/b.jpg");
  lib.photo("private.jpg");
  Deno.symlinkSync(lib.at("card"), lib.at("card/loop"));
  Deno.symlinkSync(lib.at(), lib.at("card/up"));
  Deno.symlinkSync(lib.at("card/self"), lib.at("card/self"));
  Deno.symlinkSync(lib.at("elsewhere"), lib.at("card/side"));
  const { imported, moved, kept } = await lib.import("card", { mode: "move", organize: "flat" });
  assert.deepEqual([imported, moved.length, kept[0].path], [2, 1, lib.at("elsewhere/b.jpg")]);
  assert.deepEqual([lib.files("elsewhere"), lib.files("library/Originals")], [["b.jpg"], ["a.jpg", "b.jpg"]]);
});

Deno.test("duplicates are found by content, and only by content", async () => {
  await using lib = await scratchLibrary();
  const big = photoBytes({ padding: 100_000 });
  lib.write("one/a.jpg", big);
  lib.write("one/twin.jpg", big);
  assert.partialDeepStrictEqual(await lib.import("one"), { imported: 1, duplicates: 1 });
  lib.write("two/renamed.jpg", big);
  lib.write("two/a.jpg", big.with(big.length - 1, 1));
  const result = await lib.import("two", { mode: "move" });
  assert.partialDeepStrictEqual(result, { imported: 1, duplicates: 1 });
  assert.deepEqual(result.duplicateFiles, [{ path: lib.at("two/renamed.jpg"), of: lib.at("one/a.jpg"), id: 1 }]);
  assert.match(result.kept[0].reason, /duplicate of .*a\.jpg/);
  assert.deepEqual(lib.files("two"), ["renamed.jpg"]);
  assert.partialDeepStrictEqual(await lib.import("one"), { imported: 0, duplicates: 2 });
});

Deno.test("a move files photos by template, takes their sidecars and keeps their dates", async () => {
  await using lib = await scratchLibrary();
  Deno.utimeSync(lib.photo("card/IMG_0007.JPG", JANUARY), 1e9, 1e9);
  lib.photo("card/IMG_0008.JPG", JANUARY);
  lib.write("card/IMG_0007.xmp", xmp('xmp:Rating="3"'));
  lib.write("card/IMG_0008.JPG.XMP", xmp('xmp:Rating="4"'));
  const params = {
    mode: "move",
    destination: lib.at("to"),
    organize: "{date:%Y/%m}/{camera}",
    rename: "{num}_{seq:2}",
  };
  assert.equal(
    (await lib.import("card", { ...params, dryRun: true })).files[1].to,
    lib.at("to/2026/01/Cam-One/0008_02.JPG"),
  );
  assert.deepEqual(lib.files("to"), []);
  await lib.import("card", params);
  assert.deepEqual(lib.files("to/2026/01/Cam-One"), ["0007_01.JPG", "0007_01.xmp", "0008_02.JPG", "0008_02.JPG.XMP"]);
  assert.deepEqual([lib.files("card"), (await lib.details(1)).rating, (await lib.details(2)).rating], [[], 3, 4]);
  assert.equal(Number(Deno.statSync((await lib.details(1)).path).mtime), 1e12);
  await lib.run("edit.undo");
  assert.equal(lib.files("to").length, 4);
});

Deno.test("a copy never replaces a file or joins a stranger's name, but takes up its own earlier copy", async () => {
  await using lib = await scratchLibrary();
  lib.write("to/img_1.jpg", "someone's file");
  lib.write("to/IMG_2.xmp", xmp('xmp:Rating="5"'));
  lib.write("to/IMG_3.JPG", Deno.readFileSync(lib.photo("card/IMG_3.JPG")));
  ["card/IMG_1.JPG", "card/IMG_2.JPG", "card/more/IMG_1.JPG"].forEach((name) => lib.photo(name));
  assert.equal((await lib.import("card", { mode: "copy", destination: lib.at("to"), organize: "flat" })).imported, 4);
  assert.deepEqual(lib.files("to"), [
    "IMG_1-2.JPG",
    "IMG_1-3.JPG",
    "IMG_2-2.JPG",
    "IMG_2.xmp",
    "IMG_3.JPG",
    "img_1.jpg",
  ]);
  assert.deepEqual([lib.text("to/img_1.jpg"), lib.files("card").length], ["someone's file", 4]);
});

Deno.test("moving a folder onto itself deletes nothing", async () => {
  await using lib = await scratchLibrary();
  lib.photo("photos/a.jpg");
  lib.write("photos/a.xmp", xmp(""));
  const result = await lib.import("photos", { mode: "move", destination: lib.at("photos"), organize: "flat" });
  assert.deepEqual([result.imported, result.moved, lib.files("photos")], [1, [], ["a.jpg", "a.xmp"]]);
});

Deno.test("a move deletes only what it has copied, since a file at the destination may be the source", async () => {
  await using lib = await scratchLibrary();
  lib.write("to/a.jpg", Deno.readFileSync(lib.photo("card/a.jpg")));
  const { imported, kept } = await lib.import("card", { mode: "move", destination: lib.at("to"), organize: "flat" });
  assert.deepEqual([imported, lib.files("card"), lib.files("to")], [1, ["a.jpg"], ["a.jpg"]]);
  assert.match(kept[0].reason, /was there already/);
});

Deno.test("a move that cannot write keeps the source", async () => {
  await using lib = await scratchLibrary();
  lib.photo("card/a.jpg");
  const { failed } = await lib.import("card", { mode: "move", destination: lib.write("a-file", "") });
  assert.match(failed[0].reason, /Cannot write/);
  assert.deepEqual([lib.files("card"), await lib.catalog.count()], [["a.jpg"], 0]);
});

Deno.test("requests that make no sense are refused before any work", async () => {
  await using lib = await scratchLibrary({ named: false });
  lib.photo("card/a.jpg");
  await assert.rejects(lib.import("card", { mode: "move" }), /needs a destination/);
  await assert.rejects(lib.import("card", { rename: "{seq}" }), /Use mode copy or move/);
  await assert.rejects(lib.import("card", { mode: "copy", organize: "../{date}" }), /must stay inside/);
  await assert.rejects(lib.import("card", { mode: "copy", organize: "montly" }), /date, month, flat/);
  await assert.rejects(lib.import("card", { mode: "copy", rename: "{nmae}" }), /Unknown token \{nmae\}/);
  assert.deepEqual([lib.files("library/Originals"), await lib.catalog.count()], [[], 0]);
});

Deno.test("a cancelled move leaves each photo in one place, and what it did can be undone", async () => {
  await using lib = await scratchLibrary();
  for (let i = 0; i < 300; i++) lib.photo(`card/${i}.jpg`);
  const controller = new AbortController();
  const onProgress = (done: number) => done > 0 && controller.abort();
  const call = lib.run("library.import", { paths: [lib.at("card")], mode: "move" }, {
    signal: controller.signal,
    onProgress,
  });
  await assert.rejects(call, /stopped after \d+ photos/);
  const count = await lib.catalog.count();
  assert.deepEqual([lib.files("library/Originals").length, lib.files("card").length], [count, 300 - count]);
  assert.equal((await lib.run("edit.undo")).changed, count);
});

Deno.test("a zeroed date is no date, and the sidecar's date stands in for a missing one", async () => {
  await using lib = await scratchLibrary();
  lib.photo("card/a.jpg", { taken: "0000:00:00 00:00:00" });
  lib.photo("card/b.jpg");
  lib.write("card/b.xmp", xmp('photoshop:DateCreated="1987-06-05"'));
  await lib.import("card", { mode: "copy", organize: "{date:%Y}" });
  assert.deepEqual(lib.files("library/Originals"), ["1987/b.jpg", "1987/b.xmp", `${new Date().getFullYear()}/a.jpg`]);
  assert.deepEqual((await lib.catalog.summaries([1, 2])).map((it) => it.captured), [undefined, "1987-06-05"]);
});

Deno.test("a sidecar is found in either Unicode form, and a broken one costs only a warning", async () => {
  await using lib = await scratchLibrary();
  lib.photo(`card/${"café".normalize("NFD")}.JPG`);
  lib.write("card/café.xmp", xmp('xmp:Rating="2"', bag("lr:hierarchicalSubject", "Places|Paris")));
  lib.photo("card/z.jpg");
  lib.write("card/z.xmp", xmp('xmp:Rating="2"').slice(0, -30));
  const { imported, warnings } = await lib.import("card");
  assert.equal(imported, 2);
  assert.match(warnings[0], /z\.xmp was not read: it is not well-formed XML/);
  assert.partialDeepStrictEqual(await lib.details(1), { rating: 2, keywords: ["Places > Paris"] });
  assert.equal((await lib.run("catalog.query", { filter: { fileName: "CAFÉ" } })).total, 1);
});

Deno.test(
  "of a raw and a JPEG with one name, only the raw gets the sidecar's edits",
  { ignore: withoutShared },
  async () => {
    await using lib = await scratchLibrary();
    lib.write("card/IMG_1.DNG", Deno.readFileSync(sharedPhoto("raw/lg-g4.dng")));
    lib.photo("card/IMG_1.JPG");
    lib.write("card/IMG_1.xmp", xmp('crs:Exposure2012="+1.00"'));
    await lib.import("card", { mode: "move", rename: "shot{seq}" });
    assert.deepEqual(lib.files("library/Originals/2015/2015-06-08"), ["shot1.DNG", "shot1.JPG", "shot1.xmp"]);
    assert.deepEqual([await lib.settings(1), await lib.settings(2)], [{ "light.exposure": 1 }, {}]);
  },
);

Deno.test("settings that Lightroom has already applied are not applied again", { ignore: withoutShared }, async () => {
  await using lib = await scratchLibrary();
  await lib.run("library.import", { paths: [sharedPhoto("camera/canon-5d3-22mp.jpg")] });
  assert.deepEqual(await lib.settings(1), {});
});

Deno.test("ratings, keywords and settings inside a file are read, XMP overruling IPTC", {
  ignore: missingProgram("exiftool"),
}, async () => {
  await using lib = await scratchLibrary();
  const tags = [
    "-IPTC:Keywords=cat",
    "-IPTC:City=Old",
    "-IPTC:By-line=A. Person",
    "-XMP:City=Köln",
    "-XMP:Rating=3",
    "-XMP-crs:Exposure2012=+0.25",
  ];
  await writeWithExiftool(...tags, lib.photo("a.jpg"));
  await lib.import("a.jpg");
  assert.partialDeepStrictEqual(await lib.details(1), {
    keywords: ["cat"],
    city: "Köln",
    creator: "A. Person",
    rating: 3,
  });
  assert.deepEqual(await lib.settings(1), { "light.exposure": 0.25 });
});

Deno.test("another program's library is passed over, and a move that names it takes nothing out", async () => {
  await using lib = await scratchLibrary();
  const inside = "Pictures/Photos Library.photoslibrary/originals/0/A.jpeg";
  [inside, "Pictures/Work.cocatalog/Originals/B.jpg", "Pictures/loose.jpg"].forEach((name) => lib.photo(name));
  const { imported, warnings } = await lib.import("Pictures", { mode: "move" });
  assert.equal(imported, 1);
  assert.match(warnings.join(), /passed over.*Photos Library\.photoslibrary.*Work\.cocatalog/);
  const named = await lib.import("Pictures/Photos Library.photoslibrary/originals", { mode: "move" });
  assert.deepEqual([named.imported, lib.files("Pictures").length], [1, 2]);
  assert.match(named.kept[0].reason, /another program's library/);
});

Deno.test("a card that reuses a catalogued name is not taken for a duplicate", async () => {
  await using lib = await scratchLibrary();
  lib.photo("card/IMG_1.JPG", JANUARY);
  await lib.import("card");
  assert.match((await lib.import("card", { mode: "copy" })).warnings[0], /No copy was made of 1 /);
  lib.photo("card/IMG_1.JPG", { ...JANUARY, padding: 9 });
  assert.partialDeepStrictEqual(await lib.import("card"), { imported: 0, duplicates: 1 });

  for (const [mode, padding] of [["add", 9], ["add", 0], ["copy", 0], ["move", 0]] as const) {
    lib.photo("card/IMG_1.JPG", { ...JANUARY, taken: "2026:02:01 10:00:00", padding });
    const { duplicates, failed } = await lib.import("card", { mode });
    assert.equal(duplicates, 0, mode);
    assert.match(failed[0].reason, /Photo 1 has this path/);
  }
  await lib.run("photo.readMetadata", { id: 1 });
  assert.equal((await lib.run("catalog.query", { filter: { dateFrom: "2026-02" } })).total, 1);
  assert.partialDeepStrictEqual(await lib.import("card", { mode: "copy" }), { duplicates: 1 });
});

Deno.test("of two identical files, the one with a sidecar is imported", async () => {
  await using lib = await scratchLibrary();
  for (const name of ["a copy.jpg", "a.jpg"]) lib.photo(`card/${name}`, { serial: "1" });
  lib.write("card/a.xmp", xmp('xmp:Rating="5"'));
  assert.equal((await lib.import("card")).duplicates, 1);
  assert.partialDeepStrictEqual(await lib.details(1), { fileName: "a.jpg", rating: 5 });
});

Deno.test("a JPEG does not take the sidecar of a raw that is gone or that we cannot read", async () => {
  await using lib = await scratchLibrary();
  ["card/a.jpg", "card/b.jpg"].forEach((name) => lib.photo(name));
  lib.write("card/a.xmp", xmp('photoshop:SidecarForExtension="CR2" crs:Exposure2012="2"'));
  lib.write("card/b.xmp", xmp('photoshop:SidecarForExtension="X3F" crs:Exposure2012="2"'));
  lib.write("card/b.X3F", "a raw of another kind");
  await lib.import("card", { mode: "move" });
  assert.deepEqual([await lib.settings(1), await lib.settings(2)], [{}, {}]);
  assert.deepEqual(lib.files("card"), ["a.xmp"]);
});
