import assert from "node:assert/strict";
import * as fc from "fast-check";
import { fromAdobe, toAdobe } from "../../../engine/develop/adobe/convert.ts";
import { CONTROLS, findControl } from "../../../engine/develop/controls.ts";
import { planCrop, planRotation } from "../../../engine/develop/reframing.ts";
import { developedSize } from "../../../engine/develop/crop.ts";
import { locate, planLayout } from "../../../engine/develop/layout.ts";
import { checkOutput, outputSize } from "../../../engine/develop/output_options.ts";
import { BUILT_IN_PRESETS } from "../../../engine/develop/presets/built_in.ts";
import { presetPatch } from "../../../engine/develop/presets/preset.ts";
import { SETTINGS } from "../../../engine/develop/setting_table.ts";
import { parseSettings } from "../../../engine/develop/parse_settings.ts";
import { applyPatch, nestSettings } from "../../../engine/develop/settings.ts";
import { fitToPhoto } from "../../../engine/develop/white_balance.ts";
import { lightToXyz, xyzToLight } from "../../../engine/image/light.ts";

const PHOTO = { width: 3000, height: 2000 };
const SEEDED = { seed: 4, numRuns: 200 };
const share = (min: number, max: number) => fc.integer({ min: min * 1000, max: max * 1000 }).map((n) => n / 1000);
const rects = fc.tuple(share(0, 0.8), share(0, 0.8), share(0.1, 1), share(0.1, 1))
  .map(([x, y, w, h]) => [x, y, Math.min(1, x + w), Math.min(1, y + h)]);

Deno.test("every control has its own id and Adobe name", () => {
  assert.equal(new Set(CONTROLS.flatMap(({ id, adobe }) => [id, adobe])).size, 2 * CONTROLS.length);
  assert.equal(findControl("SplitToningShadowHue").id, "grading.shadows.hue");
});

Deno.test("settings are read nested or flat, by either name, and as text", () => {
  const patch = parseSettings({
    light: { exposure: "+0.7" },
    Shadows2012: 20,
    "mixer.red": { sat: -5 },
    wb: { tint: null },
  });
  assert.deepEqual(patch, { "light.exposure": 0.7, "light.shadows": 20, "mixer.red.sat": -5, "wb.tint": null });
  assert.deepEqual(parseSettings(nestSettings(patch)), patch);
  assert.deepEqual(applyPatch({ "light.contrast": 5 }, { "light.contrast": 0, "wb.tint": 0 }), { "wb.tint": 0 });
});

Deno.test("wrong settings are refused with the cause", () => {
  const cases: [unknown, RegExp][] = [
    [{ "light.exposure": 7 }, /^light.exposure must be between -5 and 5, but is 7\.$/],
    [{ light: { exposur: 1 } }, /^Unknown control "light.exposur". Did you mean "light.exposure"\?/],
    [{ exposure: 1 }, /Did you mean "light.exposure"/],
    [{ "light.exposure": "" }, /must be a number/],
    [{ "light.exposure": 1, Exposure2012: 2 }, /given twice/],
    [{ light: 3 }, /group of controls/],
    [{ curve: { master: [[9, 0], [3, 255]] } }, /x rising/],
    [{ masks: [{ id: 1, shapes: [{ kind: "radial" }], adjust: {} }] }, /needs center and radius/],
    [JSON.parse('{"__proto__": {"x": 1}}'), /Unknown control/],
  ];
  for (const [input, message] of cases) assert.throws(() => parseSettings(input), { message });
});

Deno.test("white balance is put in each photo's own terms", () => {
  const raw = { raw: true, asShot: { temp: 5000, tint: 4 } };
  assert.deepEqual(fitToPhoto({ "wb.warmth": 25 }, raw).patch, { "wb.temp": 5882, "wb.mode": "custom" });
  assert.equal(fitToPhoto({ "wb.mode": "tungsten" }, raw).patch["wb.temp"], 2850);
  const jpeg = fitToPhoto({ "wb.temp": 3000, "wb.mode": "custom", "light.exposure": 1 }, { raw: false });
  assert.deepEqual(jpeg.patch, { "light.exposure": 1 });
  assert.match(jpeg.skipped!, /wb\.warmth/);
});

Deno.test("Kelvin and tint match the standard illuminants, both ways", () => {
  const [d65, tungsten] = [xyzToLight([0.95047, 1, 1.08883]), xyzToLight([1.0985, 1, 0.35585])];
  assert(Math.abs(d65.temp - 6504) < 15 && Math.abs(d65.tint - 10) < 1);
  assert(Math.abs(tungsten.temp - 2856) < 5 && Math.abs(tungsten.tint) < 1);
  const back = xyzToLight(lightToXyz({ temp: 3800, tint: -40 }));
  assert(Math.abs(back.temp - 3800) < 1 && Math.abs(back.tint + 40) < 0.1);
});

Deno.test("a crop takes an aspect, and refuses a sliver", () => {
  assert.deepEqual(developedSize(PHOTO, applyPatch({}, planCrop(PHOTO, {}, { aspect: "4:5" }))), {
    width: 1600,
    height: 2000,
  });
  assert.throws(() => planCrop(PHOTO, {}, { rect: [0.5, 0, 0.5001, 1] }), /at least/);
  assert.throws(() => planCrop({ width: 100, height: 100 }, {}, { rect: [0, 0, 0.03, 1] }), /sliver/);
  assert.throws(() => planCrop(PHOTO, {}, { aspect: "wide" }), /aspect must be/);
});

