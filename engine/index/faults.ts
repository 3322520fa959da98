// What is wrong with a frame: beside the others of its group, and on its own.
import { type Frame, inStops, stopsOf } from "./frame.ts";
import { likeness, shapesOf } from "./likeness.ts";
import type { CloseLook } from "./measures.ts";

/** Below this, not even the sharpest part of a picture is in focus. */
const OUT_OF_FOCUS = 0.11;
/** Sharpness within these ratios looks the same, or may only be a turn of the head or a change of framing. */
const AS_SHARP = { picture: 0.85, middle: 0.7, focalPoint: 0.72 };
/** With less likeness than this the subject has moved, and the middles of two frames hold different things. */
const SAME_FRAMING = 0.7;
/** A mean brightness outside this range is more often a mistake than a choice. */
const USUAL_BRIGHTNESS = [0.22, 0.62];
/** Openness is an eye's height over its width. Blur alone can change it by less than `blink`. */
const EYES = { closed: 0.2, open: 0.25, wide: 0.45, blink: 0.1 };
/** A face is out of focus if its blur is over both so many pixels and this share of the distance between its eyes. */
const BLURRED_FACE = { pixels: 1.8, share: 0.025 };
/** What these cost in a ranking, where a frame half as sharp costs about 0.6. */
const COSTS = { blink: 1.5, noFace: 0.4, narrowEyes: 0.6 };

type Face = CloseLook["faces"][number];

const percent = (share: number): string => `${Math.round(100 * share)}%`;
const facesOf = ({ measures }: Frame): Face[] => measures.close?.faces ?? [];
const blinksOf = (frame: Frame): number => facesOf(frame).filter(({ openness = 1 }) => openness < EYES.closed).length;
const openOf = (frame: Frame): number => facesOf(frame).filter(({ openness = 0 }) => openness >= EYES.open).length;

export function focusOf({ measures }: Frame): number {
  return Math.sqrt((measures.sharpness + 0.01) * (measures.centreSharpness + 0.01));
}

/** What a group's frames are compared by. One stray face among many frames is a passer-by, or a mistake. */
export function focalPointOf(frames: Frame[]): "face" | "subject" | undefined {
  if (2 * frames.filter((frame) => facesOf(frame).length > 0).length >= frames.length) return "face";
  return frames.every(({ measures }) => measures.close?.subjectBlur) ? "subject" : undefined;
}

type FocalPoint = ReturnType<typeof focalPointOf>;

/** How sharp the faces or the subject are, if the frame shows them. */
function sharpnessOn(point: FocalPoint, frame: Frame): number | undefined {
  const blurs = point === "face" ? facesOf(frame).map(({ blur }) => blur) : [frame.measures.close?.subjectBlur!];
  if (!point || blurs.length === 0) return undefined;
  // A crisp edge is about a pixel wide, and differences below that are the sensor's and the codec's.
  return Math.exp(-blurs.reduce((sum, blur) => sum + Math.log(Math.hypot(blur, 0.5)), 0) / blurs.length);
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
  const brighter = stopsOf(frame) - usualStops;
  // A darker frame that still reaches white, as at night, is less likely to be the mistake.
  const unusual = brighter < 0 && blown > 0.005 ? -brighter / 2 : Math.abs(brighter);
  return 0.06 * unusual + 0.4 * unusedStops + 0.4 * extreme + 0.5 * Math.sqrt(blown);
}

/** How open each face's eyes are, the narrowest first. */
function opennessOf(frame: Frame): number[] {
  return facesOf(frame).flatMap(({ openness }) => openness ?? []).sort((a, b) => a - b);
}

/** Closed eyes are a blink only if another frame has them clearly wider. Someone who looks down does so in all. */
function eyesCostAmong(frames: Frame[]): (frame: Frame) => number {
  const widest: number[] = [];
  for (const frame of frames) opennessOf(frame).forEach((it, rank) => widest[rank] = Math.max(it, widest[rank] ?? 0));
  return (frame) => {
    const eyes = opennessOf(frame);
    const blinks = eyes.filter((openness, rank) => openness < Math.min(EYES.closed, widest[rank] - EYES.blink));
    return COSTS.blink * blinks.length + COSTS.narrowEyes * (EYES.wide - Math.min(EYES.wide, ...eyes));
  };
}

