// What a video's header says: its size, and when, where and with what it was recorded. Its frames are never decoded.
import { Buffer } from "node:buffer";
import { attempt } from "../attempt.ts";
import { type Box, boxBody, readBoxes } from "./boxes.ts";
import { type Bytes, damaged, latin, truncated, uint } from "./bytes.ts";
import type { Container, VideoNotes } from "./container.ts";
import { boxesAt, itemsOf, itemText, trackKind } from "./movie_boxes.ts";

/** For a video whose header gives no size that we can read. */
export const USUAL_SIZE = { width: 1920, height: 1080 };
/** Makers' notes are small, and near the start of their box or file. */
const NOTES_BYTES = 256 << 10;
const SECONDS_FROM_1904_TO_1970 = 2_082_844_800;

/** Each maker has its own place for the camera's clock, but all write it in one of these two forms. */
const ZONED_TIME = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[+-]\d\d:?\d\d/;
const EXIF_TIME = /[12]\d{3}:\d\d:\d\d \d\d:\d\d:\d\d/;
/** AVI's `IDIT` chunk, such as `Mon Mar  3 09:44:56 2008`. */
const AVI_TIME = /IDIT.{4}\w{3} (\w{3} +\d+ [\d:]{8} \d{4})/s;
/** ISO 6709, in decimal degrees. */
const POSITION = /^([+-]\d\d?(?:\.\d+)?)([+-]\d{1,3}(?:\.\d+)?)[+/-]/;
/** Where AVCHD's metadata starts in the first frame. */
const AVCHD_MARKER = "MDPM";

/** A QuickTime or MP4 movie. */
export function readMovie(source: Bytes): Container {
  const top = readBoxes(source, 0, source.size);
  const [movie] = boxesAt(source, top, "moov");
  if (!movie) throw damaged("it has no index of its frames, as when a recording is cut off");
  const items = itemsOf(source, movie);
  const text = (name: RegExp): string | undefined => {
    const item = items.find((item) => name.test(item.name));
    return item && itemText(source, item);
  };
  // XMP is left out: its dates are those of later edits.
  const noteBoxes = [
    ...items.filter(({ name }) => name !== "XMP_").map(({ box }) => box),
    ...boxesAt(source, top, "meta"),
  ];
  const notes = [...noteBoxes, ...boxesAt(source, top, "moov", "uuid")].map((box) => headOf(source, box)).join("\n");
  const [, latitude, longitude] = POSITION.exec(text(/^©xyz$|\.location\.ISO6709$/) ?? "") ?? [];
  const isAndroid = items.some(({ name }) => name.startsWith("com.android."));
  const created = creationTime(source, movie);
  const video: VideoNotes = {
    taken: ZONED_TIME.exec(notes)?.[0] ?? EXIF_TIME.exec(notes)?.[0],
    // The standard asks for UTC here. Phones obey, and most cameras write their own clock.
    created: created && isAndroid ? `${created}Z` : created,
    position: latitude ? { latitude: Number(latitude), longitude: Number(longitude) } : undefined,
    camera: text(/^©mod$|\.model$/) ?? /modelName="([^"]+)"/.exec(notes)?.[1] ?? canonModel(source, items),
  };
  return { fileType: "video", ...pictureSize(source, movie), video };
}

export function readAvi(source: Bytes): Container {
  const head = source.at(0, Math.min(NOTES_BYTES, source.size));
  const notes = latin(head).split("movi")[0];
  const at = notes.indexOf("avih");
  if (at < 0) throw damaged("it has no AVI header");
  const [width, height] = [40, 44].map((offset) => uint(head.subarray(at + offset, at + offset + 4), true));
  const written = AVI_TIME.exec(notes)?.[1];
  const taken = EXIF_TIME.exec(notes)?.[0] ?? (written && new Date(`${written} UTC`).toJSON()?.slice(0, 19));
  const fault = 8 + uint(head.subarray(4, 8), true) > source.size ? truncated().message : undefined;
  return { fileType: "video", width, height, video: { taken, fault } };
}

/** AVCHD, MPEG and the like, which have no header. AVCHD has its time in the first frame, in binary-coded decimal. */
export function readVideoStream(source: Bytes): Container {
  const head = Buffer.from(source.at(0, Math.min(NOTES_BYTES, source.size)));
  const at = head.indexOf(AVCHD_MARKER);
  // H.264 puts a 3 after any two zero bytes, as at a full hour.
  const record = at < 0 ? "" : head.toString("hex", at + 5, at + 18).replace(/^((?:..)*?0000)03/, "$1");
  const [, ...parts] = /^18..(\d{4})(\d\d)19(\d\d)(\d\d)(\d\d)(\d\d)/.exec(record) ?? [];
  const taken = parts.length > 0 ? `${parts.slice(0, 3).join(":")} ${parts.slice(3).join(":")}` : undefined;
  return { fileType: "video", ...USUAL_SIZE, video: { taken } };
}

function headOf(source: Bytes, { start, end }: Box): string {
  return latin(source.at(start, Math.min(end - start, NOTES_BYTES)));
}

function canonModel(source: Bytes, items: { name: string; box: Box }[]): string | undefined {
  const item = items.find(({ name }) => name === "CNMN");
  return item && headOf(source, item.box).split("\0")[0];
}

function creationTime(source: Bytes, movie: Box): string | undefined {
  const [header] = boxesAt(source, [movie], "moov", "mvhd");
  const body = header && boxBody(source, header);
  const seconds = body ? uint(body.subarray(4, body[0] === 1 ? 12 : 8)) : 0;
  return new Date((seconds - SECONDS_FROM_1904_TO_1970) * 1000).toJSON()?.slice(0, 19);
}

/** The size of the first picture track, as it is shown. A track header ends with a 3 x 3 matrix, a width and a height. */
function pictureSize(source: Bytes, movie: Box): { width: number; height: number } {
  const track = boxesAt(source, [movie], "moov", "trak").find((track) => trackKind(source, track) === "vide");
  const [header] = track ? boxesAt(source, [track], "trak", "tkhd") : [];
  const tail = header && attempt(() => source.at(header.end - 44, 44));
  if (!tail) return USUAL_SIZE;
  const [width, height] = [36, 40].map((at) => uint(tail.subarray(at, at + 2)));
  if (!width || !height) return USUAL_SIZE;
  const isSideways = uint(tail.subarray(0, 4)) === 0;
  return isSideways ? { width: height, height: width } : { width, height };
}
