import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { nextTask, track } from "../link/pending.ts";
import { lastDrawn } from "./rendering.tsx";

const BINS = 64;
const SAMPLE = 128;
const CHANNELS = ["red", "green", "blue"];

const sample = new OffscreenCanvas(SAMPLE, SAMPLE).getContext("2d", { willReadFrequently: true })!;

function outlines(canvas: HTMLCanvasElement): string[] {
  sample.imageSmoothingEnabled = false;
  sample.drawImage(canvas, 0, 0, SAMPLE, SAMPLE);
  const counts = CHANNELS.map(() => new Array<number>(BINS).fill(0));
  const { data } = sample.getImageData(0, 0, SAMPLE, SAMPLE);
  for (let at = 0; at < data.length; at++) if (at % 4 < 3) counts[at % 4][data[at] * BINS >> 8]++;
  // A clipped end would flatten everything else.
  const peak = Math.max(1, ...counts.flatMap((bins) => bins.slice(1, -1)));
  return counts.map((bins) =>
    `M0 1${bins.map((count, bin) => `L${bin} ${1 - Math.min(1, 0.95 * count / peak)}`).join("")}V1z`
  );
}

/** The histogram of the picture on show. */
export function Histogram(): JSX.Element {
  const [paths, setPaths] = useState<string[]>([]);
  const drawn = lastDrawn.value;
  // The picture goes on screen first.
  useLayoutEffect(() => void track(nextTask().then(() => setPaths(drawn ? outlines(drawn.canvas) : []))), [drawn]);
  return (
    <svg class="histogram" role="img" aria-label="Histogram" viewBox={`0 0 ${BINS - 1} 1`} preserveAspectRatio="none">
      {paths.map((path, channel) => <path key={channel} class={CHANNELS[channel]} d={path} />)}
    </svg>
  );
}
