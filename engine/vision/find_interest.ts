import { findFaceShapes } from "./face_mesh.ts";
import { type Interest, mainFaces } from "./interest.ts";
import { brightened, type Pixels } from "./preview.ts";
import { roughSubject } from "./rough_maps.ts";
import { subjectBox } from "./subject.ts";

/** The main faces. If there are none and DINOv2's weights are given, the subject. */
export async function findInterest(picture: Pixels, dino?: string): Promise<Interest> {
  const pixels = brightened(picture);
  const faces = mainFaces(await findFaceShapes(pixels));
  return {
    faces,
    subject: dino && faces.length === 0 ? subjectBox(await roughSubject(pixels, dino)) : undefined,
  };
}
