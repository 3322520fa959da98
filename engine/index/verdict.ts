import { BURST_SECONDS } from "./bursts.ts";
import { type Frame, inStops, secondsBetween, stopsOf } from "./frame.ts";

/** Below this, not even the sharpest part of a picture is in focus. */
const OUT_OF_FOCUS = 0.11;
/** Frames whose sharpness is within this ratio look equally sharp. */
const AS_SHARP = 0.85;
/** A mean brightness outside this range is more often a mistake than a choice. */
const USUAL_BRIGHTNESS = [0.22, 0.62];

const BRACKET_SECONDS = 30;

export interface Verdict {
  kind: "burst" | "duplicates" | "bracket" | "single";
  ids: number[];
  best: number;
  picks: number[];
  rejects: number[];
  /** Why the best is best, then what is wrong with each reject. */
  reasons: string[];
}

const percent = (share: number): string => `${Math.round(100 * share)}%`;

function focusOf({ measures }: Frame): number {
  return Math.sqrt((measures.sharpness + 0.01) * (measures.centreSharpness + 0.01));
}

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[sorted.length >> 1] + sorted[(sorted.length - 1) >> 1]) / 2;
}

/** What a shortfall in sharpness costs. Up to `slack`, it may only be a change of framing or light. */
function softness(sharpness: number, sharpest: number, slack: number): number {
  const shortfall = Math.log((sharpest + 0.01) / (sharpness + 0.01));
  return 0.1 * shortfall + Math.max(0, shortfall - slack);
}

/** A good exposure uses the whole range without clipping, and is usually what most frames of the burst have. */
function misexposure(frame: Frame, usualStops: number): number {
  const { brightness, highlights, blown } = frame.measures;
  const extreme = Math.max(0, USUAL_BRIGHTNESS[0] - brightness, brightness - USUAL_BRIGHTNESS[1]);
  const unusedStops = Math.max(0, -inStops(highlights) - 0.3);
  return 0.06 * Math.abs(stopsOf(frame) - usualStops) + 0.4 * unusedStops + 0.4 * extreme +
    0.5 * Math.sqrt(blown);
}

function bestFirst(frames: Frame[]): Frame[] {
  const usualStops = median(frames.map(stopsOf));
  const highest = (key: "sharpness" | "centreSharpness"): number =>
    frames.reduce((most, { measures }) => Math.max(most, measures[key]), 0);
  const [peak, centre] = [highest("sharpness"), highest("centreSharpness")];
  // The middle counts too, so a frame that focused on the background loses to one that focused on the subject.
  const faults = (frame: Frame): number =>
    softness(frame.measures.sharpness, peak, 0.12) + 0.5 * softness(frame.measures.centreSharpness, centre, 0.35) +
    misexposure(frame, usualStops);
  return frames.map((frame) => ({ frame, faults: faults(frame) })).sort((a, b) => a.faults - b.faults)
    .map(({ frame }) => frame);
}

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

function faultsBeside(frame: Frame, best: Frame): string {
  const [focus, stops] = [focusOf(frame) / focusOf(best), stopsOf(frame) - stopsOf(best)];
  const faults = [
    focus < AS_SHARP && `softer (${percent(focus)} as sharp)`,
    Math.abs(stops) >= 0.4 && `${Math.abs(stops).toFixed(1)} stops ${stops > 0 ? "brighter" : "darker"}`,
    frame.measures.blown > best.measures.blown + 0.02 && `${percent(frame.measures.blown)} blown out`,
  ];
  return faults.filter(Boolean).join(", ") || "nearly the same, so choose by eye";
}

/** What is wrong with a frame whatever it is compared with. It errs towards keeping. */
function flawOf({ measures, bias }: Frame): string | undefined {
  if (measures.blocked > 0.97 || measures.brightness > 0.98) {
    // Stars, or the end of a bracket, are nearly blank on purpose.
    if (bias || measures.sharpness > 3 * OUT_OF_FOCUS) return undefined;
    return `almost all ${measures.brightness > 0.5 ? "white" : "black"}`;
  }
  return measures.sharpness < OUT_OF_FOCUS ? "nothing is in focus" : undefined;
}

/** Chooses among the frames of one group, which are in shooting order. No frame whose shot is in `kept` is rejected. */
function judge(frames: Frame[], kept?: Set<string>): Verdict {
  const ranked = bestFirst(frames);
  const [best] = ranked;
  const ids = (some: Frame[]): number[] => some.map(({ id }) => id);
  const flaw = flawOf(best);
  const group = { ids: ids(frames), best: best.id };
  const others = ranked.filter(({ shot }) => shot !== best.shot);
  if (others.length === 0) {
    const [picks, rejects] = flaw && !kept?.has(best.shot) ? [[], ids(frames)] : [ids(frames), []];
    return { kind: "single", ...group, picks, rejects, reasons: flaw ? [flaw] : [] };
  }
  if (runsOf(frames).some(isBracket)) {
    const reasons = [`An exposure bracket, so keep every frame. ${best.id} is the best exposed.`];
    return { kind: "bracket", ...group, picks: ids(frames), rejects: [], reasons };
  }
  const quick = frames.slice(1).every((frame, at) => (secondsBetween(frame, frames[at]) ?? Infinity) <= BURST_SECONDS);
  const sharpest = others.every((frame) => focusOf(frame) <= focusOf(best));
  const versions = frames.filter(({ shot }) => shot === best.shot);
  const { spared = [], rejects = [] } = Object.groupBy(others, ({ shot }) => kept?.has(shot) ? "spared" : "rejects");
  return {
    kind: quick ? "burst" : "duplicates",
    ...group,
    picks: ids([...versions, ...spared]),
    rejects: ids(rejects),
    reasons: [
      `${best.id}: ${sharpest ? "sharpest" : "best balance of sharpness and exposure"}${flaw ? `, but ${flaw}` : ""}`,
      ...versions.filter((it) => it !== best).map(({ id }) => `${id}: kept, as another version of ${best.id}`),
      ...spared.map(({ id }) => `${id}: kept, as another version of it is a pick`),
      ...rejects.map((frame) => `${frame.id}: ${faultsBeside(frame, best)}`),
    ],
  };
}

/** Judges each group. A crop can fall in another group than its original, which must not be rejected from under it. */
export function judgeAll(groups: Frame[][]): Verdict[] {
  const verdicts = groups.map((frames) => judge(frames));
  const picked = new Set(verdicts.flatMap(({ picks }) => picks));
  const kept = new Set(groups.flat().filter(({ id }) => picked.has(id)).map(({ shot }) => shot));
  const isSpared = ({ id, shot }: Frame): boolean => kept.has(shot) && !picked.has(id);
  return groups.map((frames, at) => frames.some(isSpared) ? judge(frames, kept) : verdicts[at]);
}
