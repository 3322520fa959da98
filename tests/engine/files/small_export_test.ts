import assert from "node:assert/strict";
import { join } from "node:path";
import { startRig } from "../../lightroom/rig.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { photoBytes, writeFile } from "../library/photos.ts";
import { scratchLibrary } from "../library/scratch_library.ts";

Deno.test("an export says when it is smaller than was asked for, and only then", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg");
  const warnings = async (size: object) =>
    (await lib.run("app.export", { id: 1, dir: lib.at("out"), ...size })).warnings;
  for (
    const size of [{ longEdge: 100 }, { shortEdge: 40 }, { width: 90, height: 90 }, { megapixels: 1 }, { percent: 150 }]
  ) {
    assert.match((await warnings(size))[0], /smaller than asked \(48 x 32\).*dontEnlarge/);
  }
  for (const size of [{}, { longEdge: 0 }, { longEdge: 48 }, { longEdge: 31 }, { percent: 150, dontEnlarge: false }]) {
    assert.equal(await warnings(size), undefined);
  }
});

Deno.test("an export from the simulated Lightroom says so too", async () => {
  using dir = scratchFolder();
  await using rig = await startRig();
  const { set } = await rig.agent.tool("import", { paths: [writeFile(join(dir.path, "a.jpg"), photoBytes())] });
  const small = { set, path: join(dir.path, "web/a.jpg"), conflict: "overwrite", longEdge: 99 };
  for (const _ of ["first", "again"]) {
    assert.match((await rig.agent.tool("export", small)).warnings[0], /smaller than asked/);
  }
  rig.assertClean();
});
