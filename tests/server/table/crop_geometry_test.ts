import assert from "node:assert/strict";
import * as fc from "fast-check";
import { fitInside } from "../../../engine/develop/fit_inside.ts";
import { dragged, forSaving, ratioOf, sizeOf, withRatio } from "../../../server/table/page/develop/crop_geometry.ts";

Deno.test("a dragged crop is one that the engine keeps; a move keeps its size, and a lock its ratio", () => {
  const between = (min, max) => fc.integer({ min: 100 * min, max: 100 * max }).map((it) => it / 100);
  const edges = fc.constantFrom([0, 1, 2, 3], [0], [1], [2], [3], [0, 1], [2, 1], [2, 3], [0, 3]);
  const drags = fc.array(fc.tuple(edges, between(-1, 1), between(-1, 1)), { maxLength: 6 });
  const frame = { width: 6000, height: 4000 };
  fc.assert(
    fc.property(between(-45, 45), between(0.5, 2), drags, (angle, ratio, drags) => {
      const crop = { frame, angle, rect: withRatio({ frame, angle, rect: [0, 0, 1, 1] }, ratio) };
      for (const [edges, ...by] of drags) {
        const before = sizeOf(crop);
        const wanted = dragged(crop, edges, by, true);
        crop.rect = fitInside(frame, forSaving(wanted), angle);
        assert(crop.rect.every((edge, index) => Math.abs(edge - wanted[index]) < 1e-4));
        assert(Math.abs(ratioOf(crop) / ratio - 1) < 1e-3);
        if (edges.length === 4) assert(Math.abs(sizeOf(crop).width - before.width) < 0.5);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
