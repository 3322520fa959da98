// A DNG's gain maps, with which phones and drones correct lens shading.
import { doublesOf, type Opcode, wordsOf } from "./opcodes.ts";
import type { SensorPlace } from "./sensor_place.ts";
import type { SensorValues } from "./sensor_values.ts";

/** Five stops. No lens shades more. */
const MAX_GAIN = 32;

/** A grid of gains. Pairs are `[down, across]`. */
export interface GainMap {
  /** Whether its planes are red, green and blue, rather than the mosaic's one. */
  byColor: boolean;
  start: number[];
  end: number[];
  firstPlane: number;
  planes: number;
  pitch: number[];
  points: number[];
  spacing: number[];
  origin: number[];
  mapPlanes: number;
  gains: number[];
}

/** Throws if the map makes no sense. */
export function readGainMap({ data, list }: Opcode): GainMap {
  const [start, end, [firstPlane, planes], pitch, points] = [0, 8, 16, 24, 32].map((at) => wordsOf(data, at, 2));
  const [spacing, origin] = [40, 56].map((at) => doublesOf(data, at, 2));
  const mapPlanes = data.getUint32(72);
  const length = points[0] * points[1] * mapPlanes;
  if (length === 0 || 76 + 4 * length > data.byteLength || pitch.includes(0)) throw new RangeError();
  const gains = Array.from({ length }, (_, i) => data.getFloat32(76 + 4 * i));
  const credible = gains.every((gain) => gain > 0 && gain <= MAX_GAIN) &&
    [...origin, ...spacing].every(Number.isFinite);
  if (!credible) throw new RangeError();
  return { byColor: list === 3, start, end, firstPlane, planes, pitch, points, spacing, origin, mapPlanes, gains };
}

const hasPlane = ({ firstPlane, planes }: GainMap, plane: number): boolean =>
  plane >= firstPlane && plane < firstPlane + planes;

/** For each of `count` pixels along an axis (0 is down, 1 across): its place on the map's grid, or -1 outside the map. */
function gridPlaces(map: GainMap, axis: number, count: number, { active, picture }: SensorPlace): Float32Array {
  const [edge, length, whole] = axis
    ? [picture.left, picture.width, active.width]
    : [picture.top, picture.height, active.height];
  const { start, end, pitch, origin, spacing, points } = map;
  return new Float32Array(count).map((_, i) => {
    const pixel = edge + (i + 0.5) * length / count;
    if (pixel < start[axis] - pitch[axis] + 1 || pixel > end[axis] + pitch[axis] - 1) return -1;
    return Math.max(0, Math.min(points[axis] - 1, (pixel / whole - origin[axis]) / spacing[axis])) || 0;
  });
}

/** Some samples of each row: `first` and then every `step`th, which belong to every `pixelStep`th pixel from `pixel`. */
interface Run {
  first: number;
  step: number;
  pixel: number;
  pixelStep: number;
  black: number;
  white: number;
}

/** One plane's gains along the grid, between two of its rows. */
function gainsAt({ points, mapPlanes, gains }: GainMap, plane: number, down: number, power: number): Float32Array {
  const [above, below] = [Math.floor(down), Math.ceil(down)].map((row) => row * points[1] * mapPlanes);
  return new Float32Array(points[1] + 1).map((_, column) => {
    const i = Math.min(column, points[1] - 1) * mapPlanes + Math.min(plane, mapPlanes - 1);
    const gain = gains[above + i] + down % 1 * (gains[below + i] - gains[above + i]);
    return power === 1 ? gain : gain ** power;
  });
}

function amplifyRun(samples: Uint16Array, run: Run, across: Float32Array, gains: Float32Array): void {
  const { step, pixelStep, black, white } = run;
  for (let x = run.pixel, i = run.first; x < across.length; x += pixelStep, i += step) {
    const place = across[x], column = place | 0;
    if (place < 0) continue;
    const value = black +
      (samples[i] - black) * (gains[column] + (place - column) * (gains[column + 1] - gains[column]));
    samples[i] = value > white ? white : value > 0 ? value + 0.5 : 0;
  }
}

