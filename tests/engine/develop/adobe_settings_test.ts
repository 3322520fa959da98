import assert from "node:assert/strict";
import { fromAdobe } from "../../../engine/develop/adobe/convert.ts";
import { parseSettings } from "../../../engine/develop/parse_settings.ts";
import { adobeValues, readSettings } from "../../../engine/develop/adobe/camera_raw.ts";
import { toUpright } from "../../../engine/image/orientation.ts";
import { XmpPacket } from "../../../engine/metadata/xmp/packet.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { sharedPhoto, sharedSample } from "../../support/shared.ts";
import { xmp } from "../library/photos.ts";
import { scratchLibrary } from "../library/scratch_library.ts";
import { difference, paintPng, pixelTest, preview, sharedPixelTest } from "./pixels.ts";

const odd = (name: string) => sharedSample(`odd/${name}`);
const PHOTO = { width: 600, height: 400, orientation: 1, raw: true };
const crs = (text: string) => adobeValues(XmpPacket.parse(text));
const MASK = { shapes: [{ kind: "linear", from: [0, 0], to: [0, 1] }], adjust: { exposure: -1 } };

/** A library with one raw, whose sidecar holds this. */
async function rawWith(sidecar: string) {
  const lib = await scratchLibrary();
  lib.write("in/a.dng", Deno.readFileSync(sharedPhoto("raw/car-bayer-synthetic.dng")));
  lib.write("in/a.xmp", sidecar);
  await lib.import("in");
  return Object.assign(lib, {
    async save(values: object) {
      await lib.run("develop.set", { id: 1, values });
      const { warnings = [] } = await lib.run("photo.saveMetadata", { id: 1 });
      assert.deepEqual(
        readSettings(XmpPacket.parse(lib.text("in/a.xmp")), PHOTO, "sidecar").settings,
        await lib.settings(1),
      );
      return { warnings: warnings.join("\n"), saved: crs(lib.text("in/a.xmp")) };
    },
  });
}

Deno.test("what changes the picture and is not rendered is named, even if Adobe has yet to invent it", () => {
  const named = (values: object) => fromAdobe({ ProcessVersion: "15.4", ...values }, PHOTO).unsupported;
  const acting = [
    { FutureGlow: "+12" },
    { LensBlur: { Active: "true" } },
    { CurveRefineSaturation: "40" },
    { ChromaticAberrationR: 8 },
    { PostCropVignetteStyle: "3", PostCropVignetteAmount: "-20" },
  ];
  for (const values of acting) assert.deepEqual(named(values), [Object.keys(values)[0]]);
  const resting = [
    { FutureGlow: "0.00", FutureMode: "False", FutureList: [] },
    { LensBlur: { Active: "false", BlurAmount: "50" }, CurveRefineSaturation: "100" },
    { PostCropVignetteStyle: "3", PostCropVignetteAmount: "0" },
    { PointColors: ["-1.000000, -1.000000"], ColorVariance: ["-50.000000"], HDREditMode: "0", HDRMaxValue: "+4.00" },
    { LensProfileEnable: 1, LensProfileName: "Adobe (a lens)", LensProfileVignettingScale: 80 },
    { ChromaticAberrationR: 9, EnableLensCorrections: false },
    { MaskGroupBasedCorrections: [{}], EnableMaskGroupBasedCorrections: false },
    { Exposure: 2, UprightVersion: 151388160, GrainSeed: 77, AutoToneDigest: "A1" },
  ];
  for (const values of resting) assert.deepEqual(named(values), [], JSON.stringify(values));
});

sharedPixelTest("Adobe's own sidecars name what they have in effect, and nothing else", () => {
  const expected = {
    "lightroom-classic-8.xmp": ["LookTable"],
    "camera-raw-9.xmp": [],
    "lightroom-4-local-corrections.xmp": [],
    "lightroom-6-retouch.xmp": [],
  };
  for (const [name, names] of Object.entries(expected)) {
    const packet = XmpPacket.parse(Deno.readTextFileSync(sharedPhoto(`xmp/${name}`)));
    assert.deepEqual(readSettings(packet, PHOTO, "sidecar").unsupported.sort(), names, name);
  }
});

sharedPixelTest("Lightroom's own brush strokes and heal spots are read", () => {
  const read = (name) =>
    readSettings(XmpPacket.parse(Deno.readTextFileSync(sharedPhoto(`xmp/${name}.xmp`))), PHOTO, "borrowed");
  const [{ shapes, adjust }] = read("lightroom-4-local-corrections").settings.masks;
  assert.partialDeepStrictEqual(shapes[0], { kind: "brush", size: 0.019315, feather: 84 });
  assert.deepEqual([shapes[0].points[0], adjust.clarity], [[0.638995, 0.498786], -23.5955]);
  const spot = { mode: "heal", at: [0.290216, 0.190122], source: [0.260958, 0.189526], radius: 0.005845 };
  assert.partialDeepStrictEqual(read("lightroom-6-retouch").settings.spots, [spot, { id: 2 }]);
});

