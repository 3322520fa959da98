import { adaptation, type ColorSpace, D50, type Encoding, gammaCurve } from "./color_spaces.ts";
import { srgbMatrix, toLinear, type TransferCurve } from "./color_spaces.ts";
import { latin, uint } from "./header/bytes.ts";
import { transpose } from "./matrix.ts";

/** LittleCMS's own limit. */
const MAX_TAGS = 100;

function readTags(profile: Uint8Array): Map<string, Uint8Array> {
  const tags = new Map<string, Uint8Array>();
  const end = Math.min(profile.length, 132 + 12 * Math.min(word(profile, 128), MAX_TAGS));
  for (let at = 132; at < end; at += 12) {
    const start = word(profile, at + 4);
    tags.set(latin(profile.subarray(at, at + 4)), profile.subarray(start, start + word(profile, at + 8)));
  }
  return tags;
}

const word = (bytes: Uint8Array, at: number): number => uint(bytes.subarray(at, at + 4));
const fixed = (bytes: Uint8Array, at: number, count: number): number[] =>
  Array.from({ length: count }, (_, i) => (word(bytes, at + 4 * i) | 0) / 65536);

/** A profile's description, in English where it has several. */
export function profileName(profile: Uint8Array): string | undefined {
  const tag = readTags(profile).get("desc");
  if (!tag) return undefined;
  if (latin(tag.subarray(0, 4)) === "desc") return latin(tag.subarray(12)).split("\0")[0].trim() || undefined;
  const records = Array.from({ length: Math.min(word(tag, 8), 200) }, (_, i) => 16 + 12 * i);
  const at = records.find((at) => latin(tag.subarray(at, at + 2)) === "en") ?? 16;
  const text = tag.subarray(word(tag, at + 8), word(tag, at + 8) + word(tag, at + 4));
  return new TextDecoder("utf-16be").decode(text).split("\0")[0].trim() || undefined;
}

function readCurve(tag: Uint8Array): TransferCurve {
  if (latin(tag.subarray(0, 4)) === "para") {
    const [g, a, b, c, d, e, f] = fixed(tag, 12, 7);
    const forms = [gammaCurve(g), [g, a, b, 0, -b / a, 0, 0], [g, a, b, 0, -b / a, c, c], [g, a, b, c, d, 0, 0]];
    return { parameters: forms[tag[9]] ?? [g, a, b, c, d, e, f] };
  }
  const count = Math.min(word(tag, 8), tag.length - 12 >> 1, 65536);
  const values = Array.from({ length: count }, (_, i) => tag[12 + 2 * i] * 256 + tag[13 + 2 * i]);
  if (count < 2) return { parameters: gammaCurve(count ? values[0] / 256 : 1) };
  return { samples: values.map((value) => value / 65535) };
}

function readEncoding(tags: Map<string, Uint8Array>): Encoding | undefined {
  const grey = tags.get("kTRC");
  if (grey) return { curves: [readCurve(grey)], toSrgb: [1, 0, 0, 0, 1, 0, 0, 0, 1] };
  const [primaries, curves] = ["XYZ", "TRC"].map((kind) => [..."rgb"].flatMap((color) => tags.get(color + kind) ?? []));
  if (primaries.length < 3 || curves.length < 3) return undefined;
  const toSrgb = srgbMatrix(transpose(primaries.flatMap((tag) => fixed(tag, 8, 3))));
  return { curves: curves.map(readCurve), toSrgb };
}

/** The encoding of a matrix or grey profile, which the pipeline applies itself. Nothing for any other, or a broken one. */
export function profileEncoding(profile: Uint8Array): Encoding | undefined {
  const encoding = readEncoding(readTags(profile));
  const probes = encoding?.curves.flatMap((curve) => [0, 0.5, 1].map((value) => toLinear(curve, value))) ?? [];
  return encoding && [...probes, ...encoding.toSrgb].every(Number.isFinite) ? encoding : undefined;
}

const ascii = (text: string): number[] => [...text].map((letter) => letter.charCodeAt(0));
const words = (...values: number[]): number[] =>
  values.flatMap((n) => [n >> 24 & 255, n >> 16 & 255, n >> 8 & 255, n & 255]);
const fixedWords = (values: readonly number[]): number[] => words(...values.map((value) => Math.round(value * 65536)));
const typed = (type: string, ...body: number[][]): number[] => [...ascii(type), ...words(0), ...body.flat()];
const textTag = (text: string): number[] =>
  typed("mluc", words(1, 12), ascii("enUS"), words(2 * text.length, 28), ascii(text).flatMap((code) => [0, code]));

/** A version 4 display profile for one of our output spaces. */
export function writeProfile({ name, toXyz, white, parameters }: ColorSpace): Uint8Array {
  const pureGamma = parameters[4] === 0;
  const curve = typed("para", words(pureGamma ? 0 : 3 << 16), fixedWords(parameters.slice(0, pureGamma ? 1 : 5)));
  const tags = Object.entries({
    desc: textTag(name),
    cprt: textTag("No copyright, use freely"),
    wtpt: typed("XYZ ", fixedWords(D50)),
    chad: typed("sf32", fixedWords(adaptation(white, D50))),
    ...Object.fromEntries([..."rgb"].flatMap((color, i) => [
      [`${color}XYZ`, typed("XYZ ", fixedWords(transpose(toXyz).slice(3 * i, 3 * i + 3)))],
      [`${color}TRC`, curve],
    ])),
  }) as [string, number[]][];
  const start = 132 + 12 * tags.length;
  const [table, data]: number[][] = [words(tags.length), []];
  for (const [signature, body] of tags) {
    table.push(...ascii(signature), ...words(start + data.length, body.length));
    data.push(...body, ...Array(-body.length & 3).fill(0));
  }
  const profile = new Uint8Array([...Array(128).fill(0), ...table, ...data]);
  profile.set([
    ...words(profile.length, 0, 0x04300000),
    ...ascii("mntrRGB XYZ "),
    ...words(2026 << 16 | 1, 1 << 16, 0),
  ]);
  profile.set(ascii("acsp"), 36);
  profile.set(fixedWords(D50), 68);
  return profile;
}