export function bestFrameFirst(frames: Frame[], point: FocalPoint): Frame[] {
  const usualStops = median(frames.map(stopsOf));
  const softnessBy = (read: (frame: Frame) => number | undefined, slack: number): (frame: Frame) => number => {
    const sharpest = frames.reduce((most, frame) => Math.max(most, read(frame) ?? 0), 0);
    return (frame) => softness(read(frame) ?? sharpest, sharpest, slack);
  };
  const peak = softnessBy(({ measures }) => measures.sharpness, 0.12);
  const closePeak = softnessBy(({ measures }) => measures.close?.sharpness, 0.12);
  // The middle stands in for the subject, so a frame that focused on the background loses.
  const middle = softnessBy(({ measures }) => measures.centreSharpness, 0.35);
  const onPoint = softnessBy((frame) => sharpnessOn(point, frame), 0.12);
  const focusCost = (frame: Frame): number => {
    const whole = Math.max(peak(frame), closePeak(frame));
    if (sharpnessOn(point, frame)) return onPoint(frame) + 0.15 * whole;
    return whole + 0.5 * middle(frame) + (point ? COSTS.noFace : 0);
  };
  const eyesCost = eyesCostAmong(frames);
  const costOf = (frame: Frame): number =>
    focusCost(frame) + misexposure(frame, usualStops) + (point === "face" ? eyesCost(frame) : 0);
  return frames.map((frame) => ({ frame, cost: costOf(frame) })).sort((a, b) => a.cost - b.cost)
    .map(({ frame }) => frame);
}

function softerThan(best: Frame, frame: Frame, point: FocalPoint): string | undefined {
  const [own, theirs] = [sharpnessOn(point, frame), sharpnessOn(point, best)];
  if (own && theirs) {
    return own / theirs < AS_SHARP.focalPoint ? `softer ${point} (${percent(own / theirs)} as sharp)` : undefined;
  }
  const [a, b] = [frame.measures, best.measures];
  const closely = a.close && b.close ? a.close.sharpness / b.close.sharpness : 1;
  const whole = Math.min(a.sharpness / b.sharpness, closely);
  const middle = likeness(shapesOf(a), shapesOf(b)) >= SAME_FRAMING ? a.centreSharpness / b.centreSharpness : 1;
  if (whole >= AS_SHARP.picture && middle >= AS_SHARP.middle) return undefined;
  return `softer (${percent(Math.min(whole, middle))} as sharp)`;
}

/** The plain faults that a frame has and the best one has not. Without any, the choice is a person's. */
export function faultsBeside(best: Frame, frame: Frame, point: FocalPoint): string[] {
  const stops = stopsOf(frame) - stopsOf(best);
  return [
    point === "face" && blinksOf(frame) > blinksOf(best) && openOf(frame) < openOf(best) && "eyes closed",
    softerThan(best, frame, point),
    Math.abs(stops) >= 0.7 && `${Math.abs(stops).toFixed(1)} stops ${stops > 0 ? "brighter" : "darker"}`,
    frame.measures.blown > best.measures.blown + 0.05 && `${percent(frame.measures.blown)} blown out`,
  ].filter((fault) => typeof fault === "string");
}

/** What is wrong with a frame whatever it is compared with. It errs towards keeping. */
export function flawOf({ measures, bias }: Frame): string | undefined {
  if (measures.blocked > 0.97 || measures.brightness > 0.98) {
    // Stars, or the end of a bracket, are nearly blank on purpose.
    if (bias || measures.sharpness > 3 * OUT_OF_FOCUS) return undefined;
    return `almost all ${measures.brightness > 0.5 ? "white" : "black"}`;
  }
  return measures.sharpness < OUT_OF_FOCUS ? "nothing is in focus" : undefined;
}

/** What may spoil a frame, or may be meant: a sleeping child, or a face that is soft behind a ring. */
export function doubtOf(frame: Frame): string | undefined {
  const faces = facesOf(frame);
  if (faces.length === 0) return undefined;
  if (2 * blinksOf(frame) >= faces.length) return "eyes closed";
  const isBlurred = ({ blur, eyesApart }: Face): boolean =>
    blur > Math.max(BLURRED_FACE.pixels, BLURRED_FACE.share * eyesApart);
  return faces.every(isBlurred) ? "no face is in focus" : undefined;
}
