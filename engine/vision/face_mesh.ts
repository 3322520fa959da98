// Where faces are, with their outlines and eyes, by Google's BlazeFace and Face Mesh. They need no download, and say
// nothing of who a person is.
import { fileURLToPath } from "node:url";
import { clamp } from "../image/clamp.ts";
import { areaOf, type Box, distinct, sharedArea } from "./boxes.ts";
import { type Graph, type Input, ourGraph, runModel } from "./onnx.ts";
import { type Pixels, resized } from "./preview.ts";
import { logistic } from "./regions.ts";

const DETECTOR_SIDE = 128;
/** The detector's two grids, and how many guesses each cell makes. */
const ANCHOR_GRIDS = [{ cells: 16, guesses: 2 }, { cells: 8, guesses: 6 }];
/** It sees only faces that fill a good part of its square, so it looks at tiles, down to this many pixels. */
const SMALLEST_TILE = 170;
const MIN_DETECTION = 0.55;
const MESH_SIDE = 192;
const MIN_PRESENCE = 0.9;
const MAX_FACES = 64;
/** The width in pixels of the smallest eye that is judged, and the width that it is judged at. */
const SMALLEST_EYE = 12;
const EYE_SIDE = 24;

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

/** A square of the picture, in pixels, that may be turned. */
interface Square {
  x: number;
  y: number;
  side: number;
  radians: number;
}

function faceGraph(name: string): Graph {
  const weights = fileURLToPath(import.meta.resolve("@mediapipe/face_mesh/face_mesh_solution_packed_assets.data"));
  return { ...ourGraph(name, weights), isSmall: true };
}

/** Where a point of a square, from 0 to 1, lies in the picture. */
function pointIn({ x, y, side, radians }: Square, u: number, v: number): number[] {
  const cos = side * Math.cos(radians), sin = side * Math.sin(radians);
  return [x + (u - 0.5) * cos - (v - 0.5) * sin, y + (u - 0.5) * sin + (v - 0.5) * cos];
}

/** A square as planes from `black` to 1. `levels` are the picture at its size, at half that, and so on. */
function cutOut(levels: Pixels[], square: Square, side: number, black: number): Input {
  const level = clamp(Math.round(Math.log2(square.side / side)), 0, levels.length - 1);
  const { rgb, width, height } = levels[level];
  const scale = width / levels[0].width;
  const [originX, originY] = pointIn(square, 0.5 / side, 0.5 / side).map((it) => it * scale - 0.5);
  const stepX = Math.cos(square.radians) * square.side / side * scale;
  const stepY = Math.sin(square.radians) * square.side / side * scale;
  const data = new Float32Array(3 * side * side).fill(black);
  const gain = (1 - black) / 255;
  for (let v = 0, to = 0; v < side; v++) {
    for (let u = 0; u < side; u++, to++) {
      const x = originX + u * stepX - v * stepY, y = originY + u * stepY + v * stepX;
      if (x < 0 || y < 0 || x >= width - 1 || y >= height - 1) continue;
      const right = x - (x | 0), low = y - (y | 0);
      for (let channel = 0, at = 3 * ((y | 0) * width + (x | 0)); channel < 3; channel++, at++) {
        const upper = rgb[at] + right * (rgb[at + 3] - rgb[at]);
        const lower = rgb[at + 3 * width] + right * (rgb[at + 3 * width + 3] - rgb[at + 3 * width]);
        data[channel * side * side + to] = black + gain * (upper + low * (lower - upper));
      }
    }
  }
  return { data, shape: [1, 3, side, side] };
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
      const [dx, dy, size, , firstEyeX, firstEyeY, secondEyeX, secondEyeY] = places.subarray(
        16 * anchor,
        16 * anchor + 8,
      );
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

const distance = (a: number[], b: number[]): number => Math.hypot(a[0] - b[0], a[1] - b[1]);
const midway = (a: number[], b: number[]): number[] => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];

/**
 * The eye aspect ratio (Soukupova and Cech, 2016), which alone takes narrow eyes for closed ones. So the height of the
 * eye's darkest part is added: an iris lies above the line between the corners, and closed lashes lie below it.
 */
function opennessOf(levels: Pixels[], [outer, inner, ...lids]: number[][]): number | undefined {
  const side = distance(outer, inner);
  if (side < SMALLEST_EYE) return undefined;
  const [x, y] = midway(outer, inner);
  const radians = Math.atan((inner[1] - outer[1]) / (inner[0] - outer[0]));
  const green = cutOut(levels, { x, y, side, radians }, EYE_SIDE, 0).data.subarray(EYE_SIDE ** 2) as Float32Array;
  const middleOf = (row: number): number =>
    green.subarray((row + 0.25) * EYE_SIDE, (row + 0.75) * EYE_SIDE).reduce((sum, level) => sum + level);
  // Rows further out would take in the brow.
  const rows = Array.from({ length: 14 }, (_, step) => step + EYE_SIDE / 2 - 7);
  const usual = rows.map(middleOf).sort((a, b) => a - b)[rows.length / 2];
  let [darkness, heights] = [1e-9, 0];
  for (const row of rows) {
    const weight = Math.max(0, usual - middleOf(row)) ** 2;
    darkness += weight;
    heights += weight * (0.5 - (row + 0.5) / EYE_SIDE);
  }
  return (distance(lids[0], lids[1]) + distance(lids[2], lids[3])) / 2 / side + heights / darkness;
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
