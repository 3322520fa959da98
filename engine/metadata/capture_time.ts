import { defined } from "../image/defined.ts";

/** When a photo was taken, as exactly as that is known. */
export interface CaptureTime {
  /** The local time, as `2026-01-14T09:30:00`. Only the day, the month (`2026-01`) or the year, if no more is known. */
  captured: string;
  /** The fraction of that second, if there is one. */
  subSecond?: number;
  /** Such as `+10:00`. */
  utcOffset?: string;
}

/** A time as one source gives it. One that is given in UTC may say nothing about the photographer's own clock. */
export type StatedTime = CaptureTime & { inUtc?: "exactly" | "roughly" };

const DATE = /^([12]\d{3})(?:[-:/.](\d\d?)(?:[-:/.](\d\d?))?)?(?!\d)/;
const TIME = /^\D ?(\d\d?):(\d\d?)(?::(\d\d?)(?:[.,](\d+))?)? ?(Z|[+-]\d\d(?::?\d\d)?)?/;
/** What a count of zero seconds turns into on Unix, in QuickTime and on Windows. */
const ZERO_TIMES = ["1970-01-01T00:00:00", "1904-01-01T00:00:00", "1899-12-30T00:00:00", "1601-01-01T00:00:00"];
const HOUR_MS = 3_600_000;
/** No place is further from UTC. */
const MAX_OFFSET_MS = 14 * HOUR_MS;

const twoDigits = (digits = ""): string => digits.padStart(2, "0");
const exists = (time: string): boolean => new Date(localMs(time)).toJSON()?.startsWith(time) ?? false;

export const hasTimeOfDay = (captured: string): boolean => captured.includes("T");

/** Reads a date in the form of EXIF or ISO 8601. Parts that are missing, blank or zero are taken as unknown. */
export function parseCaptureTime(given: string): StatedTime | undefined {
  // Some cameras pad with spaces, as in "12: 5: 0".
  const text = given.trim().replace(/: (?=\d)/g, ":0").replace(/^(\d{4})(\d\d)(\d\d)(?!\d)/, "$1-$2-$3");
  const [date, year, month, day] = DATE.exec(text) ?? [];
  if (!date) return undefined;
  const rest = text.slice(date.length);
  // More digits after a year alone make it a span or a code, as in "1987-1990".
  if (!day && /[1-9]/.test(rest)) return undefined;
  const known = !Number(month) ? [year] : !Number(day) ? [year, month] : [year, month, day];
  const captured = known.map((part) => twoDigits(part)).join("-");
  if (!exists(captured)) return undefined;

  const [clock, hour, minute, second, fraction, zone] = known.length === 3 && TIME.exec(rest) || [];
  // Some Android phones call the first hour of the day 24.
  const time = `${captured}T${twoDigits(hour === "24" ? "0" : hour)}:${twoDigits(minute)}:${twoDigits(second)}`;
  if (!clock || !exists(time)) return { captured };
  if (ZERO_TIMES.includes(time)) return undefined;
  return defined<StatedTime>({
    captured: time,
    subSecond: Number(`0.${fraction?.slice(0, 6)}`) || undefined,
    utcOffset: zone && parseOffset(zone),
    inUtc: zone === "Z" ? "exactly" : undefined,
  });
}

/** Reads `Z`, `-06`, `-0600` or `-06:00`. */
export function parseOffset(zone: string): string | undefined {
  const [, sign, hours, minutes = "00"] = /^(.)(\d\d):?(\d\d)?/.exec(zone === "Z" ? "+00" : zone)!;
  const offset = `${Number(hours + minutes) === 0 ? "+" : sign}${hours}:${minutes}`;
  return Number(minutes) < 60 && Math.abs(offsetMs(offset)) <= MAX_OFFSET_MS ? offset : undefined;
}

/** In ISO 8601, as XMP has it. */
export function showCaptureTime({ captured, subSecond, utcOffset = "" }: CaptureTime): string {
  return captured + (subSecond?.toFixed(6).slice(1).replace(/0+$/, "") ?? "") + utcOffset;
}

/** Milliseconds on the local clock. A day, a month or a year counts from its start. */
export function localMs(captured: string, subSecond = 0): number {
  return Date.parse(hasTimeOfDay(captured) ? `${captured}Z` : captured) + subSecond * 1000;
}

/** Fractions of a second do not count, since programs drop them when they copy a time. */
export function sameTime(a?: CaptureTime, b?: CaptureTime): boolean {
  return a?.captured === b?.captured && a?.utcOffset === b?.utcOffset;
}

/** The time that a clock would have shown, had it been so many seconds ahead. It must have a time of day. */
export function shiftedTime(time: CaptureTime, seconds: number): CaptureTime {
  return { ...time, captured: new Date(localMs(time.captured) + seconds * 1000).toISOString().slice(0, 19) };
}

export function offsetMs(utcOffset: string): number {
  const [hours, minutes] = utcOffset.slice(1).split(":").map(Number);
  return (utcOffset.startsWith("-") ? -1 : 1) * (hours + minutes / 60) * HOUR_MS;
}

/**
 * The first of these times, made more exact by the others that agree with it. Programs often copy a camera's time
 * without its time of day, fraction or zone, and such a copy corrects nothing.
 */
export function mostExactTime(times: StatedTime[]): CaptureTime | undefined {
  if (times.length === 0) return undefined;
  const { captured, subSecond, utcOffset } = times.reduce(refine);
  return defined({ captured, subSecond, utcOffset });
}

function refine(best: StatedTime, other: StatedTime): StatedTime {
  if (best.inUtc && !other.inUtc && isLocalFormOf(best, other)) return other;
  if (other.captured === best.captured) {
    const utcOffset = best.utcOffset ?? (other.inUtc ? undefined : other.utcOffset);
    return { ...best, subSecond: best.subSecond ?? other.subSecond, utcOffset };
  }
  // Midnight is how some programs write a day alone.
  const period = best.captured.replace("T00:00:00", "T");
  return other.captured.startsWith(period) ? other : best;
}

function isLocalFormOf(utc: StatedTime, local: CaptureTime): boolean {
  if (!hasTimeOfDay(local.captured)) return false;
  const ahead = localMs(local.captured) - localMs(utc.captured);
  if (utc.inUtc === "roughly") return Math.abs(ahead) <= MAX_OFFSET_MS;
  // Some programs put a Z after the local time itself.
  return ahead === 0 || (local.utcOffset !== undefined && ahead === offsetMs(local.utcOffset));
}
