import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import * as fc from "fast-check";
import { sharedSample, withoutShared } from "../../support/shared.ts";
import { xmp } from "../library/photos.ts";
import { openLibrary, scratchLibrary } from "../library/scratch_library.ts";

const LONG = "a-name-that-is-longer-than-what-takeout-allows-for";

/** A photo, then each file of its shot with the name that it gets when the photo is called Rome. */
const SHOTS: [string, Record<string, string>][] = [
  ["IMG_1.JPG", { "IMG_1.MOV": "Rome.MOV", "IMG_1.MOV.xmp": "Rome.MOV.xmp", "IMG_1.WAV": "Rome.WAV" }],
  ["IMG_1.jpg", { "IMG_1_01.jpg.xmp": "Rome_01.jpg.xmp", "IMG_1.jpg.out.pp3": "Rome.jpg.out.pp3" }],
  ["IMG_2.JPG", { "IMG_2.AAE": "Rome.AAE", "IMG_O2.AAE": "Rome_O.AAE" }],
  ["a.jpg", { "a.jpg.supplemental-metadata.json": "Rome.jpg.supplemental-metadata.json" }],
  ["a.jpg", { "a.jpg.json": "Rome.jpg.json", "a.supplemental-metadata.json": "Rome.supplemental-metadata.json" }],
  ["a(1).jpg", { "a.jpg.supplemental-me(1).json": "Rome.jpg.supplemental-me.json" }],
  [`${LONG}.jpg`, { [`${LONG.slice(0, 46)}.json`]: "Rome.jpg.json" }],
  ["PXL_1.MP.jpg", { "PXL_1.MP": "Rome.MP", "PXL_1.MP.xmp": "Rome.xmp" }],
  ["SDIM1.JPG", { "SDIM1.X3F": "Rome.X3F" }],
];

