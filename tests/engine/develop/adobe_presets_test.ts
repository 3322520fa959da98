import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseSettings } from "../../../engine/develop/parse_settings.ts";
import { presetPatch } from "../../../engine/develop/presets/preset.ts";
import { readPreset } from "../../../engine/develop/adobe/preset.ts";
import { sharedPhoto, withoutShared } from "../../support/shared.ts";
import { xmp } from "../library/photos.ts";

const LUA = `\ufeffs = {\r\n title = ZSTR "$$$/Presets/Name=Café \\"noir\\"", type = "Develop", -- a comment
  value = { settings = { Exposure2012 = -0.5, ConvertToGrayscale = true, Vibrance = 0, ToneCurvePV2012 = { 0, 20, 255, 255, } } } }`;

Deno.test("an XMP preset gives its name, its group and the defaults that it sets", () => {
  const alt = (name: string, text: string) =>
    `<crs:${name}><rdf:Alt><rdf:li xml:lang="x-default">${text}</rdf:li></rdf:Alt></crs:${name}>`;
  const text = xmp(
    'crs:Contrast2012="+20" crs:Vibrance="0" crs:HDREditMode="1"',
    alt("Name", "Punch") + alt("Group", "Mine"),
  );
  const settings = { "light.contrast": 20, "color.vibrance": 0 };
  assert.deepEqual(readPreset(text, "a.xmp"), {
    name: "Punch",
    group: "Mine",
    settings,
    unsupported: ["HDREditMode"],
  });
  assert.equal(readPreset(xmp('crs:Dehaze="5"'), "Hazy day.XMP").name, "Hazy day");
  assert.throws(() => readPreset(xmp('xmp:Rating="5"'), "a.xmp"), /a\.xmp: it has no develop settings/);
  assert.throws(() => readPreset(xmp('crs:PresetType="Look"'), "a.xmp"), /it is a profile/);
});

Deno.test("a preset with Adobe's lens profile off takes a profile away, and never switches a correction on", () => {
  const preset = readPreset(xmp('crs:Dehaze="10" crs:LensProfileEnable="0"'), "a.xmp");
  for (const amount of [50, 100]) {
    assert.deepEqual(presetPatch(preset, amount, { settings: { "optics.lensProfile": 0 } }), {
      "effects.dehaze": amount / 10,
    });
  }
  assert.equal(presetPatch(preset, 100, { settings: { "optics.lensProfile": 1 } })["optics.lensProfile"], null);
});

Deno.test("a Lua preset is read as data", async () => {
  const settings = {
    "light.exposure": -0.5,
    "color.vibrance": 0,
    "bw.enabled": true,
    "curve.master": [[0, 20], [255, 255]],
  };
  assert.deepEqual(readPreset(LUA, "a.lrtemplate"), { name: 'Café "noir"', settings, unsupported: [] });
  assert.throws(() => readPreset('s = { type = "Export" }', "a.lrtemplate"), /its type is "Export"/);
  assert.throws(() => readPreset("os.exit()", "a.lrtemplate"), /does not start with/);
  assert.throws(() => readPreset(`s = ${"{".repeat(100_000)}`, "a.lrtemplate"), /not a Lua table/);
  await fc.assert(
    fc.property(fc.nat(LUA.length), fc.nat(9), fc.string({ maxLength: 3 }), (at, length, put) => {
      let settings;
      try {
        settings = readPreset(LUA.slice(0, at) + put + LUA.slice(at + length), "a.lrtemplate").settings;
      } catch (error) {
        return assert.match((error as Error).message, /^Cannot read the preset a\.lrtemplate: its? /);
      }
      parseSettings(settings);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

Deno.test("presets made by others", { ignore: withoutShared }, () => {
  const read = (name: string) => readPreset(Deno.readTextFileSync(sharedPhoto(`xmp/${name}`)), name);
  const sharpen = read("sharpen.lrtemplate");
  assert.partialDeepStrictEqual(sharpen.settings, {
    "effects.clarity": 10,
    "detail.sharpenAmount": 31,
    "detail.nrLuminance": 14,
  });
  assert.deepEqual([sharpen.unsupported, sharpen.settings["optics.lensProfile"]], [[], 1]);
  assert(read("preset-generated.xmp").unsupported.includes("AutoTone"));
});
