import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { parseTemplate } from "../../../engine/files/templates.ts";
import { sortMoments } from "../../../engine/metadata/capture_order.ts";
import { startRig } from "../../lightroom/rig.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { photoBytes, writeFile } from "../library/photos.ts";
import { scratchLibrary } from "../library/scratch_library.ts";

/** In the order they were taken. One camera was left on UTC, and another records no zone. */
const SHOOT = [
  ["z-undated", undefined],
  ["y-year", "1987:00:00 00:00:00"],
  ["x-month", "1987:06:00 00:00:00"],
  ["w-day", "1987:06:05 12:00:00"],
  ["v-local", "2024:05:04 10:00:00", "+02:00"],
  ["u-utc", "2024:05:04 08:30:00", "+00:00"],
  ["t-no-zone", "2024:05:04 10:45:00"],
  ["s-burst", "2024:05:04 11:00:00.1", "+02:00"],
  ["r-burst", "2024:05:04 11:00:00.25", "+02:00"],
];

async function checkHost(run) {
  using dir = scratchFolder();
  for (const [name, taken, offset] of SHOOT) {
    writeFile(join(dir.path, `${name}.jpg`), photoBytes({ taken: taken && taken + (offset ?? "") }));
  }
  await run("library.import", { paths: [dir.path] });
  const found = async (filter, ascending = true) => {
    const { photos } = await run("catalog.query", { filter, sort: { key: "captureDate", ascending } });
    return photos.map(({ fileName }) => fileName[0]).join("");
  };
  assert.equal(await found({}), "zyxwvutsr");
  assert.equal(await found({}, false), "rstuvwxyz");
  assert.equal(await found({ dateFrom: "2024-05-04", dateTo: "2024-05-04" }), "vutsr");
  assert.equal(await found({ dateFrom: "1987", dateTo: "1987" }), "yxw");
  assert.equal(await found({ dateFrom: "1987-06", dateTo: "1987-06" }), "xw");
  assert.equal(await found({ dateFrom: "1987-06-02", dateTo: "1987" }), "w");
  assert.equal(await found({ dateTo: "1987-06-05" }), "w");
  const { photos } = await run("photo.inspect", { set: "all" });
  assert.partialDeepStrictEqual(photos[0], { captured: "2024-05-04T11:00:00", subSecond: 0.25, utcOffset: "+02:00" });
  assert.deepEqual(photos.slice(-3, -1).map(({ captured }) => captured), ["1987-06", "1987"]);
}

Deno.test("fractions, zones and partial dates order and filter a library's photos", async () => {
  await using lib = await scratchLibrary();
  await checkHost(lib.run);
});

Deno.test("fractions, zones and partial dates order and filter the simulated Lightroom's photos", async () => {
  await using rig = await startRig();
  await checkHost((id, params) => rig.agent.run(id, params));
});

Deno.test("whatever the zones, each camera's photos stay in their own order", async () => {
  const hours = (count: number) => count * 3_600_000;
  const offset = fc.constantFrom(undefined, hours(-8), 0, hours(2), hours(12));
  await fc.assert(
    fc.property(fc.array(fc.record({ local: fc.nat(100).map(hours), offset })), fc.boolean(), (times, ascending) => {
      const sorted = sortMoments(times.map((time, id) => ({ id, ...time })), ascending);
      assert.deepEqual(sorted.toSorted((a, b) => a - b), [...times.keys()]);
      for (const zoned of [true, false]) {
        const clocks = sorted.map((id) => times[id]).filter((it) => (it.offset !== undefined) === zoned)
          .map(({ local, offset = 0 }) => local - offset);
        assert.deepEqual(clocks, clocks.toSorted((a, b) => ascending ? a - b : b - a));
      }
    }),
    { seed: 4, numRuns: 300 },
  );
});

Deno.test("a template gives zeros for the parts of a date that are not known", () => {
  const names = ["1987", "1987-06", "1987-06-05"].map((captured) =>
    parseTemplate("{date} {date:%H%M %B %j}")({ path: "a.jpg", seq: 1, captured })[0]
  );
  assert.deepEqual(names, ["1987-00-00 0000 Unknown 000", "1987-06-00 0000 June 000", "1987-06-05 0000 June 156"]);
});
