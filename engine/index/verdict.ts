import { hasBracket } from "./brackets.ts";
import { isQuick, RETAKE_SECONDS } from "./bursts.ts";
import { bestFrameFirst, doubtOf, faultsBeside, flawOf, focalPointOf } from "./faults.ts";
import { type Frame, secondsBetween } from "./frame.ts";

export interface Verdict {
  kind: "burst" | "retakes" | "duplicates" | "bracket" | "single";
  ids: number[];
  best: number;
  picks: number[];
  rejects: number[];
  undecided: number[];
  /** Why the best is best, then what is wrong with each of the others. */
  reasons: string[];
}

export const NO_FATES = { picks: [], rejects: [], undecided: [] };

const idsOf = (frames: Frame[]): number[] => frames.map(({ id }) => id);

function kindOf(frames: Frame[]): Verdict["kind"] {
  if (frames.slice(1).every((frame, at) => isQuick(frame, frames[at]))) return "burst";
  // Frames so far apart are only grouped if they are nearly identical, like a photo and a retouched copy.
  const isLongAfter = (frame: Frame): boolean => (secondsBetween(frame, frames[0]) ?? 0) > RETAKE_SECONDS;
  return frames.every((frame) => frame.shot === frames[0].shot || isLongAfter(frame)) ? "duplicates" : "retakes";
}

/** The versions of one shot, which have nothing to be compared with. */
function judgeSingle(frames: Frame[], best: Frame, isKept: boolean): Verdict {
  const [flaw, doubt] = [flawOf(best), doubtOf(best)];
  const fate = isKept ? "picks" : flaw ? "rejects" : doubt ? "undecided" : "picks";
  const reasons = [flaw ?? doubt ?? []].flat();
  return { kind: "single", ids: idsOf(frames), best: best.id, ...NO_FATES, [fate]: idsOf(frames), reasons };
}

/** Chooses among the frames of one group, which are in shooting order. Shots in `kept` are picked whatever their faults. */
function judge(frames: Frame[], kept: Set<string> = new Set()): Verdict {
  const point = focalPointOf(frames);
  const ranked = bestFrameFirst(frames, point);
  const [best] = ranked;
  const others = ranked.filter(({ shot }) => shot !== best.shot);
  if (others.length === 0) return judgeSingle(frames, best, kept.has(best.shot));
  const group = { ids: idsOf(frames), best: best.id };
  if (hasBracket(frames)) {
    const reasons = [`An exposure bracket, so keep every frame. ${best.id} is the best exposed.`];
    return { kind: "bracket", ...group, ...NO_FATES, picks: group.ids, reasons };
  }

  const faults = new Map(others.map((frame) => [frame, faultsBeside(best, frame, point)]));
  // The versions of a shot share the fate of the best of them.
  const sound = new Set(others.filter((frame) => faults.get(frame)!.length === 0).map(({ shot }) => shot));
  const { spared = [], rejects = [], undecided = [] } = Object.groupBy(
    others,
    ({ shot }) => kept.has(shot) ? "spared" : sound.has(shot) ? "undecided" : "rejects",
  );
  const versions = frames.filter(({ shot }) => shot === best.shot);
  const [flaw, doubt] = [flawOf(best), kept.has(best.shot) ? undefined : doubtOf(best)];
  const merit = undecided.length > 0 ? "the best by a little" : `the best ${point ?? "sharpness"} and exposure`;
  return {
    kind: kindOf(frames),
    ...group,
    picks: idsOf(doubt ? spared : [...versions, ...spared]),
    rejects: idsOf(rejects),
    undecided: idsOf(doubt ? [...versions, ...undecided] : undecided),
    reasons: [
      `${best.id}: ${merit}${flaw ?? doubt ? `, but ${flaw ?? doubt}` : ""}`,
      ...undecided.length > 0 ? [`${idsOf(undecided).slice(0, 12).join(", ")}: about as good, so choose by eye`] : [],
      ...versions.filter((it) => it !== best).map(({ id }) => `${id}: kept, as another version of ${best.id}`),
      ...spared.map(({ id }) => `${id}: kept, as another version of it is a pick`),
      ...rejects.map((frame) => `${frame.id}: ${faults.get(frame)!.join(", ")}`),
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
