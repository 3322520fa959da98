import { focusOf } from "./faults.ts";
import { type Frame, secondsBetween, stopsOf } from "./frame.ts";

const BRACKET_SECONDS = 30;

function spread(values: number[]): number {
  return values.reduce((a, b) => Math.max(a, b), -Infinity) - values.reduce((a, b) => Math.min(a, b), Infinity);
}

/** Three levels of exposure, or two that are far apart and equally used. One stray frame is a mistake. */
function varies(levels: number[]): boolean {
  const [first, second, third] = Map.groupBy(levels, (level) => level).values();
  return third ? spread(levels) >= 0.55 : spread(levels) >= 0.9 && first.length === second.length;
}

/** Splits frames wherever the photographer stopped for longer than it takes to turn a dial. */
function runsOf(frames: Frame[]): Frame[][] {
  const runs: Frame[][] = [];
  for (const [at, frame] of frames.entries()) {
    if (at === 0 || (secondsBetween(frame, frames[at - 1]) ?? 0) > BRACKET_SECONDS) runs.push([]);
    runs.at(-1)!.push(frame);
  }
  return runs;
}

/** Whether the exposure was varied on purpose. */
function isBracket(frames: Frame[]): boolean {
  const stops = frames.map(stopsOf).sort((a, b) => a - b);
  if (varies(frames.flatMap(({ bias }) => bias ?? []))) return true;
  const known = frames.filter(({ exposure }) => exposure !== undefined).sort((a, b) => a.exposure! - b.exposure!);
  // Automatic exposure also changes the settings, but to keep the pictures equally bright.
  const shows = (frame: Frame, at: number): boolean =>
    frame.exposure! - known[at].exposure! < 0.25 || stopsOf(frame) - stopsOf(known[at]) >= 0.1;
  if (known.length > 0) return varies(known.map(({ exposure }) => exposure!)) && known.slice(1).every(shows);
  // With no record of the settings, it takes three or more sharp frames, no two of them equally bright.
  const focus = frames.map((frame) => Math.log(focusOf(frame)));
  return frames.length >= 3 && spread(focus) < 0.35 && stops.slice(1).every((level, at) => level - stops[at] >= 0.45);
}

/** Whether frames, which are in shooting order, hold an exposure bracket. */
export function hasBracket(frames: Frame[]): boolean {
  return runsOf(frames).some(isBracket);
}
