import { damaged } from "./header/bytes.ts";
import type { Size } from "./orientation.ts";

const GAIN_MAP = 9;
/** Several times the most that a camera writes, which is one for each place in the pattern. */
const MAX_MAPS = 16;

/** A DNG's grid of gains against lens shading. Pairs are `[down, across]`. */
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

function readGainMap(view: DataView, at: number, byColor: boolean): GainMap {
  const [start, end, [firstPlane, planes], pitch, points] = [0, 8, 16, 24, 32]
    .map((offset) => [view.getUint32(at + offset), view.getUint32(at + offset + 4)]);
  const [spacing, origin] = [40, 56].map((offset) => [view.getFloat64(at + offset), view.getFloat64(at + offset + 8)]);
  const mapPlanes = view.getUint32(at + 72);
  const length = points[0] * points[1] * mapPlanes;
  if (length === 0 || at + 76 + 4 * length > view.byteLength || pitch.includes(0)) throw new RangeError();
  const gains = Array.from({ length }, (_, i) => view.getFloat32(at + 76 + 4 * i));
  if (![...origin, ...spacing, ...gains].every(Number.isFinite)) throw new RangeError();
  return { byColor, start, end, firstPlane, planes, pitch, points, spacing, origin, mapPlanes, gains };
}

/** The gain maps among a DNG's opcodes for before and for after demosaicing. */
export function readGainMaps(lists: (Uint8Array | undefined)[] = []): GainMap[] {
  const maps: GainMap[] = [];
  try {
    for (const [index, list] of lists.entries()) {
      if (!list) continue;
      const view = new DataView(list.buffer, list.byteOffset, list.length);
      for (let at = 4, left = view.getUint32(0); left-- > 0; at += 16 + view.getUint32(at + 12)) {
        if (view.getUint32(at) !== GAIN_MAP) continue;
        if (maps.push(readGainMap(view, at + 16, index > 0)) > MAX_MAPS) throw new RangeError();
      }
    }
  } catch {
    throw damaged("its lens corrections make no sense");
  }
  return maps;
}

/** Where on a map's grid a share of the sensor's height (axis 0) or width (axis 1) lies. */
function gridAt({ points, origin, spacing }: GainMap, share: number, axis: number): number {
  return Math.max(0, Math.min(points[axis] - 1, (share - origin[axis]) / spacing[axis])) || 0;
}

/** Fills `line` with the gains between two rows of the grid. */
function interpolateLine({ points, mapPlanes, gains }: GainMap, down: number, line: Float32Array): void {
  const length = points[1] * mapPlanes, above = Math.floor(down) * length, below = Math.ceil(down) * length;
  for (let i = 0; i < length; i++) line[i] = gains[above + i] + down % 1 * (gains[below + i] - gains[above + i]);
}

function gainAt(line: Float32Array, across: number, plane: number, mapPlanes: number): number {
  const column = across | 0, i = column * mapPlanes + Math.min(plane, mapPlanes - 1);
  return line[i] + (across - column) * (line[i + mapPlanes] - line[i]);
}

const hasPlane = ({ firstPlane, planes }: GainMap, plane: number): boolean =>
  plane >= firstPlane && plane < firstPlane + planes;

