import { z } from "zod";
import { type Measures, percentile } from "../develop/measure.ts";
import { command, ImageResult } from "../runtime/command.ts";
import { photoPage } from "../runtime/page.ts";
import { paging } from "../runtime/params.ts";
import { shortLists } from "../runtime/short_lists.ts";
import { eachPicture } from "./each_picture.ts";

const MEASURED_SIZE = 1024;
const MEASURED_PHOTOS = 48;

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

const measure = command({
  id: "photo.measure",
  title: "Measure photos",
  description:
    "Numbers where eyes are unreliable, with current edits: luminance percentiles (0-255), clipped shares, " +
    "colour cast (+warmth is yellow, +tint magenta, in wb.warmth and wb.tintShift units), saturation, sharpness " +
    `(0-1; compare like photos) and tilt (degrees clockwise). ${MEASURED_PHOTOS} photos a call.`,
  effect: "read",
  needs: ["renderer"],
  targets: "photos",
  params: {
    offset: paging.offset,
    histogram: z.boolean().optional().describe("Add a picture of the histograms"),
  },
  async run({ photos, offset, histogram }, context) {
    const { items: ids, nextOffset } = photoPage(photos, offset, MEASURED_PHOTOS);
    const { darkroom } = context;
    const { done, skipped, notes } = await eachPicture(
      context,
      ids,
      MEASURED_SIZE,
      async (picture) => ({
        ...await darkroom.measure(picture, MEASURED_SIZE),
        ...await darkroom.perspective(picture),
      }),
    );
    const answer = {
      photos: [...done].map(([id, measures]) => ({
        id,
        ...report(measures),
        tilt: measures.tilt && rounded(measures.tilt, 1),
      })),
      ...(nextOffset && { total: photos.length, nextOffset }),
      ...(skipped.length > 0 && { skipped }),
      ...shortLists({}, notes),
    };
    if (!histogram || done.size === 0) return answer;
    const drawn = await darkroom.histograms(
      [...done].map(([id, it]) => ({ label: String(id), channels: it.histograms.slice(1) })),
    );
    return new ImageResult(drawn.bytes, drawn.mimeType, answer);
  },
});

export const commands = [measure];
