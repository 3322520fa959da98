// Finds what must be wiped from a copy of a video so that it tells no place and no serial number.
import { attempt } from "../../image/attempt.ts";
import { type Box, boxBody, boxReader, readBoxes } from "../../image/header/boxes.ts";
import { type Bytes, latin } from "../../image/header/bytes.ts";
import { boxesAt, childrenOf, itemsOf, MOVIE_SIGNATURE, trackKind } from "../../image/header/movie_boxes.ts";
import { CannotBlank, isPrivateProperty } from "./private_data.ts";

/** Bytes to overwrite with zeros. A wiped box keeps its length and gets the type `free`, which players skip. */
export interface Wipe {
  start: number;
  end: number;
  /** Where the box's type is. */
  typeAt?: number;
}

/** The older entries that hold plain descriptions. All others are makers' notes or places. */
const HARMLESS_ITEMS = /^(©(nam|day|mak|mod|swr|too|enc|ART|aut|cpy|cmt|des|inf|fmt)|cprt|desc|name|free|CNMN|CNCV)$/;
const HARMLESS_TRACKS = ["vide", "soun", "tmcd"];
const AVI_HEADER_BYTES = 256 << 10;

const cannotBlank = (reason: string): Error => new CannotBlank(reason, true);

/** Nothing, if the video can leave as it is. Throws if it cannot be blanked with certainty. */
export function privateRanges(source: Bytes): Wipe[] {
  const signature = latin(source.at(0, 12));
  if (signature.startsWith("RIFF")) return requirePlainAvi(source);
  if (!MOVIE_SIGNATURE.test(signature)) {
    throw cannotBlank("this kind of video can hold them in every frame");
  }
  const top = attempt(() => readBoxes(source, 0, source.size)) ?? [];
  const [movie] = boxesAt(source, top, "moov");
  if (!movie) throw cannotBlank("the video is damaged");
  const tracks = boxesAt(source, top, "moov", "trak");
  const dataTracks = tracks.filter((track) => !isHarmlessTrack(source, track));
  if (dataTracks.length > 0 && top.some(({ type }) => type === "moof")) {
    throw cannotBlank("the video is in fragments and has a track of other data");
  }
  const items = [movie, ...tracks].flatMap((owner) => itemsOf(source, owner)).filter(({ name }) => isPrivateItem(name));
  const makersBoxes = [
    ...top.filter(({ type }) => type === "meta" || type === "uuid"),
    ...boxesAt(source, top, "moov", "uuid"),
  ];
  const boxes = [...items.map(({ box }) => box), ...makersBoxes, ...dataTracks];
  return [
    ...dataTracks.flatMap((track) => samplesOf(source, track)),
    ...boxes.map(wipeOf),
  ];
}

/** A listed item is found by its number, so it keeps that and the 16 bytes before its value. */
function wipeOf({ type, at, start, end }: Box): Wipe {
  return type === "item" ? { start: Math.min(start + 16, end), end } : { start, end, typeAt: at + 4 };
}

function requirePlainAvi(source: Bytes): Wipe[] {
  const header = latin(source.at(0, Math.min(AVI_HEADER_BYTES, source.size))).split("movi")[0];
  if (/strd|ncdt|Exif|txts|_PMX/.test(header)) throw cannotBlank("the video holds its maker's own notes");
  return [];
}

function isPrivateItem(name: string): boolean {
  if (name.length === 4) return !HARMLESS_ITEMS.test(name);
  return name.split(".").some((part) => isPrivateProperty("private", part) || /identifier|serial|^xmp$/i.test(part));
}

/** Cameras log GPS in tracks of data or subtitles. Apple's data tracks name what they hold. */
function isHarmlessTrack(source: Bytes, track: Box): boolean {
  if (HARMLESS_TRACKS.includes(trackKind(source, track) ?? "")) return true;
  const [format] = boxesAt(source, [track], "trak", "mdia", "minf", "stbl", "stsd");
  const described = format ? latin(boxBody(source, format)) : "";
  return described.startsWith("mebx", 12) && !/location/i.test(described);
}

/** Where a track's data lies. It comes in chunks: `stco` has their places, `stsc` their samples and `stsz` the sizes. */
function samplesOf(source: Bytes, track: Box): Wipe[] {
  const tables = boxesAt(source, [track], "trak", "mdia", "minf", "stbl").flatMap((box) => childrenOf(source, box));
  const [places, runs, sizes] = [/stco|co64/, /stsc/, /stsz/].map((name) => tables.find(({ type }) => name.test(type)));
  if (!places || !runs || !sizes) throw cannotBlank("a track of the video is in a form that we do not read");
  const [readPlace, readRun, readSize] = [places, runs, sizes].map((box) => boxReader(source, box));
  // Each table starts with a version and flags.
  for (const read of [readPlace, readRun, readSize]) read(4);

  const samplesFromChunk = new Map<number, number>();
  for (let left = readRun(4); left > 0; left--) {
    samplesFromChunk.set(readRun(4), readRun(4));
    readRun(4);
  }
  const commonSize = readSize(4);
  readSize(4);
  const wipes: Wipe[] = [];
  let samples = 0;
  for (let chunk = 1, chunks = readPlace(4); chunk <= chunks; chunk++) {
    samples = samplesFromChunk.get(chunk) ?? samples;
    const start = readPlace(places.type === "co64" ? 8 : 4);
    let length = commonSize * samples;
    for (let sample = 0; !commonSize && sample < samples; sample++) length += readSize(4);
    if (start + length > source.size) throw cannotBlank("the video's index is damaged");
    wipes.push({ start, end: start + length });
  }
  return wipes;
}
