import assert from "node:assert/strict";
import { dirname } from "node:path";
import { xmp } from "./photos.ts";
import { openLibrary, scratchLibrary } from "./scratch_library.ts";

Deno.test("renaming takes sidecars and virtual copies along, and can be undone", async () => {
  await using lib = await scratchLibrary();
  await lib.add("p/a.JPG", "p/a.jpeg", "p/b.jpg");
  lib.write("p/a.JPG.xmp", xmp(""));
  lib.write("p/b.xmp", xmp(""));
  await lib.run("photo.virtualCopy", { id: 3 });
  const before = lib.files("p");
  const params = { ids: [1, 2, 3, 4], template: "trip_{seq:2}", start: 7 };
  assert.equal((await lib.run("photo.rename", { ...params, dryRun: true })).changes[2].to, lib.at("p/trip_08.jpg"));
  assert.deepEqual(lib.files("p"), before);
  assert.equal((await lib.run("photo.rename", params)).photos[2].fileName, "trip_08.jpg");
  assert.deepEqual(lib.files("p"), ["trip_07.JPG", "trip_07.JPG.xmp", "trip_07.jpeg", "trip_08.jpg", "trip_08.xmp"]);
  assert.equal((await lib.run("catalog.query", { filter: { text: "trip_08" } })).total, 2);
  assert.equal((await lib.run("photo.rename", params)).changed, 0);
  await lib.run("photo.rename", { ...params, start: 6 });
  assert.deepEqual(lib.files("p"), ["trip_06.JPG", "trip_06.JPG.xmp", "trip_06.jpeg", "trip_07.jpg", "trip_07.xmp"]);
  await lib.run("edit.undo", { steps: 2 });
  assert.deepEqual([lib.files("p"), (await lib.details(4)).path], [before, lib.at("p/b.jpg")]);
});

Deno.test("a name that differs from another only in case overwrites nothing", async () => {
  await using lib = await scratchLibrary();
  await lib.add("p/IMG_1.JPG", "p/other.jpg");
  const first = lib.text("p/IMG_1.JPG");
  assert.match((await lib.run("photo.rename", { id: 2, template: "img_1.jpg" })).warnings[0], /is taken/);
  assert.deepEqual([lib.files("p"), lib.text("p/IMG_1.JPG")], [["IMG_1.JPG", "img_1-2.jpg"], first]);
  await lib.run("photo.rename", { id: 1, template: "img_1" });
  assert.deepEqual(lib.files("p"), ["img_1-2.jpg", "img_1.JPG"]);
});

Deno.test("undoing a rename does not overwrite a file that has taken the old name", async () => {
  await using lib = await scratchLibrary();
  await lib.add("p/a.jpg");
  await lib.run("photo.rename", { id: 1, template: "b" });
  lib.write("p/A.jpg", "new");
  assert.match((await lib.run("edit.undo")).left[0].reason, /already exists/);
  assert.deepEqual([lib.files("p"), lib.text("p/A.jpg")], [["A.jpg", "b.jpg"], "new"]);
});

Deno.test("a removed photo comes back with all it had, even after its collection was deleted", async () => {
  await using lib = await scratchLibrary();
  await lib.add("p/a.jpg", "p/b.jpg");
  await lib.run("photo.update", { id: 1, rating: 3, addKeywords: ["cat"] });
  await lib.run("collection.manage", { action: "add", name: "Best", id: 1 });
  await lib.run("photo.virtualCopy", { id: 1 });
  await lib.catalog.filmstrip.select([1, 2], 1);
  const before = await lib.details(1);
  assert.equal((await lib.run("photo.remove", { id: 1 })).changed, 2);
  assert.deepEqual(await lib.catalog.filmstrip.state().then(({ selection, active }) => [selection, active]), [[2], 2]);
  assert.deepEqual([await lib.catalog.count(), await lib.catalog.keywords()], [1, [{ path: ["cat"], count: 0 }]]);
  assert.deepEqual((await lib.run("photo.restore")).removed.map(({ id }: { id: number }) => id), [3, 1]);
  await lib.run("collection.manage", { action: "delete", name: "Best" });
  await lib.run("edit.undo");
  await assert.rejects(lib.run("photo.restore", { ids: [1, 99] }), /no such photo 99/);
  await lib.run("photo.restore", { id: 1 });
  assert.deepEqual([await lib.details(1), lib.files("p")], [before, ["a.jpg", "b.jpg"]]);
});

