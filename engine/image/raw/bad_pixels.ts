import { type Opcode, OPCODES, wordsOf } from "./opcodes.ts";
import type { SensorPlace } from "./sensor_place.ts";
import type { SensorValues } from "./sensor_values.ts";

/** A sensor with a larger share of bad pixels is not credible. */
const MAX_BAD_SHARE = 0.05;
/** The nearest pixels of the same colour are tried first. A bad rectangle can put them further away. */
const MAX_REACH = 8;

/** Replaces each bad pixel of a mosaic by the mean of the nearest good ones at its place in the pattern. */
function interpolate({ buffer, width, height }: SensorValues, bad: Set<number>): void {
  const values = new Uint16Array(buffer);
  for (const index of bad) {
    const [x, y] = [index % width, Math.floor(index / width)];
    let [sum, count] = [0, 0];
    for (let reach = 2; reach <= MAX_REACH && count === 0; reach += 2) {
      for (const [u, v] of [[x - reach, y], [x + reach, y], [x, y - reach], [x, y + reach]]) {
        if (u < 0 || v < 0 || u >= width || v >= height || bad.has(v * width + u)) continue;
        sum += values[v * width + u];
        count++;
      }
    }
    if (count > 0) values[index] = Math.round(sum / count);
  }
}

/** Fills in the pixels that hold `marker`, unless there are so many that it must be a real value. */
export function fixMarkedPixels(mosaic: SensorValues, marker: number): void {
  const values = new Uint16Array(mosaic.buffer, 0, mosaic.width * mosaic.height);
  const bad = new Set<number>();
  for (let at = values.indexOf(marker); at >= 0; at = values.indexOf(marker, at + 1)) {
    if (bad.add(at).size > MAX_BAD_SHARE * values.length) return;
  }
  interpolate(mosaic, bad);
}

/** Applies one of DNG's two opcodes for bad pixels. Throws if it makes no sense. */
export function fixBadPixels({ id, list, data }: Opcode, mosaic: SensorValues, { active, picture }: SensorPlace): void {
  if (id === OPCODES.fixBadPixelsConstant) return fixMarkedPixels(mosaic, data.getUint32(0));
  const { width, height } = mosaic;
  const [points, rectangles] = wordsOf(data, 4, 2);
  if (12 + 8 * points + 16 * rectangles > data.byteLength) throw new RangeError();
  // The first list counts from the corner of the whole sensor.
  const left = picture.left + (list === 1 ? active.left : 0);
  const top = picture.top + (list === 1 ? active.top : 0);
  const bad = new Set<number>();
  let budget = MAX_BAD_SHARE * width * height;
  const mark = ([fromRow, fromColumn, toRow = fromRow + 1, toColumn = fromColumn + 1]: number[]): void => {
    if (Math.max(0, fromColumn - left) >= Math.min(width, toColumn - left)) return;
    for (let y = Math.max(0, fromRow - top); y < Math.min(height, toRow - top); y++) {
      for (let x = Math.max(0, fromColumn - left); x < Math.min(width, toColumn - left); x++) {
        if (--budget < 0) throw new RangeError();
        bad.add(y * width + x);
      }
    }
  };
  for (let i = 0; i < points; i++) mark(wordsOf(data, 12 + 8 * i, 2));
  for (let i = 0; i < rectangles; i++) mark(wordsOf(data, 12 + 8 * points + 16 * i, 4));
  interpolate(mosaic, bad);
}