Deno.test("the sliders of 2012 rest in an older process, whose own are named", () => {
  const { settings, unsupported } = fromAdobe(
    { ProcessVersion: "5.7", Exposure2012: 1, Exposure: 0.5, Brightness: 0, Contrast: 25, Saturation: 9 },
    PHOTO,
  );
  assert.deepEqual([settings, unsupported], [{ "color.saturation": 9 }, ["Exposure", "Brightness"]]);
});

Deno.test("a raw's settings in a finished picture are in its pixels, and a JPEG's own are not", () => {
  const applied = (attributes: string, origin = "embedded") =>
    Boolean(
      readSettings(XmpPacket.parse(xmp(`crs:Saturation="30" ${attributes}`)), { ...PHOTO, raw: false }, origin)
        .settings,
    );
  assert(!applied('crs:RawFileName="A.NEF"'));
  assert(!applied('crs:RawFileName="A.NEF"', "sidecar"));
  assert(!applied('crs:Version="2.4"'));
  assert(!applied('crs:RawFileName="A.CR2" crs:AlreadyApplied="False" crs:Temperature="5000"'));
  assert(applied('crs:RawFileName="A.CR2" crs:AlreadyApplied="False" crs:IncrementalTemperature="0"'));
  assert(applied('crs:RawFileName="A.jpg" crs:Version="15.4"'));
  assert(applied('crs:RawFileName="A.NEF"', "borrowed"));
});

sharedPixelTest("odd photos: settings already baked in, and a mirrored orientation", async () => {
  await using lib = await scratchLibrary();
  await lib.run("library.import", { paths: [odd("baked/from-raw.jpg"), odd("crop/flipped.jpg")] });
  assert.deepEqual([await lib.settings(1), await lib.settings(2)], [{}, { mirrored: true }]);
  const [red, green, blue] = (await preview(odd("crop/flipped.jpg"), await lib.settings(2))).at(3, 3);
  assert(green > red + 50 && green > blue + 50, `${[red, green, blue]}`);
});

pixelTest(
  "a sidecar's orientation is shown, whichever of the eight it is, with Adobe's crop on its subject",
  async () => {
    using dir = scratchFolder();
    const path = await paintPng(dir.path, 60, 40, (x, y) => x < 30 && y < 10 ? [255, 0, 0] : [0, 0, 255]);
    const photo = { width: 60, height: 40, orientation: 1, raw: false };
    const shown = (attributes: string) =>
      preview(path, readSettings(XmpPacket.parse(xmp(attributes)), photo, "sidecar").settings);
    for (let orientation = 1; orientation <= 8; orientation++) {
      const whole = await shown(`tiff:Orientation="${orientation}"`);
      const [x, y] = toUpright([0.45, 0.1], orientation);
      assert.deepEqual(whole.at(Math.floor(x * whole.width), Math.floor(y * whole.height)), [255, 0, 0]);
      const cropped = await shown(`tiff:Orientation="${orientation}" crs:CropRight="0.5" crs:CropBottom="0.25"`);
      assert(cropped.data.every((level, i) => level === (i % 3 ? 0 : 255)), `orientation ${orientation}`);
    }
  },
);

pixelTest("the colour sliders rest in black and white", async () => {
  using dir = scratchFolder();
  const path = await paintPng(dir.path, 16, 16, () => [200, 60, 40]);
  const grey = { "bw.enabled": true, "bw.red": 50 };
  const coloured = { ...grey, "color.saturation": -100, "mixer.red.lum": -80 };
  assert.equal(difference(await preview(path, grey), await preview(path, coloured)).max, 0);
});

sharedPixelTest("odd presets: a monochrome profile, a panel that is off, and Lens Blur", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg", "b.jpg", "c.jpg");
  const imported = await lib.run("preset.import", { paths: [odd("presets")] });
  assert.match(imported.warnings.join("\n"), /Lens Blur/);
  await lib.run("preset.apply", { id: 1, preset: "mono-look" });
  assert.deepEqual(await lib.settings(1), { "light.contrast": 20, "bw.red": -12, "bw.enabled": true });
  await lib.run("develop.set", { id: 2, values: { "grading.shadows.sat": 30 } });
  assert.equal((await lib.run("preset.apply", { id: 2, preset: "Panel off" })).warnings, undefined);
  assert.deepEqual(await lib.settings(2), { "light.contrast": 10 });
  const { warnings, unsupported } = await lib.run("preset.apply", { id: 3, preset: "lens-blur" });
  assert.match(warnings[0], /Lens Blur/);
  assert.deepEqual(unsupported, ["LensBlur"]);
});

sharedPixelTest("saving keeps an older process and its tone settings, and says what Lightroom will miss", async () => {
  const applied = Deno.readTextFileSync(sharedPhoto("xmp/camera-raw-5-process-2003.xmp"));
  const old = applied.replace("AlreadyApplied>True", "AlreadyApplied>False");
  await using lib = await rawWith(old);
  const shared = await lib.save({ "color.saturation": 15 });
  assert.deepEqual([shared.saved, shared.warnings], [{ ...crs(old), Saturation: "15" }, ""]);
  const modern = await lib.save({ "light.exposure": 0.5 });
  assert.deepEqual(modern.saved, shared.saved);
  assert.match(modern.warnings, /cannot read light\.exposure .*before 2012/);
});

