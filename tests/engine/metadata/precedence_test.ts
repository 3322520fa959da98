import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { byteEntry, rationalEntry, shortEntry } from "../../../engine/image/tiff_writer.ts";
import { parseCaptureTime, showCaptureTime } from "../../../engine/metadata/capture_time.ts";
import { describe } from "../../../engine/metadata/precedence.ts";
import { exif, iptc, packet, regions, takeout } from "./sources.ts";

const windows = (text: string) => byteEntry(...Buffer.from(`${text}\0`, "utf16le"));
const timeOf = (sources) => {
  const { time } = describe(sources);
  return time && showCaptureTime(time);
};

Deno.test("a date is read in each spelling, as exactly as it is given", () => {
  const cases = {
    "2024:05:04 10:00:07": "2024-05-04T10:00:07",
    " 2024/5/4 10:00": "2024-05-04T10:00:00",
    "2024:05:04 10: 0: 7": "2024-05-04T10:00:07",
    "2024:05:04 24:10:00": "2024-05-04T00:10:00",
    "2024-05-04T10:00:07.050-0330": "2024-05-04T10:00:07.05-03:30",
    "2024-05-04T10:00:07Z": "2024-05-04T10:00:07+00:00",
    "2024-05-04T10:00:07+25:00": "2024-05-04T10:00:07",
    "2024:05:04   :  :  ": "2024-05-04",
    "2024:05:04 99:00:00": "2024-05-04",
    "19870600": "1987-06",
    "1987-06": "1987-06",
    "1987:00:00 00:00:00": "1987",
    "1987:  :     :  :  ": "1987",
    "1987": "1987",
  };
  for (const [text, expected] of Object.entries(cases)) assert.equal(showCaptureTime(parseCaptureTime(text)), expected);
  const junk = ["", "0000:00:00 00:00:00", "    :  :  ", "2023-02-30", "2023-13", "1987-1990", "05/04/2024", "123456"];
  for (const text of [...junk, "1970:01:01 00:00:00"]) assert.equal(parseCaptureTime(text), undefined, text);
});

Deno.test("a sidecar corrects the camera's time, and a mere copy of it takes nothing away", () => {
  const camera = exif({ 0x9003: "2024:05:04 10:00:07", 0x9291: "25", 0x9011: "+02:00" });
  const withSidecar = (date: string) => timeOf({ exif: camera, sidecars: [packet(`photoshop:DateCreated="${date}"`)] });
  const copies = ["2024-05-04T10:00:07", "2024-05-04", "2024", "2024-05-04T00:00:00", "0000-00-00"];
  for (const copy of [...copies, "2024-05-04T08:00:07Z", "2024-05-04T10:00:07Z"]) {
    assert.equal(withSidecar(copy), "2024-05-04T10:00:07.25+02:00", copy);
  }
  for (const corrected of ["2024-05-04T11:00:07", "2024-05-04T09:00:07+01:00", "1987-06"]) {
    assert.equal(withSidecar(corrected), corrected);
  }
});

Deno.test("a date taken wins over a date scanned, wherever each stands", () => {
  const scanned = { exif: exif({ 0x9004: "2020:01:02 03:04:05" }), sidecars: [packet('xmp:CreateDate="2020-01-02"')] };
  assert.equal(timeOf(scanned), "2020-01-02T03:04:05");
  assert.equal(timeOf({ ...scanned, iptc: iptc({ 55: "19870605", 60: "123000+0200" }) }), "1987-06-05T12:30:00+02:00");
  assert.equal(timeOf({ ...scanned, embeddedXmp: packet('photoshop:DateCreated="2020"') }), "2020");
  const copied = exif({ 0x9003: "2020:01:02 03:04:05" });
  assert.equal(timeOf({ exif: copied, embeddedXmp: packet('photoshop:DateCreated="1987"') }), "1987");
  const stale = packet('photoshop:DateCreated="2019-05-05T01:00:00"');
  assert.equal(timeOf({ exif: copied, embeddedXmp: stale }), "2020-01-02T03:04:05");
});

Deno.test("Takeout's time in UTC yields to the camera's own, unless it was corrected", () => {
  const camera = exif({ 0x9003: "2024:05:04 22:00:07" });
  assert.equal(timeOf({ exif: camera, takeout: takeout("2024-05-05T05:00:09Z") }), "2024-05-04T22:00:07");
  assert.equal(timeOf({ exif: camera, takeout: takeout("1999-12-31T12:00:00Z") }), "1999-12-31T12:00:00+00:00");
  assert.equal(timeOf({ takeout: takeout("1970-01-01T00:00:00Z") }), undefined);
});

Deno.test("a stock description is no caption or title, in any source, and the next source has its turn", () => {
  for (const stock of ["OLYMPUS DIGITAL CAMERA   ", "SONY DSC", "Model 1"]) {
    const everywhere = {
      sidecars: [packet(`dc:description="${stock}" dc:title="${stock}"`)],
      takeout: takeout("2024", { description: stock }),
      embeddedXmp: packet(`tiff:ImageDescription="${stock}"`),
      iptc: iptc({ 120: stock, 5: stock }),
      exif: exif({ 0x10e: stock, 0x110: "Model 1", 0x9c9b: windows(stock) }),
    };
    assert.deepEqual(describe(everywhere).fields, {}, stock);
    assert.deepEqual(describe({ ...everywhere, iptc: iptc({ 120: "Harbour" }) }).fields, { caption: "Harbour" });
  }
  for (const caption of ["<b>Harbour</b>", "My first DIGITAL CAMERA"]) {
    assert.equal(describe({ iptc: iptc({ 120: caption }) }).fields.caption, caption);
  }
});

