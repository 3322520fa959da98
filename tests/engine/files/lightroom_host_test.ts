import assert from "node:assert/strict";
import { join } from "node:path";
import { startRig } from "../../lightroom/rig.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { photoBytes, writeFile, xmp } from "../library/photos.ts";
import { filesIn } from "../library/scratch_library.ts";

Deno.test("import and export follow the same rules in the simulated Lightroom", async () => {
  using dir = scratchFolder();
  await using rig = await startRig();
  const at = (name: string) => join(dir.path, name);
  const bytes = photoBytes({ taken: "2026:01:14 09:30:00" });
  writeFile(at("card/a.jpg"), bytes);
  writeFile(at("card/a.xmp"), xmp(""));
  writeFile(at("card/sub/b.jpg"), photoBytes({ taken: "2026:02:01 09:30:00" }));
  const move = { paths: [at("card")], mode: "move", organize: "month", album: "Trips > Rome" };
  assert.match(await rig.agent.refusal("import", move), /needs a destination/);
  const { set, imported, cannotUndo, warnings } = await rig.agent.tool("import", { ...move, destination: at("to") });
  assert.deepEqual([imported, warnings, cannotUndo.length], [2, undefined, 1]);
  assert.deepEqual([filesIn(at("card")), filesIn(at("to/2026"))], [[], [
    "2026-01/a.jpg",
    "2026-01/a.xmp",
    "2026-02/b.jpg",
  ]]);
  assert.equal((await rig.agent.tool("find_photos_in_catalog", { filter: { collection: "Rome" } })).total, 2);
  writeFile(at("card/again.jpg"), bytes);
  assert.partialDeepStrictEqual(await rig.agent.tool("import", { paths: [at("card"), at("to")] }), {
    imported: 0,
    duplicates: 3,
  });

  const { files, failed } = await rig.agent.tool("export", { set, dir: at("to/2026/2026-01"), conflict: "overwrite" });
  assert.deepEqual(files.map(({ path }: { path: string }) => path), [at("to/2026/2026-01/b.jpg")]);
  assert.match(failed[0].reason, /never overwritten/);
  assert(bytes.equals(Deno.readFileSync(at("to/2026/2026-01/a.jpg"))));
  rig.assertClean();
});