/** The value at which a colour saturates. What is blown must stay at one level, or it would take on the map's tint. */
const whiteOf = ({ limits, scales }: SensorValues, color: number): number =>
  Math.min(65535, limits[color] / scales[color]);

function applyToMosaic(map: GainMap, mosaic: SensorValues, place: SensorPlace): void {
  const { width, height, pattern, blacks } = mosaic;
  const { start, pitch } = map;
  const samples = new Uint16Array(mosaic.buffer);
  const [down, across] = [height, width].map((count, axis) => gridPlaces(map, axis, count, place));
  const first = (axis: number, edge: number): number =>
    start[axis] + Math.max(0, Math.ceil((edge - start[axis]) / pitch[axis])) * pitch[axis] - edge;
  // An odd pitch reaches both colours of a row, which are then two runs.
  const step = pitch[1] % 2 ? 2 * pitch[1] : pitch[1];
  const left = first(1, place.picture.left);
  for (let y = first(0, place.picture.top); y < height; y += pitch[0]) {
    for (let x = left; x < left + step && down[y] >= 0; x += pitch[1]) {
      const site = (y & 1) * 2 + (x & 1), color = pattern![site], plane = map.byColor ? color : 0;
      if (!hasPlane(map, plane)) continue;
      const [black, white] = [blacks[site], Math.min(65535, blacks[site] + whiteOf(mosaic, color))];
      const run = { first: y * width + x, step, pixel: x, pixelStep: step, black, white };
      amplifyRun(samples, run, across, gainsAt(map, plane, down[y], 1));
    }
  }
}

/** The sensor that LibRaw has demosaiced. */
export interface DemosaicedSensor {
  /** Whether it recorded one colour at each pixel. */
  wasMosaic: boolean;
  /** The colour at a pixel of the active area, if it is a Bayer sensor. */
  colorAt?(x: number, y: number): number;
}

/** The share of the sensor's red, green and blue pixels that a map reaches. Phones give each green a map of its own. */
function colorShares({ start, pitch }: GainMap, colorAt: DemosaicedSensor["colorAt"]): number[] {
  if (!colorAt) return Array(3).fill(1 / (pitch[0] * pitch[1]));
  const shares = [0, 0, 0];
  for (const [down, across] of [[0, 0], [0, 1], [1, 0], [1, 1]]) {
    const color = colorAt(start[1] + across * pitch[1], start[0] + down * pitch[0]);
    shares[color] += (color === 1 ? 0.5 : 1) / (pitch[0] * pitch[1]);
  }
  return shares;
}

function applyToFullColor(map: GainMap, values: SensorValues, place: SensorPlace, sensor: DemosaicedSensor): void {
  const { width, height } = values;
  const samples = new Uint16Array(values.buffer);
  const [down, across] = [height, width].map((count, axis) => gridPlaces(map, axis, count, place));
  const onMosaic = sensor.wasMosaic && !map.byColor;
  // A map that reaches half of a colour's pixels gives the square root of its gain, so two such maps average.
  colorShares(map, onMosaic ? sensor.colorAt : undefined).forEach((share, color) => {
    const plane = onMosaic ? 0 : color;
    if (share === 0 || !hasPlane(map, plane)) return;
    for (let y = 0; y < height; y++) {
      const run = {
        first: 3 * y * width + color,
        step: 3,
        pixel: 0,
        pixelStep: 1,
        black: 0,
        white: whiteOf(values, color),
      };
      if (down[y] >= 0) amplifyRun(samples, run, across, gainsAt(map, plane, down[y], share));
    }
  });
}

/** Applies a map in place. */
export function applyGainMap(map: GainMap, values: SensorValues, place: SensorPlace, sensor: DemosaicedSensor): void {
  if (values.pattern) applyToMosaic(map, values, place);
  else applyToFullColor(map, values, place, sensor);
}
