import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readTrackPoints } from "../../../engine/metadata/gpx.ts";
import { Track } from "../../../engine/metadata/track.ts";

Deno.test("a track crosses the date line the short way, and is not followed across a gap", () => {
  const track = new Track(
    [[0, 179.9], [10, -179.7], [1000, 5]].map(([time, longitude]) => ({ time, latitude: 1, longitude })),
  );
  assert.deepEqual([5, 20, 990, 2000].map((time) => track.positionAt(time, 100).longitude), [-179.9, -179.7, 5, 5]);
});

Deno.test("the gap is that to the nearest point, in whatever order the points come", () => {
  fc.assert(
    fc.property(fc.array(fc.nat(1000), { minLength: 1 }), fc.integer({ min: -50, max: 1050 }), (times, time) => {
      const track = new Track(times.map((time) => ({ time, latitude: time / 100, longitude: 0 })));
      assert.equal(track.gapAt(time), Math.min(...times.map((it) => Math.abs(it - time))));
      const between = Math.min(Math.max(time, track.start), track.end);
      assert(Math.abs(track.positionAt(time, Infinity).latitude - between / 100) < 1e-6);
    }),
    { seed: 19 },
  );
});

Deno.test("a GPX time or place in another form is read as it is meant, or named, and never guessed", async () => {
  const read = (time, lat = "53.5") =>
    readTrackPoints(`<gpx><trkpt lat="${lat}" lon="7"><time>${time}</time></trkpt></gpx>`, () => {});
  const clean = [{ latitude: 53.5, longitude: 7, time: Date.UTC(2026, 1, 1, 10) }];
  const forms = ["2026-02-01 10:00:00", "2026-02-01T12:00:00.0000000+0200", "<![CDATA[2026-02-01T10:00:00Z]]>"];
  forms.push("2026-02-01T12:00:00+02", "2026-02-01t10:00:00z");
  for (const time of forms) assert.deepEqual(await read(time), clean);
  for (const time of ["01/02/2026 10:00:00", "2026-02-30T10:00:00Z", "2026-02-01", "5"]) {
    await assert.rejects(read(time), new RegExp(`"${time}" near line 1`));
  }
  await assert.rejects(read(forms[0], "53,5"), /"53,5" near line 1/);
  assert.deepEqual(await read(forms[0], " "), []);
  await assert.rejects(read("<a>".repeat(200)), /nested more than 100 deep/);
});

Deno.test("GPX is read under any prefix, and other namespaces' elements are passed over, declared or not", async () => {
  const point = (prefix) =>
    `<${prefix}trkpt lat="53.5" lon="7"><${prefix}ele>3</${prefix}ele><${prefix}time>2026-02-01T10:00:00Z</${prefix}time>
     <my:time>17</my:time></${prefix}trkpt>`;
  const files = [
    `<gpx version="1.0" xmlns="http://www.topografix.com/GPX/1/0" xmlns:my="urn:my">${point("")}</gpx>`,
    `<g:gpx version="1.1" xmlns:g="http://www.topografix.com/GPX/1/1">${point("g:")}</g:gpx>`,
  ];
  for (const text of files) {
    assert.deepEqual(await readTrackPoints(text, () => {}), [{ latitude: 53.5, longitude: 7, time: 1769940000000 }]);
  }
});

Deno.test("a point that the logger wrote without a fix is passed over", async () => {
  const points = ["<fix>3d</fix>", "<fix> none </fix>", "", "<extensions><fix>none</fix></extensions>"].map((fix, i) =>
    `<trkpt lat="${50 + i}" lon="7"><time>2026-02-01T10:00:0${i}Z</time>${fix}</trkpt>`
  );
  const read = await readTrackPoints(`<gpx><trk><trkseg>${points.join("")}</trkseg></trk></gpx>`, () => {});
  assert.deepEqual(read.map(({ latitude }) => latitude), [50, 52, 53]);
});
