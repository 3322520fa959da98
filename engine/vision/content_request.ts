import type { Box } from "./boxes.ts";

/** Something to find in a picture. For "person" and "face", `points` choose among several. */
export interface ContentRequest {
  kind: "object" | "sky" | "subject" | "person" | "face";
  box?: Box;
  points?: number[][];
  exclude?: number[][];
}

/** The paths of the models' files. */
export type ContentWeights = Partial<Record<"sam" | "dino" | "detr", string>>;

/** The downloads that each kind needs. */
export const MODELS_FOR: Record<ContentRequest["kind"], (keyof ContentWeights)[]> = {
  object: ["sam"],
  sky: ["dino", "sam"],
  subject: ["dino", "detr", "sam"],
  person: ["detr", "sam"],
  face: [],
};
