import assert from "node:assert/strict";
import { deltaE00 } from "../../support/delta_e.ts";
import { withoutShared } from "../../support/shared.ts";
import { chartResults, isLocal } from "./adobe_chart.ts";
import { pixelTest } from "./pixels.ts";

Deno.test("the colour difference is CIEDE2000, by its authors' test data", () => {
  assert.equal(deltaE00([50, 2.6772, -79.7751], [50, 0, -82.7485]).toFixed(4), "2.0425");
  assert.equal(deltaE00([50, 2.5, 0], [73, 25, -18]).toFixed(4), "27.1492");
});

pixelTest("every measured slider renders the chart as Camera Raw does", async () => {
  const results = await chartResults();
  assert.deepEqual(results.filter((it) => it.difference > (isLocal(it) ? 4 : 2)), []);
  assert(results.filter(({ difference }) => difference <= 0.8).length > results.length / 2);
}, withoutShared);
