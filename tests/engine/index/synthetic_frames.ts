import type { Frame } from "../../../engine/index/frame.ts";
import { measurePixels } from "../../../engine/index/kernels/measure.ts";
import { seeded } from "../../support/seeded.ts";

/** A frame of a made-up scene of coloured patches, which depends on `scene` alone, seen from `pan` pixels along. */
export function syntheticFrame(id: number, scene: number, time?: number, pan = 0): Frame {
  const side = 64;
  const random = seeded((Math.imul(scene + 1, 2654435761) >>> 0) % 2147483647);
  const patches = Uint8Array.from({ length: 64 * 16 }, () => 40 + 170 * random());
  const rgb = new Uint8Array(3 * side * side);
  for (let y = 0, at = 0; y < side; y++) {
    for (let x = 0; x < side; x++, at += 3) rgb.fill(patches[(y / 6 | 0) * 64 + ((x + pan) / 6 | 0)], at, at + 3);
  }
  return { id, shot: `${id}`, time, measures: measurePixels({ rgb, width: side, height: side }) };
}
