import assert from "node:assert/strict";
import * as fc from "fast-check";
import { drawingReader } from "../../../../engine/develop/local/drawing_reader.ts";
import { drawingBytes, valuesOf } from "../../../../engine/develop/local/layers.ts";
import { rowPositions } from "../../../../engine/develop/local/positions.ts";
import { clamp } from "../../../../engine/image/clamp.ts";
import { allocate, releaseKernelMemory } from "../../../../engine/kernels/kernels.ts";

function bilinear(drawing, u, v) {
  const { width, height, bits } = drawing;
  const at = (x, y) => valuesOf(drawing)[Math.min(y, height - 1) * width + Math.min(x, width - 1)];
  const [x, y] = [clamp(u * width - 0.5, 0, width - 1), clamp(v * height - 0.5, 0, height - 1)];
  const across = (row) => at(x | 0, row) + x % 1 * (at((x | 0) + 1, row) - at(x | 0, row));
  return (across(y | 0) + y % 1 * (across((y | 0) + 1) - across(y | 0))) / (2 ** bits - 1);
}

Deno.test("a drawing reads as plain bilinear interpolation, at any angle and scale", () => {
  const side = fc.integer({ min: 1, max: 150 });
  const cases = fc.record({
    width: side,
    height: side,
    columns: side,
    bits: fc.constantFrom(8, 16),
    degrees: fc.oneof(fc.constant(0), fc.integer({ min: -180, max: 180 })),
    edge: fc.integer({ min: 1, max: 100 }),
  });
  const property = fc.property(cases, ({ columns, degrees, edge, ...shape }) => {
    const plan = { ...shape, area: { left: 0, top: 0, width: 1, height: 1 }, fitsSource: true };
    const drawing = { ...plan, buffer: new SharedArrayBuffer(drawingBytes(plan)) };
    const full = 2 ** plan.bits - 1;
    // A disc that is full inside and empty outside, with a rim of other values.
    valuesOf(drawing).forEach((_, at, values) => {
      values[at] = clamp((edge - Math.hypot(at % plan.width, at / plan.width | 0)) / 3, 0, 1) * full;
    });
    const [cos, sin] = [Math.cos, Math.sin].map((wave) => wave(degrees * Math.PI / 180));
    const pointAt = (column, row) => {
      const [x, y] = [column / columns - 0.5, row / 40 - 0.5];
      return [0.5 + x * cos - y * sin, 0.5 + x * sin + y * cos];
    };
    const [read, positions, out] = [drawingReader(drawing), rowPositions(columns, pointAt), allocate(columns)];
    for (let row = 0; row < 40; row++) {
      read(positions(row), out);
      out.forEach((weight, column) => assert(Math.abs(weight - bilinear(drawing, ...pointAt(column, row))) < 1e-3));
    }
    releaseKernelMemory();
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});
