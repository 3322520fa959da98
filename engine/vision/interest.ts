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
