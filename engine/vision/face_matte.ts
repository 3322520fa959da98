import { clamp } from "../image/clamp.ts";
import { boxMean, mapPlane, newPlane, type Plane } from "../image/plane.ts";
import type { FaceShape } from "./face_mesh.ts";
import { matte, trimapOf } from "./matting.ts";
import type { Pixels } from "./preview.ts";

/** The mesh ends below the hairline, so its upper half is stretched by this much. */
const FOREHEAD = 0.22;
/** How far the edge may move to meet hair or background, and how soft it is where it meets skin: shares of the face. */
const DOUBT = 0.07;
const SOFTNESS = 0.04;

/** Scanline filling, by the even-odd rule. The corners are in pixels. */
function fillPolygon(corners: number[][], { width, height, values }: Plane): void {
  for (let y = 0; y < height; y++) {
    const crossings = corners.flatMap(([x0, y0], at) => {
      const [x1, y1] = corners[(at + 1) % corners.length];
      return y0 <= y + 0.5 === y1 <= y + 0.5 ? [] : x0 + (y + 0.5 - y0) * (x1 - x0) / (y1 - y0);
    }).map((x) => clamp(Math.round(x), 0, width)).sort((a, b) => a - b);
    for (let at = 0; at < crossings.length; at += 2) {
      values.fill(1, y * width + crossings[at], y * width + crossings[at + 1]);
    }
  }
}

function withForehead(corners: number[][]): number[][] {
  const [[topX, topY], [chinX, chinY]] = [corners[0], corners[corners.length / 2]];
  const upX = topX - chinX, upY = topY - chinY;
  return corners.map(([x, y]) => {
    const height = ((x - chinX) * upX + (y - chinY) * upY) / (upX * upX + upY * upY);
    const lift = FOREHEAD * Math.max(0, height - 0.55);
    return [x + lift * upX, y + lift * upY];
  });
}

/** Faces from chin to hairline. The edge is crisp against hair and background, and fades into neck and ears. */
export function faceMatte(pixels: Pixels, faces: FaceShape[]): Plane {
  const region = newPlane(pixels);
  for (const { outline } of faces) {
    fillPolygon(withForehead(outline.map(([x, y]) => [x * pixels.width, y * pixels.height])), region);
  }
  const size = faces.reduce((sum, { box }) => sum + (box[3] - box[1]) * pixels.height, 0) / faces.length;
  const radius = Math.max(1, Math.round(SOFTNESS * size / 2));
  const soft = boxMean(boxMean(region, radius), radius);
  const byColour = matte(pixels, trimapOf(region, Math.max(2, Math.round(DOUBT * size))), soft);
  // Outside the mesh a colour may only fade out, or the edge of the doubtful band would show.
  const reach = boxMean(soft, radius).values;
  return mapPlane(byColour, (alpha, at) => Math.min(alpha, 3 * reach[at]));
}
