import assert from "node:assert/strict";
import { structureOf } from "../../../engine/auto/structure.ts";

function sampleOf(lightAt: (x: number, y: number) => number) {
  const pixels = new Float32Array(3 * 150 * 100).map((_, at) => lightAt((at / 3 | 0) % 150, at / 450 | 0));
  return { width: 150, height: 100, pixels };
}

const stripes = (at: number) => 0.3 + 0.2 * Math.sin(at / 2);

Deno.test("a scene's structure says which way its edges run, and where they are", () => {
  const strongest = (lightAt) => {
    const { lines } = structureOf(sampleOf(lightAt));
    return ["upright", "level", "slanted"][lines.indexOf(Math.max(...lines))];
  };
  assert.equal(strongest((x) => stripes(x)), "upright");
  assert.equal(strongest((_, y) => stripes(y)), "level");
  assert.equal(strongest((x, y) => stripes(x + y)), "slanted");
  const { detail: [top, , bottom] } = structureOf(sampleOf((x, y) => y < 50 ? 0.5 : stripes(x)));
  assert(top < 0.01 && bottom > 0.8);
});
