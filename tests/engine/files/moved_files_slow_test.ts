import assert from "node:assert/strict";
import { appendFileSync, cpSync } from "node:fs";
import { join } from "node:path";
import { startRig } from "../../lightroom/rig.ts";
import { stdioAgent } from "../../support/agent.ts";
import { lighthand } from "../../support/lighthand.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { photoBytes, writeFile } from "../library/photos.ts";
import { scratchLibrary } from "../library/scratch_library.ts";

const taken = (second: number) => ({ taken: `2026:01:14 09:30:0${second}` });

Deno.test("a new start finds the same photos in renamed folders, and takes no export for an original", async () => {
  using dir = scratchFolder();
  const at = (name: string) => join(dir.path, name);
  const start = (folder: string) => stdioAgent([at(folder)], { home: at("home") });
  for (const name of ["a", "b", "removed"]) writeFile(at(`in/day/${name}.jpg`), photoBytes());
  {
    await using agent = await start("in");
    await agent.tool("update_photos", { id: 1, rating: 5 });
    await agent.run("photo.remove", { id: 3 });
    for (const options of [{}, { metadata: "none" }, { format: "original" }]) {
      await agent.tool("export", { set: "all", dir: at("in/web"), ...options });
    }
  }
  await lighthand(["render", at("in/day/a.jpg"), "-o", at("in/print.png")], { home: at("home") });
  for (const [from, to, folder, day] of [["in/day", "in/Rome", "in", "in/Rome"], ["in", "2026", "2026", "2026/Rome"]]) {
    Deno.renameSync(at(from), at(to));
    await using agent = await start(folder);
    const { photos } = await agent.tool("get_photo_details", { set: "all" });
    assert.deepEqual(photos.map(({ id, path, rating }: Record<string, unknown>) => [id, path, rating]), [
      [1, at(`${day}/a.jpg`), 5],
      [2, at(`${day}/b.jpg`), 0],
    ]);
  }
});

Deno.test("exports are imported when they are what was named", async () => {
  await using lib = await scratchLibrary();
  await lib.add("p/a.jpg");
  for (const longEdge of [20, 30]) await lib.run("app.export", { id: 1, dir: lib.at("p/web"), longEdge });
  assert.match((await lib.import("p")).warnings[0], /Exports were passed over: 2, in .*web/);
  assert.equal((await lib.import("p/web/a.jpg")).imported, 1);
  assert.equal((await lib.run("library.import", { paths: [lib.at("p"), lib.at("p/web")] })).imported, 1);
});

for (const fingerprints of [true, false]) {
  Deno.test(`import relinks moved files ${fingerprints ? "with" : "without"} fingerprints, as one step`, async () => {
    await using lib = await scratchLibrary();
    for (const [second, name] of ["a", "b", "c"].entries()) lib.photo(`p/old/${name}.jpg`, taken(second));
    await lib.import("p");
    await lib.run("photo.virtualCopy", { id: 1 });
    if (!fingerprints) lib.catalog.store.run("DELETE FROM fingerprints");
    Deno.renameSync(lib.at("p/old"), lib.at("p/new"));
    cpSync(lib.at("p/new/a.jpg"), lib.at("p/spare/a.jpg"));
    appendFileSync(lib.at("p/new/b.jpg"), "metadata from another program");
    // Another picture of the same name and size, and the same picture encoded anew.
    lib.photo("p/new/c.jpg", taken(9));
    lib.photo("p/edited/c.jpg", { ...taken(2), padding: 100_000 });

    const counts = { imported: 2, relinked: 2, duplicates: 1, failed: [] };
    assert.partialDeepStrictEqual(await lib.import("p", { dryRun: true }), counts);
    assert.equal((await lib.details(1)).missing, true);
    assert.partialDeepStrictEqual(await lib.import("p"), counts);
    const paths = async () => (await lib.catalog.details([1, 2, 3, 4])).map(({ path }) => path);
    assert.deepEqual(await paths(), ["new/a", "new/b", "old/c", "new/a"].map((name) => lib.at(`p/${name}.jpg`)));
    await lib.run("edit.undo");
    assert.deepEqual(await paths(), ["a", "b", "c", "a"].map((name) => lib.at(`p/old/${name}.jpg`)));
  });
}

