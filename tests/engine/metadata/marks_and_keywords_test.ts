import assert from "node:assert/strict";
import { describe } from "../../../engine/metadata/precedence.ts";
import { unusableFields, writeFields } from "../../../engine/metadata/xmp/fields.ts";
import { readKeywords, writeKeywords } from "../../../engine/metadata/xmp/keywords.ts";
import { bag } from "../library/photos.ts";
import { packet } from "./sources.ts";

const fieldsOf = (sidecar) => describe({ sidecars: [sidecar] }).fields;

Deno.test("each program's flags and labels are read, and a mark wins over the lack of one", () => {
  assert.deepEqual(fieldsOf(packet('xmpDM:pick="0" digiKam:PickLabel="3" xmp:Label="" digiKam:ColorLabel="6"')), {
    flag: "pick",
    label: "purple",
  });
  assert.equal(fieldsOf(packet('xmpDM:pick="1" digiKam:PickLabel="0"')).flag, "pick");
  assert.equal(fieldsOf(packet("", bag("darktable:colorlabels", "2", "0"))).label, "green");
  assert.equal(fieldsOf(packet('xmp:Label="Grün"')).label, "green");
  assert.deepEqual(unusableFields(packet('digiKam:ColorLabel="2"')), ['Label "Orange"']);
});

Deno.test("a saved mark reaches the other program, and its later change comes back", () => {
  const sidecar = packet('digiKam:PickLabel="1" digiKam:ColorLabel="1" MicrosoftPhoto:Rating="1"');
  writeFields(sidecar, { flag: "pick", label: "blue", rating: 4 });
  const properties = ["digiKam:PickLabel", "digiKam:ColorLabel", "MicrosoftPhoto:Rating"];
  assert.deepEqual(properties.map((it) => sidecar.text(it)), ["3", "5", "75"]);
  assert.deepEqual(fieldsOf(sidecar), { rating: 4, flag: "pick", label: "blue" });
  sidecar.set("digiKam:PickLabel", "1");
  sidecar.set("digiKam:ColorLabel", "0");
  assert.deepEqual(fieldsOf(sidecar), { rating: 4, flag: "reject", label: "none" });
});

Deno.test("darktable sees our reject, and we see it taken back", () => {
  const sidecar = packet('xmp:Rating="1" darktable:xmp_version="5"');
  writeFields(sidecar, { flag: "reject", rating: 0, label: "yellow" });
  assert.deepEqual([sidecar.text("xmp:Rating"), sidecar.list("darktable:colorlabels")], ["-1", ["1"]]);
  sidecar.set("xmp:Rating", "2");
  assert.deepEqual(fieldsOf(sidecar), { rating: 2, flag: "none", label: "yellow" });
});

Deno.test("a new rating leaves digiKam's pending flag and orange label", () => {
  const sidecar = packet('digiKam:PickLabel="2" digiKam:ColorLabel="2"');
  writeFields(sidecar, { flag: "none", label: "none", rating: 3 });
  assert.deepEqual(sidecar.all("digiKam"), { PickLabel: "2", ColorLabel: "2" });
});

Deno.test("a new position leaves no old side behind, and a cleared caption no old copy", () => {
  const sidecar = packet(
    'exif:GPSLatitude="1" exif:GPSLatitudeRef="S" exif:GPSLongitude="2" exif:GPSLongitudeRef="W" tiff:ImageDescription="Old"',
  );
  writeFields(sidecar, { gps: { latitude: 48.1, longitude: 11.5 }, caption: "" });
  assert.deepEqual(fieldsOf(sidecar), { gps: { latitude: 48.1, longitude: 11.5 } });
  assert.deepEqual(Object.keys(sidecar.all("exif")), ["GPSLatitude", "GPSLongitude"]);
});

Deno.test("a tag that is only in digiKam's list is read, and survives saving", () => {
  const sidecar = packet(
    "",
    bag("dc:subject", "Rome", "AC/DC") + bag("lr:hierarchicalSubject", "Trips|Rome", "Bands|AC/DC") +
      bag("digiKam:TagsList", "Trips/Rome", "Bands/AC/DC", "People/Ada") +
      bag("MicrosoftPhoto:LastKeywordXMP", "stale"),
  );
  const keywords = readKeywords(sidecar);
  assert.deepEqual(keywords, [["Trips", "Rome"], ["Bands", "AC/DC"], ["People", "Ada"]]);
  writeKeywords(sidecar, [...keywords.slice(1), ["sea"]]);
  for (const list of ["digiKam:TagsList", "MicrosoftPhoto:LastKeywordXMP"]) {
    assert.deepEqual(sidecar.list(list), ["Bands/AC/DC", "People/Ada", "sea"]);
  }
  assert.deepEqual(readKeywords(sidecar), [["Bands", "AC/DC"], ["People", "Ada"], ["sea"]]);
});

Deno.test("darktable's bookkeeping is no keyword, and stays in its sidecar", () => {
  const sidecar = packet(
    "",
    bag("dc:subject", "darktable", "format", "jpg") + bag("lr:hierarchicalSubject", "darktable|format|jpg"),
  );
  assert.deepEqual(readKeywords(sidecar), []);
  writeKeywords(sidecar, [["format"], ["darktable", "tips"]]);
  assert.deepEqual(sidecar.list("lr:hierarchicalSubject"), ["format", "darktable|tips", "darktable|format|jpg"]);
  assert.deepEqual(readKeywords(sidecar), [["format"], ["darktable", "tips"]]);
});
