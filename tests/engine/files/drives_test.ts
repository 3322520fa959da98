import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { requireMounted } from "../../../engine/files/drives.ts";
import { startRig } from "../../lightroom/rig.ts";
import { lighthand } from "../../support/lighthand.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { photoBytes, writeFile } from "../library/photos.ts";
import { filesIn, scratchLibrary } from "../library/scratch_library.ts";

/** Takes a drive's files away and leaves its bare mount point. Returns the way back. */
function unmount(drive: string): () => void {
  Deno.renameSync(drive, `${drive}-unplugged`);
  Deno.mkdirSync(drive);
  return () => {
    Deno.removeSync(drive);
    Deno.renameSync(`${drive}-unplugged`, drive);
  };
}

Deno.test("nothing is moved or copied to a drive that is not there", async () => {
  await using lib = await scratchLibrary();
  lib.photo("card/a.jpg");
  await lib.import("card", { mode: "move", destination: lib.at("drive/Photos") });
  lib.photo("card/b.jpg");
  const mount = unmount(lib.at("drive"));
  const refused = (mode: string, destination: string) =>
    assert.rejects(lib.import("card", { mode, destination: lib.at(destination) }), /seems not to be connected/);
  for (const destination of ["drive/Photos", "drive", "drive/New/Trip"]) await refused("move", destination);
  lib.write("drive/NOT MOUNTED.txt", "");
  await refused("copy", "drive/Photos");
  Deno.removeSync(lib.at("drive"), { recursive: true });
  await refused("move", "drive/New");
  assert.deepEqual([lib.files("card"), existsSync(lib.at("drive"))], [["b.jpg"], false]);

  Deno.mkdirSync(lib.at("drive"));
  mount();
  assert.equal((await lib.import("card", { mode: "move", destination: lib.at("drive/New/Trip") })).imported, 1);
});

Deno.test("a deleted photo does not make its drive look absent", async () => {
  await using lib = await scratchLibrary();
  for (const name of ["a", "b"]) {
    lib.photo(`card/${name}.jpg`);
    const { moved } = await lib.import("card", { mode: "move", destination: lib.at("drive") });
    assert.deepEqual([moved.length, lib.files("card")], [1, []]);
    Deno.removeSync(moved[0].to);
  }
});

Deno.test("the simulated Lightroom's missing photos stop a move too", async () => {
  using dir = scratchFolder();
  await using rig = await startRig();
  const at = (name: string) => join(dir.path, name);
  const move = { paths: [at("card")], mode: "move", destination: at("drive/Photos") };
  writeFile(at("card/a.jpg"), photoBytes());
  await rig.agent.tool("import", move);
  writeFile(at("card/b.jpg"), photoBytes());
  unmount(at("drive"));
  assert.match(await rig.agent.refusal("import", move), /seems not to be connected/);
  assert.deepEqual([filesIn(at("card")), filesIn(at("drive"))], [["b.jpg"], []]);
  rig.assertClean();
});

Deno.test("where drives are mounted, a missing or bare folder is a drive that is not", () => {
  using dir = scratchFolder();
  const check = (name: string) => requireMounted(join(dir.path, name), [join(dir.path, "Volumes")]);
  writeFile(join(dir.path, "Volumes/Bare/.DS_Store"), "");
  writeFile(join(dir.path, "Volumes/Used/Old/notes.txt"), "");
  for (const name of ["Volumes/Gone/Photos", "Volumes/Bare", "Volumes/Bare/Photos"]) {
    assert.throws(() => check(name), /No drive is mounted at .*(Gone|Bare)\./);
  }
  for (const name of ["Volumes/Used/New/Photos", "Elsewhere/New"]) check(name);
});

Deno.test("a library on a drive that is not there is not made anew, but a deleted one is", async () => {
  using dir = scratchFolder();
  const at = (name: string) => join(dir.path, name);
  const open = (folder: string) => lighthand(["run", "--library", at(folder), "library.info"], { home: at("home") });
  const folders = ["drive/Library", "drive/Work/Library"];
  for (const folder of folders) await open(folder);
  const mount = unmount(at("drive"));
  for (const folder of folders) {
    const { code, stderr } = await open(folder);
    assert.deepEqual([code, [...Deno.readDirSync(at("drive"))]], [1, []]);
    assert.match(stderr, /Connect its drive/);
  }
  mount();
  Deno.removeSync(at("drive/Library"), { recursive: true });
  assert.equal((await open("drive/Library")).code, 0);
});

Deno.test("no copy or backup goes into a throwaway library", async () => {
  using dir = scratchFolder();
  writeFile(join(dir.path, "card/a.jpg"), photoBytes());
  const copy = ["library.import", 'paths=["card"]', "mode=copy"];
  const { lines } = await lighthand(["run", "--keep-going", ...copy, "library.backup", ...copy, "destination=kept"], {
    home: join(dir.path, "home"),
    cwd: dir.path,
  });
  for (const { error } of lines.slice(0, 2)) assert.match(error, /throwaway.*--library/);
  assert.deepEqual([lines[2].result.imported, filesIn(join(dir.path, "kept")).length], [1, 1]);
});
