import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readSettings } from "../../../../engine/develop/adobe/camera_raw.ts";
import { hiddenFromLightroom, writeSettings } from "../../../../engine/develop/adobe/write_settings.ts";
import { fromAdobe } from "../../../../engine/develop/adobe/convert.ts";
import { readLocalEdits, writeMasks, writeSpots } from "../../../../engine/develop/adobe/local/local_edits.ts";
import { XmpPacket } from "../../../../engine/metadata/xmp/packet.ts";
import { scratchLibrary } from "../../library/scratch_library.ts";
import { xmp } from "../../library/photos.ts";

const PHOTO = { width: 3000, height: 2000, orientation: 1, raw: false };
const GRADIENT = { kind: "linear", from: [0.5, 0.1], to: [0.5, 0.5] };
const mask = (id, shapes, adjust = { exposure: -1 }) => ({ id, name: `Mask ${id}`, shapes, adjust });
const correction = (components, more = {}) => ({ What: "Correction", CorrectionMasks: components, ...more });
const read = (packet) => readSettings(XmpPacket.parse(packet.toString()), PHOTO, "sidecar");

function saved(settings, packet = XmpPacket.empty()) {
  writeSettings(packet, settings, PHOTO);
  return XmpPacket.parse(packet.toString());
}

Deno.test("Lightroom's masks are read in the stored picture, and what cannot be read is named", () => {
  const MaskGroupBasedCorrections = [
    correction([
      { What: "Mask/Gradient", FullX: 0.1, FullY: 0.2, ZeroX: 0.4, ZeroY: 0.2 },
      { What: "Mask/Image", MaskSubType: 1, MaskBlendMode: 1 },
      {
        What: "Mask/RangeMask",
        MaskBlendMode: 1,
        MaskInverted: true,
        CorrectionRangeMask: { Type: 2, LumRange: "0.35 0.5 1 1" },
      },
    ], {
      LocalExposure2012: -0.25,
      LocalShadows2012: "0.2",
      CorrectionAmount: 0.5,
      LocalHue: 0.1,
      LocalToningHue: 240,
    }),
    correction([{ What: "Mask/Image", MaskSubType: 2 }, { What: "Mask/RangeMask", CorrectionRangeMask: { Type: 1 } }]),
    correction([{ What: "Mask/Image", MaskSubType: 2 }], { CorrectionActive: false }),
  ];
  const { settings, unsupported } = fromAdobe({ MaskGroupBasedCorrections }, { width: 2, height: 3, orientation: 6 });
  assert.deepEqual(settings.masks, [{
    id: 1,
    shapes: [
      { kind: "linear", from: [0.8, 0.1], to: [0.8, 0.4] },
      { kind: "subject", op: "subtract" },
      { kind: "luminance", op: "intersect", range: [50, 100], feather: 50 },
    ],
    adjust: { exposure: -0.5, shadows: 10 },
  }]);
  assert.deepEqual(unsupported, ["MaskGroupBasedCorrections (a colour range)", "LocalHue"]);
});

Deno.test("masks and spots come back from Adobe's form in every orientation", () => {
  const share = fc.integer({ min: 5, max: 95 }).map((it) => it / 100);
  const point = fc.tuple(share, share);
  const near = (value) => JSON.parse(JSON.stringify(value, (_, it) => typeof it === "number" ? +it.toFixed(4) : it));
  const inputs = [fc.integer({ min: 1, max: 8 }), point, point, fc.integer({ min: 1, max: 179 })];
  fc.assert(
    fc.property(...inputs, (orientation, a, b, angle) => {
      fc.pre(String(a) !== String(b));
      const photo = { ...PHOTO, orientation };
      const masks = [mask(1, [
        { kind: "radial", center: a, radius: b, angle, feather: 30, invert: true },
        { kind: "linear", op: "intersect", from: a, to: b },
        { kind: "brush", op: "subtract", points: [a, b], size: 0.02, feather: 20, opacity: 60 },
        { kind: "person", part: "face" },
        { kind: "background" },
      ])];
      const spots = [
        { id: 1, mode: "heal", at: a, source: b, radius: 0.01, feather: 50 },
        { id: 2, mode: "clone", at: a, source: b, points: [a, b], radius: 0.01, feather: 0, opacity: 50 },
      ];
      const lists = { ...writeMasks(masks, {}, photo).lists, ...writeSpots(spots, {}, photo).lists };
      assert.deepEqual(near(readLocalEdits(lists, photo)), { masks, spots, unsupported: [] });
    }),
    { seed: 1, numRuns: 60 },
  );
});

