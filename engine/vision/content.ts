// Finds what a mask asks for in a picture, with whichever models that takes.
import { meanOf, type Plane } from "../image/plane.ts";
import { areaOf, centreOf, contains } from "./boxes.ts";
import type { ContentRequest, ContentWeights } from "./content_request.ts";
import { detectThings, type Thing } from "./detector.ts";
import { faceMatte } from "./face_matte.ts";
import { type FaceShape, findFaceShapes } from "./face_mesh.ts";
import { matteOfOutline } from "./matting.ts";
import { type Outliner, outlinerFor } from "./outliner.ts";
import type { Pixels } from "./preview.ts";
import { union, valueAt } from "./regions.ts";
import { roughSky, roughSubject } from "./rough_maps.ts";
import { hasSky, skyMatte } from "./sky.ts";
import { hasSubject, outlineObject, outlineSubject } from "./subject.ts";

const MAX_PEOPLE = 40;
/** DETR also takes dolls and statues for people, but is then less sure. */
const SURE_PERSON = 0.9;

/** A picture, and what the models have made of it so far. */
export class ContentFinder {
  #outliner?: Promise<Outliner>;
  #things?: Promise<Thing[]>;
  #faces?: Promise<FaceShape[]>;

  constructor(readonly pixels: Pixels) {}

  /** How much of each pixel is what is asked for, from 0 to 255. Undefined if the picture has no such thing. */
  async find(request: ContentRequest, weights: ContentWeights): Promise<Plane<Uint8Array> | undefined> {
    const found = await this.#matte(request, weights);
    if (!found || meanOf(found) < 1e-5) return undefined;
    // Fewer levels compress far better, and the edge is worked out again from the photo when it is rendered.
    const levels = new Uint8Array(found.values.length);
    for (let at = 0; at < levels.length; at++) levels[at] = 5 * (51 * found.values[at] + 0.5 | 0);
    return { ...found, values: levels };
  }

  async #matte(request: ContentRequest, weights: ContentWeights): Promise<Plane | undefined> {
    const { pixels } = this;
    const outline: Outliner = async (prompt) => (await (this.#outliner ??= outlinerFor(pixels, weights.sam!)))(prompt);
    const things = (): Promise<Thing[]> => this.#things ??= detectThings(pixels, weights.detr!);
    const refined = (logits?: Plane): Plane | undefined => logits && matteOfOutline(pixels, logits);
    switch (request.kind) {
      case "object":
        return refined(await outlineObject(request, outline));
      case "sky": {
        const sky = await roughSky(pixels, weights.dino!);
        return hasSky(sky) ? await skyMatte(pixels, sky, outline) : undefined;
      }
      case "subject": {
        const subject = await roughSubject(pixels, weights.dino!);
        return hasSubject(subject) ? refined(await outlineSubject(subject, await things(), outline)) : undefined;
      }
      case "person":
        return refined(await outlinePeople(await things(), request.points, outline));
      case "face": {
        const faces = chooseFaces(await (this.#faces ??= findFaceShapes(pixels)), request.points);
        return faces.length > 0 ? faceMatte(pixels, faces) : undefined;
      }
    }
  }
}

/** Everyone, or those who are under the points. */
async function outlinePeople(
  things: Thing[],
  points: number[][] | undefined,
  outline: Outliner,
): Promise<Plane | undefined> {
  const people = things.filter(({ kind }) => kind === "person");
  const outlines: Plane[] = [];
  for (const { box } of points ? [] : people.filter(({ score }) => score >= SURE_PERSON).slice(0, MAX_PEOPLE)) {
    outlines.push(await outlineObject({ box }, outline));
  }
  for (const point of points ?? []) {
    // Boxes overlap in a group, so the outlines decide who is under the point.
    const near: Plane[] = [];
    for (const { box } of people.filter(({ box }) => contains(box, point))) {
      near.push(await outlineObject({ box }, outline));
    }
    const [nearest] = near.sort((a, b) => valueAt(b, point) - valueAt(a, point));
    if (nearest && valueAt(nearest, point) > -5) outlines.push(nearest);
  }
  return outlines.length > 0 ? union(outlines) : undefined;
}

/** All faces, or for each point the face that it is on, or else the nearest that could belong to a body there. */
function chooseFaces(faces: FaceShape[], points: number[][] | undefined): FaceShape[] {
  if (!points) return faces;
  return points.flatMap((point) => {
    const distance = ({ box }: FaceShape): number => {
      const [x, y] = centreOf(box);
      const [across, down] = [(point[0] - x) / (box[2] - box[0]), (point[1] - y) / (box[3] - box[1])];
      return contains(box, point) ? areaOf(box) - 1 : Math.hypot(across, down > 0 ? down / 4 : down);
    };
    return faces.filter((face) => distance(face) < 2.5).sort((a, b) => distance(a) - distance(b)).slice(0, 1);
  });
}
