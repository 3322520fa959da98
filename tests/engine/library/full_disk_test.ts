import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { scratchFolder } from "../../support/scratch.ts";
import { photoBytes, writeFile, xmp } from "./photos.ts";
import { filesIn, openLibrary, scratchLibrary } from "./scratch_library.ts";

const mount = (...args: string[]) => spawnSync("mount", args).status === 0;

/** A disk of 4 MB, in memory. Only root on Linux can have one. */
function smallDisk() {
  const dir = scratchFolder();
  const mounted = Deno.build.os === "linux" && mount("-t", "tmpfs", "-o", "size=4m", "tmpfs", dir.path);
  const filler = join(dir.path, "filler");
  return {
    mounted,
    at: (name: string) => join(dir.path, name),
    fill: () => assert.throws(() => Deno.writeFileSync(filler, new Uint8Array(5 << 20)), /No space/),
    free: () => Deno.removeSync(filler),
    remount: (mode: "ro" | "rw") => assert(mount("-o", `remount,${mode}`, dir.path)),
    [Symbol.dispose]() {
      if (mounted) spawnSync("umount", ["-l", dir.path]);
      dir[Symbol.dispose]();
    },
  };
}

const ignore = (() => {
  using disk = smallDisk();
  return !disk.mounted;
})();

Deno.test("on a full disk each command fails with the reason, and works once there is room", { ignore }, async () => {
  using disk = smallDisk();
  using card = scratchFolder();
  await using lib = await openLibrary(disk.at("library"));
  const paths = [card.path];
  writeFile(join(card.path, "a.jpg"), photoBytes());
  writeFile(join(card.path, "a.xmp"), xmp('xmp:Rating="1"'));
  await lib.run("library.import", { paths, mode: "move", organize: "flat" });
  await lib.run("photo.update", { id: 1, title: "Unsaved" });
  writeFile(join(card.path, "b.jpg"), photoBytes());
  // Otherwise the log's own spare pages would take small changes.
  (await lib.catalog.records()).db.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  disk.fill();
  const state = async () => [
    await lib.details(1),
    await lib.catalog.count(),
    filesIn(disk.at("")),
    filesIn(card.path),
    Deno.readTextFileSync(disk.at("library/Originals/a.xmp")),
  ];
  const before = await state();

  const commands: [string, object][] = [
    ["photo.rate", { id: 1, rating: 5 }],
    ["photo.saveMetadata", { id: 1 }],
    ["photo.rename", { id: 1, template: "renamed" }],
    ["app.export", { id: 1, dir: disk.at("out"), format: "original" }],
    ["library.backup", {}],
    ["library.import", { paths, mode: "move", destination: join(card.path, "filed") }],
    ["library.import", { paths, mode: "move" }],
  ];
  for (const [id, params] of commands) {
    const reason = await lib.run(id, params).then(({ failed }) => failed[0].reason, (error) => error.message);
    assert.match(reason, /disk is full|No space left/, id);
    assert.deepEqual(await state(), before, id);
  }
  const { set } = await lib.run("catalog.query", { filter: { text: "unsaved" } });
  assert.equal((await lib.run("set.get", { set })).photos[0].id, 1);
  disk.free();
  for (const [id, params] of commands) assert.deepEqual((await lib.run(id, params)).failed ?? [], [], id);
  assert.partialDeepStrictEqual(await lib.details(1), { rating: 5, fileName: "renamed.jpg" });
  assert.equal(await lib.catalog.count(), 2);
});

Deno.test("a read-only disk is named as the reason, and nothing on it is lost", { ignore }, async () => {
  using disk = smallDisk();
  await using lib = await scratchLibrary();
  await (await openLibrary(disk.at("library"))).catalog.close();
  const [onCard, added] = ["card/a.jpg", "b.jpg"].map((name) => writeFile(disk.at(name), photoBytes()));
  disk.remount("ro");
  await assert.rejects(openLibrary(disk.at("library")), /Cannot open the library .*Read-only/);
  const { imported, kept } = await lib.run("library.import", { paths: [onCard], mode: "move" });
  assert.equal(imported, 1);
  assert.match(kept[0].reason, /cannot be deleted: Read-only/);
  await lib.run("library.import", { paths: [added] });
  assert.match((await lib.run("photo.rename", { id: 2, template: "c" })).skipped[0].reason, /Read-only/);
  assert.match((await lib.run("photo.saveMetadata", { id: 2 })).failed[0].reason, /Read-only/);
  assert.match(
    (await lib.run("app.export", { id: 2, dir: disk.at("out"), format: "original" })).failed[0].reason,
    /Read-only/,
  );
  disk.remount("rw");
  assert.equal((await lib.run("photo.rename", { id: 2, template: "c" })).changed, 1);
});

Deno.test("a database that cannot grow refuses a change whole", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg", "b.jpg");
  const { db } = await lib.catalog.records();
  const change = () =>
    lib.run("photo.update", {
      ids: [1, 2],
      rating: 5,
      addKeywords: Array.from({ length: 90 }, (_, i) => `${i}`.repeat(50)),
    });
  db.exec("PRAGMA max_page_count = 1");
  await assert.rejects(change(), /disk is full/);
  assert.deepEqual([(await lib.details(1)).rating, await lib.catalog.keywords()], [0, []]);
  db.exec("PRAGMA max_page_count = 1000000");
  assert.equal((await change()).changed, 2);
});
