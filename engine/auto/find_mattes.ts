// Has the models find what a picture's masks ask for.
import { hash } from "node:crypto";
import type { Darkroom } from "../develop/darkroom.ts";
import { throughLens } from "../develop/lens_warp.ts";
import type { Shape } from "../develop/masks.ts";
import { type Matte, NOTHING_FOUND } from "../develop/mattes.ts";
import type { Picture } from "../develop/picture.ts";
import { isOrientationKey, userOrientation } from "../develop/settings.ts";
import { inverseOrientation, type Point } from "../image/orientation.ts";
import { type ContentRequest, MODELS_FOR } from "../vision/content_request.ts";
import type { Downloading } from "../vision/model_store.ts";
import { PREVIEW_SIZE } from "../vision/preview_sizes.ts";
import type { Vision } from "../vision/vision.ts";

function requestKind({ kind, part }: Shape): ContentRequest["kind"] {
  return part ?? (kind === "background" ? "subject" : kind as ContentRequest["kind"]);
}

/** The models see the unedited photo, so that a matte suits every later edit. A named person must have `points` by now. */
export async function findMatte(
  darkroom: Darkroom,
  vision: Vision,
  picture: Picture,
  shape: Shape,
  downloading: Downloading,
): Promise<Matte> {
  const kind = requestKind(shape);
  const weights = await vision.models.obtain(MODELS_FOR[kind], downloading);
  const { lens } = await darkroom.layout(picture);
  const inFile = (point: number[]): number[] => lens ? throughLens(lens, 1)(point as Point) : point;
  const { box, points, exclude } = shape;
  const request = {
    kind,
    box: box && [...inFile(box.slice(0, 2)), ...inFile(box.slice(2))],
    points: points?.map(inFile),
    exclude: exclude?.map(inFile),
  };
  const turns = Object.entries(picture.settings).filter(([key]) => isOrientationKey(key));
  const settings = { ...Object.fromEntries(turns), "optics.lensProfile": 0 };
  const pixels = await darkroom.pixels({ path: picture.path, settings }, PREVIEW_SIZE);
  const toFile = inverseOrientation(userOrientation(settings));
  const found = await vision.run("findContent", pixels, request, weights, toFile);
  return found ? { ...found, digest: hash("sha1", found.packed) } : NOTHING_FOUND;
}
