// What `photo.measure` does.
import type { Skipped } from "../../catalog/plan.ts";
import type { Rendered } from "../../develop/darkroom.ts";
import { type Measures, percentile } from "../../develop/measure.ts";
import type { Context } from "../../runtime/context.ts";
import { shortLists } from "../../runtime/short_lists.ts";
import { eachPicture } from "./pictures.ts";

const MEASURED_SIZE = 1024;

const rounded = (value: number, digits = 0): number => Number(value.toFixed(digits)) + 0;

function report({ histograms: [tones], clipped, saturation, sharpness, cast: { warmth, tint } }: Measures): object {
  return {
    luminance: {
      ...Object.fromEntries([1, 5, 25, 50, 75, 95, 99].map((p) => [`p${p}`, rounded(percentile(tones, p / 100))])),
      mean: rounded(tones.reduce((sum, share, level) => sum + share * level, 0), 1),
    },
    clipped: { highlights: rounded(clipped.highlights, 4), shadows: rounded(clipped.shadows, 4) },
    cast: { warmth: rounded(warmth), tint: rounded(tint) },
    saturation: rounded(saturation, 2),
    sharpness: rounded(sharpness, 2),
  };
}

interface Measured {
  answer: { photos: { id: number; tilt?: number }[]; skipped?: Skipped[]; warnings?: string[] };
  drawHistograms(): Promise<Rendered>;
}

export async function measurePhotos(context: Context, ids: number[]): Promise<Measured> {
  const { darkroom } = context;
  const { done, skipped, notes } = await eachPicture(context, ids, MEASURED_SIZE, async (picture) => ({
    ...await darkroom.measure(picture, MEASURED_SIZE),
    ...await darkroom.perspective(picture),
  }));
  const photos = [...done].map(([id, it]) => ({ id, ...report(it), tilt: it.tilt && rounded(it.tilt, 1) }));
  const histograms = [...done].map(([id, it]) => ({ label: String(id), channels: it.histograms.slice(1) }));
  return {
    answer: { photos, ...(skipped.length > 0 && { skipped }), ...shortLists({}, notes) },
    drawHistograms: () => darkroom.histograms(histograms),
  };
}
