import { Buffer } from "node:buffer";
import { join } from "node:path";
import { SRGB_TO_XYZ } from "../../../engine/image/color_spaces.ts";
import { diagonal, invert, multiply } from "../../../engine/image/matrix.ts";
import * as tiff from "../../../engine/image/tiff_writer.ts";

const { byteEntry: octets, decimalEntry, longEntry: longs, shortEntry: shorts, textEntry: text, tiffWithExif } = tiff;

/** LibRaw demosaics no X-Trans picture under 512 pixels a side. */
export const [WIDTH, HEIGHT, WHITE] = [528, 516, 16000];
/** What the sensor records of white. */
export const NEUTRAL = [0.5, 1, 0.625];
/** Four patches in linear sRGB, row by row. */
export const PATCHES = [[0.4, 0.1, 0.05], [0.1, 0.3, 0.1], [0.05, 0.1, 0.4], [0.2, 0.2, 0.2]];

const patchAt = (x: number, y: number) => PATCHES[Math.floor(2 * y) * 2 + Math.floor(2 * x)];

/** Writes a DNG of `scene`. `pattern` is the colour filter's rows; without one, each pixel has `samples` values. */
export function writeDng(folder: string, {
  pattern = ["01", "12"],
  samples = 1,
  scene = patchAt,
  neutral = NEUTRAL,
  record = (light: number, _x: number, _y: number) => light * WHITE,
  tags = {},
  /** Turns the values into the bytes that are stored. */
  compress = (values: Uint16Array) => new Uint8Array(values.buffer),
} = {}) {
  const values = Uint16Array.from({ length: WIDTH * HEIGHT * samples }, (_, i) => {
    const [x, y] = [Math.floor(i / samples) % WIDTH, Math.floor(i / samples / WIDTH)];
    const color = pattern ? Number(pattern[y % pattern.length][x % pattern.length]) % 3 : samples > 1 ? i % 3 : 1;
    return Math.round(record(scene(x / WIDTH, y / HEIGHT)[color] * neutral[color], x, y));
  });
  const stored = compress(values);
  const all = {
    254: longs(0),
    256: longs(WIDTH),
    257: longs(HEIGHT),
    258: shorts(...Array(samples).fill(16)),
    259: shorts(1),
    262: shorts(pattern ? 32803 : 34892),
    271: text("Test"),
    272: text("Chart"),
    273: longs(16),
    277: shorts(samples),
    278: longs(HEIGHT),
    279: longs(stored.length),
    33421: pattern && shorts(pattern.length, pattern.length),
    33422: pattern && octets(...[...pattern.join("")].map(Number)),
    50706: octets(1, 4, 0, 0),
    50717: longs(...Array(samples).fill(WHITE)),
    50721: decimalEntry(multiply(diagonal(neutral), invert(SRGB_TO_XYZ))),
    50728: decimalEntry(neutral, { signed: false }),
    50778: shorts(21),
    ...tags,
  };
  const main = new Map(Object.entries(all).flatMap(([tag, entry]) => entry ? [[Number(tag), entry]] : []));
  const head = Buffer.concat([Buffer.from("II*\0\x08", "latin1")], 16);
  const path = join(folder, `${crypto.randomUUID()}.dng`);
  const file = Buffer.concat([head, stored]);
  Deno.writeFileSync(path, tiffWithExif(file, { main, photo: new Map(), gps: new Map() }));
  return path;
}

function bigEndian(write: string, size: number) {
  return (...values: number[]) =>
    Buffer.concat(values.map((value) => {
      const bytes = Buffer.alloc(size);
      bytes[write](value);
      return bytes;
    }));
}
export const [words, doubles, floats] = [
  bigEndian("writeUInt32BE", 4),
  bigEndian("writeDoubleBE", 8),
  bigEndian("writeFloatBE", 4),
];

/** A list of DNG opcodes, each given as its id and the parts of its parameters. */
export function opcodeList(...opcodes: [number, ...Uint8Array[]][]) {
  const parts = opcodes.flatMap(([id, ...data]) => [words(id, 0x01030000, 0, Buffer.concat(data).length), ...data]);
  return tiff.bytesEntry(Buffer.concat([words(opcodes.length), ...parts]));
}

export const floatEntry = (values: number[]) => ({
  ...tiff.bytesEntry(new Uint8Array(Float32Array.from(values).buffer)),
  type: 11,
});

/** A TIFF structure with these tags, and perhaps another signature. */
export function tiffOf(tags: object, signature = "II*\0") {
  const main = new Map(Object.entries(tags).map(([tag, entry]) => [Number(tag), entry]));
  return tiff.appendDirectories(Buffer.from(`${signature}\0\0\0\0`, "latin1"), { main });
}
