import { z } from "zod";
import { withWholeShots } from "../catalog/grouping.ts";
import type { PhotoDetails } from "../catalog/photo.ts";
import { assignFields, type Plan } from "../catalog/plan.ts";
import { callerPath } from "../files/caller_path.ts";
import { hasTimeOfDay, localMs, offsetMs, parseOffset } from "../metadata/capture_time.ts";
import type { Track } from "../metadata/track.ts";
import { command } from "../runtime/command.ts";
import { counted } from "../runtime/page.ts";

interface Placing {
  utcOffset?: string;
  maxGapSeconds: number;
  replace: boolean;
}

const file = z.string().min(1).max(4096);

/** `UTC-6` and `-0600` are `-06:00`. */
function tidyOffset(typed: string): string | undefined {
  const text = typed.trim().replace(/^(UTC|GMT) ?/i, "").replace("\u2212", "-").replace(/(?<=^[+-])(?=\d(?!\d))/, "0");
  return /^(Z|[+-]\d\d(:?\d\d)?)$/.test(text) ? parseOffset(text) : undefined;
}

const utcOffset = z.string().refine(tidyOffset, 'an offset such as "-06:00" or "+05:30"');

const isTimed = ({ captured }: PhotoDetails): boolean => captured !== undefined && hasTimeOfDay(captured);
const showUtc = (ms: number): string => new Date(ms).toISOString().slice(0, 19);

/** A track is in UTC and a camera's clock is not. A guess would put photos in the wrong place and look right. */
function requireOffsets(photos: PhotoDetails[], track: Track): void {
  const zoneless = photos.filter((photo) => isTimed(photo) && !photo.utcOffset);
  if (zoneless.length === 0) return;
  const times = zoneless.map(({ captured }) => captured!).sort();
  throw new Error(
    `No time zone is recorded in ${counted(zoneless.length, "photo")}, such as ${zoneless[0].id}. Ask the user which ` +
      `zone the camera's clock was set to, and give it as utcOffset, such as "-06:00". The clock showed ${times[0]} ` +
      `to ${times.at(-1)}, and the track runs from ${showUtc(track.start)} to ${showUtc(track.end)} UTC.`,
  );
}

function planPlacing(photos: PhotoDetails[], track: Track, { utcOffset, maxGapSeconds, replace }: Placing): Plan {
  const plan: Required<Plan> = { assignments: [], skipped: [], warnings: [] };
  const wanted = photos.filter(({ gps }) => replace || !gps);
  if (!utcOffset) requireOffsets(wanted, track);
  for (const photo of photos) {
    const skip = (reason: string): number => plan.skipped.push({ id: photo.id, reason });
    if (photo.gps && !replace) skip("It has a position already. Pass replace: true to change it.");
    else if (!isTimed(photo)) skip("It has no capture time.");
    else {
      const time = localMs(photo.captured!, photo.subSecond) - offsetMs(utcOffset ?? photo.utcOffset!);
      const gap = track.gapAt(time) / 1000;
      if (gap > maxGapSeconds) skip(`It was taken ${showSpan(gap)} from the track's nearest point.`);
      else plan.assignments.push(...assignFields(photo.id, { gps: track.positionAt(time, maxGapSeconds * 1000) }));
    }
  }
  const overruled = wanted.filter((photo) => utcOffset && photo.utcOffset && photo.utcOffset !== utcOffset);
  if (overruled.length > 0) {
    plan.warnings.push(
      `${utcOffset} was used in place of the offset recorded in ${counted(overruled.length, "photo")}, such as ` +
        `${overruled[0].utcOffset} in photo ${overruled[0].id}.`,
    );
  }
  return plan;
}

function showSpan(seconds: number): string {
  if (seconds < 120) return `${Math.round(seconds)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

const geotag = command({
  id: "photo.geotag",
  title: "Place photos along a GPS track",
  description: "Give photos their GPS positions from a GPX track, by their capture times. Correct a wrong clock " +
    "first (photo.update, shiftSeconds). Photos too far from the track in time, or with a position, are skipped.",
  effect: "write",
  targets: "photos",
  params: {
    gpx: z.union([file, z.array(file).min(1).max(1000)]).describe("A GPX file, or several"),
    utcOffset: utcOffset.optional().describe(
      'The zone of the camera\'s clock, as "-06:00". Default: as each photo records',
    ),
    maxGapSeconds: z.number().min(0).max(86_400).default(300).describe("How far a photo may be from a track point"),
    replace: z.boolean().default(false).describe("Also change photos that have a position"),
  },
  async run({ photos, gpx, utcOffset, maxGapSeconds, replace }, { catalog, write }) {
    const { readTrack } = await import("../files/track_files.ts");
    const track = await readTrack([gpx].flat().map(callerPath));
    const placing = { utcOffset: utcOffset && tidyOffset(utcOffset), maxGapSeconds, replace };
    const all = await withWholeShots(catalog, photos);
    return write("Geotag", async () => planPlacing(await catalog.details(all), track, placing));
  },
});

export const commands = [geotag];