Deno.test("a crop lies inside the photo at any angle", async () => {
  await fc.assert(
    fc.property(rects, share(-45, 45), (rect, angle) => {
      const settings = { "crop.rect": rect, "crop.angle": angle };
      const layout = planLayout(PHOTO, settings, developedSize(PHOTO, settings));
      const { width, height } = layout.frame;
      const corners = [[0, 0], [width, 0], [0, height], [width, height]].flatMap(([x, y]) => locate(layout, x, y));
      assert(Math.min(width, height) > 50 && corners.every((at) => at > -1e-4 && at < 1 + 1e-4), `${corners}`);
    }),
    SEEDED,
  );
});

Deno.test("a crop survives Adobe's form in every orientation", async () => {
  await fc.assert(
    fc.property(rects, share(-45, 45), fc.integer({ min: 1, max: 8 }), (rect, angle, orientation) => {
      const patch = planCrop(PHOTO, {}, { rect, angle });
      const back = fromAdobe(toAdobe(patch, { ...PHOTO, orientation }), { ...PHOTO, orientation }).patch;
      assert.equal(back["crop.angle"], angle + 0);
      (patch["crop.rect"] as number[]).forEach((edge, i) =>
        assert(Math.abs(edge - (back["crop.rect"] as number[])[i]) < 1e-4)
      );
    }),
    SEEDED,
  );
  // The upright top half of a photo stored on its side (orientation 6) is the stored left half.
  const stored = toAdobe({ "crop.rect": [0, 0, 1, 0.5] }, { ...PHOTO, orientation: 6 });
  assert.deepEqual(stored, { CropLeft: 0, CropTop: 0, CropRight: 0.5, CropBottom: 1, CropAngle: 0 });
});

Deno.test("Adobe's values are read as text too, and what is not rendered is named", () => {
  const values = {
    Exposure2012: "+0.55",
    Dehaze: 400,
    WhiteBalance: "As Shot",
    Temperature: 4600,
    HDREditMode: 1,
  };
  const { settings, unsupported, asShot } = fromAdobe(values, { ...PHOTO, orientation: 1 });
  assert.deepEqual([settings, unsupported, asShot], [{ "light.exposure": 0.55 }, ["HDREditMode", "Dehaze"], {
    temp: 4600,
    tint: 0,
  }]);
});

Deno.test("a turn takes the crop and the spots along", () => {
  const spots = [{ id: 1, mode: "heal" as const, at: [0.1, 0.2], source: [0.3, 0.2], radius: 0.02 }];
  const turned = planRotation({ "crop.rect": [0, 0, 0.5, 1], spots }, 90);
  assert.deepEqual(turned, {
    rotation: 90,
    "crop.rect": [0, 0, 1, 0.5],
    spots: [{ ...spots[0], at: [0.8, 0.1], source: [0.8, 0.3] }],
  });
});

Deno.test("output options give sizes, and refuse what cannot be honoured", () => {
  const size = (options: object) => Object.values(outputSize(PHOTO, checkOutput(options)));
  assert.deepEqual([{ shortEdge: 500 }, { width: 600, height: 900 }, { longEdge: 9000 }].map(size), [[750, 500], [
    900,
    600,
  ], [3000, 2000]]);
  assert.throws(() => checkOutput({ bitDepth: 16 }), /jpeg cannot hold 16 bits/);
  assert.throws(() => checkOutput({ longEdge: 10, percent: 10 }), /Give one size/);
  assert.equal(checkOutput({ format: "original" }).removeLocation, true);
  assert.throws(() => size({ format: "webp", longEdge: 20_000, dontEnlarge: false }), /too large for webp/);
});

Deno.test("twenty presets give valid settings at any amount", () => {
  assert.equal(new Set(BUILT_IN_PRESETS.map(({ id }) => id)).size, 20);
  for (const preset of BUILT_IN_PRESETS) {
    for (const amount of [0, 37, 200]) {
      parseSettings(presetPatch(preset, amount, { settings: { "light.contrast": -90 } }));
    }
  }
  assert.equal(presetPatch(BUILT_IN_PRESETS[1], 50, { settings: { "light.contrast": 10 } })["light.contrast"], 20);
});

Deno.test("every setting has a place in XMP, and a default that its own schema takes", () => {
  for (const { id, adobe, savedAs, default: initial } of SETTINGS.filter((it) => !it.lightroomOnly)) {
    assert(Boolean(adobe) !== Boolean(savedAs), id);
    assert.deepEqual(parseSettings({ [id]: initial }), { [id]: initial });
  }
});

Deno.test("a real setting of Adobe's that has no control is called unsupported, not misspelt", () => {
  for (const name of ["Defringe", "PointColors", "LensBlur", "HDREditMode", "DefringePurpleHueLo"]) {
    assert.throws(() => parseSettings({ [name]: 1 }), new RegExp(`Adobe's ${name} is not supported`));
  }
  assert.throws(() => parseSettings({ LensBlur: { Active: true } }), /is not supported/);
  assert.throws(() => parseSettings({ Exposure: 1 }), /Did you mean/);
});
