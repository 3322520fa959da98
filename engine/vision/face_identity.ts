// Whose faces are in a picture: YuNet finds them, and SFace describes each so that it can be compared.
import { clamp } from "../image/clamp.ts";
import { distinct } from "./boxes.ts";
import { runModel, unitLength } from "./onnx.ts";
import { type Pixels, resized } from "./preview.ts";
import { cutOut, type Square } from "./square.ts";

const DETECTOR_SIDE = 640;
const STRIDES = [8, 16, 32];
const MIN_SCORE = 0.85;
const MAX_OVERLAP = 0.3;
/** In the preview. Smaller faces cannot be told apart, and would only join the wrong people. */
const MIN_FACE_PIXELS = 28;
const MAX_FACES = 64;

const FACE_SIDE = 112;
/** Where SFace expects the eyes, the tip of the nose and the corners of the mouth. */
const TEMPLATE = [[38.2946, 51.6963], [73.5318, 51.5014], [56.0252, 71.7366], [41.5493, 92.3655], [70.7299, 92.2041]];

/** What faces are recorded under, and the paths of the two models. */
export interface FaceModel {
  name: string;
  detector: string;
  recogniser: string;
}

export interface Face {
  /** `[x0, y0, x1, y1]`, from 0 to 1 in the picture as shown. */
  region: number[];
  /** How well it would serve to show who this is: higher when large and certain. */
  clarity: number;
  vector: Float32Array;
}

interface Detection {
  score: number;
  box: number[];
  landmarks: number[][];
}

/** YuNet takes a fixed square of blue, green and red planes, and predicts a face from each cell of three grids. */
async function detect(pixels: Pixels, detector: string): Promise<Detection[]> {
  const scale = Math.max(1, pixels.width / DETECTOR_SIDE, pixels.height / DETECTOR_SIDE);
  const fit = (side: number): number => Math.max(1, Math.round(side / scale));
  const { rgb, width, height } = await resized(pixels, { width: fit(pixels.width), height: fit(pixels.height) });
  const data = new Float32Array(3 * DETECTOR_SIDE ** 2);
  for (let plane = 0; plane < 3; plane++) {
    for (let y = 0; y < height; y++) {
      const row = (plane * DETECTOR_SIDE + y) * DETECTOR_SIDE;
      for (let x = 0; x < width; x++) data[row + x] = rgb[(y * width + x) * 3 + 2 - plane];
    }
  }
  const outputs = await runModel({ path: detector }, () => ({ data, shape: [1, 3, DETECTOR_SIDE, DETECTOR_SIDE] }));

  const found: Detection[] = [];
  for (const stride of STRIDES) {
    const [classes, objects, boxes, points] = ["cls", "obj", "bbox", "kps"].map((it) => outputs[`${it}_${stride}`]);
    const [columns, unit] = [DETECTOR_SIDE / stride, stride * scale];
    for (let cell = 0; cell < classes.length; cell++) {
      const score = Math.sqrt(classes[cell] * objects[cell]);
      if (!(score >= MIN_SCORE)) continue;
      const place = (from: Float32Array, at: number): number[] => [
        (cell % columns + from[at]) * unit,
        (Math.floor(cell / columns) + from[at + 1]) * unit,
      ];
      const [x, y] = place(boxes, 4 * cell);
      const [halfWidth, halfHeight] = [2, 3].map((at) => Math.exp(boxes[4 * cell + at]) * unit / 2);
      const landmarks = TEMPLATE.map((_, point) => place(points, 10 * cell + 2 * point));
      found.push({ score, box: [x - halfWidth, y - halfHeight, x + halfWidth, y + halfHeight], landmarks });
    }
  }
  return distinct(found, MAX_OVERLAP);
}

/** The square in which the landmarks best fit the template, by the least-squares similarity transform. */
function squareAround(landmarks: number[][]): Square {
  const centre = (points: number[][]): number[] =>
    [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
  const [[fromX, fromY], [toX, toY]] = [centre(landmarks), centre(TEMPLATE)];
  let along = 0, across = 0, spread = 0;
  landmarks.forEach((point, at) => {
    const [x, y, u, v] = [point[0] - fromX, point[1] - fromY, TEMPLATE[at][0] - toX, TEMPLATE[at][1] - toY];
    along += x * u + y * v;
    across += x * v - y * u;
    spread += x * x + y * y;
  });
  const [cos, sin] = [along, across].map((part) => part * spread / (along ** 2 + across ** 2));
  // A landmark counts from the middle of the first pixel, and a square from its corner.
  const [u, v] = [(FACE_SIDE - 1) / 2 - toX, (FACE_SIDE - 1) / 2 - toY];
  return {
    x: fromX + cos * u + sin * v + 0.5,
    y: fromY - sin * u + cos * v + 0.5,
    side: FACE_SIDE * Math.hypot(cos, sin),
    radians: Math.atan2(-sin, cos),
  };
}

export async function identifyFaces(pixels: Pixels, { detector, recogniser }: FaceModel): Promise<Face[]> {
  const faces: Face[] = [];
  const large = (await detect(pixels, detector)).filter(({ box }) => box[3] - box[1] >= MIN_FACE_PIXELS);
  for (const { score, box, landmarks } of large.slice(0, MAX_FACES)) {
    const input = cutOut([pixels], squareAround(landmarks), FACE_SIDE, 0, 255);
    const shares = box.map((edge, at) => edge / (at % 2 ? pixels.height : pixels.width));
    faces.push({
      region: shares.map((share) => Math.round(clamp(share, 0, 1) * 1000) / 1000),
      clarity: score * Math.min(box[3] - box[1], 2 * FACE_SIDE),
      vector: unitLength((await runModel({ path: recogniser }, (name) => name === "data" ? input : undefined)).fc1),
    });
  }
  return faces;
}