Deno.test("a virtual copy is not restored without its master", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg");
  await lib.run("photo.virtualCopy", { id: 1 });
  await lib.run("photo.remove", { id: 1 });
  await lib.run("photo.restore", { id: 2 });
  assert.deepEqual(await lib.catalog.unknown([1, 2]), []);
});

Deno.test("a photo whose file was imported again is not restored beside it", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg");
  await lib.run("photo.remove", { id: 1 });
  await lib.import("a.jpg");
  assert.match((await lib.run("photo.restore", { id: 1 })).skipped[0].reason, /as photo 2/);
});

Deno.test("relinking finds moved and renamed files, and takes no stranger for one", async () => {
  await using lib = await scratchLibrary();
  for (const [index, name] of ["x/a", "y/a", "b", "c"].entries()) {
    lib.photo(`old/${name}.jpg`, { taken: `2026:01:14 09:30:0${index}` });
  }
  await lib.run("library.import", { paths: ["x", "y", "b.jpg", "c.jpg"].map((name) => lib.at(`old/${name}`)) });
  Deno.renameSync(lib.at("old"), lib.at("new"));
  Deno.renameSync(lib.at("new/b.jpg"), lib.at("new/renamed.jpg"));
  lib.photo("new/c.jpg", { taken: "2020:01:01 00:00:00" });
  assert.match((await lib.run("app.export", { id: 1, dir: lib.at("out") })).failed[0].reason, /photo\.relink/);
  const { changed, skipped } = await lib.run("photo.relink", { set: "all", path: lib.at("new") });
  assert.deepEqual([changed, skipped[0].id], [3, 4]);
  const paths = (await lib.catalog.details([1, 2, 3])).map(({ path }) => path);
  assert.deepEqual(paths, ["new/x/a.jpg", "new/y/a.jpg", "new/renamed.jpg"].map(lib.at));
  await assert.rejects(lib.run("photo.relink", { id: 4, path: lib.at("new/c.jpg") }), /is not photo 4/);
  await lib.run("edit.undo");
  assert.equal((await lib.details(1)).missing, true);
});

Deno.test("a backup opens as a library, history and all", async () => {
  await using lib = await scratchLibrary();
  lib.photo("a.jpg");
  await lib.import("a.jpg", { mode: "copy" });
  await lib.run("photo.rate", { id: 1, rating: 5 });
  assert.match((await lib.run("library.backup", { path: `${lib.at("new")}/` })).path, /new.\d{4}-.*library\.db$/);
  const { path } = await lib.run("library.backup");
  await using copy = await openLibrary(dirname(path));
  assert.deepEqual(await copy.details(1), await lib.details(1));
  await copy.run("edit.undo");
  assert.deepEqual([(await copy.details(1)).rating, (await lib.details(1)).rating], [0, 5]);
});

Deno.test("other programs' sidecars go with their photo when it is moved or renamed", async () => {
  await using lib = await scratchLibrary();
  lib.photo("card/IMG_1.JPG");
  for (const name of ["IMG_1.AAE", "IMG_1.JPG.pp3", "IMG_2.acr"]) lib.write(`card/${name}`, name);
  await lib.import("card", { mode: "move", destination: lib.at("kept"), organize: "flat" });
  await lib.run("photo.rename", { id: 1, template: "Rome" });
  assert.deepEqual([lib.files("card"), lib.files("kept")], [["IMG_2.acr"], ["Rome.AAE", "Rome.JPG", "Rome.JPG.pp3"]]);
  await lib.run("edit.undo");
  assert.deepEqual(lib.files("kept"), ["IMG_1.AAE", "IMG_1.JPG", "IMG_1.JPG.pp3"]);
});

