import assert from "node:assert/strict";
import * as fc from "fast-check";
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
