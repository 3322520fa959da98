import assert from "node:assert/strict";
import { upgradeFormat1 } from "../../engine/library/upgrade_format_1.ts";
import { scratchLibrary } from "../engine/library/scratch_library.ts";
import { exiftool, writeWithExiftool } from "../support/exiftool.ts";
import { missingProgram } from "../support/shared.ts";

const OPTIONS = { ignore: missingProgram("exiftool") };

/** Two photos as version 0.1 stored them, had it missed or misread all that their files say. */
async function partlyRead() {
  const lib = await scratchLibrary();
  const files = ["p/a.jpg", "p/b.jpg"].map((name) => lib.photo(name, { taken: "2026:01:14 09:30:00" }));
  await lib.import("p");
  const tags = ["-EXIF:ImageDescription=Harbour", "-EXIF:Artist=Jörg", "-XMP:Rating=3", "-XMP:Subject=sea"];
  await writeWithExiftool(...tags, ...files);
  const sql = `UPDATE photos SET synced = NULL, captured = NULL, texts = '{"creator":"J\uFFFDrg"}', bytes = ?`;
  lib.catalog.store.run(sql, Deno.statSync(files[0]).size);
  lib.catalog.store.run("DELETE FROM fingerprints");
  return lib;
}

Deno.test("what version 0.1 did not read is not taken for cleared, and what the user cleared is", OPTIONS, async () => {
  await using lib = await partlyRead();
  await lib.run("photo.update", { id: 2, caption: "Ours", addKeywords: ["sea"] });
  await lib.run("photo.update", { id: 2, caption: "", creator: "", removeKeywords: ["sea"] });
  upgradeFormat1(lib.catalog.store.db);
  await lib.run("photo.virtualCopy", { ids: [1, 2] });
  const [kept, cleared] = [["Harbour", "Jörg"], [undefined, undefined]];
  for (const dir of ["before", "after"].map(lib.at)) {
    const { files } = await lib.run("app.export", { ids: [1, 2, 3, 4], dir });
    const found = await exiftool(...files.map(({ path }) => path));
    assert.deepEqual(found.map((it) => [it["EXIF:ImageDescription"], it["EXIF:Artist"]]), [
      kept,
      cleared,
      kept,
      cleared,
    ]);
    await lib.run("photo.saveMetadata", { ids: [1, 2] });
  }
  await lib.run("photo.readMetadata", { ids: [1, 2] });
  const read = (await lib.catalog.details([1, 2])).map((it) => [it.caption, it.creator, it.rating, it.keywords]);
  assert.deepEqual(read, [[...kept, 3, ["sea"]], ["", "", 3, []]]);
});

Deno.test("a photo whose date version 0.1 did not read is still known by its file", OPTIONS, async () => {
  await using lib = await partlyRead();
  upgradeFormat1(lib.catalog.store.db);
  assert.partialDeepStrictEqual(await lib.import("p", { mode: "copy" }), { duplicates: 2 });
  Deno.renameSync(lib.at("p"), lib.at("moved"));
  assert.equal((await lib.run("photo.relink", { id: 1, path: lib.at("moved") })).changed, 1);
  assert.equal((await lib.run("photo.relink", { id: 2, path: lib.at("moved/b.jpg") })).changed, 1);
});
