// Where faces are, with their outlines and eyes, by Google's BlazeFace and Face Mesh. They need no download, and say
// nothing of who a person is.
import { fileURLToPath } from "node:url";
import { clamp } from "../image/clamp.ts";
import { areaOf, type Box, distinct, sharedArea } from "./boxes.ts";
import { opennessOf } from "./eye_openness.ts";
import { type Graph, ourGraph, runModel } from "./onnx.ts";
import { type Pixels, resized } from "./preview.ts";
import { logistic } from "./regions.ts";
import { cutOut, distance, midway, pointIn, type Square } from "./square.ts";

const DETECTOR_SIDE = 128;
/** The detector's two grids, and how many guesses each cell makes. */
const ANCHOR_GRIDS = [{ cells: 16, guesses: 2 }, { cells: 8, guesses: 6 }];
/** It sees only faces that fill a good part of its square, so it looks at tiles, down to this many pixels. */
const SMALLEST_TILE = 170;
const MIN_DETECTION = 0.6;
const MESH_SIDE = 192;
const MIN_PRESENCE = 0.9;
const MAX_FACES = 64;

/** Face Mesh's numbers for the points around a face, clockwise from the forehead. */
// deno-fmt-ignore
const OVAL = [
  10, 338, 297, 332, 284, 251, 389, 356, 454, 323, 361, 288, 397, 365, 379, 378, 400, 377,
  152, 148, 176, 149, 150, 136, 172, 58, 132, 93, 234, 127, 162, 21, 54, 103, 67, 109,
];
/** For each eye: its corners, then two pairs of points on its lids. */
const EYES = [[33, 133, 160, 144, 158, 153], [263, 362, 387, 373, 385, 380]];

/** Positions run from 0 to 1. */
export interface FaceShape {
  box: Box;
  score: number;
  /** Clockwise from the top of the forehead; the chin is halfway. */
  outline: number[][];
  /** `openness` is under 0.2 for a closed eye and over 0.25 for an open one. It is missing if the eye is too small. */
  eyes: { at: number[]; openness?: number }[];
}

function faceGraph(name: string): Graph {
  const weights = fileURLToPath(import.meta.resolve("@mediapipe/face_mesh/face_mesh_solution_packed_assets.data"));
  return { ...ourGraph(name, weights), isSmall: true };
}

/** The whole picture, then squares of half the size that overlap by a third, and so on. */
function tilesOf({ width, height }: Pixels): Square[] {
  const tiles: Square[] = [];
  const long = Math.max(width, height);
  const centres = (length: number, side: number): number[] => {
    const steps = Math.max(0, Math.ceil((length - side) / (0.67 * side)));
    return Array.from(
      { length: steps + 1 },
      (_, step) => steps ? side / 2 + step * (length - side) / steps : length / 2,
    );
  };
  for (let side = 1.1 * long; side >= Math.max(Math.min(SMALLEST_TILE, long), long / 8); side /= 1.8) {
    for (const y of centres(height, side)) for (const x of centres(width, side)) tiles.push({ x, y, side, radians: 0 });
  }
  return tiles;
}

async function detectIn(levels: Pixels[], tile: Square): Promise<{ box: Box; score: number; square: Square }[]> {
  const input = cutOut(levels, tile, DETECTOR_SIDE, -1);
  const { places, scores } = await runModel(faceGraph("face_detector"), () => input);
  const found = [];
  let anchor = 0;
  for (const { cells, guesses } of ANCHOR_GRIDS) {
    for (let guess = 0; guess < cells * cells * guesses; guess++, anchor++) {
      const score = logistic(scores[anchor]);
      if (score < MIN_DETECTION) continue;
      const cell = Math.floor(guess / guesses);
      const [dx, dy, size, , firstEyeX, firstEyeY, secondEyeX, secondEyeY] = places.subarray(16 * anchor);
      const u = (cell % cells + 0.5) / cells + dx / DETECTOR_SIDE;
      const v = (Math.floor(cell / cells) + 0.5) / cells + dy / DETECTOR_SIDE;
      const [x, y] = pointIn(tile, u, v);
      const half = size / DETECTOR_SIDE * tile.side / 2;
      const radians = Math.atan2(secondEyeY - firstEyeY, secondEyeX - firstEyeX);
      found.push({ box: [x - half, y - half, x + half, y + half], score, square: { x, y, side: 3 * half, radians } });
    }
  }
  return found;
}

async function meshIn(levels: Pixels[], square: Square): Promise<{ presence: number; point(index: number): number[] }> {
  const input = cutOut(levels, square, MESH_SIDE, 0);
  const { places, scores } = await runModel(faceGraph("face_mesh"), () => input);
  return {
    presence: logistic(scores[0]),
    point: (index) => pointIn(square, places[3 * index] / MESH_SIDE, places[3 * index + 1] / MESH_SIDE),
  };
}

/** The mesh is fitted twice, since it is most exact in a square that it has chosen itself. */
async function shapeIn(levels: Pixels[], square: Square, score: number): Promise<FaceShape | undefined> {
  const first = await meshIn(levels, square);
  const [forehead, chin] = [first.point(OVAL[0]), first.point(OVAL[18])];
  const [x, y] = midway(forehead, chin);
  const radians = Math.atan2(forehead[0] - chin[0], chin[1] - forehead[1]);
  const { presence, point } = await meshIn(levels, { x, y, side: 1.5 * distance(forehead, chin), radians });
  if (Math.min(first.presence + 0.4, presence) < MIN_PRESENCE) return undefined;
  const asShares = ([x, y]: number[]): number[] => [x / levels[0].width, y / levels[0].height];
  const outline = OVAL.map(point).map(asShares);
  const [xs, ys] = [0, 1].map((axis) => outline.map((it) => clamp(it[axis], 0, 1)));
  const eyes = EYES.map((numbers) => {
    const points = numbers.map(point);
    return { at: asShares(midway(points[0], points[1])), openness: opennessOf(levels, points) };
  });
  return { box: [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)], score, outline, eyes };
}

/** The faces of about 25 pixels and more that are roughly upright, the largest first. */
export async function findFaceShapes(pixels: Pixels): Promise<FaceShape[]> {
  const levels = [pixels];
  for (let last = pixels; Math.min(last.width, last.height) > DETECTOR_SIDE; levels.push(last)) {
    last = await resized(last, { width: last.width >> 1, height: last.height >> 1 });
  }
  const detections = [];
  for (const tile of tilesOf(pixels)) detections.push(...await detectIn(levels, tile));
  const faces: FaceShape[] = [];
  for (const { square, score } of distinct(detections, 0.3).slice(0, MAX_FACES)) {
    const face = await shapeIn(levels, square, score);
    const repeats = ({ box }: FaceShape): boolean =>
      sharedArea(box, face!.box) > 0.5 * Math.min(areaOf(box), areaOf(face!.box));
    if (face && !faces.some(repeats)) faces.push(face);
  }
  return faces.sort((a, b) => areaOf(b.box) - areaOf(a.box));
}