Deno.test("the list of removed photos is paged", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg", "b.jpg");
  await lib.run("photo.remove", { set: "all" });
  const { total, removed } = await lib.run("photo.restore", { offset: 1 });
  assert.deepEqual([total, removed.map(({ id }: { id: number }) => id)], [2, [1]]);
});

Deno.test("other programs' sidecars do not stand in the way of their own photo's new name", async () => {
  await using lib = await scratchLibrary();
  await lib.add("p/IMG.jpg");
  lib.write("p/IMG.jpg.pp3", "edits");
  await lib.run("photo.rename", { id: 1, template: "img" });
  assert.deepEqual(lib.files("p"), ["img.jpg", "img.jpg.pp3"]);
});

Deno.test("relinking follows a folder whose case or Unicode form has changed", {
  ignore: Deno.build.os !== "linux",
}, async () => {
  await using lib = await scratchLibrary();
  const [onMac, onLinux] = ["Köln".normalize("NFD"), "köln"];
  await lib.add(`${onMac}/a.jpg`);
  Deno.renameSync(lib.at(onMac), lib.at(onLinux));
  await lib.run("photo.relink", { id: 1, path: lib.at(onLinux) });
  assert.equal((await lib.details(1)).path, lib.at(`${onLinux}/a.jpg`));
});

Deno.test("relinking takes neither an edited copy nor the next frame of a burst for the original", async () => {
  await using lib = await scratchLibrary();
  const taken = "2026:01:14 09:30:00";
  ["old/lost.jpg", "old/next.jpg"].forEach((name) => lib.photo(name, { taken }));
  lib.photo("old/z.jpg", { taken, padding: 1 });
  await lib.import("old");
  Deno.removeSync(lib.at("old/lost.jpg"));
  Deno.mkdirSync(lib.at("new"));
  Deno.renameSync(lib.at("old"), lib.at("new/raw"));
  lib.photo("new/exports/old/z.jpg", { taken, padding: 500 });
  const { skipped } = await lib.run("photo.relink", { set: "all", path: lib.at("new") });
  assert.deepEqual(skipped.map(({ id }: { id: number }) => id), [1]);
  const paths = (await lib.catalog.details([2, 3])).map(({ path }) => path);
  assert.deepEqual(paths, ["new/raw/next.jpg", "new/raw/z.jpg"].map(lib.at));
});

Deno.test("a rename can be undone after the library's folder has moved", async () => {
  await using lib = await scratchLibrary();
  lib.photo("a.jpg");
  await lib.import("a.jpg", { mode: "move", organize: "flat" });
  await lib.run("photo.rename", { id: 1, template: "b" });
  await lib.catalog.close();
  Deno.renameSync(lib.at("library"), lib.at("moved"));
  await using moved = await openLibrary(lib.at("moved"));
  await moved.run("edit.undo");
  assert.deepEqual(lib.files("moved/Originals"), ["a.jpg"]);
});

Deno.test("without a fingerprint, relinking does not guess which of two frames a renamed file is", async () => {
  await using lib = await scratchLibrary();
  ["old/a.jpg", "old/b.jpg"].forEach((name) => lib.photo(name, { taken: "2026:01:14 09:30:00" }));
  await lib.import("old");
  lib.write("new/renamed.jpg", Deno.readFileSync(lib.at("old/b.jpg")));
  Deno.removeSync(lib.at("old"), { recursive: true });
  const { changes } = await lib.run("photo.relink", { set: "all", path: lib.at("new"), dryRun: true });
  assert.deepEqual(changes.map(({ id }: { id: number }) => id), [2]);
  lib.catalog.store.run("DELETE FROM fingerprints");
  const { changed, skipped } = await lib.run("photo.relink", { set: "all", path: lib.at("new") });
  assert.deepEqual([changed, skipped.length], [0, 2]);
  assert.equal((await lib.run("photo.relink", { id: 2, path: lib.at("new/renamed.jpg") })).changed, 1);
});
