import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { CONTROLS } from "../../../engine/develop/controls.ts";
import { parseSettings } from "../../../engine/develop/parse_settings.ts";
import { applyPatch, defaultsOf, type SettingsPatch } from "../../../engine/develop/settings.ts";
import { fitToPhoto } from "../../../engine/develop/white_balance.ts";
import { decodePacket } from "../../../engine/metadata/xmp/decode_packet.ts";
import { readMetadata, type StatedValues, writeMetadata } from "../../../engine/files/photo_xmp.ts";
import { XmpPacket } from "../../../engine/metadata/xmp/packet.ts";
import { bag, xmp } from "../library/photos.ts";

const RAW = { width: 600, height: 400, orientation: 1, raw: true };
const read = (text: string, photo = RAW) => readMetadata({ sidecars: [XmpPacket.parse(text)] }, photo);
const decodeText = (bytes: Uint8Array) => decodePacket(bytes, "sidecar");

function rewrite(text: string, stated: Partial<StatedValues>, photo = RAW): string {
  const packet = XmpPacket.parse(text);
  writeMetadata(packet, { fields: {}, ...stated }, photo);
  return packet.toString();
}

const slider = fc.constantFrom(...CONTROLS).chain(({ id, min, max, isSwitch }) =>
  fc.integer({ min: min * 100, max: max * 100 }).map((value) => [id, isSwitch ? value % 2 : value / 100])
);
const special = fc.constantFrom<[string, unknown]>(
  ["crop.rect", [0.1, 0.25, 0.8, 0.9]],
  ["crop.angle", -7.5],
  ["rotation", 90],
  ["rotation", 180],
  ["mirrored", true],
  ["detail.sharpenAmount", 0],
  ["optics.lateralCA", 0],
  ["optics.lensProfile", 0],
  ["bw.enabled", true],
  ["profile", "linear"],
  ["wb.mode", "cloudy"],
  ["wb.temp", 4321],
  ["wb.warmth", 20],
  ["curve.master", [[0, 10], [100.5, 90], [255, 250]]],
  ["curve.red", [[0, 0], [128, 140], [255, 255]]],
  ["masks", [{
    id: 1,
    name: '<Sky> & "sea"',
    shapes: [{ kind: "linear", from: [0, 0], to: [0, 1] }],
    adjust: { exposure: -1 },
  }]],
);
const patches = fc.array(fc.oneof(slider, special), { maxLength: 12 }).map((entries) =>
  parseSettings(Object.fromEntries(entries))
);

Deno.test("any settings survive XMP exactly, whatever the sidecar held before", async () => {
  const photos = fc.record({ orientation: fc.integer({ min: 1, max: 8 }), raw: fc.boolean() });
  const starts = fc.constantFrom(
    xmp(""),
    xmp('crs:ProcessVersion="11.0" crs:Sharpness="40" crs:LensProfileEnable="0" crs:AutoLateralCA="0"'),
    xmp('crs:ProcessVersion="5.7" crs:FillLight="10" crs:Saturation="5" crs:Shadows2012="40"'),
    xmp('crs:ProcessVersion="5.7" crs:Exposure="0" crs:Shadows2012="40"'),
    xmp('crs:AlreadyApplied="True" crs:Exposure2012="1" crs:Saturation="5"'),
    xmp('crs:EnableSplitToning="False" crs:EnableToneCurve="False" crs:SplitToningBalance="9" crs:ParametricDarks="7"'),
    xmp("", '<crs:Look crs:Name="Adobe Monochrome"/>'),
  );
  await fc.assert(
    fc.property(
      photos,
      starts,
      fc.array(patches, { minLength: 1, maxLength: 3 }),
      (kind, start, history: SettingsPatch[]) => {
        const photo = { ...RAW, ...kind, asShot: { temp: 5000, tint: 5 } };
        let text = start;
        for (const patch of history) {
          const settings = applyPatch({}, fitToPhoto(patch, photo).patch, defaultsOf(photo));
          text = rewrite(text, { settings }, photo);
          assert.deepEqual(read(text, photo).settings ?? {}, settings);
        }
      },
    ),
    { seed: 1, numRuns: 400 },
  );
});