Deno.test("a renamed file is its photo, but a new one of the same size is not", async () => {
  await using lib = await scratchLibrary();
  await lib.add("p/scan1.jpg", "p/scan2.jpg");
  Deno.renameSync(lib.at("p/scan1.jpg"), lib.at("p/Grandma.jpg"));
  Deno.removeSync(lib.at("p/scan2.jpg"));
  lib.photo("p/more/scan2.jpg");
  const { imported, relinkedFiles } = await lib.import("p");
  assert.deepEqual([imported, relinkedFiles], [1, [{
    id: 1,
    from: lib.at("p/scan1.jpg"),
    to: lib.at("p/Grandma.jpg"),
  }]]);
});

Deno.test("copying a lost photo from its card again gives it its file back", async () => {
  await using lib = await scratchLibrary();
  lib.photo("card/a.jpg", taken(0));
  await lib.import("card", { mode: "copy" });
  const { path } = await lib.details(1);
  Deno.removeSync(path);
  assert.partialDeepStrictEqual(await lib.import("card", { mode: "move" }), { imported: 0, relinked: 1 });
  const restored = await lib.details(1);
  assert.deepEqual([restored.path, restored.missing, lib.files("card")], [path, undefined, []]);
});

Deno.test("relinking takes a file back from the photo that 0.2 made of it, unless that has work in it", async () => {
  await using lib = await scratchLibrary();
  for (const [second, name] of ["a", "b"].entries()) lib.photo(`old/${name}.jpg`, taken(second));
  await lib.import("old");
  Deno.renameSync(lib.at("old"), lib.at("new"));
  const { signal } = new AbortController();
  await lib.catalog.importer.addFiles(["new/a.jpg", "new/b.jpg"].map(lib.at), { signal, progress: () => {} });
  await lib.run("photo.rate", { id: 4, rating: 2 });
  const relink = () => lib.run("photo.relink", { set: "all", path: lib.at("new") });
  assert.match((await relink()).skipped[0].reason, /b\.jpg is in the library already, as photo 4/);
  assert.deepEqual([(await lib.details(1)).path, await lib.catalog.unknown([1, 2, 3, 4])], [lib.at("new/a.jpg"), [3]]);
  assert.equal((await lib.run("edit.undo")).left, undefined);
  assert.deepEqual((await lib.catalog.details([1, 3])).map(({ path }) => path), ["old/a.jpg", "new/a.jpg"].map(lib.at));
  await lib.run("photo.remove", { id: 4 });
  assert.equal((await relink()).skipped, undefined);
  assert.deepEqual(await lib.catalog.unknown([1, 2, 3, 4]), [3, 4]);
});

Deno.test("the simulated Lightroom gets no second photo of a moved file, and no reused name or export", async () => {
  using dir = scratchFolder();
  await using rig = await startRig();
  const at = (name: string) => join(dir.path, name);
  for (const [second, name] of ["old/a", "b"].entries()) writeFile(at(`p/${name}.jpg`), photoBytes(taken(second)));
  await rig.agent.tool("import", { paths: [at("p")] });
  await rig.agent.tool("export", { set: "all", dir: at("p/web"), longEdge: 20 });
  Deno.renameSync(at("p/old"), at("p/new"));
  writeFile(at("p/b.jpg"), photoBytes(taken(9)));
  const { imported, failed, warnings } = await rig.agent.tool("import", { paths: [at("p")] });
  assert.equal(imported, 0);
  assert.match(failed[0].reason, /taken at another time/);
  assert.match(failed[1].reason, /file of photo \d, which is missing\. Locate/);
  assert.match(warnings[0], /Exports were passed over: 2/);
  rig.assertClean();
});
