import { type CaptureTime, localMs, offsetMs } from "./capture_time.ts";

const DAY_MS = 86_400_000;

/** A capture time in milliseconds: on the local clock, and that clock's lead over UTC if it is known. */
export interface Moment {
  local: number;
  offset?: number;
}

/** An undated photo is earlier than all others. */
export const UNDATED = Number.MIN_SAFE_INTEGER;

export function momentOf({ captured, subSecond, utcOffset }: Partial<CaptureTime>): Moment {
  return {
    local: captured ? localMs(captured, subSecond) : UNDATED,
    offset: utcOffset ? offsetMs(utcOffset) : undefined,
  };
}

/** Photos in the order they were taken. Those taken at the same moment stay in the order given. */
export function inCaptureOrder<Photo extends Partial<CaptureTime>>(photos: readonly Photo[]): Photo[] {
  return sortMoments(photos.map((photo, id) => ({ id, ...momentOf(photo) })), true).map((id) => photos[id]);
}

/**
 * The ids in order of time; ties go by rising id in either direction.
 *
 * Photos with a UTC offset are ordered by UTC, and those without by their own clocks. The two lists are then merged,
 * taking a clock of unknown zone to show the zone that most of that day's photos have.
 */
export function sortMoments(moments: (Moment & { id: number })[], ascending: boolean): number[] {
  const direction = ascending ? 1 : -1;
  const utc = ({ local, offset = 0 }: Moment): number => local - offset;
  const [zoned, unzoned] = [true, false].map((hasZone) =>
    moments.filter(({ offset }) => (offset !== undefined) === hasZone)
      .sort((a, b) => direction * (utc(a) - utc(b)) || a.id - b.id)
  );
  const zones = commonestOffsets(unzoned.length > 0 ? zoned : []);
  const ids: number[] = [];
  let next = 0;
  for (const moment of zoned) {
    const clock = utc(moment) + (zones.get(dayOf(moment)) ?? 0);
    while (next < unzoned.length && (direction * (unzoned[next].local - clock) || unzoned[next].id - moment.id) < 0) {
      ids.push(unzoned[next++].id);
    }
    ids.push(moment.id);
  }
  while (next < unzoned.length) ids.push(unzoned[next++].id);
  return ids;
}

function dayOf({ local }: Moment): number {
  return Math.floor(local / DAY_MS);
}

function commonestOffsets(zoned: Moment[]): Map<number, number> {
  const counts = new Map<number, Map<number, number>>();
  for (const moment of zoned) {
    let ofDay = counts.get(dayOf(moment));
    if (!ofDay) counts.set(dayOf(moment), ofDay = new Map());
    ofDay.set(moment.offset!, (ofDay.get(moment.offset!) ?? 0) + 1);
  }
  const commonestOf = (ofDay: Map<number, number>): number =>
    [...ofDay].sort(([a, withA], [b, withB]) => withB - withA || a - b)[0][0];
  return new Map([...counts].map(([day, ofDay]) => [day, commonestOf(ofDay)]));
}
