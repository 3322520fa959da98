// Every kind of settings file, as people save it and as it gets damaged.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import * as fc from "fast-check";
import { readCameraProfile } from "../../../engine/develop/camera_profile.ts";
import { BUILT_IN_PRESETS } from "../../../engine/develop/presets/built_in.ts";
import { presetPatch } from "../../../engine/develop/presets/preset.ts";
import { loadPresets } from "../../../engine/develop/presets/preset_shelf.ts";
import { listExportPresets, withPreset } from "../../../engine/files/export/export_presets.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { writeFile } from "../library/photos.ts";

const MASK = { id: 1, shapes: [{ kind: "linear", from: [0, 0], to: [0, 1] }], adjust: { exposure: 1 } };
const SETTINGS = { "light.contrast": 10, "curve.master": [[0, 10], [255, 255]], masks: [MASK] };

/** For each file: clean content, and a reader that gives what it holds or throws the complaint. */
const KINDS = {
  "presets/mine.json": [{ version: 1, name: "Été", group: "Mine", settings: SETTINGS }, (home) => {
    const { presets, warnings } = loadPresets(home);
    if (warnings.length > 0) throw new Error(warnings[0]);
    return presets.slice(BUILT_IN_PRESETS.length).map((it) => [it.name, presetPatch(it, 50, { settings: {} })]);
  }],
  "export-presets/proofs.json": [
    { version: 1, name: "Proofs", options: { longEdge: 900, watermark: { text: "Été" } } },
    (home) => withPreset(home, "Proofs", {}),
  ],
  "camera-profiles/test-chart.json": [
    { version: 1, camera: "Test Chart", matrix: [1, 0, 0, 0, 1, 0, 0, 0, 1], curve: [0, 0.6, 1] },
    (home) => readCameraProfile(home, { make: "Test", camera: "Chart" }),
  ],
};

const pathsIn = (value) =>
  Object.entries(value).flatMap(([key, inner]) => [
    [key],
    ...typeof inner === "object" ? pathsIn(inner).map((path) => [key, ...path]) : [],
  ]);

for (const [file, [content, read]] of Object.entries(KINDS)) {
  const text = JSON.stringify(content, null, 2);
  const readAs = (home, bytes) => (writeFile(join(home, file), bytes), read(home));

  Deno.test(`${file} is read as editors save it, or the cause is named`, () => {
    using dir = scratchFolder();
    const clean = readAs(dir.path, text);
    writeFile(join(dir.path, file.replace("/", "/._")), "what macOS leaves");
    for (const bytes of [`\ufeff${text}`, text.replaceAll("\n", "\r\n"), Buffer.from(`\ufeff${text}`, "utf16le")]) {
      assert.deepEqual(readAs(dir.path, bytes), clean);
    }
    const faults = [
      ["", /it is empty/],
      [text.slice(0, -2), /not valid JSON/],
      [text.replace(/\n}$/, ",\n}"), /not valid JSON.*line \d+/],
      [text.replace('"version": 1', '"version": 2'), /version is wrong.*newer Lighthand/],
      [Buffer.from(text.replace("version", "versión"), "latin1"), /not UTF-8/],
    ];
    for (const [bytes, cause] of faults) assert.throws(() => readAs(dir.path, bytes), cause);
  });

  Deno.test(`${file} with any value anywhere gives finite numbers, or names the file`, () => {
    using dir = scratchFolder();
    const values = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(undefined, "__proto__", "10", 1e308, -1));
    const damaged = fc.property(fc.constantFrom(...pathsIn(content)), values, (path, value) => {
      const copy = structuredClone(content);
      path.slice(0, -1).reduce((parent, key) => parent[key], copy)[path.at(-1)] = value;
      let result;
      try {
        result = readAs(dir.path, JSON.stringify(copy));
      } catch (error) {
        assert(error.message.includes(join(dir.path, file)), error.stack);
        assert.doesNotMatch(error.message, /Cannot read prop|is not a function|is not iterable|Cannot convert/);
      }
      JSON.stringify(result, (_, it) => (assert(typeof it !== "number" || Number.isFinite(it)), it));
    });
    fc.assert(damaged, { seed: 21, numRuns: 400 });
  });
}

Deno.test("an export preset's file that was renamed by hand is found by the name that the list gives", () => {
  using dir = scratchFolder();
  const content = { version: 1, name: "Proofs", options: { longEdge: 900 } };
  writeFile(join(dir.path, "export-presets", "From the studio.JSON"), JSON.stringify(content));
  assert.deepEqual(withPreset(dir.path, listExportPresets(dir.path).presets.at(-1).name, {}), content.options);
});
