// How sharp the faces or the subject are.
import { boxMean, newPlane, type Plane } from "../../image/plane.ts";
import type { Box } from "../../vision/boxes.ts";
import type { FaceShape } from "../../vision/face_mesh.ts";
import type { Interest } from "../../vision/interest.ts";
import type { Pixels } from "../../vision/preview.ts";
import type { CloseLook } from "../measures.ts";
import { measurePixels } from "./measure.ts";

/** The standard deviation of two box means of radius 2. */
const ADDED_BLUR = 2;
/** Only the strongest edges are compared, since grain is all that there is between them. */
const EDGE_SHARE = 0.1;
/** The outer part of a subject's box is mostly background. */
const SUBJECT_MARGIN = 0.15;

/** The brightness of a box that is given in pixels. */
function greyIn({ rgb, width, height }: Pixels, box: Box): Plane {
  const [x0, y0, x1, y1] = box.map((edge, at) => Math.round(Math.max(0, Math.min(at % 2 ? height : width, edge))));
  const grey = newPlane({ width: Math.max(0, x1 - x0), height: Math.max(0, y1 - y0) });
  for (let y = y0, to = 0; y < y1; y++) {
    for (let at = 3 * (y * width + x0); at < 3 * (y * width + x1); at += 3) {
      grey.values[to++] = rgb[at] + 2 * rgb[at + 1] + rgb[at + 2];
    }
  }
  return grey;
}

/**
 * Blurring a picture again takes much from a crisp edge's slope and little from a soft one's. That gives the blur that it
 * had, whatever its contrast (Zhuo and Sim, 2011).
 */
function blurOf(grey: Plane): number {
  const { width, values } = grey;
  const blurred = boxMean(boxMean(grey, 2), 2).values;
  const [across, down] = [1, width].map((step) => {
    const slopes = (of: Float32Array): Float32Array => of.subarray(step).map((level, at) => (level - of[at]) ** 2);
    const [own, broad] = [slopes(values), slopes(blurred)];
    const sampled = broad.filter((_, at) => at % 7 === 0).sort();
    const least = sampled[Math.floor((1 - EDGE_SHARE) * sampled.length)];
    let [before, after] = [1e-6, 1e-6];
    for (let at = 0; at < own.length; at++) {
      if (broad[at] < least || at % width === width - 1) continue;
      before += own[at];
      after += broad[at];
    }
    return ADDED_BLUR / Math.sqrt(Math.max((before / after) ** 2 - 1, 0.02));
  });
  return Math.sqrt(across * down);
}

/** A face is in focus if its eyes are. */
function measureFace(pixels: Pixels, { box, eyes }: FaceShape): CloseLook["faces"][number] {
  const [[x0, y0], [x1, y1]] = eyes.map(({ at: [x, y] }) => [x * pixels.width, y * pixels.height]);
  const eyesApart = Math.hypot(x1 - x0, y1 - y0);
  const reach = Math.max(4, 0.3 * eyesApart);
  const around = [
    Math.min(x0, x1) - reach,
    Math.min(y0, y1) - reach,
    Math.max(x0, x1) + reach,
    Math.max(y0, y1) + reach,
  ];
  const judged = eyes.flatMap(({ openness }) => openness ?? []);
  const openness = judged.length > 0 ? judged.reduce((sum, it) => sum + it) / judged.length : undefined;
  return { box, blur: blurOf(greyIn(pixels, around)), eyesApart, openness };
}

export function measureFocus(pixels: Pixels, { faces, subject }: Interest): Omit<CloseLook, "size" | "hadModel"> {
  const middle = subject?.map((edge, at) =>
    (edge + SUBJECT_MARGIN * (subject[(at + 2) % 4] - edge)) * (at % 2 ? pixels.height : pixels.width)
  );
  return {
    sharpness: measurePixels(pixels).sharpness,
    faces: faces.map((face) => measureFace(pixels, face)),
    subjectBlur: middle && blurOf(greyIn(pixels, middle)),
  };
}
