import { clamp } from "../image/clamp.ts";
import { areaOf, type Box } from "./boxes.ts";
import type { FaceShape } from "./face_mesh.ts";

/** What a viewer looks at in a picture. */
export interface Interest {
  faces: FaceShape[];
  subject?: Box;
}

/** A face is a bystander's if it has less than these shares of the largest face's area, or of the picture's. */
const LEAST_SHARES = { ofLargest: 0.25, ofPicture: 0.0008 };

/** `faces` come largest first. */
export function mainFaces(faces: FaceShape[]): FaceShape[] {
  return faces.filter(({ box }) =>
    areaOf(box) >= Math.max(LEAST_SHARES.ofLargest * areaOf(faces[0].box), LEAST_SHARES.ofPicture)
  );
}

/** A face's box takes in neither hair nor ears. */
export function headOf({ box: [x0, y0, x1, y1] }: FaceShape): Box {
  const [width, height] = [x1 - x0, y1 - y0];
  return [x0 - 0.25 * width, y0 - 0.45 * height, x1 + 0.25 * width, y1 + 0.15 * height]
    .map((edge) => clamp(edge, 0, 1));
}

/** What an answer says when it had to do without the subject. */
export const NO_SUBJECT_MODEL = "The model that finds subjects is downloaded by the first subject or sky mask.";
