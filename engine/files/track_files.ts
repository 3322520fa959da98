import { readTrackPoints, type TrackPoint } from "../metadata/gpx.ts";
import { Track } from "../metadata/track.ts";
import { decodePacket } from "../metadata/xmp/decode_packet.ts";
import { yieldToServer } from "../catalog/batches.ts";
import { reasonOf } from "./disk.ts";

/** About a week at one point a second. */
const MAX_MEGABYTES = 100;

/** The points of these GPX files, as one track. */
export async function readTrack(paths: string[]): Promise<Track> {
  const files: TrackPoint[][] = [];
  for (const path of paths) {
    try {
      const { isFile, size } = await Deno.stat(path);
      if (!isFile) throw new Error("it is not a file.");
      if (size === 0) throw new Error("it is empty.");
      if (size > MAX_MEGABYTES * 1e6) throw new Error(`it is larger than ${MAX_MEGABYTES} MB.`);
      files.push(await readTrackPoints(decodePacket(await Deno.readFile(path), "sidecar"), yieldToServer));
      if (files.at(-1)!.length === 0) throw new Error("it has no track points with times. A planned route has none.");
    } catch (cause) {
      throw new Error(`Cannot use the track ${path}: ${reasonOf(cause)}`, { cause });
    }
  }
  return new Track(files.flat());
}
