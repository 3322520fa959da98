import assert from "node:assert/strict";
import { parseTakeout } from "../../../engine/metadata/takeout.ts";

Deno.test("a null in Takeout's JSON is neither 1970 nor the equator", () => {
  const json = { photoTakenTime: { timestamp: null }, geoData: { latitude: null, longitude: 11.5 } };
  const { taken, positions } = parseTakeout(new TextEncoder().encode(JSON.stringify(json)));
  assert.deepEqual([taken, positions[0]], [undefined, { latitude: NaN, longitude: 11.5 }]);
});
