import assert from "node:assert/strict";
import { readPhotoInfo } from "../../../engine/metadata/photo_info.ts";
import { scratchLibrary } from "../library/scratch_library.ts";

const sizes = ({ files }) => files.map(({ width, height }) => `${width}x${height}`);

Deno.test("aspect and print sizes crop the files and leave the photos alone", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg", "b.jpg");
  await lib.run("photo.rotate", { id: 2, degrees: 90 });
  const exported = (options) => lib.run("app.export", { ids: [1, 2], dir: lib.at("out"), ...options });
  assert.deepEqual(sizes(await exported({ aspect: "1:2" })), ["16x32", "24x48"]);
  const prints = await exported({ print: "4 x 5 in", ppi: 100 });
  assert.deepEqual(sizes(prints), ["500x400", "400x500"]);
  assert.match(prints.warnings[0], /2 photos will print soft/);
  assert.equal((await readPhotoInfo(prints.files[0].path)).width, 500);
  assert.deepEqual(sizes(await exported({ print: "10,16x12,7cm", ppi: 60, aspect: "original" })), [
    "300x200",
    "200x300",
  ]);
  assert.deepEqual([await lib.catalog.count(), await lib.settings(1)], [2, {}]);
  await assert.rejects(exported({ print: "8x10" }), /with its unit/);
  await assert.rejects(exported({ print: "8x10in", longEdge: 100 }), /Give one size/);
  await assert.rejects(exported({ aspect: "tall" }), /aspect must be/);
});

Deno.test("an export preset is saved, overruled, listed and removed", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg");
  const exported = (options) => lib.run("app.export", { id: 1, dir: lib.at("out"), ...options });
  const proofs = { save: "My proofs", options: { format: "png", shortEdge: 16, naming: "proof_{seq}" } };
  await lib.run("export.presets", { ...proofs, dryRun: true });
  await assert.rejects(exported({ preset: "My proofs" }), /There are: web, /);
  const { presets } = await lib.run("export.presets", proofs);
  assert.deepEqual(sizes(await exported({ preset: "my proofs" })), ["24x16"]);
  assert.deepEqual(sizes(await exported({ preset: "My proofs", longEdge: 12 })), ["12x8"]);
  assert.deepEqual(lib.files("out"), ["proof_1-2.png", "proof_1.png"]);
  for (const { name } of presets) assert.equal((await exported({ preset: name, dryRun: true })).files.length, 1);
  await assert.rejects(lib.run("export.presets", proofs), /overwrite: true/);
  await assert.rejects(lib.run("export.presets", { ...proofs, save: "Web" }), /built in/);
  await assert.rejects(lib.run("export.presets", { save: "x", options: { bitDepth: 16 } }), /cannot hold 16/);
  const stored = "library/home/export-presets/my-proofs.json";
  lib.write(stored, `\ufeff${lib.text(stored)}`);
  assert.deepEqual(sizes(await exported({ preset: "my proofs" })), ["24x16"]);
  lib.write(stored, lib.text(stored).replace("naming", "nameing"));
  await assert.rejects(exported({ preset: "my proofs" }), /my-proofs.json: options is wrong.*"nameing"/);
  assert.equal((await lib.run("export.presets", { remove: "My proofs" })).presets.length, presets.length - 1);
});

Deno.test("an export names what a file that it wrote lacks", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg");
  await lib.run("mask.add", { id: 1, shapes: [{ kind: "color", hue: 220 }], adjust: { exposure: 1 } });
  const copied = await lib.run("app.export", { id: 1, dir: lib.at("out"), format: "original" });
  assert.match(copied.warnings.join(), /^Photo 1: Lightroom cannot read mask 1/);
  await lib.run("develop.set", { id: 1, settings: { "optics.lensProfile": 1 } });
  assert.match((await lib.run("app.export", { id: 1, dir: lib.at("out") })).warnings.join(), /no profile is known/);
});
