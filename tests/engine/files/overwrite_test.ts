import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { writeOutputFile } from "../../../engine/files/output_file.ts";
import { startRig } from "../../lightroom/rig.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { photoBytes, writeFile } from "../library/photos.ts";
import { scratchLibrary } from "../library/scratch_library.ts";

const CAMERA = { camera: "Cam", taken: "2026:01:14 09:30:00" };

Deno.test("overwrite spares an original that was moved and also changed in size or renamed", async () => {
  await using lib = await scratchLibrary();
  await lib.add("other.jpg", "photos/a.jpg", "photos/b.jpg", "photos/removed.jpg");
  await lib.run("photo.remove", { id: 4 });
  const overwrite = (name: string) => lib.run("app.export", { id: 1, path: lib.at(name), conflict: "overwrite" });
  await overwrite("web/a.jpg");
  Deno.renameSync(lib.at("photos"), lib.at("moved"));
  Deno.renameSync(lib.at("moved/b.jpg"), lib.at("moved/renamed.jpg"));
  for (const name of ["a", "removed"]) appendFileSync(lib.at(`moved/${name}.jpg`), "metadata from another program");
  const assertSpared = async (name: string) => assert.match((await overwrite(name)).failed[0].reason, /never overwr/);
  for (const name of ["a", "renamed", "removed"]) await assertSpared(`moved/${name}.jpg`);
  assert.deepEqual((await overwrite("web/a.jpg")).failed, []);
  if (Deno.build.os === "windows") return;
  Deno.symlinkSync(lib.at("moved"), lib.at("photos"));
  await assertSpared("moved/a.jpg");
});

Deno.test("overwrite spares the camera's other files of a catalogued shot, but not an export beside it", async () => {
  await using lib = await scratchLibrary();
  await lib.add("p/a.jpeg", "p/b.jpeg");
  const camera = Deno.readFileSync(lib.photo("p/a.JPG", CAMERA));
  for (const _ of ["first", "again"]) {
    const { files, failed } = await lib.run("app.export", { ids: [1, 2], dir: lib.at("p"), conflict: "overwrite" });
    assert.deepEqual([failed[0].id, files[0].path], [1, lib.at("p/b.jpg")]);
  }
  assert.deepEqual(Deno.readFileSync(lib.at("p/a.JPG")), camera);
  await assert.rejects(writeOutputFile(lib.catalog, lib.write("p/a.MOV", ""), camera, "overwrite"), /never/);
});

Deno.test("the simulated Lightroom spares the same files", async () => {
  using dir = scratchFolder();
  await using rig = await startRig();
  const at = (name: string) => join(dir.path, name);
  const paths = ["p/a.jpeg", "old/b.jpg"].map((name) => writeFile(at(name), photoBytes()));
  const { set } = await rig.agent.tool("import", { paths });
  const [{ id }] = (await rig.agent.tool("get_set", { set })).photos;
  writeFile(at("p/a.JPG"), photoBytes(CAMERA));
  Deno.renameSync(at("old"), at("new"));
  appendFileSync(at("new/b.jpg"), "more");
  const overwrite = (name: string) => rig.agent.tool("export", { id, path: at(name), conflict: "overwrite" });
  for (const name of ["p/a.jpg", "new/b.jpg"]) assert.match((await overwrite(name)).failed[0].reason, /never overwr/);
  for (const _ of ["first", "again"]) assert.equal((await overwrite("web/b.jpg")).files[0].path, at("web/b.jpg"));
  rig.assertClean();
});
