import { SAXParser } from "sax";
import { checkPosition } from "./checks.ts";
import type { Position } from "./description.ts";

/** Where a logger was at one moment. */
export interface TrackPoint extends Position {
  /** Milliseconds since 1970, in UTC. */
  time: number;
}

const PIECE_LENGTH = 1 << 18;
const ZONE = /(Z|[+-]\d\d:?\d\d)$/;

/**
 * The track points of a GPX 1.0 or 1.1 file that have a time and a place, in the file's order. `pause` is awaited between
 * the pieces of a long file.
 */
export async function readTrackPoints(text: string, pause: () => Promise<void>): Promise<TrackPoint[]> {
  const points: TrackPoint[] = [];
  const open: string[] = [];
  let position: Position | null | undefined;
  let time = "";

  const parser = new SAXParser(true, { xmlns: true });
  parser.onerror = (error) => {
    throw new Error(`it is not well-formed XML (${error.message.split("\n")[0]}, on line ${parser.line + 1}).`);
  };
  parser.onopentag = ({ local, attributes: { lat, lon } }) => {
    if (open.length === 0 && local !== "gpx") throw new Error(`it is not GPX: it starts with <${local}>.`);
    open.push(local);
    if (local !== "trkpt") return;
    position = checkPosition({ latitude: Number(lat?.value || NaN), longitude: Number(lon?.value || NaN) });
    time = "";
  };
  parser.ontext = (characters) => {
    if (open.at(-1) === "time" && open.at(-2) === "trkpt") time += characters.trim();
  };
  parser.onclosetag = () => {
    if (open.pop() !== "trkpt") return;
    // GPX defines its times as UTC, and some loggers leave out the Z.
    const ms = Date.parse(ZONE.test(time) ? time : `${time}Z`);
    if (position && Number.isFinite(ms)) points.push({ ...position, time: ms });
  };
  for (let at = text.length - text.trimStart().length; at < text.length; at += PIECE_LENGTH) {
    parser.write(text.slice(at, at + PIECE_LENGTH));
    await pause();
  }
  parser.close();
  return points;
}
