import { SAXParser } from "sax";
import { parseOffset } from "./capture_time.ts";
import { checkPosition } from "./checks.ts";
import type { Position } from "./description.ts";

/** Where a logger was at one moment. */
export interface TrackPoint extends Position {
  /** Milliseconds since 1970, in UTC. */
  time: number;
}

const PIECE_LENGTH = 1 << 18;
/** XML Schema's dateTime, with ISO 8601's other forms of the zone, and the space that some loggers put for the T. */
const TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d(?:\.\d+)?)(Z|[+-]\d\d(?::?\d\d)?)?$/i;
/** Tracks with extensions are about eight deep. */
const MAX_DEPTH = 100;

/** `Date.parse` alone would guess at "01/02/2024", and move 30 February into March. */
function parseTime(text: string): number {
  // GPX defines its times as UTC, and some loggers leave out the Z.
  const [, date, time, zone = "Z"] = TIME.exec(text) ?? [];
  const exists = date && new Date(date).toJSON()?.startsWith(date);
  return exists ? Date.parse(`${date}T${time}${parseOffset(zone.toUpperCase())}`) : NaN;
}

const degrees = (text: string): number => Number(text.trim() || NaN);

/**
 * The track points of a GPX 1.0 or 1.1 file that have a time and a place, in the file's order. `pause` is awaited between
 * the pieces of a long file.
 */
export async function readTrackPoints(text: string, pause: () => Promise<void>): Promise<TrackPoint[]> {
  const points: TrackPoint[] = [];
  const open: string[] = [];
  let point = { lat: "", lon: "", time: "", fix: "" };

  // Names go by the prefix of the outermost element. Loggers often fail to declare their extensions' prefixes.
  let prefix = "";
  const parser = new SAXParser(true, {});
  parser.onerror = (error) => {
    throw new Error(`it is not well-formed XML (${error.message.split("\n")[0]}, on line ${parser.line + 1}).`);
  };
  const unreadable = (value: string, example: string): Error =>
    new Error(`it has "${value.slice(0, 40)}" near line ${parser.line + 1}, where GPX has the form ${example}.`);
  parser.onopentag = ({ name, attributes }) => {
    if (open.length === 0) {
      if (!/(^|:)gpx$/.test(name)) throw new Error(`it is not GPX: it starts with <${name}>.`);
      prefix = name.slice(0, -"gpx".length);
    }
    if (open.push(name) > MAX_DEPTH) throw new Error(`its elements are nested more than ${MAX_DEPTH} deep.`);
    if (name !== `${prefix}trkpt`) return;
    point = { lat: `${attributes.lat ?? ""}`, lon: `${attributes.lon ?? ""}`, time: "", fix: "" };
  };
  parser.ontext = parser.oncdata = (characters) => {
    if (open.at(-2) !== `${prefix}trkpt`) return;
    if (open.at(-1) === `${prefix}time`) point.time += characters.trim();
    if (open.at(-1) === `${prefix}fix`) point.fix += characters.trim();
  };
  parser.onclosetag = () => {
    const { lat, lon, time, fix } = point;
    if (open.pop() !== `${prefix}trkpt` || !time) return;
    const ms = parseTime(time);
    if (Number.isNaN(ms)) throw unreadable(time, "2026-06-14T15:30:00Z");
    const withComma = [lat, lon].find((text) => text.includes(","));
    if (withComma) throw unreadable(withComma, "53.5226");
    // A logger without a fix writes no place, an impossible one, or its last one with a fix of "none".
    const position = checkPosition({ latitude: degrees(lat), longitude: degrees(lon) });
    if (position && fix !== "none") points.push({ ...position, time: ms });
  };
  for (let at = text.length - text.trimStart().length; at < text.length; at += PIECE_LENGTH) {
    parser.write(text.slice(at, at + PIECE_LENGTH));
    await pause();
  }
  parser.close();
  return points;
}