for (const [photo, companions] of SHOTS) {
  Deno.test(`${Object.keys(companions).join(" and ")} follow ${photo} through a move and a rename`, async () => {
    await using lib = await scratchLibrary();
    lib.photo(`card/${photo}`);
    for (const name of Object.keys(companions)) lib.write(`card/${name}`, name.endsWith("xmp") ? xmp("") : "{}");
    const before = lib.files("card");
    const { warnings } = await lib.import("card", { mode: "move", destination: lib.at("to"), organize: "flat" });
    assert.deepEqual([lib.files("card"), lib.files("to"), warnings], [[], before, undefined]);
    await lib.run("photo.rename", { id: 1, template: "Rome" });
    assert.deepEqual(lib.files("to"), [`Rome${photo.slice(-4)}`, ...Object.values(companions)].sort());
    await lib.run("edit.undo");
    // Takeout's numbered and cut names come back in its plain form.
    if (!/\(|takeout/.test(photo)) assert.deepEqual(lib.files("to"), before);
  });
}

Deno.test("the Live Photo sample stays whole through a rename and a move", { ignore: withoutShared }, async () => {
  await using lib = await scratchLibrary();
  cpSync(sharedSample("odd/live"), lib.at("card"), { recursive: true });
  Deno.chmodSync(lib.at("card"), 0o755);
  await lib.import("card", { mode: "move", organize: "flat", rename: "a" });
  assert.deepEqual([lib.files("card"), lib.files("library/Originals")], [[], ["a.AAE", "a.JPG", "a.MOV"]]);
  await lib.run("photo.rename", { id: 1, template: "b" });
  assert.deepEqual(lib.files("library/Originals"), ["b.AAE", "b.JPG", "b.MOV"]);
});

Deno.test("a file that only looks like a companion stays where it is", async () => {
  await using lib = await scratchLibrary();
  lib.write("p/IMG_01.jpg.xmp", xmp('xmp:Rating="4"'));
  lib.write("p/IMG_02.jpg.xmp", xmp('xmp:Rating="5"'));
  for (const name of ["IMG.docx", "IMG.mov/notes.txt"]) lib.write(`p/${name}`, "");
  await lib.add("p/IMG.jpg", "p/IMG_01.jpg");
  assert.deepEqual((await lib.catalog.summaries([1, 2])).map(({ rating }) => rating), [0, 4]);
  await lib.run("photo.rename", { id: 1, template: "a" });
  assert.deepEqual(lib.files("p"), [
    ...["IMG.docx", "IMG.mov/notes.txt", "IMG_01.jpg", "IMG_01.jpg.xmp"],
    ...["a.jpg", "a_02.jpg.xmp"],
  ]);
});

Deno.test("renaming one photo of a shot renames the others, catalogued, removed or neither", async () => {
  await using lib = await scratchLibrary();
  await lib.add("p/a.jpg", "p/a.jpeg", "p/a.jpe");
  await lib.run("photo.remove", { id: 3 });
  lib.write("p/a.CR3", "a raw that was never imported");
  lib.write("p/a.xmp", xmp(""));
  const before = lib.files("p");
  assert.equal((await lib.run("photo.rename", { id: 1, template: "b" })).changed, 2);
  assert.deepEqual(lib.files("p"), ["b.CR3", "b.jpe", "b.jpeg", "b.jpg", "b.xmp"]);
  assert.deepEqual((await lib.catalog.details([1, 2, 3])).map(({ missing }) => missing), Array(3).fill(undefined));
  await lib.run("edit.undo");
  assert.deepEqual([lib.files("p"), (await lib.details(3)).fileName], [before, "a.jpe"]);
});

Deno.test("photos can trade names in any order, each keeping its own files, and undo trades them back", async () => {
  await using lib = await scratchLibrary();
  const ids = [1, 2, 3, 4, 5];
  for (const id of ids) lib.write(`p/${id}.MOV`, `video ${id}`);
  await lib.add(...ids.map((id) => `p/${id}.jpg`));
  const originals = ids.map((id) => lib.text(`p/${id}.jpg`));
  const assertNames = async (order: number[], start: number) => {
    assert.equal(lib.files("p").length, 10);
    for (const [place, id] of order.entries()) {
      const stem = `p/${start + place}`;
      assert.equal((await lib.details(id)).path, lib.at(`${stem}.jpg`));
      assert.deepEqual([lib.text(`${stem}.jpg`), lib.text(`${stem}.MOV`)], [originals[id - 1], `video ${id}`]);
    }
  };
  const orders = fc.shuffledSubarray(ids, { minLength: 5 });
  await fc.assert(
    fc.asyncProperty(orders, fc.nat(3), async (order, start) => {
      const { changed, skipped, warnings } = await lib.run("photo.rename", { ids: order, template: "{seq}", start });
      assert.deepEqual([skipped, warnings], [undefined, undefined]);
      await assertNames(order, start);
      if (changed > 0) await lib.run("edit.undo");
      await assertNames(ids, 1);
    }),
    { seed: 10, numRuns: 20 },
  );
});

Deno.test("a trade of names that a crash cut short is taken back, wherever it stopped", async () => {
  for (const made of [0, 1, 2, 3, 4]) {
    await using lib = await scratchLibrary();
    await lib.add("p/a.jpg", "p/b.jpg");
    const before = ["p/a.jpg", "p/b.jpg"].map(lib.text);
    const renames = [["a", "x"], ["b", "y"], ["x", "b"], ["y", "a"]]
      .map((pair) => pair.map((stem) => lib.at(`p/${stem}.jpg`)));
    lib.catalog.store.remember("parkings", renames.slice(0, 2));
    if (made >= 2) lib.catalog.store.remember("renames", renames.slice(2));
    for (const [from, to] of renames.slice(0, made)) Deno.renameSync(from, to);
    await lib.catalog.close();
    await using _reopened = await openLibrary(lib.at("library"));
    assert.deepEqual(lib.files("p").map((name) => lib.text(`p/${name}`)), before);
    assert.deepEqual(lib.files("p"), ["a.jpg", "b.jpg"]);
  }
});

Deno.test("when undo cannot free one name, the photo that needs it stays too", async () => {
  await using lib = await scratchLibrary();
  await lib.add("p/1.jpg", "p/2.jpg");
  await lib.run("photo.rename", { ids: [1, 2], template: "{seq}", start: 2 });
  lib.write("p/1.jpg", "new");
  assert.equal((await lib.run("edit.undo")).left.length, 2);
  assert.deepEqual([lib.files("p"), lib.text("p/1.jpg")], [["1.jpg", "2.jpg", "3.jpg"], "new"]);
});

Deno.test("a move of one named photo takes the rest of its shot along, and a copy does not", async () => {
  await using lib = await scratchLibrary();
  for (const name of ["a.jpg", "a.jpeg", "b.jpg", "b.jpeg"]) lib.photo(`card/${name}`);
  await lib.import("card/a.jpg", { mode: "move", organize: "flat" });
  await lib.import("card/b.jpg", { mode: "copy", organize: "flat" });
  assert.deepEqual([lib.files("card"), lib.files("library/Originals")], [["b.jpeg", "b.jpg"], [
    "a.jpeg",
    "a.jpg",
    "b.jpg",
  ]]);
});

Deno.test("a move takes nothing from a shot that the catalog uses where it is", async () => {
  await using lib = await scratchLibrary();
  await lib.add("p/a.jpg");
  lib.photo("p/a.jpeg");
  const { imported, kept } = await lib.import("p", { mode: "move" });
  assert.deepEqual([imported, lib.files("p")], [1, ["a.jpeg", "a.jpg"]]);
  assert.match(kept[1].reason, /of the same shot/);
});

Deno.test("Takeout's edited copy keeps the date that it shares with its photo through a move", async () => {
  await using lib = await scratchLibrary();
  for (const name of ["a.jpg", "a-edited.jpg"]) lib.photo(`in/${name}`);
  lib.write("in/a.jpg.json", '{"photoTakenTime": {"timestamp": "1258375918"}}');
  await lib.import("in", { mode: "move", rename: "{seq}" });
  const dates = (await lib.catalog.summaries([1, 2])).map(({ captured }) => captured?.slice(0, 7));
  assert.deepEqual([dates, lib.files("in")], [["2009-11", "2009-11"], []]);
});
