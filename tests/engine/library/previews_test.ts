import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { UNWATCHED } from "../../../engine/catalog/task.ts";
import { Darkroom } from "../../../engine/develop/darkroom.ts";
import { PreviewCache } from "../../../engine/library/previews.ts";
import { scratchLibrary } from "./scratch_library.ts";

Deno.test("previews follow edits, mend themselves and keep to their budget", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg");
  const preview = async () => ((await lib.catalog.renderer.thumbnails([1], 32, UNWATCHED))[0] as { path: string }).path;
  const first = await preview();
  const bytes = Deno.readFileSync(first);
  Deno.truncateSync(first, 10);
  assert.deepEqual(Deno.readFileSync(await preview()), bytes);
  await lib.run("photo.virtualCopy", { id: 1 });
  assert.deepEqual(await lib.catalog.renderer.thumbnails([2], 32, UNWATCHED), [{ id: 2, path: first }]);
  await lib.run("develop.set", { id: 1, values: { "light.exposure": 1 } });
  assert.notDeepEqual(Deno.readFileSync(await preview()), bytes);

  const darkroom = new Darkroom();
  const cache = new PreviewCache(lib.at("small"), darkroom, 256 * 1000);
  const picture = { path: lib.at("a.jpg"), settings: {} };
  const path = await cache.thumbnail(1, picture, 32);
  const [old, recent] = ["old", "recent"].map((name) =>
    lib.write(join(path, "..", name).slice(lib.at().length), new Uint8Array(900))
  );
  Deno.utimeSync(old, 1e9, 1e9);
  Deno.removeSync(path);
  await cache.thumbnail(1, picture, 32);
  darkroom.close();
  assert.deepEqual([old, recent, path].map((file) => existsSync(file)), [false, true, true]);
});

Deno.test("a photo that takes over another's name, size and date does not get its preview", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg", "b.jpg");
  for (const name of ["a.jpg", "b.jpg"]) Deno.utimeSync(lib.at(name), 1e9, 1e9);
  const [first] = await lib.catalog.renderer.thumbnails([1], 32, UNWATCHED);
  await lib.run("photo.rename", { id: 1, template: "c" });
  await lib.run("photo.rename", { id: 2, template: "a" });
  const [renamed, second] = await lib.catalog.renderer.thumbnails([1, 2], 32, UNWATCHED);
  assert.notDeepEqual({ ...second, id: 1 }, first);
  assert.deepEqual(renamed, first);
});
