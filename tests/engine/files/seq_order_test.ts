import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { startRig } from "../../lightroom/rig.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { sharedSample, withoutShared } from "../../support/shared.ts";
import { photoBytes, writeFile } from "../library/photos.ts";
import { scratchLibrary } from "../library/scratch_library.ts";

/** In capture order, which is neither that of their names nor newest first. Two share a second, and one has no date. */
const FRAMES = { "c9": "00", "c10": "00", "b": "01", "d": "02", "a": undefined };
const IN_ORDER = Object.keys(FRAMES).map((name, index) => `${index + 1}-${name}.jpg`);

function fillCard(folder: string): string {
  for (const [name, second] of Object.entries(FRAMES)) {
    writeFile(join(folder, `${name}.jpg`), photoBytes({ taken: second && `2026:01:14 09:30:${second}` }));
  }
  return folder;
}

const namesOf = ({ files }: { files: { path: string }[] }) => files.map(({ path }) => basename(path)).sort();

Deno.test("{seq} counts in capture order in import, export and rename", async () => {
  await using lib = await scratchLibrary();
  fillCard(lib.at("card"));
  await lib.import("card", { mode: "copy", organize: "flat", rename: "{seq}-{name}" });
  assert.deepEqual(lib.files("library/Originals"), IN_ORDER);

  await using added = await scratchLibrary();
  await added.run("library.import", { paths: [fillCard(added.at("card"))] });
  const exported = (params: object) =>
    added.run("app.export", { dir: added.at("out"), naming: "{seq}-{name}", ...params });
  assert.deepEqual(namesOf(await exported({ set: "all" })), IN_ORDER);
  assert.deepEqual(namesOf(await exported({ ids: [5, 2], seqOrder: "given" })), ["1-d.jpg", "2-b.jpg"]);
  await added.run("photo.rename", { set: "all", template: "{seq}-{name}" });
  assert.deepEqual(added.files("card"), IN_ORDER);
  await added.run("photo.rename", { ids: [5, 2], template: "x{seq}", seqOrder: "given" });
  assert.equal((await added.details(5)).fileName, "x1.jpg");
});

Deno.test("{seq} follows a burst through the turn of the camera's counter", { ignore: withoutShared }, async () => {
  await using lib = await scratchLibrary();
  const paths = [sharedSample("odd/burst")];
  await lib.run("library.import", { paths, mode: "copy", organize: "flat", rename: "{seq}-{num}" });
  assert.deepEqual(lib.files("library/Originals"), ["1-9998.jpg", "2-9999.jpg", "3-0001.jpg", "4-0002.jpg"]);
  await lib.run("photo.rename", { set: "all", template: "{num}" });
  await lib.run("photo.rename", { set: "all", template: "{seq}_{num}" });
  assert.deepEqual(lib.files("library/Originals"), ["1_9998.jpg", "2_9999.jpg", "3_0001.jpg", "4_0002.jpg"]);
});

Deno.test("{seq} counts in capture order in the simulated Lightroom", async () => {
  using dir = scratchFolder();
  await using rig = await startRig();
  await rig.agent.tool("import", { paths: [fillCard(join(dir.path, "card"))] });
  const request = { set: "all", dir: join(dir.path, "out"), naming: "{seq}-{name}" };
  assert.deepEqual(namesOf(await rig.agent.tool("export", request)), IN_ORDER);
});
