// Files as failed copies and careless renames leave them.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { blockBytes } from "../../../engine/image/header/bytes.ts";
import { containerOf } from "../../../engine/image/header/read_container.ts";
import { longEntry, shortEntry } from "../../../engine/image/tiff_writer.ts";
import { sharedSample, withoutShared } from "../../support/shared.ts";
import { tiffOf } from "../image/synthetic_dng.ts";
import { scratchLibrary } from "../library/scratch_library.ts";

Deno.test("a raw under another extension is known by its sensor's mosaic", () => {
  const typeOf = (interpretation) =>
    containerOf(blockBytes(tiffOf({ 256: longEntry(9), 262: shortEntry(interpretation) })), "a.jpg").fileType;
  assert.deepEqual([typeOf(32803), typeOf(2)], ["raw", "tiff"]);
});

Deno.test("a raw whose second half never arrived gets a warning", { ignore: withoutShared }, async () => {
  await using lib = await scratchLibrary();
  const raw = Deno.readFileSync(sharedSample("raw/sony-a7r3-blue-light.arw"));
  lib.write("whole.arw", raw);
  assert.equal((await lib.import("whole.arw")).warnings, undefined);
  lib.write("half.arw", raw.fill(0, raw.length / 2));
  assert.match((await lib.import("half.arw")).warnings.join(), /half.arw ends in zeros/);
});

Deno.test("a video that is cut off gets a warning, and its export says how to have it", async () => {
  await using lib = await scratchLibrary();
  lib.write("a.avi", Buffer.from(`RIFF\0\0\x01\0AVI avih${"\x10\0\0\0".repeat(15)}`));
  lib.write("b.mp4", Buffer.from("\0\0\0\x10ftypmp42\0\0\0\0\0\x01\0\0mdat and no more"));
  for (const name of ["a.avi", "b.mp4"]) {
    assert.match((await lib.import(name)).warnings.join(), /may not play.*truncated/);
  }
  const { failed } = await lib.run("app.export", { id: 2, dir: lib.at("out") });
  assert.match(failed[0].reason, /video is damaged.*removeLocation: false/);
});
