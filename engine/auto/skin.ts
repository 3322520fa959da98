// Faces are what a viewer judges exposure and colour by.
import type { Sample } from "../develop/darkroom.ts";
import type { Rect } from "../develop/setting_values.ts";
import { mainFaces } from "../vision/interest.ts";
import type { Vision } from "../vision/vision.ts";
import { colorIn, forModels, mean } from "./samples.ts";

/** Large enough for faces that fill a fifteenth of the picture's length. */
export const FACES_SIZE = 448;

/** For each of the picture's main faces, its cheeks and nose. No model is downloaded for this. */
export async function findSkin(vision: Vision, sample: Sample): Promise<Rect[]> {
  return mainFaces(await vision.run("findFaceShapes", forModels(sample))).map(({ box: [x0, y0, x1, y1] }) => {
    const [width, height] = [x1 - x0, y1 - y0];
    return [x0 + 0.22 * width, y0 + 0.42 * height, x1 - 0.22 * width, y0 + 0.64 * height];
  });
}

/** The mean colour of all the skin. */
export function skinColor(sample: Sample, skin: Rect[]): number[] {
  const colors = skin.map((patch) => colorIn(sample, patch));
  return [0, 1, 2].map((channel) => mean(colors.map((color) => color[channel])));
}
