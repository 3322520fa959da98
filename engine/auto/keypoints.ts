// Spots of a picture that can be found again in another frame of the scene, at any size and exposure: corners (Shi and
// Tomasi, 1994) on a pyramid, each described by the gradients around it as in SIFT (Lowe, 2004), without its rotation.

/** One channel of a picture. */
interface Plane {
  values: Float32Array;
  width: number;
  height: number;
}

export interface Keypoints {
  /** For each: x, y and the size of a pixel at its level, all in shares of the picture's width. */
  places: Float32Array;
  descriptors: Float32Array;
}

const CELLS = 4;
const DIRECTIONS = 8;
export const DESCRIPTOR_LENGTH = CELLS * CELLS * DIRECTIONS;
const CELL_PIXELS = 5;
const RADIUS = CELLS * CELL_PIXELS / 2;
const LEVEL_STEP = 1.3;
/** One corner is taken from each square of this side, so that they cover the picture. */
const SPACING = 20;
const LEAST_STRENGTH = 2e-5;

/** Smooths with the kernel 1 2 1 in both directions. */
function smoothed({ values, width, height }: Plane): Plane {
  const [across, result] = [values.slice(), values.slice()];
  for (let at = 1; at < values.length - 1; at++) across[at] = (values[at - 1] + 2 * values[at] + values[at + 1]) / 4;
  for (let at = width; at < values.length - width; at++) {
    result[at] = (across[at - width] + 2 * across[at] + across[at + width]) / 4;
  }
  return { values: result, width, height };
}

function shrunk(plane: Plane): Plane {
  const [width, height] = [plane.width, plane.height].map((side) => Math.floor(side / LEVEL_STEP));
  const [from, stride, values] = [plane.values, plane.width, new Float32Array(width * height)];
  for (let y = 0; y < height; y++) {
    const top = Math.min((y + 0.5) * LEVEL_STEP - 0.5, plane.height - 1.001);
    for (let x = 0; x < width; x++) {
      const left = Math.min((x + 0.5) * LEVEL_STEP - 0.5, stride - 1.001);
      const at = (top | 0) * stride + (left | 0);
      const upper = from[at] + left % 1 * (from[at + 1] - from[at]);
      const lower = from[at + stride] + left % 1 * (from[at + stride + 1] - from[at + stride]);
      values[y * width + x] = upper + top % 1 * (lower - upper);
    }
  }
  return { values, width, height };
}

/** The strongest corner of each square, by its index in the plane. */
function cornersOf(dx: Plane, dy: Plane): number[] {
  const { width, height } = dx;
  const product = (a: Plane, b: Plane): Float32Array =>
    smoothed(smoothed({ width, height, values: a.values.map((value, at) => value * b.values[at]) })).values;
  const [xx, xy, yy] = [product(dx, dx), product(dx, dy), product(dy, dy)];
  const squares = new Map<number, { at: number; strength: number }>();
  for (let y = RADIUS + 1; y < height - RADIUS - 1; y++) {
    for (let x = RADIUS + 1, at = y * width + x; x < width - RADIUS - 1; x++, at++) {
      const strength = (xx[at] + yy[at]) / 2 - Math.sqrt(((xx[at] - yy[at]) / 2) ** 2 + xy[at] ** 2);
      if (strength < LEAST_STRENGTH) continue;
      const square = (y / SPACING | 0) * width + (x / SPACING | 0);
      if (strength > (squares.get(square)?.strength ?? 0)) squares.set(square, { at, strength });
    }
  }
  return [...squares.values()].map(({ at }) => at);
}

/** Square roots of the histogram's shares (RootSIFT), so that the dot product of two says how alike they are. */
function describe(dx: Plane, dy: Plane, centre: number): Float32Array {
  const histogram = new Float32Array(DESCRIPTOR_LENGTH);
  let total = 1e-9;
  for (let y = 0; y < 2 * RADIUS; y++) {
    for (let x = 0, at = centre + (y - RADIUS) * dx.width - RADIUS; x < 2 * RADIUS; x++, at++) {
      const size = Math.sqrt(dx.values[at] ** 2 + dy.values[at] ** 2);
      const direction = (Math.atan2(dy.values[at], dx.values[at]) / Math.PI + 1) * DIRECTIONS / 2;
      const cell = ((y / CELL_PIXELS | 0) * CELLS + (x / CELL_PIXELS | 0)) * DIRECTIONS;
      histogram[cell + (direction | 0) % DIRECTIONS] += size * (1 - direction % 1);
      histogram[cell + (direction + 1 | 0) % DIRECTIONS] += size * (direction % 1);
      total += size;
    }
  }
  return histogram.map((count) => Math.sqrt(count / total));
}

/** `light` is luminance. Its logarithm is used, so that a change of exposure changes no gradient. */
export function findKeypoints(light: Plane): Keypoints {
  const floor = 0.05 * light.values.reduce((sum, value) => sum + value, 1e-6) / light.values.length;
  let plane = smoothed({ ...light, values: light.values.map((value) => Math.log(value + floor)) });
  const [places, descriptors]: [number[], Float32Array[]] = [[], []];
  for (let pixel = 1 / light.width; Math.min(plane.width, plane.height) > 3 * RADIUS; pixel *= LEVEL_STEP) {
    const { values, width } = plane;
    const slope = (step: number): Plane => ({
      ...plane,
      values: values.map((value, at) => (values[at + step] ?? value) - (values[at - step] ?? value)),
    });
    const [dx, dy] = [slope(1), slope(width)];
    for (const at of cornersOf(dx, dy)) {
      places.push((at % width + 0.5) * pixel, (Math.floor(at / width) + 0.5) * pixel, pixel);
      descriptors.push(describe(dx, dy, at));
    }
    plane = shrunk(smoothed(plane));
  }
  const joined = new Float32Array(descriptors.length * DESCRIPTOR_LENGTH);
  descriptors.forEach((descriptor, index) => joined.set(descriptor, index * DESCRIPTOR_LENGTH));
  return { places: Float32Array.from(places), descriptors: joined };
}