Deno.test("Windows' tags are read, but not a drone's notes in them", () => {
  const tags = {
    0x9c9b: windows("Été"),
    0x9c9c: windows("写真"),
    0x9c9d: windows("Ann"),
    0x9c9e: windows("sea; sun;"),
  };
  assert.partialDeepStrictEqual(describe({ exif: exif({ ...tags, 0x4749: shortEntry(75) }) }), {
    fields: { title: "Été", caption: "写真", creator: "Ann", rating: 4 },
    keywords: [["sea"], ["sun"]],
  });
  const ratings = [0, 1, 25, 50, 75, 99].map((it) =>
    describe({ embeddedXmp: packet(`MicrosoftPhoto:Rating="${it}"`) })
  );
  assert.deepEqual(ratings.map(({ fields }) => fields.rating), [0, 1, 2, 3, 4, 5]);
  const { fields, keywords } = describe({ exif: exif({ ...tags, 0x10f: "DJI" }) });
  assert.deepEqual([fields, keywords], [{}, undefined]);
});

Deno.test("a position has its side, and 0, 0 is none in any source", () => {
  const inXmp = (north: string, east: string, more = "") =>
    packet(`exif:GPSLatitude="${north}" exif:GPSLongitude="${east}" ${more}`);
  const sides = 'exif:GPSLatitudeRef="S" exif:GPSLongitudeRef="W"';
  const camera = exif({}, { 1: "S", 2: rationalEntry(33, 1, 27, 1, 0, 1), 3: "W", 4: "70,39.6,0" });
  const forms = [
    { sidecars: [inXmp("33.45", "70.66", sides)] },
    { sidecars: [inXmp("-33.45", "-70.66", sides)] },
    { embeddedXmp: inXmp("33,27,0S", "70,39.6W") },
    {
      exif: camera,
      sidecars: [inXmp("0,0N", "0,0E")],
      takeout: takeout("2024", { geoData: { latitude: 0, longitude: 0 } }),
    },
    { exif: camera, sidecars: [inXmp("33,45", "70,66")] },
  ];
  for (const sources of forms) assert.deepEqual(describe(sources).fields.gps, { latitude: -33.45, longitude: -70.66 });
});

Deno.test("a lens goes by its name, or else by its focal lengths, and never by a placeholder", () => {
  const lensOf = (sources) => describe(sources).cameraData.lens;
  const range = rationalEntry(18, 1, 55, 1, 35, 10, 56, 10);
  for (const placeholder of ["----", "0.0 mm f/0.0", "Unknown (65535)", "65535"]) {
    const sources = {
      exif: exif({ 0xa434: placeholder, 0xa432: range }),
      embeddedXmp: packet(`aux:Lens="${placeholder}"`),
    };
    assert.equal(lensOf(sources), "18-55mm f/3.5-5.6", placeholder);
  }
  assert.equal(lensOf({ sidecars: [packet('aux:LensInfo="50/1 50/1 0/0 0/0"')] }), "50mm");
  assert.equal(lensOf({ exif: exif({ 0xa432: range }), makerNotes: { lens: "Гелиос" } }), "Гелиос");
  assert.equal(lensOf({ exif: exif({ 0xa432: rationalEntry(0, 1, 0, 1, 0, 1, 0, 1) }) }), undefined);
});

Deno.test("camera data that is only in XMP is read, with the same limits", () => {
  const embeddedXmp = packet(
    'tiff:Model="Model 1" exif:ISOSpeedRatings="400" exif:FNumber="28/10" exif:ExposureTime="1/250" ' +
      'exif:FocalLength="0/1" exif:ExposureBiasValue="-2147483648/1"',
  );
  assert.deepEqual(describe({ embeddedXmp }).cameraData, {
    camera: "Model 1",
    iso: 400,
    aperture: 2.8,
    shutterSpeed: 0.004,
  });
});

Deno.test("people are the names on faces, not those on pets", () => {
  const microsoft = `<MP:RegionInfo rdf:parseType="Resource"><MPRI:Regions><rdf:Bag>
    <rdf:li MPReg:PersonDisplayName="ada"/><rdf:li MPReg:PersonDisplayName="Bo"/><rdf:li MPReg:Rectangle="0,0,1,1"/>
    </rdf:Bag></MPRI:Regions></MP:RegionInfo>`;
  const embeddedXmp = packet("", regions(["Face", "Ada"], ["Pet", "Rex"], ["Face", " "]) + microsoft);
  assert.deepEqual(describe({ embeddedXmp }).people, ["Ada", "Bo"]);
  assert.deepEqual(describe({ embeddedXmp, takeout: takeout("2024", { people: [{ name: "Cy" }] }) }).people, ["Cy"]);
});