sharedPixelTest("an older process with nothing to lose gives way to a slider that needs the new one", async () => {
  await using lib = await rawWith(xmp('crs:ProcessVersion="5.7" crs:Brightness="+50" crs:Shadows2012="40"'));
  assert.equal((await lib.save({ "color.vibrance": 5 })).saved.ProcessVersion, "5.7");
  const { saved, warnings } = await lib.save({ "light.exposure": 0.5 });
  assert.deepEqual([saved.ProcessVersion, saved.Exposure2012, saved.Shadows2012, warnings], [
    "11.0",
    "0.5",
    undefined,
    "",
  ]);
});

sharedPixelTest("saving keeps the record of settings that are already applied", async () => {
  const applied = Deno.readTextFileSync(sharedPhoto("xmp/camera-raw-5-process-2003.xmp"));
  await using lib = await rawWith(applied);
  const { saved, warnings } = await lib.save({ "light.exposure": 0.5 });
  assert.deepEqual([saved, await lib.settings(1)], [crs(applied), { "light.exposure": 0.5 }]);
  assert.match(warnings, /cannot read light\.exposure .*in the pixels already/);
});

sharedPixelTest("a saved slider acts in Lightroom, and dormant ones stay until their panel is needed", async () => {
  await using lib = await rawWith(xmp(
    'crs:ProcessVersion="11.0" crs:EnableSplitToning="False" crs:SplitToningShadowSaturation="80"',
    '<crs:Look crs:Name="Adobe Monochrome"/>',
  ));
  assert.partialDeepStrictEqual((await lib.save({ "light.exposure": 1 })).saved, {
    EnableSplitToning: "False",
    SplitToningShadowSaturation: "80",
    Look: { Name: "Adobe Monochrome" },
  });
  const { saved } = await lib.save({ "grading.global.sat": 10, "bw.enabled": false });
  assert.deepEqual([saved.EnableSplitToning, saved.SplitToningShadowSaturation, saved.Look], ["True", "0", undefined]);
});

sharedPixelTest("saving names the masks that only Lighthand reads", async () => {
  await using lib = await rawWith(xmp(""));
  assert.equal((await lib.save({ "light.contrast": 12.5 })).warnings, "");
  await lib.run("mask.add", { id: 1, ...MASK });
  assert.equal((await lib.save({ "light.exposure": 2 })).warnings, "");
  await lib.run("mask.add", { id: 1, ...MASK, shapes: [{ kind: "color", hue: 200 }] });
  assert.match((await lib.save({ "light.exposure": 1 })).warnings, /Photo 1: Lightroom cannot read mask 2 \(a colour/);
});

Deno.test("a setting is never dropped, and never has two values", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg");
  const set = (params: object) => lib.run("develop.set", { id: 1, ...params });
  await assert.rejects(
    set({ values: { "adobe.LensProfileEnable": 1, Texture: 5 } }),
    /adobe\.LensProfileEnable cannot/,
  );
  await assert.rejects(set({ settings: { adobe: { Look: [] }, Texture: 5 } }), /adobe\.Look cannot be set/);
  await assert.rejects(set({ values: { Texture: 5 }, settings: { effects: { texture: 6 } } }), /given twice/);
  await assert.rejects(set({ values: { Texture: 5 }, control: "effects.texture", value: 6 }), /given twice/);
  await assert.rejects(lib.run("develop.adjust", { id: 1, deltas: { Texture: 5, "effects.texture": 6 } }), /twice/);
  assert.deepEqual(await lib.settings(1), {});
  await set({ values: { Texture: 5, Dehaze: 9 }, settings: { effects: { texture: 5 } } });
  await set({ values: { Texture: 7 }, settings: { effects: null } });
  assert.deepEqual(await lib.settings(1), { "effects.texture": 7 });
  assert.equal(parseSettings({ Texture: 7, effects: null })["effects.texture"], 7);
});

Deno.test("a white balance that Adobe has yet to measure is named", () => {
  const named = (attributes: string) => readSettings(XmpPacket.parse(xmp(attributes)), PHOTO, "sidecar").unsupported;
  assert.deepEqual(named('crs:WhiteBalance="Auto"'), ["WhiteBalance"]);
  assert.deepEqual(named('crs:WhiteBalance="Auto" crs:Temperature="4300" crs:Tint="2"'), []);
});

Deno.test("one preset of an import never replaces another", async () => {
  await using lib = await scratchLibrary();
  lib.write("presets/B&W 1.xmp", xmp('crs:Dehaze="1"'));
  lib.write("presets/B-W 1.xmp", xmp('crs:Dehaze="2"'));
  const { changed, failed } = await lib.run("preset.import", { paths: [lib.at("presets")], overwrite: true });
  assert.equal(changed, 1);
  assert.match(failed[0].reason, /would replace .*B&W 1\.xmp/);
});