Deno.test("Lightroom gets whole numbers where it expects them, and its later change beats our exact value", () => {
  const text = rewrite(xmp(""), {
    settings: { "light.contrast": 12.4, "light.exposure": 0.75, "crop.rect": [0, 0, 0.5, 1] },
  });
  for (
    const part of [
      'Contrast2012="12"',
      'Exposure2012="0.75"',
      'HasCrop="True"',
      'CropRight="0.5"',
      'crs:ProcessVersion="11.0"',
    ]
  ) {
    assert(text.includes(part), part);
  }
  assert.equal(read(text.replace('Contrast2012="12"', 'Contrast2012="+30"')).settings!["light.contrast"], 30);
});

Deno.test("any text stays text", async () => {
  const text = fc.oneof(
    fc.string({ unit: "grapheme" }),
    fc.constantFrom("]]>", "a\r\nb\tc\u2028", "&amp;", '"/><x y="', " \ufffd "),
  );
  await fc.assert(
    fc.property(fc.record({ title: text, city: text, creator: text }), (fields) => {
      const back = read(rewrite(xmp(""), { fields })).fields;
      assert.deepEqual({ title: "", city: "", creator: "", ...back }, { ...fields });
    }),
    { seed: 2, numRuns: 300 },
  );
  assert.equal(read(rewrite(xmp(""), { fields: { title: "a\0b\x1b" } })).fields.title, "ab");
});

Deno.test("attributes, elements, other prefixes, several descriptions and Windows encodings read alike", () => {
  const clean = xmp('xmp:Rating="4" xmp:Label="Red" crs:Exposure2012="+0.50"', bag("dc:subject", "Été"));
  const elements =
    "<xmp:Rating>\n 4.0 </xmp:Rating><xmp:Label><![CDATA[red]]></xmp:Label><crs:Exposure2012>0.5</crs:Exposure2012>";
  const split =
    `</rdf:Description><rdf:Description xmlns:d="http://purl.org/dc/elements/1.1/"><d:subject>E\u0301te\u0301</d:subject>`;
  const forms = [
    xmp("", elements + split),
    clean.replaceAll("xmp:", "xap:").replace("xmlns:xmp=", "xmlns:xap=").replaceAll('"', "'"),
    clean.replace(/<\/?x:xmpmeta[^>]*>/g, ""),
    decodeText(
      Buffer.from(`\ufeff<?xml version="1.0" encoding="UTF-16"?>\r\n${clean.replaceAll("\n", "\r\n")}`, "utf16le"),
    ),
    decodeText(Buffer.from(`\ufeff\n${clean}\n\0\0`)),
  ];
  const expected = { fields: { rating: 4, label: "red" }, keywords: [["Été"]], settings: { "light.exposure": 0.5 } };
  for (const text of [clean, ...forms]) {
    const { fields, keywords, settings } = read(text);
    assert.deepEqual({ fields, keywords, settings }, expected);
    const changed = {
      fields: { rating: 1, label: "blue" as const },
      keywords: [["A", "B"]],
      settings: { "light.exposure": 1 },
    };
    const saved = rewrite(text, changed);
    assert.partialDeepStrictEqual(read(saved), changed);
    assert.equal(saved.match(/Rating[=>]/g)!.length, 1);
    assert.doesNotMatch(saved, /UTF-16/);
  }
  assert.throws(() => decodeText(Buffer.from(clean, "latin1")), /Save it as UTF-8/);
});

Deno.test("keyword trees, rejects, turns and values that make no sense", () => {
  const tree = bag("dc:subject", "Trips", "Rome", "cat") + bag("lr:hierarchicalSubject", "Trips|Rome");
  assert.deepEqual(read(xmp("", tree)).keywords, [["Trips", "Rome"], ["cat"]]);
  assert.deepEqual(read(xmp('xmp:Rating="-1"')).fields, { rating: 0, flag: "reject" });
  assert.deepEqual(read(xmp('tiff:Orientation="8"')).settings, { rotation: 270 });
  assert.equal(read(xmp('crs:Exposure2012="2" crs:AlreadyApplied="True"')).settings, undefined);
  const odd = read(xmp('xmp:Rating="7" crs:Exposure2012="0,5" crs:WhiteBalance="Custom" crs:Temperature="4000"'), {
    ...RAW,
    raw: false,
  });
  assert.deepEqual([odd.fields, odd.settings, odd.unsupported], [{}, undefined, [
    'Rating "7"',
    "Exposure2012",
    "Temperature",
  ]]);
});

