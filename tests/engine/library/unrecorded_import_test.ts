import assert from "node:assert/strict";
import { join } from "node:path";
import { scratchFolder } from "../../support/scratch.ts";
import { photoBytes, writeFile } from "./photos.ts";
import { openLibrary } from "./scratch_library.ts";

Deno.test("an import whose notes could not be dropped gets no second step at the next start", async () => {
  using dir = scratchFolder();
  const folder = join(dir.path, "library");
  {
    await using lib = await openLibrary(folder);
    lib.catalog.store.db.exec(`CREATE TEMP TRIGGER full BEFORE DELETE ON state WHEN old.name GLOB 'unrecorded import*'
      BEGIN SELECT raise(ABORT, 'disk is full'); END`);
    await lib.run("library.import", { paths: [writeFile(join(dir.path, "a.jpg"), photoBytes())] });
    await lib.run("photo.rate", { id: 1, rating: 3 });
    assert(lib.catalog.store.recall("unrecorded import"));
  }
  await using lib = await openLibrary(folder);
  assert.deepEqual((await lib.run("edit.history")).steps.map(({ step }) => step), [2, 1]);
});
