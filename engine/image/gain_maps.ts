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

/** Applies a map to a Bayer mosaic, in place, and clips at `white`. `area` is where the mosaic lies in the sensor's `active` area. */
export function applyGainMap(
  map: GainMap,
  { buffer, width, height, colors, blacks }: Size & { buffer: ArrayBufferLike; colors: number[]; blacks: number[] },
  area: { left: number; top: number },
  active: Size,
  white: number,
): void {
  const { start, end, pitch, points, mapPlanes, gains } = map;
  const values = new Uint16Array(buffer);
  const gridAt = (pixel: number, axis: number): number => {
    const share = (pixel + 0.5) / (axis ? active.width : active.height);
    return Math.max(0, Math.min(points[axis] - 1, (share - map.origin[axis]) / map.spacing[axis])) || 0;
  };
  const first = (axis: number, edge: number): number =>
    start[axis] + Math.max(0, Math.ceil((edge - start[axis]) / pitch[axis])) * pitch[axis] - edge;
  const across = Float32Array.from({ length: width }, (_, x) => gridAt(area.left + x, 1));
  const line = new Float32Array((points[1] + 1) * mapPlanes);
  const [length, right] = [points[1] * mapPlanes, Math.min(width, end[1] - area.left)];
  for (let y = first(0, area.top); y < Math.min(height, end[0] - area.top); y += pitch[0]) {
    const down = gridAt(area.top + y, 0), above = Math.floor(down) * length, below = Math.ceil(down) * length;
    for (let i = 0; i < length; i++) line[i] = gains[above + i] + down % 1 * (gains[below + i] - gains[above + i]);
    for (let x = first(1, area.left); x < right; x += pitch[1]) {
      const place = (y & 1) * 2 + (x & 1), plane = map.byColor ? colors[place] : 0;
      if (plane < map.firstPlane || plane >= map.firstPlane + map.planes) continue;
      const column = across[x] | 0, i = column * mapPlanes + Math.min(plane, mapPlanes - 1);
      const gain = line[i] + (across[x] - column) * (line[i + mapPlanes] - line[i]);
      const value = blacks[place] + (values[y * width + x] - blacks[place]) * gain;
      values[y * width + x] = Math.max(0, Math.min(white, value + 0.5));
    }
  }
}