Deno.test("changing a title keeps its translations", () => {
  const items = [["x-default", "Sea"], ["en", "Sea"], ["de", "Meer"]].map(([lang, text]) =>
    `<rdf:li xml:lang="${lang}">${text}</rdf:li>`
  );
  const saved = rewrite(xmp("", `<dc:title><rdf:Alt>${items.join("")}</rdf:Alt></dc:title>`), {
    fields: { title: "Ocean" },
  });
  assert.deepEqual(saved.match(/(?<=>)(Sea|Meer|Ocean)/g), ["Ocean", "Ocean", "Meer"]);
});

Deno.test("entities are never expanded, and damaged packets are read or refused with a reason", async () => {
  const entity = `<!DOCTYPE x [<!ENTITY a "aaaa">]>${xmp('photoshop:City="&a;"')}`;
  assert.throws(() => read(entity), /not well-formed/);
  assert.deepEqual(
    read(xmp("", `<crs:Look>${"<other:a>".repeat(3000)}${"</other:a>".repeat(3000)}</crs:Look>`)).unsupported,
    ["Look"],
  );
  const whole = rewrite(xmp(""), {
    fields: { title: "T", rating: 3, gps: { latitude: -1.5, longitude: 2 } },
    keywords: [["A", "B"]],
    settings: { "curve.master": [[0, 5], [255, 255]], "crop.angle": 2.25, "light.contrast": 1.5, rotation: 90 },
  });
  const cuts = fc.array(
    fc.tuple(fc.nat(whole.length), fc.nat(12), fc.constantFrom("", "<", '"', "&", "-1e999", "NaN", "{}")),
    { maxLength: 3 },
  );
  await fc.assert(
    fc.property(cuts, (edits) => {
      const text = edits.reduce((it, [at, length, put]) => it.slice(0, at) + put + it.slice(at + length), whole);
      try {
        XmpPacket.parse(text);
      } catch (error) {
        return assert.match((error as Error).message, /^it is (not well-formed|XML, but not XMP)/);
      }
      parseSettings(read(text).settings ?? {});
      assert.equal(read(rewrite(text, { fields: { rating: 5 }, settings: { "light.exposure": 1 } })).fields.rating, 5);
    }),
    { seed: 3, numRuns: 1500 },
  );
});

Deno.test("with Adobe's lens profile off, a raw keeps the correction that it brings", () => {
  const edited = xmp('crs:ProcessVersion="11.0" crs:Exposure2012="1" crs:LensProfileEnable="0"');
  assert.deepEqual(read(edited, RAW).settings, { "light.exposure": 1 });
  const settings = { "light.exposure": 1, "optics.lensProfile": 0 };
  assert.deepEqual(read(rewrite(edited, { settings }), RAW).settings, settings);
});

Deno.test("a raw at Lightroom's defaults is unedited, and one that version 0.2 edited keeps its lens uncorrected", () => {
  const defaults = 'crs:Sharpness="40" crs:ColorNoiseReduction="25" crs:LensProfileEnable="0" crs:AutoLateralCA="0"';
  assert.deepEqual(read(xmp(defaults), RAW).settings, {});
  const packet = XmpPacket.parse(xmp('crs:Exposure2012="1"'));
  packet.set("lighthand:ProcessVersion", "2");
  const settings = { "light.exposure": 1, "optics.lensProfile": 0 };
  assert.deepEqual(read(packet.toString(), RAW).settings, settings);
  assert.deepEqual(read(rewrite(packet.toString(), { settings }), RAW).settings, settings);
  const corrected = rewrite(packet.toString(), { settings: { "light.exposure": 1 } });
  assert.deepEqual(read(corrected, RAW).settings, { "light.exposure": 1 });
});
