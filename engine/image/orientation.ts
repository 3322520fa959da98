/** A width and a height in pixels. */
export interface Size {
  width: number;
  height: number;
}

/** A position from 0 to 1, from the top left. */
export type Point = [x: number, y: number];

const ORIENTATIONS = [1, 2, 3, 4, 5, 6, 7, 8];

/** Whether an EXIF orientation swaps width and height. */
const isSideways = (orientation: number): boolean => orientation >= 5;

/** Whether an EXIF orientation mirrors the picture. */
export const isMirrored = (orientation: number): boolean => [2, 4, 5, 7].includes(orientation);

/** The size after an orientation is applied or taken back. */
export function orientSize({ width, height }: Size, orientation: number): Size {
  return isSideways(orientation) ? { width: height, height: width } : { width, height };
}

/** Where a point of the stored picture is in the upright one. */
export function toUpright([x, y]: readonly number[], orientation: number): Point {
  const [mirrorX, mirrorY] = [1 - x, 1 - y];
  const level: Point[] = [[x, y], [mirrorX, y], [mirrorX, mirrorY], [x, mirrorY]];
  const sideways: Point[] = [[y, x], [mirrorY, x], [mirrorY, mirrorX], [y, mirrorX]];
  const points = [...level, ...sideways];
  return points[orientation - 1];
}

/** The orientation that takes this one back. */
export const inverseOrientation = (orientation: number): number =>
  orientation === 6 ? 8 : orientation === 8 ? 6 : orientation;

/** Where a point of the upright picture is in the stored one. */
export function toStored(point: readonly number[], orientation: number): Point {
  return toUpright(point, inverseOrientation(orientation));
}

/** How to read a stored picture upright: pixel (x, y) is the stored one with the index `origin + x * right + y * down`. */
export function uprightSteps(stored: Size, orientation: number): { origin: number; right: number; down: number } {
  const { width, height } = orientSize(stored, orientation);
  const [origin, beside, below] = [[0, 0], [1, 0], [0, 1]].map(([x, y]) => {
    const [u, v] = toStored([(x + 0.5) / width, (y + 0.5) / height], orientation);
    return Math.floor(v * stored.height) * stored.width + Math.floor(u * stored.width) | 0;
  });
  return { origin, right: beside - origin, down: below - origin };
}

/** The EXIF orientation after a further clockwise turn by a multiple of 90 degrees. */
export function turnOrientation(orientation: number, degrees: number): number {
  const cycle = isMirrored(orientation) ? [2, 7, 4, 5] : [1, 6, 3, 8];
  return cycle[(cycle.indexOf(orientation) + (degrees / 90 % 4) + 4) % 4];
}

/** The EXIF orientation that has the effect of `first` and then `second`. */
export function combineOrientations(first: number, second: number): number {
  const probe = [0.125, 0.25];
  const [x, y] = toUpright(toUpright(probe, first), second);
  return ORIENTATIONS.find((orientation) => toUpright(probe, orientation).join() === `${x},${y}`)!;
}
