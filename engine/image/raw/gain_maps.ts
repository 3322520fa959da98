// A DNG's gain maps, with which phones and drones correct lens shading.
import { allocate, copyIn, kernels, upload } from "../../kernels/kernels.ts";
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
  const [corner, farCorner, [firstPlane, planes], pitch, points] = [0, 8, 16, 24, 32].map((at) => wordsOf(data, at, 2));
  // An empty area stands for the whole picture.
  const isEmpty = farCorner[0] <= corner[0] || farCorner[1] <= corner[1];
  const [start, end] = isEmpty ? [[0, 0], [Infinity, Infinity]] : [corner, farCorner];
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

/** The sensor that LibRaw has demosaiced. */
interface DemosaicedSensor {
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

/** For a value in a row: which of the map's planes it takes, and to what power. Nothing, if the map passes it by. */
type Reach = (index: number, y: number) => { plane: number; power: number } | undefined;

function reachOf(map: GainMap, { pattern }: SensorValues, { picture }: SensorPlace, sensor: DemosaicedSensor): Reach {
  const taking = (plane: number, power: number): ReturnType<Reach> =>
    power > 0 && hasPlane(map, plane) ? { plane, power } : undefined;
  if (pattern) {
    const isOnPitch = (x: number): boolean => (picture.left + x - map.start[1]) % map.pitch[1] === 0;
    return (x, y) => taking(map.byColor ? pattern[(y & 1) * 2 + (x & 1)] : 0, Number(isOnPitch(x)));
  }
  const onMosaic = sensor.wasMosaic && !map.byColor;
  // A map that reaches half of a colour's pixels gives the square root of its gain, so two such maps average.
  const shares = colorShares(map, onMosaic ? sensor.colorAt : undefined);
  return (index) => taking(onMosaic ? 0 : index % 3, shares[index % 3]);
}

/** Returns a function that gives the address of the gain of each value in a row, for one row of the map's grid. */
function gainRows(
  map: GainMap,
  across: Float32Array,
  channels: number,
  reach: Reach,
  y: number,
): (row: number) => number {
  const { points: [, columns], mapPlanes, gains } = map;
  const reached = Array.from(
    { length: across.length * channels },
    (_, i) => across[i / channels | 0] < 0 ? undefined : reach(i, y),
  );
  const slots = [0, 1].map(() => ({ row: -1, gains: allocate(reached.length) }));
  return (row) => {
    const slot = slots[row % 2];
    for (let i = 0; slot.row !== row && i < reached.length; i++) {
      const taken = reached[i], place = across[i / channels | 0], column = place | 0;
      slot.gains[i] = 1;
      if (!taken) continue;
      const at = (row * columns + column) * mapPlanes + Math.min(taken.plane, mapPlanes - 1);
      const gain = place > column ? gains[at] + (place - column) * (gains[at + mapPlanes] - gains[at]) : gains[at];
      slot.gains[i] = taken.power === 1 ? gain : gain ** taken.power;
    }
    slot.row = row;
    return slot.gains.byteOffset;
  };
}

/** The black and the white level of each value in a row. What is blown must stay level, or it would take the map's tint. */
function levelRows(
  { width, pattern, blacks, limits, scales }: SensorValues,
  y: number,
): [blacks: number, whites: number] {
  const length = pattern ? width : 3 * width;
  const site = (i: number): number => (y & 1) * 2 + (i & 1);
  const white = (i: number, color = pattern?.[site(i)] ?? i % 3): number =>
    Math.min(65535, blacks[site(i)] + limits[color] / scales[color]);
  return [
    upload(Array.from({ length }, (_, i) => blacks[site(i)])),
    upload(Array.from({ length }, (_, i) => white(i))),
  ];
}

/** Applies maps in place. */
export function applyGainMaps(
  maps: GainMap[],
  values: SensorValues,
  place: SensorPlace,
  sensor: DemosaicedSensor,
): void {
  if (maps.length === 0) return;
  const { width, height, pattern } = values;
  const channels = pattern ? 1 : 3, length = width * channels;
  const levels = [0, 1].map((y) => levelRows(values, y));
  const prepared = maps.map((map) => {
    const [down, across] = [height, width].map((count, axis) => gridPlaces(map, axis, count, place));
    const reach = reachOf(map, values, place, sensor);
    return { map, down, gainsOf: [0, 1].map((y) => gainRows(map, across, channels, reach, y)) };
  });
  for (let y = 0; y < height; y++) {
    const row = new Uint8Array(values.buffer, 2 * y * length, 2 * length), copy = copyIn("shaded row", row);
    for (const { map, down, gainsOf } of prepared) {
      if (down[y] < 0 || (pattern && (place.picture.top + y - map.start[0]) % map.pitch[0] !== 0)) continue;
      const [above, below] = [Math.floor(down[y]), Math.ceil(down[y])].map(gainsOf[y & 1]);
      kernels.amplifyValues(copy.byteOffset, length, above, below, down[y] % 1, ...levels[y & 1]);
    }
    row.set(copy);
  }
}
