// How the camera was held, as far as a picture's straight lines show it, and the geometry that undoes that.
import { clamp } from "../image/clamp.ts";
import type { Line, Lines } from "../image/lines.ts";
import { KEYSTONE_REACH } from "./layout.ts";
import { type Settings, sliderValue } from "./settings.ts";

/** Lines that meet at one vanishing point: each has the slope `slope + convergence * offset`. */
interface Family {
  slope: number;
  convergence: number;
  /** The standard error of `slope`. */
  doubt: number;
  length: number;
  members: Line[];
}

/** Each is missing unless the lines are clear about it. */
export interface Perspective {
  /** The degrees that the picture leans clockwise. */
  tilt?: number;
  /** How the plumb lines and the level ones converge. */
  vertical?: number;
  horizontal?: number;
}

const DEGREE = Math.PI / 180;
/** A picture that leans further than this is meant to, or the line is a slope. */
const MOST_TILT = 12 * DEGREE;
/** Shorter lines than this are mostly texture. Half the picture's long edge is 1. */
const SHORTEST = 0.08;
const TRIED = 16;
/** The spread of the convergences that one meets. */
const USUAL_CONVERGENCE = 0.15;
/** A family needs one of these: its length in picture sides, and its share of all such lines' length. */
const CLEAR = [{ sides: 1.3, share: 0.55 }, { sides: 5, share: 0.35 }];
const LIKELY = [{ sides: 3, share: 0.25 }];
const MOST_DOUBT = 0.4 * DEGREE;
/** A horizon is seen over this share of the width, and no line at another angle has this share of its length. */
const HORIZON = { share: 0.35, rival: 0.6 };
/** A level line that is seen only in shorter parts than this may be texture. */
const UNBROKEN = 0.15;
/** Auto leaves a little convergence, since a building with none looks top-heavy. */
const AUTO = { share: 0.85, most: 0.25 };

/** Nothing is built or held to better than this, and a short line's slope is known less well. */
const errorOf = ({ length }: Line): number => 0.3 * DEGREE + 0.0008 / length;
const lengthOf = (lines: Line[]): number => lines.reduce((sum, { length }) => sum + length, 0);

/** Weighted least squares, with a pull towards parallel lines. */
function fitted(members: Line[]): Family {
  let [sum, sumX, sumXX, sumY, sumXY] = [0, 0, USUAL_CONVERGENCE ** -2, 0, 0];
  for (const line of members) {
    const [weight, x, y] = [errorOf(line) ** -2, line.offset, line.slope];
    sum += weight, sumX += weight * x, sumXX += weight * x * x, sumY += weight * y, sumXY += weight * x * y;
  }
  const determinant = sum * sumXX - sumX * sumX;
  return {
    slope: (sumXX * sumY - sumX * sumXY) / determinant,
    convergence: (sum * sumXY - sumX * sumY) / determinant,
    doubt: Math.sqrt(sumXX / determinant),
    length: lengthOf(members),
    members,
  };
}

/** The family that most of the lines belong to. Each pair of the longest lines proposes one. */
function largestFamily(lines: Line[]): Family | undefined {
  const agreeing = ({ slope, convergence }: Family): Line[] =>
    lines.filter((line) => Math.abs(line.slope - slope - convergence * line.offset) <= 1.5 * errorOf(line));
  const longest = lines.slice(0, TRIED);
  const proposals = longest.flatMap((a, at) => longest.slice(at + 1).map((b) => agreeing(fitted([a, b]))));
  const best = proposals.reduce((most, members) => lengthOf(members) > lengthOf(most) ? members : most, []);
  return best.length < 3 ? undefined : fitted(agreeing(fitted(best)));
}

/** `family`, if it stands out among all the `lines` as much as one of the `needs` asks. */
function ifClear(family: Family | undefined, lines: Line[], side: number, needs = CLEAR): Family | undefined {
  if (!family || family.doubt > MOST_DOUBT || Math.abs(family.slope) > Math.tan(MOST_TILT)) return undefined;
  const isEnough = needs.some(({ sides, share }) => family.length >= Math.max(sides * side, share * lengthOf(lines)));
  return isEnough ? family : undefined;
}

function horizonAmong([longest, ...others]: Line[], width: number): Line | undefined {
  if (!longest || longest.length < HORIZON.share * width || Math.abs(longest.slope) > Math.tan(MOST_TILT)) {
    return undefined;
  }
  const isRival = ({ slope, length }: Line): boolean =>
    Math.abs(slope - longest.slope) > DEGREE && length > HORIZON.rival * longest.length;
  return others.some(isRival) ? undefined : longest;
}

export function perspectiveOf(lines: Lines): Perspective {
  const [level, plumb] = [lines.level, lines.plumb].map((all) =>
    all.filter(({ length }) => length >= SHORTEST).sort((a, b) => b.length - a.length)
  );
  const standing = largestFamily(plumb);
  const [uprights, beams] = [ifClear(standing, plumb, lines.height), ifClear(largestFamily(level), level, lines.width)];
  const parallel = beams && Math.abs(beams.convergence) < 0.02 ? beams : undefined;
  const across = level[0]?.partLength >= UNBROKEN ? (horizonAmong(level, lines.width) ?? parallel)?.slope : undefined;
  // Level lines lean when they run away from the camera, and plumb ones never do. So even unclear ones overrule them.
  const witness = uprights ?? ifClear(standing, plumb, lines.height, LIKELY);
  const isOverruled = across === undefined || (witness && Math.abs(across + witness.slope) > DEGREE);
  const slope = isOverruled ? uprights && -uprights.slope : across;
  return {
    tilt: slope === undefined ? undefined : Math.atan(slope) / DEGREE,
    vertical: uprights?.convergence,
    horizontal: uprights && beams?.convergence,
  };
}

/** The settings with their Upright mode added to the geometry sliders. */
export function withUpright(settings: Settings, { tilt = 0, vertical = 0, horizontal = 0 }: Perspective): Settings {
  const mode = settings.upright;
  const limited = mode === "auto" ? clamp(AUTO.share * vertical, -AUTO.most, AUTO.most) : vertical;
  const down = mode === "level" ? 0 : -clamp(limited, -KEYSTONE_REACH, KEYSTONE_REACH);
  const across = mode === "full" ? -clamp(horizontal, -KEYSTONE_REACH, KEYSTONE_REACH) : 0;
  // The sliders act along the photo's own axes, which the tilt has turned.
  const turn = -Math.tan(tilt * DEGREE);
  const moves = {
    "geometry.rotate": -tilt,
    "geometry.vertical": 100 * (down - turn * across) / KEYSTONE_REACH,
    "geometry.horizontal": 100 * (across + turn * down) / KEYSTONE_REACH,
  };
  const moved = Object.entries(moves).filter(([, move]) => move !== 0);
  return { ...settings, ...Object.fromEntries(moved.map(([id, move]) => [id, sliderValue(settings, id) + move])) };
}