/** Applies a map to a Bayer mosaic, in place, and clips at `white`. `area` is where the mosaic lies in the sensor's `active` area. */
export function applyGainMap(
  map: GainMap,
  { buffer, width, height, colors, blacks }: Size & { buffer: ArrayBufferLike; colors: number[]; blacks: number[] },
  area: { left: number; top: number },
  active: Size,
  white: number,
): void {
  const { start, end, pitch, points, mapPlanes } = map;
  const values = new Uint16Array(buffer);
  const first = (axis: number, edge: number): number =>
    start[axis] + Math.max(0, Math.ceil((edge - start[axis]) / pitch[axis])) * pitch[axis] - edge;
  const across = Float32Array.from({ length: width }, (_, x) => gridAt(map, (area.left + x + 0.5) / active.width, 1));
  const line = new Float32Array((points[1] + 1) * mapPlanes);
  const right = Math.min(width, end[1] - area.left);
  for (let y = first(0, area.top); y < Math.min(height, end[0] - area.top); y += pitch[0]) {
    interpolateLine(map, gridAt(map, (area.top + y + 0.5) / active.height, 0), line);
    for (let x = first(1, area.left); x < right; x += pitch[1]) {
      const place = (y & 1) * 2 + (x & 1), plane = map.byColor ? colors[place] : 0;
      if (!hasPlane(map, plane)) continue;
      const value = blacks[place] + (values[y * width + x] - blacks[place]) * gainAt(line, across[x], plane, mapPlanes);
      values[y * width + x] = Math.max(0, Math.min(white, value + 0.5));
    }
  }
}

/** How rows of RGB that LibRaw has demosaiced lie on the sensor. */
export interface DemosaicedRows {
  /** The whole active area as LibRaw gives it, perhaps halved or stretched. */
  image: Size;
  /** The part of each of its rows that is used. */
  left: number;
  width: number;
  active: Size;
  /** Whether the sensor recorded one colour at each pixel. */
  mosaic: boolean;
  /** The colour at a pixel of a Bayer sensor. */
  sensorColor?(x: number, y: number): number;
  /** The level at which each colour saturates. */
  limits: number[];
}

/** The share of the sensor's red, green and blue pixels that a map reaches. Phones give each green a map of its own. */
function colorShares({ start, pitch }: GainMap, sensorColor: DemosaicedRows["sensorColor"]): number[] {
  if (!sensorColor) return Array(3).fill(1 / (pitch[0] * pitch[1]));
  const shares = [0, 0, 0];
  for (const [down, across] of [[0, 0], [0, 1], [1, 0], [1, 1]]) {
    const color = sensorColor(start[1] + across * pitch[1], start[0] + down * pitch[0]);
    shares[color] += (color === 1 ? 0.5 : 1) / (pitch[0] * pitch[1]);
  }
  return shares;
}

/** A function that applies a map, in place, to row `y` of a demosaiced picture. */
export function rowCorrection(map: GainMap, rows: DemosaicedRows): (row: Float32Array, y: number) => void {
  const { image, left, width, active, limits } = rows;
  const { start, end, pitch, points, mapPlanes } = map;
  const onMosaic = rows.mosaic && !map.byColor;
  const shares = colorShares(map, onMosaic ? rows.sensorColor : undefined);
  // A map that reaches half of a colour's pixels gives the square root of its gain, so two such maps average.
  const colors = [0, 1, 2].map((color) => ({ color, plane: onMosaic ? 0 : color, share: shares[color] }))
    .filter(({ plane, share }) => share > 0 && hasPlane(map, plane))
    .map((it) => ({ ...it, map: { ...map, gains: map.gains.map((gain) => Math.max(0, gain) ** it.share) } }));
  const covers = (share: number, axis: number): boolean => {
    const pixel = share * (axis ? active.width : active.height);
    return pixel > start[axis] - pitch[axis] + 1 && pixel < end[axis] + pitch[axis] - 1;
  };
  const across = Float32Array.from({ length: width }, (_, x) => {
    const share = (left + x + 0.5) / image.width;
    return covers(share, 1) ? gridAt(map, share, 1) : -1;
  });
  const line = new Float32Array((points[1] + 1) * mapPlanes);
  return (row, y) => {
    const down = (y + 0.5) / image.height;
    if (!covers(down, 0)) return;
    for (const { color, plane, map } of colors) {
      interpolateLine(map, gridAt(map, down, 0), line);
      for (let x = 0, i = color; x < width; x++, i += 3) {
        if (across[x] >= 0) row[i] = Math.min(limits[color], row[i] * gainAt(line, across[x], plane, mapPlanes));
      }
    }
  };
}