Deno.test("an inverted mask is written as the opposite shapes", () => {
  const { lists } = writeMasks([{ ...mask(1, [GRADIENT, { kind: "sky" }]), invert: true }], {}, PHOTO);
  assert.deepEqual(readLocalEdits(lists, PHOTO).masks[0].shapes, [
    { ...GRADIENT, invert: true },
    { kind: "sky", op: "subtract" },
  ]);
});

Deno.test("a colour range is never written, and a sidecar keeps all masks exactly and names what Lightroom lacks", () => {
  const masks = [
    { id: 4, shapes: [GRADIENT, { kind: "color", op: "intersect", hue: 200 }], adjust: { saturation: 20 } },
    { id: 7, shapes: [{ kind: "background" }], adjust: { blur: 40, exposure: -0.3 } },
  ];
  const points = [[0.1, 0.1], [0.2, 0.1], [0.3, 0.2]];
  const spots = [{
    id: 1,
    mode: "heal",
    at: points[0],
    source: [0.1, 0.2],
    points,
    sources: [[0.1, 0.2], [0.2, 0]],
    radius: 0.01,
  }];
  const packet = saved({ masks, spots });
  assert.doesNotMatch(packet.toString(), /RangeMask/);
  assert.deepEqual([packet.get("crs:MaskGroupBasedCorrections").length, packet.get("crs:RetouchAreas").length], [1, 2]);
  assert.deepEqual(read(packet).settings, { masks, spots });
  assert.match(hiddenFromLightroom(packet, PHOTO), /mask 4 \(a colour range\), the blur of mask 7/);
});

Deno.test("what Lightroom changes or deletes in a sidecar of ours is taken, and our other masks stay", () => {
  const own = mask(2, [{ kind: "color", hue: 10 }]);
  const packet = saved({ masks: [mask(1, [GRADIENT]), own, mask(3, [{ kind: "sky" }])] });
  const [gradient] = packet.get("crs:MaskGroupBasedCorrections");
  packet.setStructures("crs:MaskGroupBasedCorrections", [{ ...gradient, LocalExposure2012: 0.5 }]);
  assert.deepEqual(read(packet).settings.masks, [own, mask(1, [GRADIENT], { exposure: 2 })]);
});

Deno.test("saving keeps the masks, sliders and digests that only Lightroom knows", () => {
  const colour = correction([{ What: "Mask/RangeMask", CorrectionRangeMask: { Type: "1", PointModels: ["1 2 3"] } }]);
  const sky = correction([{ What: "Mask/Image", MaskSubType: "2", MaskDigest: "AB" }], { LocalHue: "0.2" });
  const packet = XmpPacket.empty();
  packet.setStructures("crs:MaskGroupBasedCorrections", [colour, sky]);
  const [found] = read(packet).settings.masks;
  const after = saved({ masks: [{ ...found, adjust: { exposure: 1 } }] }, packet);
  assert.partialDeepStrictEqual(after.get("crs:MaskGroupBasedCorrections"), [colour, {
    ...sky,
    LocalExposure2012: "0.25",
  }]);
  assert.equal(read(after).settings.masks.length, 1);
  assert.deepEqual(saved({}, after).get("crs:MaskGroupBasedCorrections"), [colour]);
});

Deno.test("a library saves its masks beside those that Lightroom has added, and follows Lightroom's deletions", async () => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg", "b.jpg");
  const lightroom = (masks) => {
    const packet = XmpPacket.parse(xmp('crs:ProcessVersion="11.0" crs:Exposure2012="0.5"'));
    packet.setStructures("crs:MaskGroupBasedCorrections", writeMasks(masks, {}, PHOTO).lists.MaskGroupBasedCorrections);
    return packet.toString();
  };
  const theirs = mask(1, [{ ...GRADIENT, to: [0.5, 0.9] }]);
  await lib.run("mask.add", { id: 1, shapes: [GRADIENT], adjust: { exposure: 1 } });
  for (const name of ["a.xmp", "b.xmp"]) lib.write(name, lightroom([theirs]));
  await lib.run("photo.saveMetadata", { id: 1 });
  await lib.run("photo.readMetadata", { ids: [1, 2] });
  assert.deepEqual((await lib.settings(1)).masks.map(({ shapes }) => shapes), [[GRADIENT], theirs.shapes]);
  assert.deepEqual((await lib.settings(2)).masks, [theirs]);
  lib.write("b.xmp", lightroom([]));
  await lib.run("photo.readMetadata", { id: 2 });
  assert.equal((await lib.settings(2)).masks, undefined);
});
